import { dispositionOf } from "../../crossplane";
import { masked, type Outcome, type UnwantedReason } from "../../engine";
import { MASK } from "../../graph";
import { listAt, patched, textAt, type Json, type JsonObject, type Path } from "../../json";
import { composedManagers, isTerminating, kindOf, nameOf, namespaceOf, ownershipOf } from "../../kube";
import { KEY_ANNOTATION } from "../pipeline/objects";
import type { Reconciled } from "../pipeline/reconcile";
import { secretsOf, type Secrets } from "../pipeline/secrets";
import { fieldChanges, type FieldChange } from "./field-changes";
import { maskedChanges } from "./masked-changes";
import { SecretData } from "./secret-data";

/** What a reconcile does to one resource. Secrets are masked in every field except `key`. */
export type Action = { readonly key: string; readonly title: string } & (
  | { readonly kind: "create"; readonly resource: Json }
  | { readonly kind: "change"; readonly changes: readonly FieldChange[] }
  | { readonly kind: "hold" | "delete"; readonly why: string }
  | { readonly kind: "keep" }
);

/** One action for each resource that exists or will exist, in the order of the keys. */
export function actionsOf({ inputs, run, composed }: Reconciled): Action[] {
  const data = new SecretData(inputs);
  return [...new Set([...inputs.live.keys(), ...composed.keys()])].sort().map((key): Action => {
    const live = inputs.live.get(key)?.resource;
    const applied = composed.get(key);
    const secrets = secretsOf(run, key);
    const base = { key, title: titleOf(key, live ?? applied ?? {}, secrets, data) };
    const outcomes = run.steps.flatMap(({ evaluation }) => evaluation.outcomes.get(key) ?? []);
    if (!applied) return { ...base, kind: "delete", why: whyDeleted(live, outcomes, inputs.composition.skipped) };
    const fields = secrets.hidesKey ? [...secrets.fields, ["metadata", "annotations", KEY_ANNOTATION]] : secrets.fields;
    if (!live) {
      return {
        ...base,
        kind: "create",
        resource: data.masked(masked(withoutKind(run.desired.resources.get(key)?.resource), fields, [])),
      };
    }
    const own = outcomes.findLast(
      (outcome) => outcome.kind !== "unwanted" && !(outcome.kind === "rendered" && outcome.passedOn),
    );
    if (own?.kind === "leaving") return { ...base, kind: "delete", why: whyLeaving(own, inputs.composition.skipped) };
    if (dispositionOf(own, live).kind === "held") return { ...base, kind: "hold", why: whyHeld(own) };
    const kind = kindOf(applied);
    const all = fieldChanges(
      live,
      applied,
      ownershipOf(live, composedManagers(inputs.xr)),
      kind && inputs.schemas(kind),
    );
    const changes = maskedChanges(
      all.filter(({ path }) => !isBookkeeping(path, live)),
      fields,
      data,
    );
    return changes.length > 0 ? { ...base, kind: "change", changes } : { ...base, kind: "keep" };
  });
}

function titleOf(key: string, object: JsonObject, { hidesKey, hidesName }: Secrets, data: SecretData): string {
  const name = hidesName ? MASK : [namespaceOf(object), nameOf(object)].filter(Boolean).join("/");
  return `${hidesKey ? MASK : data.maskedWithin(key)} (${object.kind} ${data.maskedWithin(name)})`;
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

function reasonText(id: string | undefined, reason: UnwantedReason): string {
  if (reason.kind === "item-gone") return `it is no longer an item of "${id}"`;
  if (reason.kind === "key-changed") return `"${id}" has another key now`;
  if (reason.kind !== "excluded") return "no node of the graph has this key";
  const condition = `includeWhen \${${reason.condition}} is false`;
  return reason.by === id ? `its ${condition}` : `it depends on "${reason.by}", whose ${condition}`;
}

function whyDeleted(live: JsonObject | undefined, outcomes: readonly Outcome[], skipped: readonly string[]): string {
  const unwanted = outcomes.find((outcome) => outcome.kind === "unwanted");
  if (unwanted) return reasonText(unwanted.id, unwanted.reason);
  if (live && isTerminating(live)) return "it is being deleted already";
  return `no node of the graph has this key${unlessSkipped(skipped)}`;
}

function unlessSkipped(skipped: readonly string[]): string {
  return skipped.length > 0 ? `, unless a skipped step composes it (${skipped.join(", ")})` : "";
}

/** The next reconcile still sends it, but nothing more has to happen for it to be deleted, so a plan must not call it held. */
function whyLeaving(
  { id, reason, awaitsUser }: Extract<Outcome, { kind: "leaving" }>,
  skipped: readonly string[],
): string {
  const when = awaitsUser ? "once the resources that use it are gone" : "one reconcile later";
  return `${reasonText(id, reason)}${reason.kind === "node-gone" ? unlessSkipped(skipped) : ""}; it goes ${when}`;
}

function whyHeld(outcome: Outcome | undefined): string {
  if (outcome?.kind === "held-by-policy") {
    const policy = outcome.policy === "hold" ? "its lifecycle.deletePolicy is hold" : "it is protected";
    return `${reasonText(outcome.id, outcome.reason)}, but ${policy}`;
  }
  return `it waits for ${outcome?.kind === "waiting" ? outcome.wait.awaited : "data"}`;
}
