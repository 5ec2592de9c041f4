import type { Range } from "../basics";
import type { Value } from "./values";

/** What evaluation gives. Faults are values, because `||`, `&&` and the macros may absorb them. */
export type Result = Value | Fault;

export abstract class Fault {
  /** The part of the expression at fault. The compiler fills it in for a fault that a function or variable returns. */
  at: Range | undefined = undefined;
}

/** Data that is not there yet: an absent field, key or index. Hosts extend it for a variable that has no value. */
export class Missing extends Fault {
  /** The faults of the other operands of an `||`. Any of those might have been true, had it been known. */
  alternatives: Set<Fault> | undefined = undefined;

  constructor(
    /** The value that lacks the key; null or a scalar when one was selected into. */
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

/** The first fault of an `||` stands, and remembers the later ones. */
export function withAlternative(first: Fault | undefined, next: Fault): Fault {
  if (first instanceof Missing && first !== next) {
    first.alternatives ??= new Set();
    const { alternatives } = first;
    const inherited = next instanceof Missing ? next.alternatives : undefined;
    for (const other of [next, ...(inherited ?? [])]) {
      if (alternatives.size <= MAX_ALTERNATIVES) alternatives.add(other);
    }
  }
  return first ?? next;
}

/** With more than this, some have been forgotten. */
export const MAX_ALTERNATIVES = 32;
