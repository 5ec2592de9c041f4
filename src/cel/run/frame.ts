import type { Range } from "../../basics";
import type { Budget } from "../budget";
import { Failure, Fault, type Result } from "../faults";
import { kindName } from "../type-of";

/** The state of one run. Each run has its own, so an expression can be entered again while it runs. */
export interface Frame {
  readonly context: unknown;
  readonly budget: Budget;
  /** The variables of macros. One may hold a fault, which counts only once it is read. */
  readonly slots: Result[];
}

export type Evaluate = (frame: Frame) => Result;

export function failAt(range: Range, cause: string): Failure {
  const failure = new Failure(cause);
  failure.at = range;
  return failure;
}

/** Gives a fault its place, unless it has one. */
export function located(result: Result, range: Range): Result {
  if (result instanceof Fault) result.at ??= range;
  return result;
}

/** The fault for an operand that is not what was needed: its own if it is one, or else one that names its type. */
export function unfit(result: Result, range: Range, need: string): Fault {
  return result instanceof Fault ? result : failAt(range, `${need}, not ${kindName(result)}`);
}
