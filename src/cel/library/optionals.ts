import type { Budget } from "../budget";
import { Failure, type Result } from "../faults";
import { sizeOf } from "../map-keys";
import { kindName } from "../type-of";
import { BOOL, listOf, optionalOf, parameter } from "../types";
import {
  CelMap,
  Duration,
  InvalidData,
  isList,
  Optional,
  Timestamp,
  Uint,
  ZERO_TIME_NANOS,
  type List,
  type Value,
} from "../values";
import { ELEMENT_COST, LIST_COST } from "./costs";
import { fn, method, type Overload } from "./declare";

const T = parameter("T");
const OPTIONAL = optionalOf(T);

function isZero(value: Value, budget: Budget): boolean {
  if (typeof value !== "object" || value === null) return !value && !Number.isNaN(value);
  if (isList(value) || value instanceof Uint8Array) return value.length === 0;
  if (value instanceof CelMap) return sizeOf(value, budget) === 0;
  if (value instanceof Uint) return value.value === 0n;
  if (value instanceof Duration) return value.nanos === 0n;
  return value instanceof Timestamp && value.epochNanos === ZERO_TIME_NANOS;
}

function wrap(budget: Budget, value: Value | undefined): Result {
  budget.spend(ELEMENT_COST);
  return value instanceof InvalidData ? new Failure(value.cause) : new Optional(value);
}

function unwrap(budget: Budget, list: List): Result {
  budget.spend(LIST_COST + list.length);
  const values: Value[] = [];
  for (const element of list) {
    if (!(element instanceof Optional)) return new Failure(`only optionals can be unwrapped, not ${kindName(element)}`);
    if (element.value !== undefined) values.push(element.value);
  }
  return values;
}

/** `or`, `orValue`, `optMap` and `optFlatMap` may leave their argument unevaluated, so they are macros. */
export const OPTIONALS: readonly Overload[] = [
  fn("optional.of", [T], OPTIONAL, wrap),
  fn("optional.ofNonZeroValue", [T], OPTIONAL, (budget, value) =>
    wrap(budget, isZero(value, budget) ? undefined : value),
  ),
  fn("optional.none", [], OPTIONAL, () => Optional.NONE),
  fn("optional.unwrap", [listOf(OPTIONAL)], listOf(T), unwrap),
  method("unwrapOpt", [listOf(OPTIONAL)], listOf(T), unwrap),
  method("hasValue", [OPTIONAL], BOOL, (_, { value }) => value !== undefined),
  method("value", [OPTIONAL], T, (_, { value }) =>
    value === undefined ? new Failure("the optional is empty") : value,
  ),
  method("first", [listOf(T)], OPTIONAL, (budget, list) => wrap(budget, list[0])),
  method("last", [listOf(T)], OPTIONAL, (budget, list) => wrap(budget, list.at(-1))),
];
