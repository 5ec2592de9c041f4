import type { Range } from "../basics";
import type { Budget } from "./budget";
import { MAX_VALUE_DEPTH, type Value } from "./values";

/** What evaluation gives. A fault is returned and not thrown, because `||`, `&&` and the macros may ignore it. */
export type Result = Value | Fault;

export abstract class Fault {
  /** The part of the expression at fault. The compiler fills it in for a fault that a function or variable returns. */
  at: Range | undefined = undefined;
}

/** Data that is not there yet: an absent field, key or index. Hosts extend it for a variable that has no value. */
export class Missing extends Fault {
  /** The faults of the other operands of an `||`. Any of those might have been true, had it been known. */
  alternatives: Fault[] | undefined = undefined;

  constructor(
    /** The value that lacks the key. It is null or a scalar when the expression selected a field of one. */
    readonly container?: Value,
    readonly key?: Value,
    /** The name of the variable at the root of the chain of selections, if it starts at one of the host's. */
    readonly root?: string,
  ) {
    super();
  }
}

/** An error that no amount of waiting cures. */
export class Failure extends Fault {
  /** `cause` may name types and functions, but never quotes a value: any value may have come from a Secret. */
  constructor(readonly cause: string) {
    super();
  }
}

export function valueTooDeep(): Failure {
  return new Failure(`a value nests more than ${MAX_VALUE_DEPTH} levels deep`);
}

/** Gives the first fault of an `||`. If that is missing data, the later fault is added to its alternatives. */
export function withAlternative(first: Fault | undefined, next: Fault, budget: Budget): Fault {
  if (!(first instanceof Missing) || first === next) return first ?? next;
  first.alternatives ??= [];
  const { alternatives } = first;
  if (alternatives.length > MAX_ALTERNATIVES) return first;
  if (!alternatives.includes(next)) alternatives.push(next);
  if (!(next instanceof Missing && next.alternatives)) return first;
  budget.spend(Math.floor(next.alternatives.length / ALTERNATIVES_COPIED_PER_UNIT));
  for (const other of next.alternatives) {
    if (alternatives.length <= MAX_ALTERNATIVES && !alternatives.includes(other)) alternatives.push(other);
  }
  return first;
}

const ALTERNATIVES_COPIED_PER_UNIT = 3;

/** A list of alternatives that is longer than this is incomplete: it has stopped growing. */
export const MAX_ALTERNATIVES = 32;
