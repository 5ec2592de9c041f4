import { textAt, type JsonObject } from "../json";
import { nameOf, namespaceOf } from "../kube";
import { fileOf, type ListItem } from "./items";

/** A failure or a warning. */
export interface KrmResult {
  readonly severity: "error" | "warning";
  readonly message: string;
  /** The item that it is about. */
  readonly item?: ListItem;
  /** A path in that item. */
  readonly field?: string;
}

/** Ends a run. The items go back as they came. */
export class KrmFailure extends Error {
  constructor(readonly results: readonly KrmResult[]) {
    super();
  }
}

export function krmFailure(message: string, item?: ListItem): KrmFailure {
  return new KrmFailure([{ severity: "error", message, item }]);
}

/** An entry of the ResourceList's `results`. */
export function resultOf({ severity, message, item, field }: KrmResult): JsonObject {
  const file = item && fileOf(item);
  return {
    message,
    severity,
    ...(item && { resourceRef: referenceTo(item.seen) }),
    ...(field ? { field: { path: field } } : {}),
    ...(file && { file }),
  };
}

/** A result as a line for standard error, which is all that kustomize shows. */
export function lineOf({ severity, message, item }: KrmResult): string {
  return `${[severity, item && fileOf(item)?.path, message].filter(Boolean).join(": ")}\n`;
}

function referenceTo(object: JsonObject): JsonObject {
  const apiVersion = textAt(object, "apiVersion") ?? "";
  const kind = textAt(object, "kind") ?? "";
  const fields = { apiVersion, kind, name: nameOf(object), namespace: namespaceOf(object) };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ""));
}
