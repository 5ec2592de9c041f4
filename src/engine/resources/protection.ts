// `deletePolicy: protect` marks the object itself, so that the protection outlasts the policy and the node.
import type { Plan } from "../../graph";
import { merged, textAt, type JsonObject } from "../../json";
import { groupKindOf } from "../../kube";
import type { NodeResolver } from "../nodes/resolver";
import { isTakenEarlier } from "../snapshot";
import type { Outcomes } from "./outcomes";

const PROTECTED = "kro.fn.crossplane.io/protected";

export function isProtected(object: JsonObject): boolean {
  return textAt(object, "metadata", "annotations", PROTECTED) === "true";
}

export function withProtection(object: JsonObject): JsonObject {
  return merged(object, { metadata: { annotations: { [PROTECTED]: "true" } } });
}

/** Marks what the protected templates have rendered. This comes after the patches, so that none can take the mark off. */
export function markProtected(plan: Plan, outcomes: Outcomes): void {
  const ids = new Set(
    plan.nodes.flatMap((node) => (node.kind === "template" && node.deletePolicy === "protect" ? node.id : [])),
  );
  if (ids.size === 0) return;
  for (const [key, rendered] of outcomes.rendered()) {
    if (ids.has(rendered.id ?? "")) outcomes.set(key, { ...rendered, resource: withProtection(rendered.resource) });
  }
}

/** Holds each marked resource that would otherwise be deleted. */
export function holdProtected(resolver: NodeResolver, outcomes: Outcomes): void {
  const { snapshot } = resolver;
  const held: string[] = [];
  for (const [key, { resource }] of snapshot.live) {
    const outcome = outcomes.byKey.get(key);
    const wouldGo = outcome
      ? outcome.kind === "unwanted" && !isTakenEarlier(snapshot, key)
      : !snapshot.earlier.resources.has(key);
    if (wouldGo && isProtected(resource)) held.push(key);
  }
  for (const key of held.sort()) {
    const outcome = outcomes.byKey.get(key);
    outcomes.set(key, {
      kind: "held-by-policy",
      policy: "protect",
      id: outcome?.id,
      secretKey: outcome?.secretKey ?? mayBeSecretKey(resolver, snapshot.live.get(key)?.resource ?? {}),
      reason: outcome?.kind === "unwanted" ? outcome.reason : { kind: "node-gone" },
      template: undefined,
    });
  }
}

/** A key that no template claims may still be one that a template of its kind once made from a secret. */
function mayBeSecretKey(resolver: NodeResolver, object: JsonObject): boolean {
  return resolver.plan.nodes.some(
    (node) =>
      node.kind === "template" && groupKindOf(node.type) === groupKindOf(object) && resolver.hasSecretKey.of(node),
  );
}
