import { objectAt, type JsonObject } from "../json";
import { kindKey, type Kind } from "../kube";
import { asWholeObject, BUILT_IN_SCHEMAS } from "./built-in";
import { preservesUnknown, Shape } from "./shape";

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
