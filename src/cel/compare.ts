import type { Budget } from "./budget";
import { Failure, valueTooDeep } from "./faults";
import { textCost } from "./library/costs";
import { keysOf, sizeOf, storedKeysOf } from "./map-keys";
import {
  CelMap,
  Duration,
  InvalidData,
  isList,
  MAX_VALUE_DEPTH,
  Omitted,
  Opaque,
  Optional,
  Timestamp,
  TypeValue,
  Uint,
  type List,
  type MapKey,
  type Value,
} from "./values";

/** Comparing two byte strings is a call into Node, and then fast. */
const BYTES_COMPARISON_COST = 2;
const BYTES_COMPARED_PER_UNIT = 16;

/** Looking one key up in both of the maps that are compared. */
const KEY_LOOKUP_COST = 3;

/** Building the text that identifies one value in a Kubernetes set or map list. */
const IDENTITY_COST = 8;

/** Whether two values are equal. Two values for which `==` gives a failure count as unequal. */
export function equals(a: Value, b: Value, budget: Budget): boolean {
  return equality(a, b, budget, 0) === true;
}

/** What `==` gives. An int, a uint and a double can be equal; other values of different types never are. */
export function equality(a: Value, b: Value, budget: Budget, depth: number): boolean | Failure {
  if (b instanceof InvalidData) return new Failure(b.cause);
  if (typeof a === "string") {
    budget.spendOnText(a.length);
    return a === b;
  }
  if (typeof a === "bigint" && typeof b === "bigint") return a === b;
  if (typeof a === "bigint" || typeof a === "number") return compareNumbers(a, b) === 0;
  if (typeof a === "boolean" || a === null) return a === b;
  if (depth > MAX_VALUE_DEPTH) return valueTooDeep();
  if (isList(a)) return isList(b) && a.length === b.length && listEquality(a, b, budget, depth + 1);
  if (a instanceof CelMap) return b instanceof CelMap && mapEquality(a, b, budget, depth + 1);
  if (a instanceof Optional) return b instanceof Optional && entryEquality(a.value, b.value, budget, depth + 1);
  if (a instanceof TypeValue) return b instanceof TypeValue && a.name === b.name;
  if (a instanceof Opaque) return a.equals(b);
  if (a instanceof InvalidData) return new Failure(a.cause);
  if (a instanceof Omitted) return depth > 0 || b === null ? a === b : new Failure("omit() cannot be compared");
  if (a instanceof Uint8Array) budget.spend(BYTES_COMPARISON_COST + a.length / BYTES_COMPARED_PER_UNIT);
  return compare(a, b) === 0;
}

function entryEquality(a: Value | undefined, b: Value | undefined, budget: Budget, depth: number): boolean | Failure {
  budget.spend(1);
  return a === undefined || b === undefined ? a === b : equality(a, b, budget, depth);
}

function listEquality(a: List, b: List, budget: Budget, depth: number): boolean | Failure {
  const { listType } = a;
  const byIdentity = listType && new Map(a.map((element) => [identityOf(element, listType, budget), element]));
  for (let index = 0; index < b.length; index++) {
    const element = b[index] as Value;
    const partner = byIdentity ? byIdentity.get(identityOf(element, listType, budget)) : a[index];
    const same = entryEquality(partner, element, budget, depth);
    if (same !== true) return same;
  }
  return true;
}

function mapEquality(a: CelMap, b: CelMap, budget: Budget, depth: number): boolean | Failure {
  if (sizeOf(a, budget) !== sizeOf(b, budget)) return false;
  const keys = keysOf(a, budget);
  // An object with a schema lists its keys in their escaped form, which the other map may not have.
  for (const key of a.raw && keys.some(mayBeEscaped) ? storedKeysOf(a.raw) : keys) {
    budget.spend(KEY_LOOKUP_COST);
    const same = entryEquality(a.get(key), b.get(key), budget, depth);
    if (same !== true) return same;
  }
  return true;
}

function mayBeEscaped(key: MapKey): boolean {
  return typeof key === "string" && key.includes("__");
}

/** Text that two elements of a Kubernetes set or map list share when they are the same member. */
export function identityOf(element: Value, listType: NonNullable<List["listType"]>, budget: Budget): string {
  const isKeyed = listType.kind === "map" && element instanceof CelMap;
  const identity = chargedIdentityText(
    isKeyed ? listType.keys.map((key) => element.get(key) ?? null) : element,
    budget,
    0,
  );
  budget.spendOnKey(identity.length);
  return identity;
}

function chargedIdentityText(value: Value, budget: Budget, depth: number): string {
  const text = depth > MAX_VALUE_DEPTH ? "" : identityText(value, budget, depth + 1);
  budget.spend(IDENTITY_COST + textCost(text.length));
  return text;
}

function identityText(value: Value, budget: Budget, depth: number): string {
  if (typeof value === "string") return `${value.length}"${value}`;
  if (typeof value !== "object" || value === null) return String(value);
  if (isList(value)) return `[${value.map((element) => chargedIdentityText(element, budget, depth)).join()}]`;
  if (value instanceof CelMap) {
    const entries = keysOf(value, budget).map((key) =>
      chargedIdentityText([key, value.get(key) ?? null], budget, depth),
    );
    return `{${entries.join()}}`;
  }
  if (value instanceof Uint) return String(value.value);
  if (value instanceof Timestamp) return `t${value.epochNanos}`;
  if (value instanceof Duration) return `d${value.nanos}`;
  if (value instanceof Optional) return `?${chargedIdentityText(value.value ?? null, budget, depth)}`;
  return value instanceof Uint8Array ? `b${Buffer.from(value).toString("base64")}` : "other";
}

/** Gives -1, 0 or 1. It gives undefined for NaN, and for values of different types unless both are numbers. */
export function compare(a: Value, b: Value): number | undefined {
  if (typeof a === "string") return typeof b === "string" ? compareText(a, b) : undefined;
  if (typeof a === "bigint" || typeof a === "number") return compareNumbers(a, b);
  if (typeof a === "boolean") return typeof b === "boolean" ? Number(a) - Number(b) : undefined;
  if (a instanceof Uint) return compareNumbers(a.value, b);
  if (a instanceof Timestamp) return b instanceof Timestamp ? order(a.epochNanos, b.epochNanos) : undefined;
  if (a instanceof Duration) return b instanceof Duration ? order(a.nanos, b.nanos) : undefined;
  return a instanceof Uint8Array && b instanceof Uint8Array ? Buffer.compare(a, b) : undefined;
}

function compareNumbers(a: bigint | number, b: Value): number | undefined {
  if (typeof b === "bigint" && typeof a === "bigint") return order(a, b);
  if (typeof b !== "bigint" && typeof b !== "number") return b instanceof Uint ? compareNumbers(a, b.value) : undefined;
  // An integer is rounded to a double when it is compared with one, as in cel-go.
  const left = Number(a);
  const right = Number(b);
  if (left < right) return -1;
  if (left > right) return 1;
  return left === right ? 0 : undefined;
}

function order(a: bigint, b: bigint): number {
  if (a < b) return -1;
  return a > b ? 1 : 0;
}

/** Orders text by code point. JavaScript's `<` goes by UTF-16 unit, which puts an emoji before U+E000. */
export function compareText(a: string, b: string): number {
  if (a === b) return 0;
  const shared = Math.min(a.length, b.length);
  for (let index = shared > LONG_TEXT_LENGTH ? skipEqualStart(a, b, shared) : 0; index < shared; index++) {
    const left = a.charCodeAt(index);
    const right = b.charCodeAt(index);
    if (left !== right) return rank(left) < rank(right) ? -1 : 1;
  }
  return a.length < b.length ? -1 : 1;
}

/** V8 tests two slices for equality many times faster than a loop reads this many characters. */
const LONG_TEXT_LENGTH = 64;

/** A position shortly before the first difference. It doubles its step while the texts agree, and then halves it. */
function skipEqualStart(a: string, b: string, shared: number): number {
  if (a.charCodeAt(0) !== b.charCodeAt(0)) return 0;
  let start = 0;
  let step = LONG_TEXT_LENGTH;
  let isGrowing = true;
  while (step >= LONG_TEXT_LENGTH / 2) {
    const end = start + step;
    if (end <= shared && a.slice(start, end) === b.slice(start, end)) start = end;
    else isGrowing = false;
    step = isGrowing ? step * 2 : step / 2;
  }
  return start;
}

function rank(unit: number): number {
  return unit >= 0xd800 && unit < 0xe000 ? unit + 0x10000 : unit;
}
