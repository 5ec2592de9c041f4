// `deletePolicy: protect` marks the object itself, so that the protection outlasts the policy and the node.
import type { Plan } from "../../graph";
import { merged, textAt, type JsonObject } from "../../json";
import { liveObjectAt, type Snapshot } from "../snapshot";
import type { Outcomes } from "./outcomes";

const PROTECTED = "kro.fn.crossplane.io/protected";
const SECRET_KEY = "kro.fn.crossplane.io/secret-key";

export function isProtected(object: JsonObject): boolean {
  return textAt(object, "metadata", "annotations", PROTECTED) === "true";
}

/** Whether a protected object's key was computed from a secret. Once its node is gone, nothing else can say so. */
export function hasSecretKeyMark(object: JsonObject): boolean {
  return textAt(object, "metadata", "annotations", SECRET_KEY) === "true";
}

export function withProtection(object: JsonObject, secretKey: boolean | undefined): JsonObject {
  return merged(object, {
    metadata: { annotations: { [PROTECTED]: "true", ...(secretKey && { [SECRET_KEY]: "true" }) } },
  });
}

/** Marks what the protected templates have rendered. This comes after the patches, so that none can take the mark off. */
export function markProtected(plan: Plan, outcomes: Outcomes): void {
  const ids = new Set(
    plan.nodes.flatMap((node) => (node.kind === "template" && node.deletePolicy === "protect" ? node.id : [])),
  );
  if (ids.size === 0) return;
  for (const [key, rendered] of outcomes.rendered()) {
    if (ids.has(rendered.id ?? "")) {
      outcomes.set(key, { ...rendered, resource: withProtection(rendered.resource, rendered.secretKey) });
    }
  }
}

/** Holds each marked resource that would otherwise be deleted. */
export function holdProtected(snapshot: Snapshot, outcomes: Outcomes): void {
  const held: string[] = [];
  for (const [key, { resource }] of snapshot.live) {
    if (outcomes.wouldDelete(key) && isProtected(resource)) held.push(key);
  }
  for (const key of held.sort()) {
    const outcome = outcomes.byKey.get(key);
    outcomes.set(key, {
      kind: "held-by-policy",
      policy: "protect",
      id: outcome?.id,
      provisional: outcome === undefined,
      secretKey: outcome?.secretKey || hasSecretKeyMark(liveObjectAt(snapshot, key)),
      reason: outcome?.kind === "unwanted" ? outcome.reason : { kind: "node-gone" },
      template: undefined,
    });
  }
}
