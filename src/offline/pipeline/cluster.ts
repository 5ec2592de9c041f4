// The API server's part: answering selectors, and keeping what Crossplane applies.
import type { LiveResource } from "../../engine";
import { getOwn, isJsonObject, merged, objectAt, patched, textAt, type Json, type JsonObject } from "../../json";
import { composedManagers, groupKindOf, isSecret, nameOf, namespaceOf, ownershipOf, ownsInside } from "../../kube";
import type { Selector } from "./fetcher";
import type { ReconcileInputs } from "./inputs";
import { asStored, connectionSecretRefOf, dataOf } from "./objects";
import type { Reconciled } from "./reconcile";
import { uidOf } from "./xr";

type Pool = Pick<ReconcileInputs, "others" | "live" | "kindFacts">;

function objectsIn({ others, live }: Pool): JsonObject[] {
  return [...others, ...[...live.values()].map(({ resource }) => resource)];
}

/**
 * The objects that a selector finds. One with no namespace counts as cluster scoped: a name finds it whatever the
 * namespace, and labels only with none. If its kind is known to be namespaced, it counts as being in any namespace.
 */
export function select(inputs: Pool, { apiVersion, kind, match, namespace }: Selector): JsonObject[] {
  const { isNamespaced } = inputs.kindFacts({ apiVersion, kind });
  const isInNamespace = (object: JsonObject): boolean =>
    namespaceOf(object) ? isNamespaced !== false && namespaceOf(object) === namespace : isNamespaced === true;
  const isPicked = (object: JsonObject): boolean =>
    "name" in match
      ? nameOf(object) === match.name && [namespace, ""].includes(namespaceOf(object))
      : (!namespace || isInNamespace(object)) &&
        [...match.labels].every(([key, value]) => textAt(object, "metadata", "labels", key) === value);
  const found = objectsIn(inputs).filter(
    (object) => object.apiVersion === apiVersion && object.kind === kind && isPicked(object),
  );
  const byPlace = new Map(found.map((object) => [`${namespaceOf(object)}/${nameOf(object)}`, asStored(object)]));
  return [...byPlace].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, object]) => object);
}

/** Crossplane reads a resource's connection details from the Secret that it writes them to. A test's own count for more. */
export function withConnectionDetails(inputs: ReconcileInputs): Map<string, LiveResource> {
  const secrets = objectsIn(inputs).filter(isSecret);
  const complete = (key: string, { resource, connectionDetails = new Map() }: LiveResource): LiveResource => {
    const wanted = connectionSecretRefOf(resource);
    const secret = secrets.find((one) => nameOf(one) === wanted?.name && namespaceOf(one) === wanted.namespace);
    const read = secret ? dataOf(secret) : [];
    const texts = Object.entries(objectAt(inputs.givenDetails, key) ?? {});
    const given = texts.map(([name, text]) => [name, Buffer.from(String(text))] as const);
    return { resource: asStored(resource), connectionDetails: new Map([...connectionDetails, ...read, ...given]) };
  };
  return new Map([...inputs.live].map(([key, live]) => [key, complete(key, live)]));
}

/** The cluster once the reconcile `now` is applied. A field that `before` applied, and `now` does not, is removed. */
export function afterApplying(
  inputs: ReconcileInputs,
  now: Reconciled,
  before: Reconciled | undefined,
): ReconcileInputs {
  const live = new Map<string, LiveResource>();
  const nested = new Map<string, ReconcileInputs>();
  for (const [key, applied] of now.composed) {
    const old = inputs.live.get(key);
    const appliedBefore = before?.composed.get(key) ?? {};
    const kept = old ? without(old.resource, asStored(appliedBefore)) : { metadata: { uid: uidOf(applied) } };
    // Nothing here updates managedFields, so they are dropped before they go stale.
    const resource = patched(merged(kept, asStored(applied)), { metadata: { managedFields: null } });
    const inner = now.nested.get(key);
    if (inner) nested.set(key, afterApplying(inner.inputs, inner, before?.nested.get(key)));
    live.set(key, { ...old, resource: inner ? { ...resource, status: inner.xr.status ?? {} } : resource });
  }
  return { ...inputs, live, nested, xr: { ...inputs.xr, status: now.xr.status ?? {} } };
}

/** The live object that an apply lands on. A key with a new kind has none. */
export function liveAs(applied: JsonObject, { live }: ReconcileInputs, key: string): JsonObject | undefined {
  const resource = live.get(key)?.resource;
  return resource && groupKindOf(resource) === groupKindOf(applied) ? resource : undefined;
}

/** An object once `owner` has applied it. Without managedFields, no field of the live object is known to go. */
export function withApplied(applied: JsonObject, live: JsonObject | undefined, owner: JsonObject): JsonObject {
  const ownership = live && ownershipOf(live, composedManagers(owner));
  return merged(ownership ? without(live, ownedAlone(ownership.ours, ownership.others())) : live, applied);
}

/** Takes out the fields that one manager applied, and the maps that this leaves empty. */
export function without(object: JsonObject, fields: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(object).flatMap(([key, value]) => {
      const applied = getOwn(fields, key);
      if (applied === undefined) return [[key, value]];
      const rest = isJsonObject(value) && isJsonObject(applied) ? without(value, applied) : {};
      return Object.keys(rest).length > 0 ? [[key, rest]] : [];
    }),
  );
}

/** The fields of a `fieldsV1` tree that no other manager has. A list counts as one field. */
export function ownedAlone(ours: JsonObject, others: readonly JsonObject[]): JsonObject {
  const entries = Object.keys(ours).flatMap((name): [string, Json][] => {
    if (!name.startsWith("f:")) return [];
    const inner = objectAt(ours, name);
    const shared = others.map((other) => objectAt(other, name)).filter(isJsonObject);
    const hasFields = ownsInside(inner) && Object.keys(inner).some((key) => key.startsWith("f:"));
    if (hasFields) return [[name.slice(2), ownedAlone(inner, shared)]];
    return shared.length === 0 ? [[name.slice(2), true]] : [];
  });
  return Object.fromEntries(entries);
}
