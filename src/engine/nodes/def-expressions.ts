import { reachable } from "../../basics";
import { isDef, valueExpressions, type Expression, type Node } from "../../graph";
import { COST } from "../costs";
import type { NodeResolver } from "./resolver";

/** These expressions, and those of every def that they read, directly or not. */
export function withExpressionsOfDefs(resolver: NodeResolver, expressions: readonly Expression[]): Set<Expression> {
  return reachable(expressions, ({ reads }) => {
    resolver.budget.spend(COST.inspectedExpression + COST.inspectedVariable * reads.length);
    return reads.flatMap((variable) => ("index" in variable ? expressionsOfDef(resolver.node(variable.index)) : []));
  });
}

function expressionsOfDef(node: Node): Expression[] {
  return isDef(node) ? valueExpressions(node) : [];
}
