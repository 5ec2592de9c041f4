import type { Budget } from "../budget";
import { BOOL, listOf, parameter } from "../types";
import type { List } from "../values";
import { MAP_COST } from "./costs";
import { fn, type Overload } from "./declare";
import { ValueSet } from "./value-set";

const LIST = listOf(parameter("T"));

function setOf(budget: Budget, list: List): ValueSet {
  budget.spend(MAP_COST);
  const set = new ValueSet(budget);
  for (const element of list) set.add(element);
  return set;
}

function contains(budget: Budget, list: List, sublist: List): boolean {
  const set = setOf(budget, list);
  return sublist.every((element) => set.has(element));
}

export const SETS: readonly Overload[] = [
  fn("sets.contains", [LIST, LIST], BOOL, contains),
  fn("sets.equivalent", [LIST, LIST], BOOL, (budget, a, b) => contains(budget, a, b) && contains(budget, b, a)),
  fn("sets.intersects", [LIST, LIST], BOOL, (budget, a, b) => {
    const set = setOf(budget, b);
    return a.some((element) => set.has(element));
  }),
];
