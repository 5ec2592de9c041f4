import type { Budget } from "../budget";
import { BuiltMap } from "../built-map";
import { Failure, valueTooDeep } from "../faults";
import { keysOf, sizeOf } from "../map-keys";
import { kindName } from "../type-of";
import { DYN, mapOf, parameter } from "../types";
import { CelMap, MAX_VALUE_DEPTH } from "../values";
import { ENTRY_COST, MAP_COST } from "./costs";
import { method, type Overload } from "./declare";

const MAP = mapOf(parameter("K"), parameter("V"));

function merge(budget: Budget, base: CelMap, over: CelMap): BuiltMap {
  budget.spend(MAP_COST + (base.size + over.size) * ENTRY_COST);
  const merged = new BuiltMap();
  for (const map of [base, over]) {
    for (const key of keysOf(map, budget)) merged.set(key, map.get(key) ?? null);
  }
  return merged;
}

function deepMerge(budget: Budget, base: CelMap, over: CelMap, depth: number): CelMap | Failure {
  if (sizeOf(over, budget) === 0) return base;
  if (sizeOf(base, budget) === 0) return over;
  if (depth > MAX_VALUE_DEPTH) return valueTooDeep();
  const merged = merge(budget, base, over);
  for (const key of keysOf(over, budget)) {
    const left = base.get(key);
    const right = over.get(key);
    if (!(left instanceof CelMap && right instanceof CelMap)) continue;
    const inner = deepMerge(budget, left, right, depth + 1);
    if (inner instanceof Failure) return inner;
    merged.set(key, inner);
  }
  return merged;
}

export const MAPS: readonly Overload[] = [
  method("merge", [MAP, MAP], MAP, merge),
  // Both sides are dyn so that objects, and maps of different types, can be merged.
  method("deepMerge", [DYN, DYN], DYN, (budget, base, over) => {
    if (base instanceof CelMap && over instanceof CelMap) return deepMerge(budget, base, over, 0);
    return new Failure(`deepMerge() needs two maps, not ${kindName(base)} and ${kindName(over)}`);
  }),
];
