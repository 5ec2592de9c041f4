import type { Budget } from "../budget";
import { BOOL, INT, type OpaqueType } from "../types";
import { method, type Overload } from "./declare";

/** The methods by which Kubernetes' own types are compared. `order` gives -1, 0 or 1. */
export function orderingMethods<Native>(
  type: OpaqueType<Native>,
  order: (budget: Budget, a: Native, b: Native) => number,
): Overload[] {
  return [
    method("compareTo", [type, type], INT, (budget, a, b) => BigInt(order(budget, a, b))),
    method("isLessThan", [type, type], BOOL, (budget, a, b) => order(budget, a, b) < 0),
    method("isGreaterThan", [type, type], BOOL, (budget, a, b) => order(budget, a, b) > 0),
  ];
}

export function threeWay<Key extends bigint | number | string>(a: Key, b: Key): number {
  return a < b ? -1 : Number(a > b);
}
