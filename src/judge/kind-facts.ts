// What the API server knows of a kind. That is more than the schema from which expressions get their types.
import { remembered } from "../basics";
import { listAt, merged, objectAt, textAt, valueAt, type Json, type JsonObject } from "../json";
import { groupOf, isBuiltInClusterScoped, isBuiltInGroup, kindKey, type Kind } from "../kube";
import { isXrd, scopeOfXrd, shapeOfKind, type ChosenSchemas } from "../schema";

export interface KindFacts {
  readonly kind: Kind;
  /** Of the whole object. For a kind with no schema, it allows any field. */
  readonly schema: JsonObject;
  /** What a CRD or an XRD demands of `metadata.name` and `metadata.generateName`. */
  readonly metadataSchema: JsonObject;
  readonly isBuiltIn: boolean;
  /** Undefined when no document says. */
  readonly isNamespaced: boolean | undefined;
  /** Whether `status` is a subresource, so that a write to the object leaves it as it was. */
  readonly ignoresStatus: boolean;
}

export type KindFactsLookup = (kind: Kind) => KindFacts;

/** An XR's name becomes the value of a label. */
const MAX_XR_NAME = 63;

/** What Crossplane demands of its own fields, which are in `spec.crossplane`, or in the `spec` of a legacy XR. */
const MACHINERY: JsonObject = {
  compositionRef: { required: ["name"] },
  compositionRevisionRef: { required: ["name"] },
  compositionSelector: { required: ["matchLabels"] },
  compositionRevisionSelector: { required: ["matchLabels"] },
  compositionUpdatePolicy: { enum: ["Automatic", "Manual"] },
  resourceRefs: { items: { required: ["apiVersion", "kind"] } },
};

const LEGACY_MACHINERY: JsonObject = {
  ...MACHINERY,
  claimRef: { required: ["apiVersion", "kind", "namespace", "name"] },
  writeConnectionSecretToRef: { required: ["name", "namespace"] },
};

export function kindFactsOf(schemas: ChosenSchemas): KindFactsLookup {
  const known = new Map<string, KindFacts>();
  return (kind) => remembered(known, kindKey(kind), () => findFacts(kind, schemas));
}

function findFacts(kind: Kind, { schemaOf, documents }: ChosenSchemas): KindFacts {
  const schema = shapeOfKind(kind, schemaOf(kind), "").node;
  const isBuiltIn = isBuiltInGroup(kind.apiVersion);
  const common = { kind, schema, isBuiltIn, metadataSchema: {}, ignoresStatus: true };
  if (isBuiltIn) return { ...common, isNamespaced: !isBuiltInClusterScoped(kind) };
  const definition = documents.findLast((document) => versionIn(document, kind));
  if (!definition) return { ...common, isNamespaced: isNamespacedInPaths(documents, kind) };
  const version = versionIn(definition, kind);
  const written = objectAt(version, "schema", "openAPIV3Schema") ?? {};
  if (isXrd(definition)) return { ...common, ...factsOfXr(schema, written, scopeOfXrd(definition)) };
  const scope = textAt(definition, "spec", "scope");
  return {
    ...common,
    metadataSchema: objectAt(written, "properties", "metadata") ?? {},
    isNamespaced: scope === undefined ? undefined : scope === "Namespaced",
    ignoresStatus: objectAt(version, "subresources", "status") !== undefined,
  };
}

/** The entry of a CRD's or an XRD's `versions` that defines the kind. */
function versionIn(document: JsonObject, { apiVersion, kind }: Kind): Json | undefined {
  const group = groupOf(apiVersion);
  if (textAt(document, "spec", "group") !== group || textAt(document, "spec", "names", "kind") !== kind) {
    return undefined;
  }
  return listAt(document, "spec", "versions").find((version) => `${group}/${textAt(version, "name")}` === apiVersion);
}

/** An OpenAPI document shows a kind's scope in the path at which its objects are created. */
function isNamespacedInPaths(documents: readonly JsonObject[], { apiVersion, kind }: Kind): boolean | undefined {
  const creates = ([path, methods]: [string, Json]): boolean =>
    path.startsWith(`/apis/${apiVersion}/`) &&
    textAt(methods, "post", "x-kubernetes-group-version-kind", "kind") === kind;
  const found = documents
    .filter((document) => document.kind === undefined)
    .flatMap((document) => Object.entries(objectAt(document, "paths") ?? {}))
    .findLast(creates);
  return found?.[0].includes("{namespace}");
}

/** Adds the checks that Crossplane copies from an XRD's schema to the CRD that it makes. It drops all others at these levels. */
function factsOfXr(
  schema: JsonObject,
  written: JsonObject,
  scope: string,
): Pick<KindFacts, "schema" | "metadataSchema" | "isNamespaced"> {
  const picked = (node: JsonObject | undefined, ...keywords: string[]): JsonObject =>
    Object.fromEntries(Object.entries(node ?? {}).filter(([keyword]) => keywords.includes(keyword)));
  const checksOf = (section: string): JsonObject =>
    picked(objectAt(written, "properties", section), "required", "oneOf", "x-kubernetes-validations");
  const longestName = valueAt(written, "properties", "metadata", "properties", "name", "maxLength") ?? MAX_XR_NAME;
  const machinery = scope === "LegacyCluster" ? LEGACY_MACHINERY : { crossplane: { properties: MACHINERY } };
  return {
    isNamespaced: scope === "Namespaced",
    schema: merged(schema, {
      ...picked(written, "x-kubernetes-validations"),
      required: ["spec"],
      properties: { spec: { ...checksOf("spec"), properties: machinery }, status: checksOf("status") },
    }),
    metadataSchema: { properties: { name: { maxLength: Math.min(Number(longestName), MAX_XR_NAME) } } },
  };
}
