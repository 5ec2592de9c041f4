import { expressionsIn } from "../expressions/value-templates";
import type { Expression, Node, Patch, Plan, Target, Validation, ValueTemplate } from "../plan";

const inValues = (...values: (ValueTemplate | undefined)[]): Expression[] => values.flatMap(expressionsIn);

/** The expressions that make a node's value: all but `includeWhen` and `readyWhen`. */
export function valueExpressions(node: Node): Expression[] {
  switch (node.kind) {
    case "template":
      return [...node.forEach, ...inValues(node.body, node.key)];
    case "ref":
      return inValues(node.metadata);
    case "def":
      return inValues(node.value);
    case "def-list":
      return [...node.forEach, ...inValues(...node.fields.map(({ value }) => value))];
  }
}

function inTarget(target: Target | undefined): Expression[] {
  return target
    ? [...inValues(target.apiVersion, target.kind, target.metadata), ...(target.where ? [target.where] : [])]
    : [];
}

export function patchExpressions({ target, body, set }: Patch): Expression[] {
  return [...inTarget(target), ...inValues(body, ...set.map(({ value }) => value))];
}

export function validationExpressions({ test, message, target }: Validation): Expression[] {
  return [test, ...message.filter((part) => typeof part !== "string"), ...inTarget(target)];
}

/** The expressions that belong to no node. */
export function outerExpressions(plan: Plan): Expression[] {
  return [
    ...plan.patches.flatMap(patchExpressions),
    ...plan.validations.flatMap(validationExpressions),
    ...plan.conditions,
    ...inValues(plan.status, plan.connectionSecret, ...plan.context.values(), ...plan.connectionDetails.values()),
  ];
}
