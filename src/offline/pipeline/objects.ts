import { listAt, objectAt, patched, textAt, valueAt, type Json, type JsonObject } from "../../json";
import { isSecret, namespaceOf } from "../../kube";

/** The annotation that holds a composed resource's key. */
export const KEY_ANNOTATION = "crossplane.io/composition-resource-name";

export const keyOf = (object: JsonObject): string | undefined =>
  textAt(object, "metadata", "annotations", KEY_ANNOTATION) || undefined;

export const controllerOf = (object: JsonObject): Json | undefined =>
  listAt(object, "metadata", "ownerReferences").find((owner) => valueAt(owner, "controller") === true);

/** The Secret that an XR or a resource writes its connection details to. */
export function connectionSecretRefOf(writer: JsonObject): { name: string; namespace: string } | undefined {
  const reference = objectAt(writer, "spec", "writeConnectionSecretToRef");
  const name = textAt(reference, "name");
  return name ? { name, namespace: namespaceOf(writer) || (textAt(reference, "namespace") ?? "") } : undefined;
}

/** Conditions of the same type replace those that are there; the others follow them. */
export function withConditions(conditions: readonly Json[], added: readonly Json[]): Json[] {
  return [...new Map([...conditions, ...added].map((condition) => [textAt(condition, "type"), condition])).values()];
}

/** The API server keeps a Secret's `stringData` as `data`. */
export function asStored(object: JsonObject): JsonObject {
  if (!isSecret(object) || !objectAt(object, "stringData")) return object;
  const entries = Object.entries(objectAt(object, "stringData") ?? {});
  const data = Object.fromEntries(entries.map(([key, text]) => [key, Buffer.from(String(text)).toString("base64")]));
  return patched(object, { data, stringData: null });
}

export function dataOf(secret: JsonObject): Map<string, Uint8Array> {
  const entries = Object.entries(objectAt(asStored(secret), "data") ?? {});
  return new Map(entries.map(([key, value]) => [key, Buffer.from(String(value), "base64")]));
}
