import { Budget, compileExpression, Failure, Missing, writeValue, type Value } from "#cel";
import type { Json } from "#json";

export type Answer = { value: Json | undefined } | { waiting: true } | { refused: string } | { failed: string };

/** Compiles and runs an expression that reads no variables, and writes its result as a resource would hold it. */
export function evaluate(source: string, units = 20_000_000): Answer {
  const compiled = compileExpression(source, { variable: () => undefined, names: () => [] });
  if (compiled.kind === "invalid") return { refused: compiled.problems.map((problem) => problem.message).join(" ") };
  const budget = new Budget(units);
  const result = compiled.run(undefined, budget);
  if (result instanceof Missing) return { waiting: true };
  const written = result instanceof Failure ? result : writeValue(result as Value, budget);
  return written instanceof Failure ? { failed: written.cause } : { value: written };
}
