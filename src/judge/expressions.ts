// Runs the CEL of a schema's rules, and lends its library to the other checks.
import { remembered } from "../basics";
import {
  Budget,
  BudgetExceeded,
  compileExpression,
  DYN,
  Failure,
  type Result,
  type Scope,
  type Value,
  type Variable,
} from "../cel";
import { NAMED_FORMATS } from "./named-formats";

export type Variables = Readonly<Record<string, Value>>;

export interface Program {
  readonly readsOldSelf: boolean;
  /** Undefined when it is too much work. */
  run(variables: Variables): Result | undefined;
}

/** About a second of work. The API server gives up on a rule much sooner. */
const BUDGET = 20_000_000;

const VARIABLES = new Map<string, Variable<Variables>>(
  ["self", "oldSelf", "pattern"].map((name) => [
    name,
    { type: DYN, read: (variables) => variables[name] ?? new Failure(`there is no ${name}`) },
  ]),
);

const SCOPE: Scope<Variables, Variable<Variables>> = {
  variable: (name) => VARIABLES.get(name),
  names: () => [],
  ...NAMED_FORMATS,
};

const programs = new Map<string, Program | undefined>();

/** Undefined for CEL that a cluster knows and we do not. */
export function programOf(source: string): Program | undefined {
  return remembered(programs, source, () => compile(source));
}

function compile(source: string): Program | undefined {
  const compiled = compileExpression(source, SCOPE);
  if (compiled.kind === "invalid") return undefined;
  return {
    readsOldSelf: compiled.reads.some(({ variable }) => variable === VARIABLES.get("oldSelf")),
    run(variables) {
      try {
        return compiled.run(variables, new Budget(BUDGET));
      } catch (error) {
        if (error instanceof BudgetExceeded) return undefined;
        throw error;
      }
    },
  };
}

/** By Go's syntax for patterns. Undefined for a pattern that cannot be run. */
export function matches(text: string, pattern: string): boolean | undefined {
  const result = programOf("self.matches(pattern)")?.run({ self: text, pattern });
  return typeof result === "boolean" ? result : undefined;
}
