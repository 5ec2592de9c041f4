import { textAt, type JsonObject } from "../json";
import { groupKindOf, type Kind } from "./kinds";

export const nameOf = (object: JsonObject | undefined): string => textAt(object, "metadata", "name") ?? "";

export const namespaceOf = (object: JsonObject | undefined): string => textAt(object, "metadata", "namespace") ?? "";

export function isSecret(object: JsonObject | Kind): boolean {
  return object.kind === "Secret" && object.apiVersion === "v1";
}

/** Equal for two descriptions of one Kubernetes object. */
export function identityOf(object: JsonObject): string {
  return JSON.stringify([groupKindOf(object), namespaceOf(object), nameOf(object)]);
}

/** Whether someone has deleted the object, and only its finalizers still keep it. */
export function isTerminating(object: JsonObject): boolean {
  return textAt(object, "metadata", "deletionTimestamp") !== undefined;
}
