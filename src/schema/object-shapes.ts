import { objectAt, type JsonObject } from "../json";
import { isBuiltInGroup, kindKey, type Kind } from "../kube";
import { asWholeObject, BUILT_IN_SCHEMAS } from "./built-in";
import { preservesUnknown, Shape } from "./shape";

export function hasBuiltInShape(kind: Kind): boolean {
  return BUILT_IN_SCHEMAS.has(kindKey(kind));
}

/**
 * The shape of a whole object. A kind that has no schema and is not built in is untyped: its JSON decides the types.
 * `name` starts the names of its types in messages. Pass `inCollection` for a node with `forEach` or a selector.
 * function-kro does not compare the fields of those objects, so a graph that it accepts might fail the comparison.
 */
export function shapeOfKind(kind: Kind, schema: JsonObject | undefined, name: string, inCollection = false): Shape {
  // A CRD contains a schema. The schema of a schema is recursive, and the API server publishes only part of it.
  const anyLiteral = kindKey(kind) === "apiextensions.k8s.io/v1/CustomResourceDefinition";
  const isBuiltIn = isBuiltInGroup(kind.apiVersion);
  return new Shape(rootNode(kind, schema), { path: name, anyLiteral, isBuiltIn, inCollection });
}

/** The XR as `schema` sees it: without `status`. */
export function shapeOfComposite(kind: Kind, schema: JsonObject | undefined): Shape {
  return new Shape(rootNode(kind, schema), { path: "schema", without: "status" });
}

function rootNode(kind: Kind, schema: JsonObject | undefined): JsonObject {
  if (schema && (objectAt(schema, "properties") || preservesUnknown(schema))) return asWholeObject(schema);
  return asWholeObject(BUILT_IN_SCHEMAS.get(kindKey(kind)) ?? { additionalProperties: true });
}
