// Whether reading a field of an object can show one of the secrets in it.
import { groupBy } from "../../basics";
import type { Budget } from "../../cel";
import { fieldOfItems, fieldReads, type Expression, type FieldRead, type FieldStep } from "../../graph";
import { storedName } from "../../schema";
import { COST } from "../costs";
import type { FieldPattern } from "./fields";

type Steps = readonly FieldStep[];

/** A read whose path starts at whatever is being looked at, such as one object. */
export type Read = Pick<FieldRead, "path" | "isTest">;

/** Controllers fill these parts of a status with words and numbers of their own, and never with an echo of the spec. */
const PLAIN_STATUS: readonly FieldPattern[] = [
  ["status", "observedGeneration"],
  ...["type", "status", "reason", "lastTransitionTime", "observedGeneration"].map((field) => [
    "status",
    "conditions",
    undefined,
    field,
  ]),
];

/** Controllers copy what was written to these places. Which copy goes where cannot be known. */
const ECHOES: readonly FieldPattern[] = [["status"], ["metadata", "managedFields"]];

/** Whether a read shows something of `fields`, or of the echoes of them. Its path starts at the object. */
export function exposes({ path, isTest }: Read, fields: readonly FieldPattern[], budget: Budget): boolean {
  if (fields.length === 0) return false;
  // Counting or comparing what lies around a secret shows nothing of it.
  const at = firstOverlap(path, fields, isTest ? path.length : Infinity);
  budget.spend(COST.comparedField * (at ?? fields.length));
  if (isTest || at !== undefined) return at !== undefined;
  const isPlain = PLAIN_STATUS.some((field) => field.every((step, at) => step === undefined || step === path[at]));
  return !isPlain && firstOverlap(path, ECHOES, Infinity) !== undefined;
}

/** The position of the first field, of at most `maxLength` steps, that lies inside the path or around it. */
function firstOverlap(path: Steps, fields: readonly FieldPattern[], maxLength: number): number | undefined {
  const stored = path.map((step) => step && storedName(step));
  const fits = (name: string | undefined, at: number): boolean =>
    at >= path.length || path[at] === null || name === undefined || name === path[at] || name === stored[at];
  const position = fields.findIndex((field) => field.length <= maxLength && field.every(fits));
  return position < 0 ? undefined : position;
}

// Finding the reads means checking the expression again, so they are kept for as long as the plan is.
const knownReads = new WeakMap<Expression, readonly FieldRead[]>();
const knownReadsByRoot = new WeakMap<Expression, ReadonlyMap<string | undefined, readonly FieldRead[]>>();
const knownItems = new WeakMap<Expression, FieldRead | undefined>();

export function readsOf(expression: Expression): readonly FieldRead[] {
  let reads = knownReads.get(expression);
  if (reads === undefined) {
    const givesBool = expression.type.kind === "bool";
    reads = fieldReads(expression).map((read) => (givesBool ? { ...read, isTest: true } : read));
    knownReads.set(expression, reads);
  }
  return reads;
}

/** The reads that start at one name. */
export function readsFrom(expression: Expression, root: string | undefined): readonly FieldRead[] {
  const byRoot = knownReadsByRoot.get(expression) ?? groupBy(readsOf(expression), (read) => read.root);
  knownReadsByRoot.set(expression, byRoot);
  return byRoot.get(root) ?? [];
}

/** The field that each item of a list stands for, if the list is itself a field. */
export function itemsOf(list: Expression): FieldRead | undefined {
  if (!knownItems.has(list)) knownItems.set(list, fieldOfItems(list));
  return knownItems.get(list);
}
