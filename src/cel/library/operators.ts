import { BYTES_PER_CHARACTER, type Budget } from "../budget";
import { identityOf } from "../compare";
import { Failure, type Result } from "../faults";
import { BOOL, BYTES, DOUBLE, INT, listOf, parameter, STRING, UINT } from "../types";
import { Uint, type List, type Value } from "../values";
import { MAP_COST } from "./costs";
import { fn, type Overload } from "./declare";

const NEW_BUFFER_COST = 12;
const BYTES_COPIED_PER_UNIT = 16;
/** A new list of a known length, without its elements. */
const JOINED_LIST_COST = 3;

const LIST = listOf(parameter("T"));

function int(value: bigint): Result {
  return BigInt.asIntN(64, value) === value ? value : new Failure("the result does not fit in an int");
}

function uint(value: bigint): Result {
  return BigInt.asUintN(64, value) === value ? new Uint(value) : new Failure("the result does not fit in a uint");
}

const byZero = (): Failure => new Failure("division by zero");

function remainder(a: bigint, b: bigint): Result {
  if (b === 0n) return byZero();
  // The remainder of the least int by -1 is an overflow in CEL, as the quotient is.
  return b === -1n && int(-a) instanceof Failure ? int(-a) : a % b;
}

function joinText(budget: Budget, a: string, b: string): string {
  budget.spendOnText(BYTES_PER_CHARACTER * (a.length + b.length));
  budget.holdText(a.length + b.length);
  return a + b;
}

function joinBytes(budget: Budget, a: Uint8Array, b: Uint8Array): Uint8Array {
  budget.spend(NEW_BUFFER_COST + (a.length + b.length) / BYTES_COPIED_PER_UNIT);
  budget.holdBytes(a.length + b.length);
  return Buffer.concat([a, b]);
}

function joinLists(budget: Budget, a: List, b: List): List {
  budget.spend(JOINED_LIST_COST + a.length + b.length);
  return a.listType ? mergeLists(budget, a, b, a.listType) : a.concat(b);
}

/**
 * Adds to a Kubernetes set or map list. An existing member keeps its position. In a map list, the element of `b`
 * replaces the one with the same keys.
 */
function mergeLists(budget: Budget, a: List, b: List, listType: NonNullable<List["listType"]>): List {
  budget.spend(MAP_COST);
  const merged: Value[] = [...a];
  const positions = new Map(a.map((element, position) => [identityOf(element, listType, budget), position]));
  for (const element of b) {
    const identity = identityOf(element, listType, budget);
    const position = positions.get(identity);
    if (position === undefined) merged.push(element);
    else if (listType.kind === "map") merged[position] = element;
    if (position === undefined && listType.kind === "set") positions.set(identity, merged.length - 1);
  }
  return Object.assign(merged, { listType });
}

/** Arithmetic and negation. Comparisons take any two compatible types, so the checker has rules for them instead. */
export const OPERATORS: readonly Overload[] = [
  fn("!", [BOOL], BOOL, (_, a) => !a),

  fn("+", [STRING, STRING], STRING, joinText),
  fn("+", [INT, INT], INT, (_, a, b) => int(a + b)),
  fn("+", [DOUBLE, DOUBLE], DOUBLE, (_, a, b) => a + b),
  fn("+", [LIST, LIST], LIST, joinLists),
  fn("+", [UINT, UINT], UINT, (_, a, b) => uint(a.value + b.value)),
  fn("+", [BYTES, BYTES], BYTES, joinBytes),

  fn("-", [INT, INT], INT, (_, a, b) => int(a - b)),
  fn("-", [DOUBLE, DOUBLE], DOUBLE, (_, a, b) => a - b),
  fn("-", [UINT, UINT], UINT, (_, a, b) => uint(a.value - b.value)),
  fn("-", [INT], INT, (_, a) => int(-a)),
  fn("-", [DOUBLE], DOUBLE, (_, a) => -a),

  fn("*", [INT, INT], INT, (_, a, b) => int(a * b)),
  fn("*", [DOUBLE, DOUBLE], DOUBLE, (_, a, b) => a * b),
  fn("*", [UINT, UINT], UINT, (_, a, b) => uint(a.value * b.value)),

  fn("/", [INT, INT], INT, (_, a, b) => (b === 0n ? byZero() : int(a / b))),
  fn("/", [DOUBLE, DOUBLE], DOUBLE, (_, a, b) => a / b),
  fn("/", [UINT, UINT], UINT, (_, a, b) => (b.value === 0n ? byZero() : new Uint(a.value / b.value))),

  fn("%", [INT, INT], INT, (_, a, b) => remainder(a, b)),
  fn("%", [UINT, UINT], UINT, (_, a, b) => (b.value === 0n ? byZero() : new Uint(a.value % b.value))),
];
