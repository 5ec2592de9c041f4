import { LONGEST_HASHED_KEY, type Range } from "../../basics";
import type { Budget } from "../budget";
import { isMapKey } from "../built-map";
import type { Access, HostRead, Yield } from "../checked";
import { Fault, Missing, type Result } from "../faults";
import { positionAmong } from "../hashing";
import { storedKeysOf } from "../map-keys";
import { kindName } from "../type-of";
import { CelMap, InvalidData, isList, Optional, Uint, type Value } from "../values";
import { failAt, located, wrongOperand, type Evaluate } from "./frame";

export function readVariable({ variable, range, yields }: HostRead): Evaluate {
  if (yields === "value") return (frame) => located(variable.read(frame.context), range);
  return (frame) => {
    const value = variable.read(frame.context);
    return value instanceof Fault ? located(value, range) : present(value, yields);
  };
}

/** What an access needs to know at run time. */
interface AccessSite {
  readonly range: Range;
  readonly root: string | undefined;
  readonly yields: Yield;
}

export interface FieldAccess extends AccessSite {
  readonly field: string;
  readonly next: FieldAccess | undefined;
}

/** Evaluates a chain of fields such as `a.b.c` in one closure, because it is the most common expression. */
export function accessFields(operand: Evaluate, first: FieldAccess): Evaluate {
  return (frame) => {
    let holder = operand(frame);
    for (let step: FieldAccess | undefined = first; step; step = step.next) {
      const { field } = step;
      if (holder instanceof CelMap) holder = accessResult(holder.get(field), holder, field, step, step.yields);
      else if (holder instanceof Fault) break;
      else holder = access(holder, field, step, frame.budget);
    }
    return holder;
  };
}

export function accessIndex(operand: Evaluate, index: Evaluate, { range, root, yields }: Access): Evaluate {
  const site: AccessSite = { range, root, yields };
  return (frame) => {
    const holder = operand(frame);
    if (holder instanceof Fault) return holder;
    if (holder instanceof Optional && holder.value === undefined) return holder;
    const key = index(frame);
    if (key instanceof Fault || !(typeof key === "number" || isMapKey(key))) {
      return wrongOperand(key, range, "an index must be a string, a number or a bool");
    }
    return access(holder, key, site, frame.budget);
  };
}

function access(operand: Value, key: Value, site: AccessSite, budget: Budget): Result {
  // Once a chain has an optional in it, every later step is optional too.
  const isChained = operand instanceof Optional;
  const holder = isChained ? operand.value : operand;
  const yields = isChained && site.yields === "value" ? "optional" : site.yields;
  if (holder instanceof CelMap) return accessResult(lookUp(holder, key, budget), holder, key, site, yields);
  if (!isList(holder)) return accessResult(undefined, holder, key, site, yields);
  if (key instanceof Uint && key.value >= 2n ** 63n) return failAt(site.range, "the index is too large for an int");
  const position = positionOf(key);
  if (position !== undefined) return accessResult(holder[position], holder, key, site, yields);
  const given = typeof key === "number" ? "a fraction" : kindName(key);
  return failAt(site.range, `a list has no fields, and its index must be a whole number, not ${given}`);
}

function accessResult(
  found: Value | undefined,
  holder: Value | undefined,
  key: Value,
  site: AccessSite,
  yields: Yield,
): Result {
  if (found === undefined) return absent(holder, key, site, yields);
  return found instanceof InvalidData ? failAt(site.range, found.cause) : present(found, yields);
}

function present(value: Value, yields: Yield): Value {
  if (yields === "value") return value;
  return yields === "presence" ? true : new Optional(value);
}

function absent(holder: Value | undefined, key: Value, site: AccessSite, yields: Yield): Result {
  if (yields === "presence") return false;
  if (yields === "optional") return Optional.NONE;
  return located(new Missing(holder, key, site.root), site.range);
}

function positionOf(key: Value): number | undefined {
  if (typeof key === "bigint") return Number(key);
  if (typeof key === "number") return Number.isInteger(key) ? key : undefined;
  return key instanceof Uint ? Number(key.value) : undefined;
}

/** A map's entry for any value. A whole double finds the int that equals it. */
export function lookUp(map: CelMap, key: Value, budget: Budget): Value | undefined {
  if (typeof key === "string") return lookUpText(map, key, budget);
  if (isMapKey(key)) return map.get(key);
  return typeof key === "number" && Number.isInteger(key) ? map.get(BigInt(key)) : undefined;
}

function lookUpText(map: CelMap, key: string, budget: Budget): Value | undefined {
  budget.spendOnText(key.length);
  if (!map.raw) return map.get(key);
  const cost = unescapingCost(key);
  budget.spend(cost);
  if (key.length <= LONGEST_HASHED_KEY) return map.get(key);
  // To read a property by text this long, V8 compares it with every name of that length in the process.
  if (cost > 0) {
    budget.spendOnKey(key.length);
    return map.get(key);
  }
  const keys = storedKeysOf(map.raw);
  const stored = keys[positionAmong(keys, (other) => other < key)];
  return stored === key ? map.get(stored) : undefined;
}

const ESCAPED_CHARACTERS_PER_UNIT = 8;
const LONGEST_FREE_NAME = 15;

/** An object with a schema has to turn a name such as `max__dash__size` back into `max-size` at each read. */
export function unescapingCost(name: string): number {
  if (name.length <= LONGEST_FREE_NAME || !name.includes("__")) return 0;
  return Math.ceil((name.length - LONGEST_FREE_NAME) / ESCAPED_CHARACTERS_PER_UNIT);
}
