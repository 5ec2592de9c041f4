import { groupBy, remembered } from "../basics";
import { listAt, objectAt, textAt, type JsonObject } from "../json";
import { groupKindOf, kindKey, type Kind } from "../kube";
import { asWholeObject } from "./built-in";
import { inlinedSchema } from "./references";
import { claimSchema, compositeSchema } from "./xrd";

interface DescribedKind {
  readonly kind: Kind;
  schema(): JsonObject;
}

/** A kind's schema, and the document that it is in. */
export interface Description extends DescribedKind {
  readonly document: JsonObject;
}

export type SchemaLookup = (kind: Kind) => JsonObject | undefined;

const CRD_KINDS = [
  "apiextensions.k8s.io/CustomResourceDefinition",
  "apiextensions.crossplane.io/ManagedResourceDefinition",
];

const ANY_OBJECT: JsonObject = { type: "object", "x-kubernetes-preserve-unknown-fields": true };

/** The schema as the API server would publish it; undefined unless group, kind and version match. */
export function schemaFromCrd(crd: JsonObject, kind: Kind): JsonObject | undefined {
  const key = kindKey(kind);
  return versionsOf(crd, "names", asWholeObject)
    .find((described) => kindKey(described.kind) === key)
    ?.schema();
}

/** Every kind that an OpenAPI v3 document, a CRD or an XRD describes; undefined for any other document. */
export function schemasIn(document: JsonObject): readonly DescribedKind[] | undefined {
  const group = textAt(document, "apiVersion")?.split("/")[0];
  if (isCrd(document)) return versionsOf(document, "names", asWholeObject);
  if (group === "apiextensions.crossplane.io" && document.kind === "CompositeResourceDefinition") {
    return [
      ...versionsOf(document, "names", (written) => compositeSchema(document, written)),
      ...versionsOf(document, "claimNames", (written) => claimSchema(document, written)),
    ];
  }
  const components = objectAt(document, "components", "schemas");
  if (components) return publishedKinds(components);
  return textAt(document, "openapi") === undefined ? undefined : [];
}

/** Whether it is an OpenAPI v3 document, a CRD or an XRD. */
export function isSchemaDocument(document: JsonObject): boolean {
  return isCrd(document) || schemasIn(document) !== undefined;
}

/** Of two documents that describe one kind, the later counts. */
export function schemasOf(documents: readonly JsonObject[]): SchemaLookup {
  const describe = descriptionsOf(documents);
  const built = new Map<string, JsonObject | undefined>();
  return (kind) => remembered(built, kindKey(kind), () => describe(kind)?.schema());
}

/**
 * Finds the last document that describes a kind. Of the CRD of any other kind, it reads only the group and the kind's
 * name, so the rest of that CRD need never be parsed.
 */
export function descriptionsOf(documents: readonly JsonObject[]): (kind: Kind) => Description | undefined {
  const candidates = groupBy(
    documents.flatMap((document) => groupKindsIn(document).map((groupKind) => ({ groupKind, document }))),
    ({ groupKind }) => groupKind,
  );
  return (kind) => {
    for (const { document } of candidates.get(groupKindOf(kind))?.toReversed() ?? []) {
      const described = schemasIn(document)?.findLast((each) => kindKey(each.kind) === kindKey(kind));
      if (described) return { ...described, document };
    }
    return undefined;
  };
}

/** Each kind that a document describes, as `groupKindOf` spells it. This parses no CRD. */
export function groupKindsIn(document: JsonObject): string[] {
  if (!isCrd(document)) return (schemasIn(document) ?? []).map(({ kind }) => groupKindOf(kind));
  return [`${textAt(document, "spec", "group")}/${textAt(document, "spec", "names", "kind")}`];
}

/** A ManagedResourceDefinition is a CRD that Crossplane installs only once it is activated. */
function isCrd(document: JsonObject): boolean {
  return CRD_KINDS.includes(groupKindOf(document));
}

/** CRDs and XRDs lay out their versions alike. */
function versionsOf(
  definition: JsonObject,
  names: "names" | "claimNames",
  complete: (written: JsonObject) => JsonObject,
): DescribedKind[] {
  const group = textAt(definition, "spec", "group");
  const kind = textAt(definition, "spec", names, "kind");
  if (!group || !kind) return [];
  return listAt(definition, "spec", "versions").flatMap((version) => {
    const name = textAt(version, "name");
    const schema = (): JsonObject => complete(objectAt(version, "schema", "openAPIV3Schema") ?? ANY_OBJECT);
    return name ? [{ kind: { apiVersion: `${group}/${name}`, kind }, schema }] : [];
  });
}

function publishedKinds(components: JsonObject): DescribedKind[] {
  return Object.entries(components).flatMap(([name, node]) => {
    // Crossplane skips a schema that several kinds share, such as that of DeleteOptions.
    const [only, ...others] = listAt(node, "x-kubernetes-group-version-kind");
    const [group, version, kind] = ["group", "version", "kind"].map((key) => textAt(only, key));
    if (!version || !kind || others.length > 0) return [];
    const apiVersion = group ? `${group}/${version}` : version;
    return [{ kind: { apiVersion, kind }, schema: () => inlinedSchema(components, name) }];
  });
}
