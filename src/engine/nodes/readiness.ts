import type { Value } from "../../cel";
import { excerpt, type Dependencies, type Node, type RefNode, type TemplateNode } from "../../graph";
import { isHealthy, isSecret } from "../../kube";
import { RunFrame, type Local } from "../expressions/frame";
import { Excluded, Failed, isUnresolved, Waiting, type Unresolved } from "../unresolved";
import { valueOfDef } from "./defs";
import { exclusionAmong, inclusionOf } from "./inclusion";
import { presenceOf } from "./observed";
import { fact, type NodeResolver } from "./resolver";

type ObjectNode = TemplateNode | RefNode;

/** Why something that reads these nodes cannot be evaluated, or undefined when it can. */
export function checkDependencies(run: NodeResolver, needs: Dependencies): Unresolved | undefined {
  if (needs.length === 0) return undefined;
  const excluded = exclusionAmong(run, needs);
  if (excluded) return excluded;
  for (const index of needs) {
    const available = availabilityOf(run, run.node(index));
    if (available !== true) return available;
  }
  return undefined;
}

/** Whether others may read a node: it exists and passes its `readyWhen`. A held resource may well do both. */
const availabilityOf = fact((run, node: Node): true | Unresolved => {
  if (node.kind === "def" || node.kind === "def-list") {
    const value = valueOfDef(run, node);
    return isUnresolved(value) ? value : true;
  }
  return presenceOf(run, node).gap ?? readyWhenResults(run, node).find((verdict) => verdict !== true) ?? true;
});

/** `readyWhen` for each of the node's objects, in the order of its presence. */
export const readyWhenResults = fact((run, node: ObjectNode): readonly (true | Unresolved)[] => {
  const { values, value = [] } = presenceOf(run, node);
  return values.map((object) => checkReadyWhen(run, node, object, value));
});

export function checkReadyWhen(
  run: NodeResolver,
  node: ObjectNode,
  object: Value,
  all: Local["value"] = [],
): true | Unresolved {
  if (node.readyWhen.length === 0 || !run.snapshot.cluster) return true;
  const secret = isSecret(node.type);
  const frame = new RunFrame(run, [
    { value: object, secret },
    { value: all, secret },
  ]);
  for (const entry of node.readyWhen) {
    const holds = frame.test(entry);
    if (holds instanceof Failed) return holds;
    if (holds === true) continue;
    return new Waiting(`"${node.id}" to pass readyWhen \${${excerpt(entry.source)}}`, { on: node.id });
  }
  return true;
}

/** Why a node is not healthy, or undefined when it is. An excluded node is nothing to wait for. */
export function whyUnhealthy(run: NodeResolver, node: Node): Unresolved | undefined {
  if (inclusionOf(run, node) instanceof Excluded) return undefined;
  const available = availabilityOf(run, node);
  if (available !== true) return available;
  return node.kind === "def" || node.kind === "def-list" || allHealthy(run, node)
    ? undefined
    : new Waiting(`"${node.id}" to be healthy`, { on: node.id });
}

const allHealthy = fact(
  (run, node: ObjectNode): boolean =>
    node.readyWhen.length > 0 ||
    presenceOf(run, node).objects.every((object) => isHealthy(object, node.type, node.shape.mayHaveStatus)),
);
