// How a graph reads a field of the XR, of a live resource or of the environment.
import { objectAt, type JsonObject } from "../../../json";
import { isSecret, type Kind } from "../../../kube";
import { scopeOfXrd, type Schemas } from "../../../schema";
import type { FieldPath } from "../input/field-path";
import { isIdentifier, selectPath, type Expression } from "../values/expression";
import {
  ANY_MAP,
  FILLED_TEXT,
  INTEGER,
  isOpen,
  isRewritten,
  shapesAlong,
  TEXT_MAP,
  type Shape,
} from "../values/shapes";

const OPEN = { type: "object", "x-kubernetes-preserve-unknown-fields": true };

function withMetadata(schema: Shape, always: readonly string[]): Shape {
  const properties = {
    name: FILLED_TEXT,
    namespace: FILLED_TEXT,
    uid: FILLED_TEXT,
    generateName: FILLED_TEXT,
    generation: INTEGER,
    creationTimestamp: { type: "string", format: "date-time" },
    labels: TEXT_MAP,
    annotations: TEXT_MAP,
  };
  const metadata = { ...OPEN, properties, required: always };
  const fields = { ...objectAt(schema, "properties"), apiVersion: FILLED_TEXT, kind: FILLED_TEXT, metadata };
  return { ...schema, properties: fields, required: ["apiVersion", "kind", "metadata"] };
}

/** The XR as it is stored. Crossplane's own fields give every XR a `spec`. */
export function shapeOfXr(xrd: JsonObject, written: JsonObject | undefined, schema: JsonObject): Shape {
  const always = ["name", "uid", ...(scopeOfXrd(xrd) === "Namespaced" ? ["namespace"] : [])];
  const status = {
    ...objectAt(schema, "properties", "status"),
    ...(isOpen(objectAt(written, "properties", "status") ?? {}) && OPEN),
  };
  const shape = withMetadata({ ...schema, properties: { ...objectAt(schema, "properties"), status } }, always);
  return { ...shape, required: ["apiVersion", "kind", "metadata", "spec"] };
}

export function shapeOfResource(kind: Kind | undefined, schemas: Schemas): Shape {
  if (kind && isSecret(kind)) {
    const data = { type: "object", additionalProperties: { type: "string", format: "byte" } };
    return withMetadata({ ...OPEN, properties: { data } }, ["name", "uid"]);
  }
  const schema = kind && schemas.schemaOf(kind);
  return withMetadata(objectAt(schema, "properties") && schema ? schema : OPEN, ["name", "uid"]);
}

/** Whether a typed read gives just what is stored, and can spell the path. */
function canBeTyped(root: Shape, path: FieldPath): boolean {
  const shapes = shapesAlong(root, path) ?? [];
  const isSpelled = path.every(
    (step, at) =>
      typeof step === "number" || isIdentifier(step) || !(shapes[at]?.properties || isOpen(shapes[at] ?? {})),
  );
  return isSpelled && !shapes.some(({ nullable }) => nullable) && !isRewritten(shapes.at(-1) ?? {});
}

/** A read that `waits` holds its resource back while the field is absent. Any other is optional where it has to be. */
export function readXr(shape: Shape, path: FieldPath, waits: boolean): Expression | undefined {
  const isTyped = path[0] !== "status" && canBeTyped(shape, path);
  return selectPath(isTyped ? { cel: "schema", shape, isRead: true } : storedXr(shape), path, waits);
}

export const storedXr = (shape: Shape): Expression => ({
  cel: "runtime.observed.composite",
  shape,
  isDyn: true,
  isRead: true,
});

export const ENVIRONMENT: Expression = { cel: "runtime.environment", shape: ANY_MAP, isDyn: true, isRead: true };

export interface Live {
  /** Undefined for a resource that an earlier step composes. */
  readonly id: string | undefined;
  readonly key: string;
  readonly shape: Shape;
}

export function readLive({ id, key, shape }: Live, path: FieldPath, waits: boolean): Expression | undefined {
  if (id !== undefined && canBeTyped(shape, path)) {
    return selectPath(
      { cel: waits ? id : `runtime.optional(${id})`, shape, isOptional: !waits, isRead: true },
      path,
      waits,
    );
  }
  const all = { type: "object", additionalProperties: shape };
  return selectPath(
    { cel: "runtime.observed.resources", shape: all, isDyn: true, isRead: true },
    [key, ...path],
    waits,
  );
}
