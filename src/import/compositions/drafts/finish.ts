// Turns a draft into what a graph can hold: maps, lists and expressions, with nothing laid over anything.
import type { FieldPath } from "../input/field-path";
import { escaped } from "../values/text";
import { asLeaf, inPosition } from "./as-expression";
import { draftOf, isCertain, leavesOf, partsOf, withParts, type Draft } from "./draft";

export function finished(draft: Draft): Draft {
  if (draft.kind === "leaf") return draft;
  if (draft.under) return asLeaf(draft);
  return withParts(draft.kind === "list" ? { ...draft, items: inPosition(draft) } : draft, finished);
}

/** Whether a patch that is passed over would leave a map or a list behind that only it needs. */
export const needsPruning = (draft: Draft): boolean =>
  draft.kind !== "leaf" && (!isCertain(draft) || partsOf(draft).some(needsPruning));

/**
 * `pruneEmpty` would also take a map that the base has, if only patches that are passed over write to it. A small one
 * becomes an expression, which stays. `restore` is given the path of a larger one, for a patch to put back.
 */
export function keepingWritten(draft: Draft, restore: (path: FieldPath) => void, path: FieldPath = []): Draft {
  const isAtRisk =
    draft.kind !== "leaf" && draft.isWritten && partsOf(draft).length > 0 && !partsOf(draft).some(isCertain);
  // Crossplane gives every resource its `metadata`.
  if (!isAtRisk || path.join() === "metadata") {
    return withParts(draft, (part, step) => keepingWritten(part, restore, [...path, step]));
  }
  const isInList = draft.kind === "list" || path.some((step) => typeof step === "number");
  if (isInList || leavesOf(draft).length <= 2) return asLeaf(draft);
  restore(path);
  return draft;
}

/** Keeps the graph from finding an expression in the original's own text. */
export function withEscapes(draft: Draft): Draft {
  if (draft.kind === "list") return withParts(draft, withEscapes);
  if (draft.kind === "map") {
    return { ...draft, entries: new Map([...draft.entries].map(([key, part]) => [escaped(key), withEscapes(part)])) };
  }
  const { constant } = draft.value;
  if (typeof constant === "object" && constant !== null) {
    return withEscapes({ ...draftOf(constant), above: draft.above });
  }
  return typeof constant === "string" ? { ...draft, value: { ...draft.value, constant: escaped(constant) } } : draft;
}
