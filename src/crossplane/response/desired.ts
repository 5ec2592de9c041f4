import type { Budget } from "../../cel";
import { collectionIdIn, type Evaluated, type Outcome, type UnwantedReason } from "../../engine";
import { listAt, merged, objectAt, textAt, valueAt, type JsonObject } from "../../json";
import { composedManagers, isBuiltInGroup, isTerminating, ownershipOf, STATUS_MANAGERS } from "../../kube";
import type { Shape } from "../../schema";
import type { Call } from "../call";
import { holdsEmptied, withoutEmptied, type IsEmptied } from "../hold/emptied";
import { lastApplied } from "../hold/last-applied";
import type { ShapeFinder } from "../hold/shapes";
import type { Resource, State } from "../messages";

/** What happens to a key. */
type Disposition =
  | { readonly kind: "applied"; readonly resource: JsonObject; readonly ready: boolean | undefined }
  | {
      readonly kind: "held";
      readonly template: JsonObject | undefined;
      readonly ready: boolean | undefined;
      readonly edits?: JsonObject;
    }
  /** It does not exist, and is not to be created yet. */
  | { readonly kind: "not-created" }
  | { readonly kind: "deleted"; readonly reason: UnwantedReason | { readonly kind: "terminating" } };

/**
 * Crossplane deletes a composed resource as soon as one response leaves it out. In a response that Crossplane applies,
 * only this function leaves out a live one, and only if someone has deleted it already or for one of three reasons: its
 * node is gone, it is excluded, or it has left its collection.
 */
export function dispositionOf(outcome: Outcome | undefined, live: JsonObject | undefined): Disposition {
  switch (outcome?.kind) {
    case "rendered":
      return { kind: "applied", resource: outcome.resource, ready: outcome.ready };
    case "waiting":
      return holding(live, { template: outcome.template, ready: outcome.ready });
    // Crossplane counts every desired resource towards the XR's readiness, and one that is not wanted should not count.
    case "held-by-policy":
      return holding(live, { template: outcome.template, ready: true });
    case "leaving":
      return holding(live, { template: outcome.template, ready: true, edits: outcome.edits });
    case "unwanted":
      return { kind: "deleted", reason: outcome.reason };
    case undefined:
      return { kind: "deleted", reason: { kind: "node-gone" } };
  }
}

function holding(
  live: JsonObject | undefined,
  held: Omit<Extract<Disposition, { kind: "held" }>, "kind">,
): Disposition {
  if (live === undefined) return { kind: "not-created" };
  // If its last finalizer went before the apply, sending it back would create it again.
  return isTerminating(live) ? { kind: "deleted", reason: { kind: "terminating" } } : { kind: "held", ...held };
}

export function desiredState(
  call: Call,
  evaluation: Evaluated,
  isWaiting: boolean,
  shapeOf: ShapeFinder,
  budget: Budget,
): State {
  const { live, request } = call;
  const { outcomes, emptied } = evaluation;
  const resources = new Map<string, Resource>();
  let managers: string[] | undefined;
  // The name of Crossplane's field manager takes a hash, and most calls never need it.
  const managersOnce = (): string[] => (managers ??= composedManagers(call.composite));
  for (const [key, outcome] of outcomes) {
    const object = live.get(key)?.resource;
    const disposition = dispositionOf(outcome, object);
    if (disposition.kind === "not-created" || disposition.kind === "deleted") continue;
    const earlier = "passedOn" in outcome && outcome.passedOn ? request.desired.resources.get(key) : undefined;
    let resource: JsonObject;
    if (disposition.kind === "held") {
      // What is about to be deleted, or replaced by a later step, is not worth a round of fetching.
      const shape = (fetch: boolean): Shape => shapeOf(object ?? {}, fetch && outcome.kind !== "leaving");
      resource = lastApplied(object ?? {}, disposition.template, managersOnce(), budget, shape);
      if (disposition.edits) resource = merged(resource, disposition.edits);
    } else {
      resource = disposition.resource;
    }
    const isEmptied = object && disposition.kind === "applied" ? emptiedTestFor(resource, earlier, emptied) : undefined;
    if (object && isEmptied && holdsEmptied(resource, isEmptied)) {
      resource = withoutEmptied(resource, ownershipOf(object, managersOnce())?.ours ?? {}, isEmptied, budget);
    }
    resources.set(key, earlier ? { ...earlier, resource } : { resource, ready: disposition.ready });
  }
  return { composite: desiredComposite(call, evaluation, isWaiting, budget), resources };
}

const ANY_EMPTY: IsEmptied = () => true;

/**
 * In a custom resource of ours, any empty object may be refused, however it came to be empty. Kubernetes' own kinds accept
 * them, and there a written `{}` often means something, so only what lost its fields to `omit()` or an optional counts.
 */
function emptiedTestFor(
  resource: JsonObject,
  earlier: Resource | undefined,
  emptied: Evaluated["emptied"],
): IsEmptied | undefined {
  if (earlier !== undefined || isBuiltInGroup(String(resource.apiVersion))) {
    return emptied.size > 0 ? (empty) => emptied.has(empty) : undefined;
  }
  const { metadata } = resource;
  const isFilledByCrossplane = (empty: JsonObject): boolean =>
    empty === metadata || empty === valueAt(metadata, "labels") || empty === valueAt(metadata, "annotations");
  return (empty) => emptied.has(empty) || !isFilledByCrossplane(empty);
}

/** The desired state for a call that can decide nothing: the resources that are `passed` on, and all else as it was last applied. */
export function unchangedState(call: Call, passed: State["resources"], budget: Budget): State {
  const { composite, live, request, input } = call;
  const managers = composedManagers(composite);
  // A template matters only where Crossplane has no record of its fields, and so owns none that leaving out would remove.
  // So the name is enough for a resource whose template only a plan could find, as in a module or under a `key`.
  const templates = new Map(listAt(input, "resources").map((node) => [textAt(node, "id"), objectAt(node, "template")]));
  const resources = new Map(passed);
  for (const [key, { resource }] of live) {
    const template = request.desired.resources.get(key)?.resource ??
      templates.get(key) ??
      templates.get(collectionIdIn(key) ?? key) ?? { metadata: { name: "" } };
    if (!resources.has(key) && !isTerminating(resource)) {
      resources.set(key, { resource: lastApplied(resource, template, managers, budget) });
    }
  }
  const earlier = request.desired.composite;
  const status = objectAt(
    lastApplied(composite, { status: objectAt(input, "status") ?? {} }, STATUS_MANAGERS, budget),
    "status",
  );
  return { composite: { ...earlier, resource: withStatus(call, status), ready: false }, resources };
}

function desiredComposite(
  call: Call,
  { status, connectionDetails }: Evaluated,
  isWaiting: boolean,
  budget: Budget,
): Resource {
  let resource = withStatus(call, status);
  if (status && holdsEmptied(resource, ANY_EMPTY)) {
    resource = withoutEmptied(resource, ownershipOf(call.composite, STATUS_MANAGERS)?.ours ?? {}, ANY_EMPTY, budget);
  }
  return { resource, connectionDetails, ready: isWaiting ? false : call.request.desired.composite?.ready };
}

function withStatus({ composite, request }: Call, status: JsonObject | undefined): JsonObject {
  const earlier = {
    apiVersion: composite.apiVersion ?? "",
    kind: composite.kind ?? "",
    ...request.desired.composite?.resource,
  };
  return status && Object.keys(status).length > 0 ? merged(earlier, { status }) : earlier;
}
