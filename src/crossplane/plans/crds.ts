import { plural } from "pluralize";
import { listAt, objectAt, textAt, valueAt, type JsonObject } from "../../json";
import { groupOf, type Kind } from "../../kube";
import type { ResourceSelector } from "../messages";

/** The likely name of a kind's CRD. */
export function crdNameOf({ apiVersion, kind }: Kind): string {
  return `${pluralOf(kind.toLowerCase())}.${groupOf(apiVersion)}`;
}

export function crdSelectorOf(kind: Kind): ResourceSelector {
  return selectorOfCrdNamed(crdNameOf(kind));
}

export function selectorOfCrdNamed(name: string): ResourceSelector {
  return { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", match: { name } };
}

/** A CRD exists a moment before it is established, and for good if its names clash. It may also list a version that is off. */
export function serves(crd: JsonObject, { apiVersion }: Kind): boolean {
  const group = textAt(crd, "spec", "group");
  const version = listAt(crd, "spec", "versions").find((entry) => `${group}/${textAt(entry, "name")}` === apiVersion);
  if (version === undefined || valueAt(version, "served") === false) return false;
  const status = objectAt(crd, "status");
  return (
    status === undefined ||
    listAt(status, "conditions").some(
      (condition) => textAt(condition, "type") === "Established" && textAt(condition, "status") === "True",
    )
  );
}

/** The plural that Kubernetes' generators give a kind. They never leave it as it is, nor turn "index" into "indices". */
function pluralOf(kind: string): string {
  if (/[^aeiou]y$/.test(kind)) return `${kind.slice(0, -1)}ies`;
  if (/(ss|us|x|z|ch|sh|alias)$/.test(kind)) return `${kind}es`;
  return kind.endsWith("s") ? plural(kind) : `${kind}s`;
}
