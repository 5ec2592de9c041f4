import { reachable } from "../../basics";
import type { JsonObject } from "../../json";
import { expressionsIn } from "../expressions/value-templates";
import { qualifiedId, usesAround } from "../ids";
import { isDef, type Expression, type Node, type Plan } from "../plan";
import { nodeExpressions, patchExpressions, validationExpressions } from "../plan-expressions";
import { fieldReads, type FieldRead } from "./field-reads";
import { fieldAt, isAlwaysSetInXr, presenceOf, type Knowledge } from "./presence";
import { tracesOf } from "./traces";

/** Whether anything in the graph can make a resource wait. `schema` is the XR's, if that is known. */
export function mayWait(plan: Plan, schema: JsonObject | undefined): boolean {
  const templates = plan.nodes.filter((node) => node.kind === "template");
  if (templates.some(({ dependsOn }) => dependsOn.length > 0)) return true;
  const { connectionSecret, connectionDetails } = plan;
  /** Its own, and those of the `includeWhen` and `forEach` of the modules around it. */
  const expressionsOf = (node: Node): Expression[] =>
    [node, ...usesAround(node.use).flatMap(({ gate }) => plan.nodes[gate ?? -1] ?? [])].flatMap(nodeExpressions);
  const roots = [
    ...templates.flatMap((node) => [
      ...expressionsOf(node),
      ...(node.use?.computedPrefix ? [node.use.computedPrefix] : []),
    ]),
    ...plan.patches.flatMap(patchExpressions),
    ...plan.validations.filter(({ fatal }) => fatal).flatMap(validationExpressions),
    ...(connectionSecret
      ? [connectionSecret.metadata, connectionSecret.key, ...connectionDetails.values()].flatMap(expressionsIn)
      : []),
  ];
  const nodesReadBy = ({ dependencies }: Expression): Node[] =>
    dependencies.flatMap((index) => plan.nodes[index] ?? []);
  const defIds = new Set(plan.nodes.filter(isDef).map(({ id }) => id));
  const expressions = reachable(roots, (expression) => nodesReadBy(expression).filter(isDef).flatMap(expressionsOf));
  return [...expressions].some((expression) => {
    if (!nodesReadBy(expression).every(isDef)) return true;
    // An iterator that is computed leads to no field, so it is among the expression's own reads only.
    const use = expression.home?.use;
    const isKnown = (root: string): boolean =>
      defIds.has(qualifiedId(use, root)) || (root === "runtime" && use !== undefined);
    const own = fieldReads(expression).filter(({ root }) => !isKnown(root));
    const reads = [...own, ...(tracesOf(plan).reads.get(expression) ?? [])];
    return reads.some((read) => mayBeAbsent(read, { plan, schema }) && !reads.some((other) => guards(other, read)));
  });
}

/** Whether `test` looks for the very field that `read` needs, as `has()` does. */
function guards(test: FieldRead, read: FieldRead): boolean {
  const isTested = test.root === read.root && test.needed < test.path.length;
  return isTested && read.path.slice(0, read.needed).every((step, at) => test.path[at] === step);
}

function mayBeAbsent(read: FieldRead, knowledge: Knowledge): boolean {
  const steps = read.path.slice(0, read.needed);
  if (read.root === "schema") return !isAlwaysSetInXr(steps, knowledge.schema);
  if (tracesOf(knowledge.plan).inputs.schemaOf(read.root) === undefined) return steps.length > 0;
  return steps.some((_, at) => presenceOf(fieldAt(read, at), knowledge).kind === "optional");
}
