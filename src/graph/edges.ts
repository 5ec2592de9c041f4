import { reachable } from "./order";
import type { Needs, Plan, TemplateNode } from "./plan";

/** The nodes that these lead to, looking through defs, which stand for no object. */
export function throughDefs(plan: Plan, needs: Needs): number[] {
  const isDef = (index: number): boolean => plan.nodes[index]?.kind.startsWith("def") === true;
  return [...reachable(needs, (index) => (isDef(index) ? (plan.nodes[index]?.needs ?? []) : []))].filter(
    (index) => !isDef(index),
  );
}

/** Each template with each template that it directly depends on, by reading it or by `dependsOn`. */
export function resourceEdges(plan: Plan): [by: TemplateNode, of: TemplateNode][] {
  return plan.order.flatMap((by) =>
    by.kind !== "template"
      ? []
      : throughDefs(plan, [...by.needs, ...by.dependsOn]).flatMap((index): [TemplateNode, TemplateNode][] => {
          const of = plan.nodes[index];
          return of?.kind === "template" ? [[by, of]] : [];
        }),
  );
}
