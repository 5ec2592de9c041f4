import { expressionsIn } from "../expressions/value-templates";
import type { Expression, Node, Patch, Plan, Target, Validation, ValueTemplate } from "../plan";

const inForms = (...forms: (ValueTemplate | undefined)[]): Expression[] => forms.flatMap(expressionsIn);

/** Those that make a node's value: all but `includeWhen` and `readyWhen`. */
export function valueExpressions(node: Node): Expression[] {
  switch (node.kind) {
    case "template":
      return [...node.forEach, ...inForms(node.body, node.key)];
    case "ref":
      return inForms(node.metadata);
    case "def":
      return inForms(node.value);
    case "def-list":
      return [...node.forEach, ...inForms(...node.fields.map(({ value }) => value))];
  }
}

function inTarget(target: Target | undefined): Expression[] {
  return target
    ? [...inForms(target.apiVersion, target.kind, target.metadata), ...(target.where ? [target.where] : [])]
    : [];
}

export function patchExpressions({ target, body, set }: Patch): Expression[] {
  return [...inTarget(target), ...inForms(body, ...set.map(({ value }) => value))];
}

function ruleExpressions({ test, message, target }: Validation): Expression[] {
  return [test, ...message.filter((part) => typeof part !== "string"), ...inTarget(target)];
}

/** Those that belong to no node. */
export function outerExpressions(plan: Plan): Expression[] {
  return [
    ...plan.patches.flatMap(patchExpressions),
    ...plan.rules.flatMap(ruleExpressions),
    ...plan.conditions,
    ...inForms(plan.status, plan.connectionSecret, ...plan.context.values(), ...plan.connectionDetails.values()),
  ];
}
