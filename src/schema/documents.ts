import { listAt, objectAt, textAt, type JsonObject } from "../json";
import { kindKey, type Kind } from "../kube";
import { asWholeObject } from "./built-in";
import { inlinedSchema } from "./references";
import { claimSchema, compositeSchema } from "./xrd";

interface DescribedKind {
  readonly kind: Kind;
  schema(): JsonObject;
}

export type SchemaLookup = (kind: Kind) => JsonObject | undefined;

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
  if (group === "apiextensions.k8s.io" && document.kind === "CustomResourceDefinition") {
    return versionsOf(document, "names", asWholeObject);
  }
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

/** Of two documents that describe one kind, the later counts. */
export function schemasOf(documents: readonly JsonObject[]): SchemaLookup {
  const described = new Map(
    documents.flatMap((document) => schemasIn(document) ?? []).map((entry) => [kindKey(entry.kind), entry]),
  );
  const built = new Map<string, JsonObject | undefined>();
  return (kind) => {
    const key = kindKey(kind);
    if (!built.has(key)) built.set(key, described.get(key)?.schema());
    return built.get(key);
  };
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
