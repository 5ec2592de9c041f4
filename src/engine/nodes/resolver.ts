import { Budget, type Value } from "../../cel";
import { BUDGET, type Diagnostic, type Node, type Place, type Plan, type VariableRef } from "../../graph";
import type { JsonObject } from "../../json";
import type { Snapshot } from "../snapshot";

/** Thrown when a fact is needed to work out that very fact. Only `runtime.optional` can bring this about. */
class Reentered {}

/** Undefined when `work` needs a fact that is still being worked out. */
export function unlessReentered<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof Reentered) return undefined;
    throw error;
  }
}

const THROW_COST = 100;

const IN_PROGRESS = Symbol("in progress");

/**
 * The state of one evaluation. Facts about nodes are worked out on demand and remembered, since `runtime.optional` may
 * ask about a node that comes later in the plan's order.
 */
export class NodeResolver {
  readonly emptied = new Set<JsonObject>();
  readonly warnings: Diagnostic[] = [];
  /** The values of `schema`, `context` and the like. */
  readonly globals = new Map<VariableRef["kind"], Value>();
  /** Whether the expression that is running has read a secret. */
  sawSecret = false;
  /** What ran last, to blame when the budget runs out. */
  place: Place = { path: [] };
  /** For each kind of fact, its value by node. */
  readonly facts: unknown[][] = [];
  /** With no cluster, what patches have made of objects. Expressions read those. */
  readonly patched = new Map<JsonObject, JsonObject>();

  constructor(
    readonly plan: Plan,
    readonly snapshot: Snapshot,
    readonly budget = new Budget(BUDGET),
  ) {}

  current(object: JsonObject): JsonObject {
    return this.patched.get(object) ?? object;
  }

  node(index: number): Node {
    return this.plan.nodes[index] as Node;
  }
}

interface Fact<Subject extends Node, T> {
  (run: NodeResolver, node: Subject): T;
  /** Makes the next request for it work it out afresh. */
  forget(run: NodeResolver): void;
}

let factCount = 0;

/** Remembers what `find` gives for each node of a run. */
export function fact<Subject extends Node, T extends NonNullable<unknown>>(
  find: (run: NodeResolver, node: Subject) => T,
): Fact<Subject, T> {
  const slot = factCount++;
  const get = (run: NodeResolver, node: Subject): T => {
    const known = (run.facts[slot] ??= []);
    const value = known[node.index];
    if (value === IN_PROGRESS) {
      run.budget.spend(THROW_COST);
      throw new Reentered();
    }
    if (value !== undefined) return value as T;
    run.budget.spend(8);
    known[node.index] = IN_PROGRESS;
    let found: T | undefined;
    try {
      return (found = find(run, node));
    } finally {
      known[node.index] = found;
    }
  };
  return Object.assign(get, { forget: (run: NodeResolver): void => void (run.facts[slot] = []) });
}
