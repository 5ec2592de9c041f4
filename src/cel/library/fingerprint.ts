import type { Budget } from "../budget";
import { keysOf } from "../map-keys";
import { CelMap, Duration, isList, Opaque, Optional, Timestamp, Uint, type Value } from "../values";
import { textCost } from "./costs";

const VALUE_COST = 2;
/** Text counts as one value for each of so many characters. */
const CHARACTERS_PER_VALUE = 16;
const MAX_DEPTH = 100;
/** What a map's key is hashed without: the escapes of an object with a schema, and the characters that they stand for. */
const ESCAPES = /underscores|dot|dash|slash|[_./-]/g;

const DOUBLE = new Float64Array(1);
const DOUBLE_HALVES = new Int32Array(DOUBLE.buffer);

/**
 * A hash of everything in a value. Values that `==` finds equal have the same one. It is 0 for all that hold more than
 * `room` values, because shared parts can make one huge at no cost.
 */
export function fingerprint(budget: Budget, whole: Value, room: number): number {
  let left = room;
  const visit = (value: Value, depth: number): number => {
    budget.spend(VALUE_COST);
    left -= valuesIn(value);
    if (left < 0 || depth > MAX_DEPTH) return 0;
    if (value instanceof Optional) return mix(1, visit(value.value ?? null, depth + 1));
    // Hashes are added up, because a Kubernetes set equals a list in another order.
    let sum = 0;
    if (isList(value)) {
      for (const element of value) sum = (sum + visit(element, depth + 1)) | 0;
    } else if (value instanceof CelMap) {
      for (const key of keysOf(value, budget)) {
        sum = (sum + mix(hashOfKey(budget, key), visit(value.get(key) ?? null, depth + 1))) | 0;
      }
    } else {
      return hashOfScalar(budget, value);
    }
    return mix(2, sum);
  };
  const hash = visit(whole, 0);
  return left < 0 ? 0 : hash;
}

function valuesIn(value: Value): number {
  if (typeof value === "string" || value instanceof Uint8Array) return Math.floor(value.length / CHARACTERS_PER_VALUE);
  if (isList(value)) return value.length;
  return value instanceof CelMap ? value.size : 0;
}

/** An object with a schema lists `a-b` as `a__dash__b` and `in` as `__in__`, yet equals a map that spells them plainly. */
function hashOfKey(budget: Budget, key: Value): number {
  if (typeof key !== "string") return hashOfScalar(budget, key);
  budget.spend(VALUE_COST + key.length);
  return hashOfText(budget, key.replace(ESCAPES, ""));
}

function hashOfScalar(budget: Budget, value: Value): number {
  if (typeof value !== "object") {
    return typeof value === "string" ? hashOfText(budget, value) : hashOfNumber(Number(value));
  }
  if (value instanceof Uint) return hashOfNumber(Number(value.value));
  if (value instanceof Timestamp) return hashOfNumber(Number(BigInt.asIntN(53, value.epochNanos)));
  if (value instanceof Duration) return hashOfNumber(Number(BigInt.asIntN(53, value.nanos)));
  if (value instanceof Opaque) return hashOfText(budget, value.identity);
  if (!(value instanceof Uint8Array)) return 0;
  return hashOfText(budget, Buffer.from(value.buffer, value.byteOffset, value.length).toString("latin1"));
}

function hashOfText(budget: Budget, text: string): number {
  budget.spend(textCost(text.length));
  let hash = 3;
  for (let index = 0; index < text.length; index++) hash = mix(hash, text.charCodeAt(index));
  return mix(hash, text.length);
}

function hashOfNumber(value: number): number {
  // Zero equals minus zero, and NaN has many spellings in bits.
  DOUBLE[0] = value || 0;
  return mix(mix(mix(4, DOUBLE_HALVES[0] as number), DOUBLE_HALVES[1] as number), 0);
}

function mix(hash: number, next: number): number {
  const product = Math.imul(hash ^ next, 0x9e3779b1);
  return (product ^ (product >>> 15)) + 1;
}
