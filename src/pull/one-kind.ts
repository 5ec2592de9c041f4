// Cuts a document down to what it says of one version of one kind.
import { reachable } from "../basics";
import { isJsonObject, listAt, objectAt, textAt, valueAt, type Json, type JsonObject } from "../json";
import { groupOf, versionOf, type Kind } from "../kube";
import { isXrd } from "../schema";

export const KIND_MARK = "x-kubernetes-group-version-kind";
const REFERENCE_PREFIX = "#/components/schemas/";

/** `document` is an OpenAPI document, a CRD or an XRD that describes the kind. */
export function documentFor(kind: Kind, document: JsonObject): JsonObject {
  const components = objectAt(document, "components", "schemas");
  return components ? openApiFor(kind, components) : definitionFor(kind, document);
}

/** Leaves out what differs from cluster to cluster, such as annotations, status and a webhook's certificate. */
function definitionFor(kind: Kind, definition: JsonObject): JsonObject {
  const at = (...path: string[]): Json => valueAt(definition, ...path) ?? null;
  const names = { kind: at("spec", "names", "kind"), plural: at("spec", "names", "plural") };
  const spec = isXrd(definition)
    ? Object.entries(objectAt(definition, "spec") ?? {}).filter(([key]) => key !== "conversion")
    : Object.entries({ group: at("spec", "group"), names, scope: at("spec", "scope") });
  const versions = listAt(definition, "spec", "versions").filter(
    (each) => textAt(each, "name") === versionOf(kind.apiVersion),
  );
  return {
    apiVersion: at("apiVersion"),
    kind: at("kind"),
    metadata: { name: at("metadata", "name") },
    spec: { ...Object.fromEntries(spec), versions },
  };
}

function openApiFor(kind: Kind, components: JsonObject): JsonObject {
  const isThisKind = (mark: Json): boolean =>
    textAt(mark, "kind") === kind.kind &&
    textAt(mark, "version") === versionOf(kind.apiVersion) &&
    (textAt(mark, "group") ?? "") === groupOf(kind.apiVersion);
  const own = Object.keys(components).filter((name) => listAt(components, name, KIND_MARK).some(isThisKind));
  const used = [...reachable(own, (name) => referencesIn(valueAt(components, name)))].sort();
  // A StatefulSet holds PersistentVolumeClaims, and this file must not speak for that kind too.
  const kept = (name: string): JsonObject =>
    Object.fromEntries(
      Object.entries(objectAt(components, name) ?? {}).filter(([key]) => key !== KIND_MARK || own.includes(name)),
    );
  return {
    openapi: "3.0.0",
    info: { title: kind.kind, version: kind.apiVersion },
    paths: {},
    components: { schemas: Object.fromEntries(used.map((name) => [name, kept(name)])) },
  };
}

function referencesIn(node: Json | undefined): string[] {
  if (typeof node !== "object" || node === null) return [];
  const reference = isJsonObject(node) ? textAt(node, "$ref") : undefined;
  const own = reference?.startsWith(REFERENCE_PREFIX) ? [reference.slice(REFERENCE_PREFIX.length)] : [];
  return [...own, ...Object.values(node).flatMap(referencesIn)];
}
