import { reachable } from "../../basics";
import { Budget } from "../../cel";
import { RUN_COST } from "../costs";
import { isInside, usesAround } from "../ids";
import { isDef, type Dependencies, type ModuleUse, type Plan, type TemplateNode } from "../plan";

/** The nodes that these lead to, looking through defs, which stand for no object. */
export function throughDefs(plan: Plan, dependencies: Dependencies, budget: Budget): number[] {
  return [...withReadsOfDefs(plan, dependencies, budget)].filter((index) => !isDef(plan.nodes[index]));
}

function withReadsOfDefs(plan: Plan, dependencies: Dependencies, budget: Budget): Set<number> {
  return reachable(dependencies, (index) => {
    const node = plan.nodes[index];
    const next = isDef(node) ? node.dependencies : [];
    budget.spend(RUN_COST.visitedNode + next.length);
    return next;
  });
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

/**
 * For an edge between two templates of a module that has `forEach`: the use within each of whose instances it stays. It does
 * not stay in one whose list of outputs it passes through, since that holds every instance.
 */
export function repetitionOfEdge(
  plan: Plan,
  by: TemplateNode,
  of: TemplateNode,
  budget: Budget,
): ModuleUse | undefined {
  const common = usesAround(by.use).filter((use) => use.repetition === use && isInside(use, of.id));
  if (common.length === 0) return undefined;
  const leftUses = [...withReadsOfDefs(plan, by.dependencies, budget)].flatMap((index) => {
    const node = plan.nodes[index];
    if (node?.kind !== "def" || !node.gathers || !common.includes(node.gathers)) return [];
    return throughDefs(plan, node.dependencies, budget).includes(of.index) ? node.gathers : [];
  });
  return common[common.findLastIndex((use) => leftUses.includes(use)) + 1];
}
