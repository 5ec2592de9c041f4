import { Fault } from "../cel";
import type { Diagnostic, Place } from "../graph";

/** Why something has no value. It is a `Fault`, so it can also pass through an expression that reads it. */
export type Unresolved = Waiting | Excluded | Failed;

export class Waiting extends Fault {
  constructor(
    /** Completes "waits for ...". It quotes the graph, and of the data at most the name of a ref. */
    readonly awaited: string,
    readonly detail: {
      /** The id of the template that has yet to render, exist or become ready. */
      readonly on?: string;
      /** An object has not been fetched, so the answer may change within this very reconcile. */
      readonly unfetched?: boolean;
      /** The absent data is a field of one of these. `declared` is whether a schema has that field. */
      readonly absentFrom?: "schema" | "self" | "each";
      readonly declared?: boolean;
      /** It is a def that waits, and this is why. */
      readonly through?: Waiting;
    } = {},
  ) {
    super();
  }

  /** As a node's readers see it. To them the node is unknown, even when an unset field of the XR is the cause. */
  secondHand(): Waiting {
    return new Waiting(this.awaited, { on: this.detail.on, unfetched: this.detail.unfetched });
  }
}

export class Excluded extends Fault {
  constructor(
    /** The id of the node whose `includeWhen` is false. */
    readonly by: string,
    /** That entry's expression. */
    readonly condition: string,
  ) {
    super();
  }
}

export class Failed extends Fault {
  constructor(readonly diagnostic: Diagnostic) {
    super();
  }
}

/** With no cluster, what is missing now will always be. */
export function neverComes({ awaited }: Waiting, place: Place): Diagnostic {
  return { code: "evaluation-failed", place, message: `Data is missing, and no cluster will supply it: ${awaited}.` };
}

export function isUnresolved(value: unknown): value is Unresolved {
  return value instanceof Fault;
}
