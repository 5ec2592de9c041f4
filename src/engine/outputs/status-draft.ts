import { isJsonList, isJsonObject, setOwn, valueAt, type Json, type JsonDraft, type JsonObject } from "../../json";

/** The status as it was evaluated, before the fields that wait are filled in from the observed status. */
export type StatusDraft =
  | { readonly kind: "value"; readonly value: Json }
  /** An empty optional. */
  | { readonly kind: "omit" }
  /** It waits for something that is likely to come back, so the observed value stays. */
  | { readonly kind: "keep" }
  /** It waits although all that it reads is healthy, so the observed value is out of date. */
  | { readonly kind: "drop" }
  | { readonly kind: "list"; readonly items: readonly StatusDraft[] }
  | {
      readonly kind: "map";
      readonly entries: readonly (readonly [string, StatusDraft])[];
      /** A computed key waits. Any observed key might be that one, so they all stay. */
      readonly keepsOthers: boolean;
    };

/** The value of a draft, or undefined to leave it out. Maps that come out empty are added to `emptied`. */
export function fillFromObserved(
  draft: StatusDraft,
  observed: Json | undefined,
  emptied: Set<JsonObject>,
): Json | undefined {
  switch (draft.kind) {
    case "value":
      return draft.value;
    case "keep":
      return observed ?? undefined;
    case "omit":
    case "drop":
      return undefined;
    case "list": {
      const list = fillList(draft.items, isJsonList(observed) ? observed : [], emptied);
      return list.length > 0 || isResolved(draft) ? list : undefined;
    }
    case "map": {
      const object: JsonDraft = draft.keepsOthers && isJsonObject(observed) ? { ...observed } : {};
      for (const [key, entry] of draft.entries) {
        const value = fillFromObserved(entry, valueAt(observed, key), emptied);
        if (value !== undefined) setOwn(object, key, value);
        else if (draft.keepsOthers) delete object[key];
      }
      if (Object.keys(object).length > 0) return object;
      emptied.add(object);
      return isResolved(draft) ? object : undefined;
    }
  }
}

/** Whether a draft has a value even with no observed status. */
function isResolved(draft: StatusDraft): boolean {
  if (draft.kind !== "list" && draft.kind !== "map") return draft.kind === "value";
  const inner = draft.kind === "list" ? draft.items : draft.entries.map(([, entry]) => entry);
  return inner.some(isResolved) || (inner.length > 0 && inner.every(({ kind }) => kind === "omit"));
}

function fillList(items: readonly StatusDraft[], observed: readonly Json[], emptied: Set<JsonObject>): Json[] {
  if (observed.length === items.length) {
    return items.flatMap((item, index) => listOfAny(fillFromObserved(item, observed[index], emptied)));
  }
  // Elements that were left out last time have shifted the observed list. An item that waits takes the next observed
  // element only if there are more of those than resolved items, and no resolved item has that value.
  const resolvedValues = new Set(items.flatMap((item) => (item.kind === "value" ? canonical(item.value) : [])));
  const isTaken = observed.map((value) => resolvedValues.size > 0 && resolvedValues.has(canonical(value)));
  let surplus = observed.length - items.filter(isResolved).length;
  let next = 0;
  return items.flatMap((item) => {
    if (isResolved(item)) return listOfAny(fillFromObserved(item, observed[next++], emptied));
    const kept = surplus > 0 && !isTaken[next] ? fillFromObserved(item, observed[next], emptied) : undefined;
    if (kept === undefined) return [];
    surplus--;
    next++;
    return [kept];
  });
}

/** Text that is equal for equal values, whatever the order of their keys. */
function canonical(value: Json): string {
  return JSON.stringify(value, (_, inner: Json) =>
    isJsonObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );
}

const listOfAny = (value: Json | undefined): Json[] => (value === undefined ? [] : [value]);
