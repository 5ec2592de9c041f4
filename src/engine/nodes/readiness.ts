import type { Value } from "../../cel";
import { excerpt, isDef, type Node, type ObjectNode } from "../../graph";
import { isHealthy, isSecret } from "../../kube";
import { RunFrame } from "../expressions/frame";
import { reach } from "../modules/instances";
import { Excluded, Failed, isUnresolved, Waiting, type Unresolved } from "../unresolved";
import type { NodeResolver } from "./resolver";

/** Others may read a node once it exists and passes its `readyWhen`. A held resource can do both. */
export function findAvailability(resolver: NodeResolver, node: Node): true | Unresolved {
  if (isDef(node)) {
    const value = resolver.defValue.of(node);
    return isUnresolved(value) ? value : true;
  }
  const { whyIncomplete } = resolver.observed.of(node);
  return whyIncomplete ?? resolver.readyWhenResults.of(node).find((result) => result !== true) ?? true;
}

export function findReadyWhenResults(resolver: NodeResolver, node: ObjectNode): readonly (true | Unresolved)[] {
  const { values, value } = resolver.observed.of(node);
  return values.map((object) => checkReadyWhen(resolver, node, object, value));
}

/** Evaluates `readyWhen` for one object. A ref by selector may also read `all` of its objects there. */
export function checkReadyWhen(
  resolver: NodeResolver,
  node: ObjectNode,
  object: Value,
  all: Value = [],
): true | Unresolved {
  const { hasReadiness, hasLiveRefs } = resolver.host;
  if (node.readyWhen.length === 0 || !(hasReadiness || (hasLiveRefs && node.kind === "ref"))) return true;
  const secret = isSecret(node.type);
  const frame = new RunFrame(resolver, [
    { value: object, secret },
    { value: all, secret },
  ]);
  for (const entry of node.readyWhen) {
    const result = frame.test(entry);
    if (result instanceof Failed) return result;
    if (result === true) continue;
    return new Waiting(`"${node.id}" to pass readyWhen \${${excerpt(entry.source)}}`, { on: node.id });
  }
  return true;
}

/** Why a node is not healthy, or undefined when it is. Nothing waits for an excluded node, so it counts as healthy. */
export function whyUnhealthy(resolver: NodeResolver, node: Node): Unresolved | undefined {
  const nearest = resolver.nearestTo(node.use);
  if (nearest.repetition !== node.use?.repetition) return whyAnyIsUnhealthy(nearest, node);
  if (resolver.inclusion.of(node) instanceof Excluded) return undefined;
  const availability = resolver.availability.of(node);
  if (availability !== true) return availability;
  if (isDef(node) || resolver.allHealthy.of(node)) return undefined;
  return new Waiting(`"${node.id}" to be healthy`, { on: node.id });
}

/** For a node of a module that has `forEach`, seen from outside. */
function whyAnyIsUnhealthy(resolver: NodeResolver, node: Node): Unresolved | undefined {
  const { unhealthyBelow } = resolver;
  if (!unhealthyBelow.has(node)) {
    const { resolvers, unknown } = reach(resolver, node.use);
    const reasons = [...unknown, ...resolvers.map((instance) => whyUnhealthy(instance, node))];
    unhealthyBelow.set(
      node,
      reasons.find((why) => why !== undefined && !(why instanceof Excluded)),
    );
  }
  return unhealthyBelow.get(node);
}

/** Applies the health rule of the node's kind. A node with `readyWhen` is judged by that instead. */
export function findAllHealthy(resolver: NodeResolver, node: ObjectNode): boolean {
  if (node.readyWhen.length > 0) return true;
  return resolver.observed.of(node).objects.every((object) => isHealthy(object, node.type, node.shape.mayHaveStatus));
}
