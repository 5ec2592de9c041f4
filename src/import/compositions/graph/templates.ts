// The graph's entries for one resource: a template, or a patch to what an earlier step composes.
import { fieldPathText } from "../../../kube";
import { asLeaf } from "../drafts/as-expression";
import {
  draftOf,
  leaf,
  listOf,
  mapOf,
  partAt,
  unlessEmpty,
  withComments,
  withParts,
  type Draft,
  type MapDraft,
} from "../drafts/draft";
import { finished } from "../drafts/finish";
import type { FieldPath } from "../input/field-path";
import { asDyn, operand, selectPath, test, type Expression } from "../values/expression";
import type { Conversion, Node } from "./conversion";
import { SELF } from "./patching";

export function templateOf(draft: Draft): Draft {
  const whole = withParts(finished(draft), (part, key) => (key === "metadata" ? metadataOf(part) : part)) as MapDraft;
  const isEmptyMap = (part: Draft): boolean => part.kind === "map" && part.entries.size === 0;
  const entries = [...whole.entries].filter(([key, part]) => key !== "metadata" || !isEmptyMap(part));
  return startingWith(["apiVersion", "kind", "metadata"], { ...whole, isFlow: false, entries: new Map(entries) });
}

function startingWith(keys: readonly string[], draft: Draft): Draft {
  if (draft.kind !== "map") return draft;
  const rank = (key: string): number => (keys.includes(key) ? keys.indexOf(key) : keys.length);
  return { ...draft, entries: new Map([...draft.entries].sort(([a], [b]) => rank(a) - rank(b))) };
}

const IDENTITY = ["name", "namespace"];

/** A name cannot be text with an optional in it, but it can be an optional. */
function metadataOf(metadata: Draft): Draft {
  return withParts(startingWith(IDENTITY, metadata), (part, key) => {
    if (!IDENTITY.includes(String(key)) || part.kind !== "leaf" || !part.value.isOptional) return part;
    return { ...part, value: { ...part.value, parts: undefined } };
  });
}

export interface NodeParts {
  readonly template: Draft;
  readonly readyWhen: Draft | undefined;
  readonly awaited: readonly Expression[];
}

export function templateNode({ id = "", key, resources }: Node, parts: NodeParts, { layout }: Conversion): Draft {
  const { template, readyWhen, awaited } = parts;
  const waits = [...new Set(awaited.map((value) => `${operand(asDyn(value))} != null`))].map((cel) => leaf(test(cel)));
  const includeWhen = unlessEmpty(listOf(waits));
  const node = mapOf({
    id: draftOf(id),
    key: key === id ? undefined : draftOf(key),
    includeWhen: includeWhen && withComments(includeWhen, ["# It waits until these are there."]),
    readyWhen,
    template,
  });
  return {
    ...withComments(
      node,
      resources.flatMap(({ at }) => layout.takeAll(at)),
    ),
    at: resources[0]?.at,
  };
}

/** Undefined if the resource has no patch that writes to it. */
export function patchOfEarlier({ key, last }: Node, draft: Draft, { layout }: Conversion): Draft | undefined {
  const set = unlessEmpty(listOf(fieldsToSet(draft, [])));
  const target = mapOf({ keys: { ...listOf([draftOf(key)]), isFlow: true } });
  return set && { ...withComments(mapOf({ target, set }), layout.takeAll(last.at)), at: last.at };
}

function fieldsToSet(draft: Draft, path: FieldPath): Draft[] {
  if (draft.kind === "map" && draft.under?.cel === selectPath(SELF, path)?.cel) {
    return [...draft.entries.keys()].flatMap((key) => fieldsToSet(partAt(draft, key) as Draft, [...path, key]));
  }
  const steps = path.map((key) => ({ kind: "key", key: String(key) }) as const);
  return [mapOf({ path: draftOf(fieldPathText(steps)), value: asLeaf(draft) })];
}
