// The Secret that `writeConnectionSecretToRef` composes.
import { dependenciesOfAll, type ConnectionSecret } from "../../graph";
import { setOwn, type JsonDraft } from "../../json";
import { namespaceOf } from "../../kube";
import { RunFrame } from "../expressions/frame";
import { renderKey } from "../expressions/render-value";
import { selectionOf } from "../expressions/selection";
import { CONNECTION_SECRET_KEY } from "../keys";
import { checkDependencies, exclusionAmong } from "../nodes/dependencies";
import type { NodeResolver } from "../nodes/resolver";
import type { WaitingResource } from "../outcome";
import type { Outcomes } from "../resources/outcomes";
import { kindHasSecretKey } from "../secrets/origins";
import { Excluded, Failed, isUnresolved, Waiting, type Unresolved } from "../unresolved";

export const SECRET = { apiVersion: "v1", kind: "Secret", type: "connection.crossplane.io/v1alpha1" };
const TEMPLATE = { ...SECRET, metadata: { name: "", namespace: "" }, data: "" };

interface Key {
  readonly key: string;
  readonly secretKey: boolean;
}

/** Records the Secret under its key. While that is unknown, a claim in `resources/claims.ts` holds the live one. */
export function addSecret(
  resolver: NodeResolver,
  outcomes: Outcomes,
  secret: ConnectionSecret,
  details: ReadonlyMap<string, Uint8Array>,
  undecided: Waiting | undefined,
  awaitedDetail: Waiting | undefined,
): Failed | undefined {
  const { metadata } = secret;
  const { place } = metadata;
  const selection =
    exclusionOf(resolver, secret) ??
    checkDependencies(resolver, metadata.dependencies) ??
    selectionOf(resolver, metadata);
  if (selection instanceof Failed) return selection;
  const found = keyOf(resolver, secret);
  if (isUnresolved(found)) {
    if (selection instanceof Excluded || found instanceof Excluded) return undefined;
    // An undecided validation may be there to guard against the mistake.
    const reason = found instanceof Failed ? (undecided ?? found) : found;
    if (reason instanceof Failed) return reason;
    outcomes.noteWait(CONNECTION_SECRET_KEY, reason);
    return undefined;
  }
  const { key, secretKey } = found;
  const keyPlace = secret.key?.place ?? place;
  const addWaiting = (wait: Waiting): Failed | undefined => outcomes.add(key, waitingSecret(wait, secretKey), keyPlace);
  if (selection instanceof Waiting) return addWaiting(selection);
  if (selection instanceof Excluded) {
    if (!resolver.snapshot.live.has(key) || outcomes.byKey.has(key)) return undefined;
    if (undecided) return addWaiting(undecided);
    const reason = { kind: "excluded", by: selection.by, condition: selection.condition } as const;
    outcomes.set(key, { kind: "unwanted", id: undefined, secretKey, reason });
    return undefined;
  }
  const { name, namespace = namespaceOf(resolver.snapshot.composite) } = selection;
  if (!name) return new Failed({ code: "evaluation-failed", place, message: "The Secret's name is empty." });
  if (namespace === "") {
    return new Failed({
      code: "missing-key",
      place,
      message: "The Secret needs a namespace, as the composite resource has none.",
    });
  }
  // Writing the Secret without one of its details would take that detail away from whoever uses it.
  const wait = undecided ?? awaitedDetail;
  if (wait) return addWaiting(wait);
  const data: JsonDraft = {};
  for (const [name, bytes] of details) setOwn(data, name, Buffer.from(bytes).toString("base64"));
  const resource = { ...SECRET, metadata: { name, namespace }, data };
  // Crossplane records the key in an annotation.
  const ofKey = secretKey ? [["metadata", "annotations"]] : [];
  const secrets = selection.secret ? [["metadata"]] : ofKey;
  return outcomes.add(key, { kind: "rendered", id: undefined, secretKey, resource, ready: true, secrets }, keyPlace);
}

/**
 * While the Secret's key waits, any unclaimed Secret may be it. So too while a validation is undecided, since the input
 * that it has yet to judge may be what changed the key. Gives the outcome that holds those, or undefined if there is no doubt.
 */
export function outcomeOfPossibleSecret(
  resolver: NodeResolver,
  undecided: Waiting | undefined,
): WaitingResource | undefined {
  const secret = resolver.plan.connectionSecret;
  if (secret?.key === undefined) return undefined;
  const key = exclusionOf(resolver, secret) ?? keyOf(resolver, secret);
  const wait = key instanceof Waiting ? key : undecided;
  return wait && { ...waitingSecret(wait, kindHasSecretKey(resolver, { type: SECRET })), label: CONNECTION_SECRET_KEY };
}

function exclusionOf(resolver: NodeResolver, { metadata, key }: ConnectionSecret): Excluded | undefined {
  return key && exclusionAmong(resolver, dependenciesOfAll([metadata, key]));
}

function keyOf(resolver: NodeResolver, { key: template }: ConnectionSecret): Key | Unresolved {
  if (template?.kind !== "text") return { key: CONNECTION_SECRET_KEY, secretKey: false };
  const frame = new RunFrame(resolver);
  const key = checkDependencies(resolver, template.dependencies) ?? renderKey(template.parts, frame);
  if (key === "") return new Failed({ code: "invalid-key", place: template.place, message: "The key is empty." });
  return isUnresolved(key) ? key : { key, secretKey: frame.sawSecret };
}

function waitingSecret(wait: Waiting, secretKey: boolean): WaitingResource {
  return { kind: "waiting", id: undefined, secretKey, wait, template: TEMPLATE, ready: true };
}
