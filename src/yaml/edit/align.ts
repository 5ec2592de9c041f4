import { diffArrays } from "diff";
import { textAt, type Json } from "../../json";

/** For each element of a new list, the index of the old element that it comes from. The indexes only ever increase. */
export type Alignment = readonly (number | undefined)[];

/** Comparing lists that differ in more places takes quadratic time, so they are paired by position. */
const MAX_EDITS = 200;

/** Pairs elements by name or content, and the rest by position, so that a comment stays with its element. */
export function align(before: readonly Json[], after: readonly Json[]): Alignment {
  const changes = diffArrays(before.map(identify), after.map(identify), { maxEditLength: MAX_EDITS });
  if (changes === undefined) return after.map((_, index) => (index < before.length ? index : undefined));
  const alignment: (number | undefined)[] = [];
  // The old elements from `firstUnpaired` up to `passed` are free to be paired with new ones.
  let passed = 0;
  let firstUnpaired = 0;
  for (const { added, removed, count } of changes) {
    if (!added && !removed) firstUnpaired = passed;
    if (!added) passed += count;
    if (removed) continue;
    for (let left = count; left > 0; left--) alignment.push(firstUnpaired < passed ? firstUnpaired++ : undefined);
  }
  return alignment;
}

function identify(element: Json): string {
  return textAt(element, "name") ?? JSON.stringify(element);
}
