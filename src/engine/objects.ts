import { objectAt, textAt, type JsonObject } from "../cel/json";
import type { Kind } from "../schema/kinds";

/** On every item of a collection: its position. function-kro sets it too, and knows its items by it. */
const INDEX_LABEL = "kro.run/collection-index";

export const nameOf = (object: JsonObject | undefined): string => textAt(object, "metadata", "name") ?? "";

export const namespaceOf = (object: JsonObject | undefined): string => textAt(object, "metadata", "namespace") ?? "";

export const indexLabelOf = (object: JsonObject): string | undefined =>
  textAt(object, "metadata", "labels", INDEX_LABEL);

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/")));
}

/** Such as `apps/Deployment`. An object is the same in every version of its API. */
export function groupKindOf(object: JsonObject | Kind): string {
  const { apiVersion, kind } = object;
  return `${typeof apiVersion === "string" ? groupOf(apiVersion) : ""}/${typeof kind === "string" ? kind : ""}`;
}

export function isSecret(object: JsonObject | Kind): boolean {
  return object.kind === "Secret" && object.apiVersion === "v1";
}

/** Equal for two descriptions of one Kubernetes object. */
export function identityOf(object: JsonObject): string {
  return JSON.stringify([groupKindOf(object), namespaceOf(object), nameOf(object)]);
}

export function withIndexLabel(object: JsonObject, index: string): JsonObject {
  const metadata = objectAt(object, "metadata");
  return { ...object, metadata: { ...metadata, labels: { ...objectAt(metadata, "labels"), [INDEX_LABEL]: index } } };
}
