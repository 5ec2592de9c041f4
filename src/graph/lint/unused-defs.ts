import { reachable } from "../../basics";
import { within } from "../diagnostic";
import { isDef, type Plan } from "../plan";
import { outerExpressions } from "../plan-expressions";
import type { LintWarning } from "./warning";

export function unusedDefs(plan: Plan): LintWarning[] {
  // A module's outputs are there for any use, whether this one reads them or not.
  const readers = plan.nodes.filter((node) => !isDef(node) || node.role);
  const roots = [
    ...[...readers, ...outerExpressions(plan)].flatMap(({ dependencies }) => dependencies),
    ...readers.flatMap((node) => (node.kind === "template" ? node.dependsOn : [])),
  ];
  const used = reachable(roots, (index) => plan.nodes[index]?.dependencies ?? []);
  const usedIds = new Set([...used].map((index) => plan.nodes[index]?.id));
  return plan.nodes.flatMap((node): LintWarning[] => {
    const isWhole = node.label === node.id;
    if (!isDef(node) || node.role || used.has(node.index)) return [];
    // A def of which nothing is used gets one warning as a whole. Otherwise each unused field gets its own.
    const isReported = usedIds.has(node.id) ? !isWhole : isWhole;
    if (!isReported) return [];
    const field = node.label.slice(node.id.length + 1);
    const place = isWhole ? within(node.place, "id") : { ...within(node.place, "def", field), inKey: true };
    return [{ code: "unused-def", place, message: `No resource or output uses "${node.label}".` }];
  });
}
