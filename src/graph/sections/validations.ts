import { reachable } from "../../basics";
import { dependenciesOfAll, type Compilation } from "../compilation";
import { COMPILE_COST } from "../costs";
import { within, type Place } from "../diagnostic";
import { compileCondition, compileText } from "../expressions/expressions";
import type { Scope } from "../expressions/scope";
import type { ValidationInput } from "../input/schema";
import { isInside } from "../ids";
import type { Dependencies, Validation } from "../plan";
import { valueExpressions } from "../plan-expressions";
import { compileTarget, withSelf } from "./targets";

export function compileValidation(scope: Scope, input: ValidationInput, place: Place): Validation {
  const { compilation } = scope;
  const target = input.target ? compileTarget(scope, input.target, within(place, "target")) : undefined;
  const inner = target ? withSelf(scope) : scope;
  const test = compileCondition(inner, input.expression, within(place, "expression"));
  const message = compileText(inner, input.message, within(place, "message"));
  const fatal = input.severity !== "Warning";
  const { use } = scope.names;
  const dependencies = fatal ? dependenciesOfAll([test, target]) : [];
  // A module's rule holds only the module's own templates, so it may read the others.
  const composed = compilation
    .ancestry(dependencies)
    .find(({ kind, id }) => kind === "template" && (use === undefined || isInside(use, id)));
  if (composed !== undefined) {
    compilation.report({
      code: "unfixable-rule",
      place: test.place,
      message: `A Fatal rule cannot read "${composed.id}": once it failed, no change could ever be applied to that resource.`,
      hint: "Use severity: Warning, or check what is rendered with a target.",
    });
  }
  const readsComposed = use !== undefined && comesFromTemplate(compilation, dependencies);
  return { place, use, fatal, readsComposed, test, message, target };
}

/** Whether a template has a part in the values of these nodes, and not only in whether they are included. */
function comesFromTemplate(compilation: Compilation, dependencies: Dependencies): boolean {
  const sources = reachable(dependencies, (index) => {
    const node = compilation.nodes[index];
    const read = node && node.kind !== "template" ? valueExpressions(node).flatMap(({ reads }) => reads) : [];
    compilation.budget.spend(COMPILE_COST.ancestor + COMPILE_COST.edge * read.length);
    return read.flatMap((variable) => ("index" in variable ? variable.index : []));
  });
  return [...sources].some((index) => compilation.nodes[index]?.kind === "template");
}
