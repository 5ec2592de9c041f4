// Where secrets come from. `isSecretVariable` lists the variables that are wholly secret, and `mayHoldSecret` adds those that
// may have a Secret among their objects. `read-back.ts` follows secrets into the resources that they are written to.
import {
  expressionsIn,
  expressionsInLists,
  type Dimension,
  type Expression,
  type TemplateNode,
  type VariableRef,
} from "../../graph";
import type { JsonObject } from "../../json";
import { isSecret } from "../../kube";
import { withExpressionsOfDefs } from "../nodes/def-expressions";
import type { NodeResolver } from "../nodes/resolver";
import type { Snapshot } from "../snapshot";

/** How a value comes to be secret. The tracker sees a `direct` read for itself. Of several, `read-back` counts. */
export type Origin = "direct" | "read-back" | undefined;

/** Whether all that a variable holds is secret. */
export function isSecretVariable(resolver: NodeResolver, variable: VariableRef): boolean {
  switch (variable.kind) {
    case "connection-details":
    case "credentials":
    case "made-secret":
      return true;
    case "node":
    case "optional": {
      const node = resolver.node(variable.index);
      return (node.kind === "template" || node.kind === "ref") && isSecret(node.type);
    }
    case "schema":
    case "composite":
    case "observed":
      // A KRM function may be configured by a Secret, which then stands in for the XR. An Operation may watch one.
      return resolver.snapshot.composite !== undefined && isSecret(resolver.snapshot.composite);
    default:
      return false;
  }
}

/** What the step's requirement of this name found. With no name, what they all found. */
export function requiredObjects({ required }: Snapshot, name: string | undefined): readonly JsonObject[] {
  return name === undefined ? [...(required?.values() ?? [])].flat() : (required?.get(name) ?? []);
}

// A resource that is held or deleted has run no expression, so the tracker knows nothing of it. For those, the functions
// below read the graph, and count every branch.

export function hasSecretName(resolver: NodeResolver, node: TemplateNode): boolean {
  const { secretNames } = resolver.shared;
  const { forEach, name, namespace } = node;
  const answer =
    secretNames.get(node) ?? mayBeSecret(resolver, forEach, [...expressionsIn(name), ...expressionsIn(namespace)]);
  secretNames.set(node, answer);
  return answer;
}

export function hasSecretKey(resolver: NodeResolver, node: TemplateNode): boolean {
  const { secretKeys } = resolver.shared;
  const answer = secretKeys.get(node) ?? findHasSecretKey(resolver, node);
  secretKeys.set(node, answer);
  return answer;
}

function findHasSecretKey(resolver: NodeResolver, node: TemplateNode): boolean {
  const prefix = node.use?.computedPrefix;
  if (prefix && mayBeSecret(resolver, [], [prefix])) return true;
  if (node.key) return mayBeSecret(resolver, node.forEach, expressionsIn(node.key));
  return node.many && hasSecretName(resolver, node);
}

/** A template with `key` may claim what another of its kind made, so it must mask a key if any of them would. */
export function kindHasSecretKey(resolver: NodeResolver, { type: { kind } }: Pick<TemplateNode, "type">): boolean {
  const known = resolver.shared.secretKeysByKind.get(kind);
  if (known !== undefined) return known;
  const { nodes, connectionSecret } = resolver.plan;
  resolver.budget.spend(nodes.length);
  const ofConnection = kind === "Secret" ? expressionsIn(connectionSecret?.key) : [];
  const answer =
    mayBeSecret(resolver, [], ofConnection) ||
    nodes.some((other) => other.kind === "template" && other.type.kind === kind && hasSecretKey(resolver, other));
  resolver.shared.secretKeysByKind.set(kind, answer);
  return answer;
}

function mayBeSecret(resolver: NodeResolver, forEach: readonly Dimension[], parts: readonly Expression[]): boolean {
  if (resolver.readBack.isEmpty) return false;
  return (
    parts.some((part) => resolver.readsBack(part)) ||
    mayReadSecret(resolver, [...expressionsInLists(forEach), ...parts])
  );
}

function mayReadSecret(resolver: NodeResolver, expressions: readonly Expression[]): boolean {
  return [...withExpressionsOfDefs(resolver, expressions)].some(({ reads }) =>
    reads.some((variable) => mayHoldSecret(resolver, variable)),
  );
}

function mayHoldSecret(resolver: NodeResolver, variable: VariableRef): boolean {
  if (isSecretVariable(resolver, variable)) return true;
  if (variable.kind === "required") {
    const objects = requiredObjects(resolver.snapshot, undefined);
    resolver.budget.spend(objects.length);
    return objects.some(isSecret);
  }
  if (variable.kind !== "observed" && variable.kind !== "desired") return false;
  const { live, earlier } = resolver.snapshot;
  const resources = variable.kind === "observed" ? live : earlier.resources;
  resolver.budget.spend(resources.size);
  return [...resources.values()].some(({ resource }) => isSecret(resource));
}
