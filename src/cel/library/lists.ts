import type { Budget } from "../budget";
import { compare, equals } from "../compare";
import { Failure, valueTooDeep, type Result } from "../faults";
import { kindName } from "../type-of";
import { BOOL, BYTES, DOUBLE, DURATION, DYN, INT, listOf, parameter, STRING, TIMESTAMP, UINT } from "../types";
import { Duration, InvalidData, isList, MAX_VALUE_DEPTH, Timestamp, Uint, type List, type Value } from "../values";
import { ELEMENT_COST, LIST_COST, textCost } from "./costs";
import { fn, method, type Overload } from "./declare";
import { wrongElement } from "./elements";
import { goSort } from "./go/sort";
import { durationOf, addToTimestamp } from "./time";
import { ValueSet } from "./value-set";

/** Comparing two values that JavaScript keeps as objects, such as timestamps. Any other two cost one unit. */
const OBJECT_COMPARISON_COST = 5;
/** What comparing two byte strings costs on top of that, for the call into Node. */
const BYTES_COMPARISON_COST = 5;
/** These three are paid for each element. */
const TYPE_CHECK_COST = 2;
const ADDITION_COST = 2;
const FLATTENING_COST = 2;

const T = parameter("T");
const LIST = listOf(T);
const MAX_RANGE = 1_000_000n;
const ORDERED_TYPES = [INT, UINT, DOUBLE, BOOL, DURATION, TIMESTAMP, STRING, BYTES];
const ORDERED_KINDS = new Set<string>(ORDERED_TYPES.map((type) => type.kind));
const ZEROS = [
  { type: INT, zero: 0n },
  { type: UINT, zero: new Uint(0n) },
  { type: DOUBLE, zero: 0 },
  { type: DURATION, zero: new Duration(0n) },
];

/** Values that have no order between them, such as NaN and 1.0, count as equal. */
function order(budget: Budget, a: Value, b: Value): number {
  budget.spend(typeof a === "object" ? OBJECT_COMPARISON_COST : 1);
  if (typeof a === "string") budget.spend(1 + textCost(a.length));
  else if (a instanceof Uint8Array) budget.spend(BYTES_COMPARISON_COST + textCost(a.length));
  return compare(a, b) ?? 0;
}

function findUnordered(budget: Budget, name: string, list: List): Failure | undefined {
  budget.spend(list.length * TYPE_CHECK_COST);
  const element = list.find((value) => !ORDERED_KINDS.has(kindName(value)));
  return element === undefined ? undefined : wrongElement(name, "values that have an order", element);
}

/** Orders a list by the keys at the same positions. */
export function sortByKeys(budget: Budget, name: string, list: List, keys: List): List | Failure {
  const unordered = findUnordered(budget, name, keys);
  if (unordered) return unordered;
  budget.spend(LIST_COST + keys.length * ELEMENT_COST);
  const kind = kindName(keys[0] ?? null);
  const ofOtherType = keys.find((key) => kindName(key) !== kind);
  if (ofOtherType !== undefined) return wrongElement(name, `values of one type, here ${kind}`, ofOtherType);
  const positions = keys.map((_, position) => position);
  goSort(positions, (a, b) => order(budget, keys[a] as Value, keys[b] as Value) < 0);
  return positions.map((position) => list[position] as Value);
}

function isSorted(budget: Budget, list: List): Result {
  let previous: Value | undefined;
  for (const element of list) {
    if (!ORDERED_KINDS.has(kindName(element))) return wrongElement("isSorted", "values that have an order", element);
    if (previous !== undefined && order(budget, previous, element) > 0) return false;
    previous = element;
  }
  return true;
}

function extreme(name: string, direction: 1 | -1): (budget: Budget, list: List) => Result {
  return (budget, list) => {
    if (list.length === 0) return new Failure(`${name}() needs a list that is not empty`);
    const pick = (best: Value, next: Value): Value => (order(budget, next, best) === direction ? next : best);
    return findUnordered(budget, name, list) ?? list.reduce(pick);
  };
}

function plus(a: Value, b: Value): Value | Failure {
  if (typeof a === "number" && typeof b === "number") return a + b;
  if (typeof a === "bigint" && typeof b === "bigint") {
    return BigInt.asIntN(64, a + b) === a + b ? a + b : new Failure("the sum overflows an int");
  }
  if (a instanceof Uint && b instanceof Uint) {
    return a.value + b.value < 2n ** 64n ? new Uint(a.value + b.value) : new Failure("the sum overflows a uint");
  }
  if (a instanceof Duration && b instanceof Duration) return durationOf(a.nanos + b.nanos);
  if (a instanceof Duration && b instanceof Timestamp) return addToTimestamp(b, a.nanos);
  if (a instanceof Timestamp && b instanceof Duration) return addToTimestamp(a, b.nanos);
  return wrongElement("sum", "numbers of one type, or durations", b);
}

function sum(budget: Budget, list: List, empty: Value): Result {
  budget.spend(list.length * ADDITION_COST);
  const kind = kindName(list[0] ?? null);
  let total: Value | Failure = ZEROS.find(({ type }) => type.kind === kind)?.zero ?? empty;
  for (const element of list) {
    total = plus(total, element);
    if (total instanceof Failure) break;
  }
  return total;
}

function flatten(budget: Budget, list: List, levels = 1n): Result {
  if (levels < 0n) return new Failure("the depth given to flatten() is negative");
  budget.spend(LIST_COST);
  const flat: Value[] = [];
  const visit = (elements: List, depth: number): boolean => {
    budget.spend(elements.length * FLATTENING_COST);
    return elements.every((element) => {
      if (isList(element) && depth < levels) return depth < MAX_VALUE_DEPTH && visit(element, depth + 1);
      flat.push(element);
      return true;
    });
  };
  return visit(list, 0) ? flat : valueTooDeep();
}

function distinct(budget: Budget, list: List): Result {
  budget.spend(LIST_COST + list.length);
  const invalid = list.find((element) => element instanceof InvalidData);
  if (invalid) return new Failure(invalid.cause);
  const seen = new ValueSet(budget);
  return list.filter((element) => seen.add(element));
}

function range(budget: Budget, size: bigint): Result {
  if (size < 0n || size > MAX_RANGE) return new Failure(`lists.range() takes a size from 0 to ${MAX_RANGE}`);
  budget.spend(LIST_COST + Number(size) * (ELEMENT_COST + 1));
  const list: bigint[] = [];
  for (let next = 0n; next < size; next++) list.push(next);
  return list;
}

function slice(budget: Budget, list: List, start: bigint, end: bigint): Result {
  if (start < 0n || end > list.length) return new Failure("a position given to slice() is outside the list");
  if (start > end) return new Failure("the start given to slice() is after its end");
  budget.spend(ELEMENT_COST + Number(end - start));
  return list.slice(Number(start), Number(end));
}

function splice(budget: Budget, list: List, index: bigint, removed: number, ...added: Value[]): Result {
  if (index < 0n || index > list.length - removed) return new Failure("the index is outside the list");
  budget.spend(ELEMENT_COST + list.length);
  return list.toSpliced(Number(index), removed, ...added);
}

function search(name: string, find: "findIndex" | "findLastIndex"): Overload {
  return method(name, [LIST, T], INT, (budget, list, wanted) => {
    const isWanted = (element: Value): boolean => {
      budget.spend(1);
      return equals(element, wanted, budget);
    };
    return BigInt(list[find](isWanted));
  });
}

export const LISTS: readonly Overload[] = [
  method("slice", [LIST, INT, INT], LIST, slice),
  method("flatten", [listOf(LIST)], LIST, flatten),
  method("flatten", [listOf(DYN), INT], listOf(DYN), flatten),
  method("distinct", [LIST], LIST, distinct),
  method("reverse", [LIST], LIST, (budget, list) => {
    budget.spend(ELEMENT_COST + list.length);
    return list.toReversed();
  }),
  fn("lists.range", [INT], listOf(INT), range),
  search("indexOf", "findIndex"),
  search("lastIndexOf", "findLastIndex"),
  ...ORDERED_TYPES.flatMap((type) => [
    method("sort", [listOf(type)], listOf(type), (budget, list) => sortByKeys(budget, "sort", list, list)),
    method("isSorted", [listOf(type)], BOOL, isSorted),
    method("min", [listOf(type)], type, extreme("min", -1)),
    method("max", [listOf(type)], type, extreme("max", 1)),
  ]),
  ...ZEROS.map(({ type, zero }) => method("sum", [listOf(type)], type, (budget, list) => sum(budget, list, zero))),
  fn("lists.setAtIndex", [LIST, INT, T], LIST, (budget, list, index, value) => splice(budget, list, index, 1, value)),
  fn("lists.insertAtIndex", [LIST, INT, T], LIST, (budget, list, index, value) =>
    splice(budget, list, index, 0, value),
  ),
  fn("lists.removeAtIndex", [LIST, INT], LIST, (budget, list, index) => splice(budget, list, index, 1)),
];
