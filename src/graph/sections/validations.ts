import { dependenciesOfAll } from "../compilation";
import { within, type Place } from "../diagnostic";
import { compileCondition, compileText } from "../expressions/expressions";
import type { Scope } from "../expressions/scope";
import type { ValidationInput } from "../input/schema";
import type { Validation } from "../plan";
import { compileTarget, withSelf } from "./targets";

export function compileValidation(scope: Scope, input: ValidationInput, place: Place): Validation {
  const { compilation } = scope;
  const target = input.target ? compileTarget(scope, input.target, within(place, "target")) : undefined;
  const inner = target ? withSelf(scope) : scope;
  const test = compileCondition(inner, input.expression, within(place, "expression"));
  const message = compileText(inner, input.message, within(place, "message"));
  const fatal = input.severity !== "Warning";
  const read = fatal ? compilation.ancestry(dependenciesOfAll([test, target])) : [];
  const composed = read.find((node) => node.kind === "template");
  if (composed !== undefined) {
    compilation.report({
      code: "unfixable-rule",
      place: test.place,
      message: `A Fatal rule cannot read "${composed.id}": once it failed, no change could ever be applied to that resource.`,
      hint: "Use severity: Warning, or check what is rendered with a target.",
    });
  }
  return { place, fatal, test, message, target };
}
