import { kindKey, type Kind } from "../kube";
import type { Shape } from "../schema";
import type { Plan } from "./plan";

/** For the kind of one of the plan's nodes: whether it had a schema, which also shows that it is installed. */
export function hasSchema(plan: Plan, kind: Kind): boolean {
  return !plan.untyped.some((untyped) => kindKey(untyped) === kindKey(kind));
}

/** The shape of a kind, if some node of the plan has that kind and its schema. */
export function shapeInPlan(plan: Plan, kind: Kind): Shape | undefined {
  if (!hasSchema(plan, kind)) return undefined;
  for (const node of plan.nodes) {
    if ((node.kind === "template" || node.kind === "ref") && kindKey(node.type) === kindKey(kind)) return node.shape;
  }
  return undefined;
}
