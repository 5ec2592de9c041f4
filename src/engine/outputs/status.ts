import {
  dependenciesOfAll,
  REPEATED_KEY,
  throughDefs,
  type Dependencies,
  type MapField,
  type ValueTemplate,
} from "../../graph";
import { isJsonList, isJsonObject, setOwn, valueAt, type Json, type JsonDraft, type JsonObject } from "../../json";
import { RunFrame } from "../expressions/frame";
import { renderText, renderValue } from "../expressions/render-value";
import { whyUnhealthy } from "../nodes/readiness";
import type { NodeResolver } from "../nodes/resolver";
import { Failed, isUnresolved, Waiting, type Unresolved } from "../unresolved";

/** Status as evaluated, before the gaps are filled from the observed status. */
type Draft =
  | { readonly kind: "value"; readonly value: Json }
  /** `omit`: an empty optional. `keep`: pending, and what it reads is not healthy. `drop`: otherwise pending. */
  | { readonly kind: "omit" | "keep" | "drop" }
  | { readonly kind: "list"; readonly items: readonly Draft[] }
  /** `keepsOthers`: a computed key is pending, so any observed key might be that one. */
  | { readonly kind: "map"; readonly entries: readonly (readonly [string, Draft])[]; readonly keepsOthers: boolean };

/** Each leaf is evaluated alone, against whatever exists, ready or not. */
export function statusOf(run: NodeResolver): JsonObject | undefined | Failed {
  const draft = run.plan.status && draftOf(run.plan.status, new RunFrame(run));
  if (draft === undefined || draft instanceof Failed) return draft;
  const status = settle(run, draft, valueAt(run.snapshot.composite, "status"));
  return isJsonObject(status) && Object.keys(status).length > 0 ? status : undefined;
}

function draftOf(form: ValueTemplate, frame: RunFrame): Draft | Failed {
  if (form.kind === "map") return mapDraft(form.entries, frame);
  if (form.kind === "list") {
    const items = form.items.map((item) => draftOf(item, frame));
    return items.find((item) => item instanceof Failed) ?? { kind: "list", items: items as Draft[] };
  }
  if (form.kind === "literal") {
    const value = withoutEmpties(form.value);
    return value === undefined ? { kind: "drop" } : { kind: "value", value };
  }
  const value = renderValue(form, frame);
  if (value instanceof Failed) return value;
  if (!isUnresolved(value)) return value === undefined ? { kind: "omit" } : { kind: "value", value };
  return { kind: isTemporary(frame.run, value, form.needs) ? "keep" : "drop" };
}

/** Whether what is pending may well come back: something that it reads is not fetched, missing or unhealthy. */
function isTemporary(run: NodeResolver, halt: Unresolved, needs: Dependencies): boolean {
  if (halt instanceof Waiting && halt.detail.unfetched) return true;
  return throughDefs(run.plan, needs, run.budget).some((index) => whyUnhealthy(run, run.node(index)));
}

function mapDraft(written: readonly MapField[], frame: RunFrame): Draft | Failed {
  const entries = new Map<string, Draft>();
  let keepsOthers = false;
  for (const entry of written) {
    const key = typeof entry.key === "string" ? entry.key : renderText(entry.key, frame);
    if (key instanceof Failed) return key;
    if (isUnresolved(key)) {
      // The top level also holds the fields of Crossplane and of other steps.
      const isNested = entry.value.place.path.length > 2;
      keepsOthers ||= isNested && isTemporary(frame.run, key, dependenciesOfAll([...entry.key]));
      continue;
    }
    if (entries.has(key)) return frame.fail(entry.value.place, REPEATED_KEY);
    const draft = draftOf(entry.value, frame);
    if (draft instanceof Failed) return draft;
    entries.set(key, draft);
  }
  return { kind: "map", entries: [...entries], keepsOthers };
}

/** function-kro ignores the empty maps and lists that are written in `status`. */
function withoutEmpties(value: Json): Json | undefined {
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).flatMap(([key, inner]): [string, Json][] => {
    const kept = withoutEmpties(inner);
    return kept === undefined ? [] : [[key, kept]];
  });
  if (entries.length === 0) return undefined;
  return isJsonList(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

/** Whether it gives something even with no observed status. */
function isResolved(draft: Draft): boolean {
  if (draft.kind !== "list" && draft.kind !== "map") return draft.kind === "value";
  const inner = draft.kind === "list" ? draft.items : draft.entries.map(([, entry]) => entry);
  return inner.some(isResolved) || (inner.length > 0 && inner.every(({ kind }) => kind === "omit"));
}

function settle(run: NodeResolver, draft: Draft, observed: Json | undefined): Json | undefined {
  switch (draft.kind) {
    case "value":
      return draft.value;
    case "keep":
      return observed ?? undefined;
    case "omit":
    case "drop":
      return undefined;
    case "list": {
      const list = settleList(run, draft.items, isJsonList(observed) ? observed : []);
      return list.length > 0 || isResolved(draft) ? list : undefined;
    }
    case "map": {
      const object: JsonDraft = draft.keepsOthers && isJsonObject(observed) ? { ...observed } : {};
      for (const [key, entry] of draft.entries) {
        const value = settle(run, entry, valueAt(observed, key));
        if (value !== undefined) setOwn(object, key, value);
        else if (draft.keepsOthers) delete object[key];
      }
      if (Object.keys(object).length > 0) return object;
      run.emptied.add(object);
      return isResolved(draft) ? object : undefined;
    }
  }
}

/** Elements that were left out last time have shifted the observed list, so position alone does not say which is whose. */
function settleList(run: NodeResolver, items: readonly Draft[], observed: readonly Json[]): Json[] {
  const isAligned = observed.length === items.length;
  let spare = observed.length - items.filter(isResolved).length;
  let cursor = 0;
  const known = new Set(items.flatMap((item) => (item.kind === "value" && !isAligned ? canonical(item.value) : [])));
  const taken = observed.map((value) => known.size > 0 && known.has(canonical(value)));
  return items.flatMap((item, index) => {
    if (isAligned) return optionally(settle(run, item, observed[index]));
    if (isResolved(item)) return optionally(settle(run, item, observed[cursor++]));
    const isAnothers = taken[cursor] === true;
    const kept = spare > 0 && !isAnothers ? settle(run, item, observed[cursor]) : undefined;
    if (kept !== undefined) [spare, cursor] = [spare - 1, cursor + 1];
    return optionally(kept);
  });
}

/** Equal for equal values, whatever the order of their keys. */
function canonical(value: Json): string {
  return JSON.stringify(value, (_, inner: Json) =>
    isJsonObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );
}

const optionally = (value: Json | undefined): Json[] => (value === undefined ? [] : [value]);
