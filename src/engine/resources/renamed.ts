import { merged } from "../../json";
import { identityOf, nameOf, namespaceOf } from "../../kube";
import { liveObjectAt, type Snapshot } from "../snapshot";
import type { Outcomes } from "./outcomes";

/**
 * A new key may name the very object that a policy holds under an old key, when the template fixes its `metadata.name`.
 * Leaving the old key out would delete the object, and holding it would have two applies fight over its values. So both
 * keys get the new values. Crossplane applies them in random order, and once the new key has come last, the old one is gone.
 */
export function shareRenamedObjects(snapshot: Snapshot, outcomes: Outcomes): void {
  const { live, composite } = snapshot;
  const heldByIdentity = new Map<string, string>();
  for (const [key, { kind }] of outcomes.byKey) {
    if (kind === "held-by-policy") heldByIdentity.set(identityOf(liveObjectAt(snapshot, key)), key);
  }
  if (heldByIdentity.size === 0) return;
  for (const [key, rendered] of outcomes.rendered()) {
    if (live.has(key) || rendered.passedOn || nameOf(rendered.resource) === "") continue;
    const namespace = namespaceOf(composite) || namespaceOf(rendered.resource);
    const oldKey = heldByIdentity.get(identityOf(merged(rendered.resource, { metadata: { namespace } })));
    if (oldKey !== undefined) outcomes.set(oldKey, { ...rendered, secretKey: outcomes.byKey.get(oldKey)?.secretKey });
  }
}
