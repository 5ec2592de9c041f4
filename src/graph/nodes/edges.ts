import { reachable } from "../../basics";
import { Budget } from "../../cel";
import { RUN_COST } from "../costs";
import type { Dependencies, Plan, TemplateNode } from "../plan";

/** The nodes that these lead to, looking through defs, which stand for no object. */
export function throughDefs(plan: Plan, dependencies: Dependencies, budget: Budget): number[] {
  const isDef = (index: number): boolean => plan.nodes[index]?.kind.startsWith("def") === true;
  const found = reachable(dependencies, (index) => {
    const next = isDef(index) ? (plan.nodes[index]?.dependencies ?? []) : [];
    budget.spend(RUN_COST.visitedNode + next.length);
    return next;
  });
  return [...found].filter((index) => !isDef(index));
}

/** Each template with each template that it directly depends on, by reading it or by `dependsOn`. */
export function resourceEdges(plan: Plan, budget = new Budget(Infinity)): [by: TemplateNode, of: TemplateNode][] {
  return plan.order.flatMap((by) =>
    by.kind !== "template"
      ? []
      : throughDefs(plan, [...by.dependencies, ...by.dependsOn], budget).flatMap(
          (index): [TemplateNode, TemplateNode][] => {
            const of = plan.nodes[index];
            return of?.kind === "template" ? [[by, of]] : [];
          },
        ),
  );
}
