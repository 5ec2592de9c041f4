import { dispositionOf } from "../../crossplane";
import { masked, type Outcome, type UnwantedReason } from "../../engine";
import { MASK } from "../../graph";
import { listAt, objectAt, patched, textAt, type Json, type JsonObject, type Path } from "../../json";
import { composedManagers, groupKindOf, isTerminating, kindOf, nameOf, namespaceOf, ownershipOf } from "../../kube";
import type { DryRunResult } from "../fleet/source";
import { without } from "../pipeline/cluster";
import type { ReconcileInputs } from "../pipeline/inputs";
import { KEY_ANNOTATION } from "../pipeline/objects";
import type { Reconciled } from "../pipeline/reconcile";
import { ranOtherFunctions } from "../pipeline/runner";
import { secretsOf, type Secrets } from "../pipeline/secrets";
import { skippedComposers } from "../pipeline/steps";
import { CLAIM_NAME_LABEL, CLAIM_NAMESPACE_LABEL, COMPOSITE_LABEL } from "../pipeline/xr";
import { lastAppliedVersion } from "./api-versions";
import { fieldChanges, storedChanges, withoutBookkeeping, type FieldChange } from "./field-changes";
import { maskedChanges } from "./masked-changes";
import { maskedRefusal } from "./refusal";
import { SecretData } from "./secret-data";
import { wrappedSecretFields } from "./wrapped-secrets";

/** An object, as a plan may name it. */
export interface ObjectName {
  readonly apiVersion: string;
  readonly kind: string;
  /** Empty if it has none. */
  readonly namespace: string;
  readonly name: string;
}

interface Subject {
  readonly key: string;
  readonly shownKey: string;
  readonly object: ObjectName;
}

/** What a reconcile does to one resource. Secrets are masked in every field except `key`. */
export type Action = Subject &
  (
    | { readonly kind: "create"; readonly resource: Json; readonly ignored: readonly Ignored[] }
    | ({ readonly kind: "change"; readonly ignored: readonly Ignored[] } & Changes)
    | { readonly kind: "keep"; readonly ignored: readonly Ignored[] }
    /**
     * - `strand`: the object stays in the cluster, and Crossplane no longer manages it.
     * - `unjudged`: no step that ran wants it, and a skipped step may.
     * - `refused`: the API server refuses the apply.
     */
    | { readonly kind: "hold" | "delete" | "strand" | "unjudged" | "refused"; readonly why: string }
  );

export interface DiffOptions {
  readonly data: SecretData;
  /** By key, what the API server says of each apply. */
  readonly dryRuns?: ReadonlyMap<string, DryRunResult>;
}

interface Changes {
  readonly changes: readonly FieldChange[];
  /** The live object's `apiVersion`, if it is not the one that is applied. */
  readonly liveVersion: string | undefined;
}

/** A new name or namespace for a key that is live. Crossplane keeps the old one, and says nothing. */
interface Ignored {
  readonly field: "name" | "namespace";
  readonly value: string;
}

/** The actions on each resource that exists or will exist, in the order of the keys. Only a new kind gives a key two. */
export function actionsOf(
  reconciled: Reconciled,
  options: DiffOptions = { data: new SecretData(reconciled.inputs) },
): Action[] {
  const keys = new Set([...reconciled.inputs.live.keys(), ...reconciled.composed.keys()]);
  const skipped = skippedComposers(reconciled.inputs).map(({ name }) => name);
  return [...keys].sort().flatMap((key) => actionsOn(key, reconciled, skipped, options));
}

/** Kubernetes deletes all that an XR composes along with it. No graph runs, so secrets are known only by their values. */
export function deletionsWithXr(live: ReconcileInputs["live"], data: SecretData): Action[] {
  return [...live.keys()].sort().map((key) => ({
    ...subjectOf(key, live.get(key)?.resource ?? {}, { hidesKey: false, hidesName: false }, data),
    kind: "delete",
    why: "its XR is deleted",
  }));
}

function actionsOn(
  key: string,
  { inputs, run, composed }: Reconciled,
  skipped: readonly string[],
  { data, dryRuns }: DiffOptions,
): Action[] {
  const live = inputs.live.get(key)?.resource;
  const applied = composed.get(key);
  const desired = run.desired.resources.get(key)?.resource;
  const secrets = secretsOf(run, key);
  const base = subjectOf(key, live ?? applied ?? {}, secrets, data);
  const outcomes = run.graphs.flatMap(({ evaluation }) => evaluation.outcomes.get(key) ?? []);
  const gone = (why: string, isOfNoNode: boolean): Action[] =>
    isOfNoNode && skipped.length > 0 && !inputs.ownKeys?.has(key)
      ? [{ ...base, kind: "unjudged", why: `${NO_NODE}, and a skipped step may compose it (${skipped.join(", ")})` }]
      : [{ ...base, kind: "delete", why }];
  if (!applied) {
    const unwanted = outcomes.find((outcome) => outcome.kind === "unwanted");
    if (unwanted) return gone(reasonText(unwanted.id, unwanted.reason), unwanted.reason.kind === "node-gone");
    if (live && isTerminating(live)) return gone("it is being deleted already", false);
    return gone(ranOtherFunctions(run) ? "no step composes it" : NO_NODE, true);
  }

  const fields = [
    ...secrets.fields,
    ...wrappedSecretFields(live?.spec, ["spec"]),
    ...wrappedSecretFields(applied.spec, ["spec"]),
  ];
  if (secrets.hidesKey) fields.push(["metadata", "annotations", KEY_ANNOTATION]);
  const ignored = ignoredIn(desired, live, inputs.xr).map(({ field, value }) => ({
    field,
    value: secrets.hidesName ? MASK : data.maskedWithin(value),
  }));
  const dryRun = dryRuns?.get(key);
  const subject = subjectOf(key, applied, secrets, data);
  const refusal: Action | undefined =
    dryRun?.kind === "refused"
      ? { ...subject, kind: "refused", why: maskedRefusal(dryRun.message, [applied, live ?? {}], fields, data) }
      : undefined;
  if (!live || groupKindOf(live) !== groupKindOf(applied)) {
    const created =
      dryRun?.kind === "stored" ? withoutCrossplanes(withoutBookkeeping(dryRun.object), desired) : desired;
    const resource = data.masked(masked(withoutKind(created), fields, []));
    const create: Action = refusal ?? { ...subject, kind: "create", resource, ignored };
    return live ? [create, { ...base, kind: "strand", why: whyStranded(live, applied) }] : [create];
  }
  if (refusal) return [refusal];

  const own = outcomes.findLast(
    (outcome) => outcome.kind !== "unwanted" && !(outcome.kind === "rendered" && outcome.passedOn),
  );
  const found =
    dryRun?.kind === "stored" ? storedChanges(dryRun.before ?? live, dryRun.object) : changesTo(live, applied, inputs);
  // Of a graph that ran in another process, only the answer counts. It may be another function, or another release.
  if (run.steps.length === run.graphs.length || found.length === 0) {
    if (own?.kind === "leaving") return gone(whyLeaving(own), own.reason.kind === "node-gone");
    if (own && dispositionOf(own, live).kind === "held") return [{ ...base, kind: "hold", why: whyHeld(own) }];
  }
  const changes = maskedChanges(found, fields, data);
  if (changes.length === 0) return [{ ...base, kind: "keep", ignored }];
  const liveVersion = live.apiVersion === applied.apiVersion ? undefined : String(live.apiVersion);
  return [{ ...base, kind: "change", changes, liveVersion, ignored }];
}

function changesTo(live: JsonObject, applied: JsonObject, { xr, schemas }: ReconcileInputs): FieldChange[] {
  const kind = kindOf(applied);
  const apiVersion = lastAppliedVersion(live, xr) ?? String(live.apiVersion);
  const ownership = ownershipOf(live, composedManagers(xr));
  return fieldChanges({ ...live, apiVersion }, applied, ownership, kind && schemas(kind)).filter(
    ({ path }) => !isBookkeeping(path, live),
  );
}

function ignoredIn(desired: JsonObject | undefined, live: JsonObject | undefined, xr: JsonObject): Ignored[] {
  // All of a namespaced XR's resources are in its namespace from the start, and Crossplane does warn of that.
  const fields = namespaceOf(xr) ? (["name"] as const) : (["name", "namespace"] as const);
  return fields.flatMap((field) => {
    const value = textAt(desired, "metadata", field);
    const kept = textAt(live, "metadata", field);
    return value && kept && value !== kept ? { field, value } : [];
  });
}

function whyStranded(live: JsonObject, applied: JsonObject): string {
  const kinds = `from ${live.kind} of ${live.apiVersion} to ${applied.kind} of ${applied.apiVersion}`;
  return `its key goes ${kinds}; Crossplane stops managing this object, and does not delete it`;
}

function subjectOf(key: string, object: JsonObject, secrets: Omit<Secrets, "fields">, data: SecretData): Subject {
  const shownKey = secrets.hidesKey ? MASK : data.maskedWithin(key);
  return { key, shownKey, object: objectNameOf(object, secrets.hidesName, data) };
}

export function objectNameOf(object: JsonObject, hidesName: boolean, data: SecretData): ObjectName {
  return {
    apiVersion: String(object.apiVersion),
    kind: String(object.kind),
    namespace: hidesName ? "" : data.maskedWithin(namespaceOf(object)),
    name: hidesName ? MASK : data.maskedWithin(nameOf(object)),
  };
}

/** Such as `Bucket prod/logs`. */
export function nameText({ kind, namespace, name }: ObjectName): string {
  return `${kind} ${[namespace, name].filter(Boolean).join("/")}`.trim();
}

export const titleOf = ({ shownKey, object }: Subject): string => `${shownKey} (${nameText(object)})`;

/** What Crossplane adds to every resource says nothing of this one. */
function withoutCrossplanes(object: JsonObject, desired: JsonObject | undefined): JsonObject {
  const labels = { [COMPOSITE_LABEL]: true, [CLAIM_NAME_LABEL]: true, [CLAIM_NAMESPACE_LABEL]: true };
  const names = without({ name: true, generateName: true, namespace: true }, objectAt(desired, "metadata") ?? {});
  return without(object, {
    metadata: { ...names, annotations: { [KEY_ANNOTATION]: true }, labels, ownerReferences: true },
  });
}

/** The title already names the kind. */
const withoutKind = (resource: JsonObject | undefined): JsonObject =>
  patched(resource, { apiVersion: null, kind: null });

/** Crossplane puts these on all that it composes, so only a resource that was written by hand lacks them. */
function isBookkeeping([section, field, name]: Path, live: JsonObject): boolean {
  if (section !== "metadata") return false;
  if (field === "ownerReferences") return listAt(live, "metadata", "ownerReferences").length === 0;
  const isLabel = field === "labels" && /^crossplane\.io\/(composite|claim-name|claim-namespace)$/.test(String(name));
  return isLabel && textAt(live, "metadata", "labels", String(name)) === undefined;
}

const NO_NODE = "no node of the graph has this key";

function reasonText(id: string | undefined, reason: UnwantedReason): string {
  if (reason.kind === "item-gone") return `it is no longer an item of "${id}"`;
  if (reason.kind === "key-changed") return `"${id}" has another key now`;
  if (reason.kind !== "excluded") return NO_NODE;
  const condition = `includeWhen \${${reason.condition}} is false`;
  return reason.by === id ? `its ${condition}` : `it depends on "${reason.by}", whose ${condition}`;
}

/** The next reconcile still sends it, but nothing more has to happen for it to be deleted, so a plan must not call it held. */
function whyLeaving({ id, reason, awaitsUser }: Extract<Outcome, { kind: "leaving" }>): string {
  const when = awaitsUser ? "once the resources that use it are gone" : "one reconcile later";
  return `${reasonText(id, reason)}; it goes ${when}`;
}

function whyHeld(outcome: Outcome | undefined): string {
  if (outcome?.kind === "held-by-policy") {
    const policy = outcome.policy === "hold" ? "its lifecycle.deletePolicy is hold" : "it is protected";
    return `${reasonText(outcome.id, outcome.reason)}, but ${policy}`;
  }
  return `it waits for ${outcome?.kind === "waiting" ? outcome.wait.awaited : "data"}`;
}
