import { type JsonObject, objectAt } from "../cel/json";
import { asWholeObject, BUILT_IN_SCHEMAS } from "./built-in";
import { preservesUnknown, Shape } from "./shape";

export interface Kind {
  readonly apiVersion: string;
  readonly kind: string;
}

/** A list, since the `k8s.io` suffix proves nothing: gateways and volume snapshots are CRDs. */
const BUILT_IN_GROUPS: ReadonlySet<string> = new Set([
  "",
  "admissionregistration.k8s.io",
  "apiextensions.k8s.io",
  "apiregistration.k8s.io",
  "apps",
  "authentication.k8s.io",
  "authorization.k8s.io",
  "autoscaling",
  "batch",
  "certificates.k8s.io",
  "coordination.k8s.io",
  "discovery.k8s.io",
  "events.k8s.io",
  "extensions",
  "flowcontrol.apiserver.k8s.io",
  "internal.apiserver.k8s.io",
  "networking.k8s.io",
  "node.k8s.io",
  "policy",
  "rbac.authorization.k8s.io",
  "resource.k8s.io",
  "scheduling.k8s.io",
  "storage.k8s.io",
  "storagemigration.k8s.io",
]);

/** Such as `apps/v1/Deployment`. */
export function kindKey({ apiVersion, kind }: Kind): string {
  return `${apiVersion}/${kind}`;
}

/** Whether Kubernetes itself serves the group, so that no CRD exists. */
export function isBuiltInGroup(apiVersion: string): boolean {
  return BUILT_IN_GROUPS.has(apiVersion.slice(0, Math.max(0, apiVersion.indexOf("/"))));
}

export function hasBuiltInShape(kind: Kind): boolean {
  return BUILT_IN_SCHEMAS.has(kindKey(kind));
}

/**
 * The shape of a whole object. With no schema, what is not built in is read by JSON shape.
 * `name` is the root of type names. Pass `inCollection` for a node with `forEach` or a selector: function-kro does not
 * compare the fields of their objects, so graphs that it runs may not pass that comparison.
 */
export function shapeOfKind(kind: Kind, schema: JsonObject | undefined, name: string, inCollection = false): Shape {
  // A CRD holds a schema, whose own schema is recursive and so is published cut short.
  const anyLiteral = kindKey(kind) === "apiextensions.k8s.io/v1/CustomResourceDefinition";
  return new Shape(rootNode(kind, schema), { path: name, anyLiteral, inCollection });
}

/** The XR as `schema` sees it: without `status`. */
export function shapeOfComposite(kind: Kind, schema: JsonObject | undefined): Shape {
  return new Shape(rootNode(kind, schema), { path: "schema", without: "status" });
}

function rootNode(kind: Kind, schema: JsonObject | undefined): JsonObject {
  if (schema && (objectAt(schema, "properties") || preservesUnknown(schema))) return asWholeObject(schema);
  return asWholeObject(BUILT_IN_SCHEMAS.get(kindKey(kind)) ?? { additionalProperties: true });
}
