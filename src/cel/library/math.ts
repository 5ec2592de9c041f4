import type { Budget } from "../budget";
import { compare } from "../compare";
import { Failure, type Result } from "../faults";
import { BOOL, DOUBLE, DYN, INT, listOf, typeName, UINT, type Type } from "../types";
import { Uint, type List, type Value } from "../values";
import { fn, type Overload } from "./declare";
import { wrongElement } from "./elements";
import { threeWay } from "./ordering";

const NUMBER_TYPES = [INT, UINT, DOUBLE];
const BITS_COST = 6;

function extremes(name: string, direction: 1 | -1): Overload[] {
  const ofList = (budget: Budget, list: List): Result => {
    budget.spend(list.length);
    let best: Value | undefined;
    for (const next of list) {
      const isNumber = typeof next === "bigint" || typeof next === "number" || next instanceof Uint;
      if (!isNumber) return wrongElement(name, "numbers", next);
      const order = best === undefined ? direction : compare(next, best);
      if (order === undefined) return new Failure(`${name}() cannot order NaN`);
      if (order === direction) best = next;
    }
    return best ?? new Failure(`${name}() needs a list that is not empty`);
  };
  const ofArguments = (budget: Budget, ...values: Value[]): Result => ofList(budget, values);
  const validate = (_: unknown, types: readonly Type[]): string | undefined => {
    const notNumber = types.find(({ kind }) => !["int", "uint", "double", "dyn", "parameter"].includes(kind));
    return notNumber && `${name}() needs numbers, not ${typeName(notNumber)}`;
  };
  return [
    ...NUMBER_TYPES.flatMap((type) => [
      fn(name, [type], type, ofArguments),
      fn(name, [listOf(type)], type, ofList),
      ...NUMBER_TYPES.map((other) => fn(name, [type, other], type === other ? type : DYN, ofArguments)),
    ]),
    fn(name, [DYN, DYN, DYN], DYN, ofArguments, { variadic: true, validate }),
  ];
}

function signed(budget: Budget, bits: bigint): bigint {
  budget.spend(BITS_COST);
  return BigInt.asIntN(64, bits);
}

function unsigned(budget: Budget, bits: bigint): Uint {
  budget.spend(BITS_COST);
  return new Uint(BigInt.asUintN(64, bits));
}

function bitwise(name: string, combine: (a: bigint, b: bigint) => bigint): Overload[] {
  return [
    fn(name, [INT, INT], INT, (budget, a, b) => signed(budget, combine(a, b))),
    fn(name, [UINT, UINT], UINT, (budget, a, b) => unsigned(budget, combine(a.value, b.value))),
  ];
}

/** An int is shifted as its 64 bits: a shift to the right does not extend the sign. */
function shifts(name: string, move: (bits: bigint, places: bigint) => bigint): Overload[] {
  const shift = (value: bigint, places: bigint): bigint =>
    places < 64n ? move(BigInt.asUintN(64, value), places) : 0n;
  const negative = (): Failure => new Failure(`${name}() cannot shift by a negative number of places`);
  return [
    fn(name, [INT, INT], INT, (budget, value, places) =>
      places < 0n ? negative() : signed(budget, shift(value, places)),
    ),
    fn(name, [UINT, INT], UINT, (budget, { value }, places) =>
      places < 0n ? negative() : unsigned(budget, shift(value, places)),
    ),
  ];
}

export const MATH: readonly Overload[] = [
  ...extremes("math.least", -1),
  ...extremes("math.greatest", 1),
  fn("math.ceil", [DOUBLE], DOUBLE, (_, value) => Math.ceil(value)),
  fn("math.floor", [DOUBLE], DOUBLE, (_, value) => Math.floor(value)),
  fn("math.round", [DOUBLE], DOUBLE, (_, value) => Math.sign(value) * Math.round(Math.abs(value))),
  fn("math.trunc", [DOUBLE], DOUBLE, (_, value) => Math.trunc(value)),
  fn("math.isInf", [DOUBLE], BOOL, (_, value) => Math.abs(value) === Infinity),
  fn("math.isNaN", [DOUBLE], BOOL, (_, value) => Number.isNaN(value)),
  fn("math.isFinite", [DOUBLE], BOOL, (_, value) => Number.isFinite(value)),
  fn("math.abs", [DOUBLE], DOUBLE, (_, value) => Math.abs(value)),
  fn("math.abs", [UINT], UINT, (_, value) => value),
  fn("math.abs", [INT], INT, (_, value) => {
    if (value === -(2n ** 63n)) return new Failure("math.abs() of the smallest int overflows");
    return value < 0n ? -value : value;
  }),
  fn("math.sign", [DOUBLE], DOUBLE, (_, value) => (value === 0 ? 0 : Math.sign(value))),
  fn("math.sign", [INT], INT, (_, value) => BigInt(threeWay(value, 0n))),
  fn("math.sign", [UINT], UINT, (budget, { value }) => unsigned(budget, BigInt(value > 0n))),
  fn("math.sqrt", [DOUBLE], DOUBLE, (_, value) => Math.sqrt(value)),
  fn("math.sqrt", [INT], DOUBLE, (_, value) => Math.sqrt(Number(value))),
  fn("math.sqrt", [UINT], DOUBLE, (_, { value }) => Math.sqrt(Number(value))),
  ...bitwise("math.bitAnd", (a, b) => a & b),
  ...bitwise("math.bitOr", (a, b) => a | b),
  ...bitwise("math.bitXor", (a, b) => a ^ b),
  fn("math.bitNot", [INT], INT, (_, value) => ~value),
  fn("math.bitNot", [UINT], UINT, (budget, { value }) => unsigned(budget, ~value)),
  ...shifts("math.bitShiftLeft", (bits, places) => bits << places),
  ...shifts("math.bitShiftRight", (bits, places) => bits >> places),
];
