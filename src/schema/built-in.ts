import { objectAt, type JsonObject } from "../json";

/** Remembers what `asWholeObject` gave, so that all nodes and plans of one kind share one copy. */
const wholeObjects = new WeakMap<JsonObject, JsonObject>();

export const TEXT: JsonObject = { type: "string" };
export const INTEGER: JsonObject = { type: "integer" };
export const TIME: JsonObject = { type: "string", format: "date-time" };
const FLAG: JsonObject = { type: "boolean" };
const BASE64: JsonObject = { type: "string", format: "byte" };

export const record = (properties: JsonObject): JsonObject => ({ type: "object", properties });
export const dictionary = (values: JsonObject): JsonObject => ({ type: "object", additionalProperties: values });
export const array = (items: JsonObject): JsonObject => ({ type: "array", items });
export const set = (items: JsonObject): JsonObject => ({ ...array(items), "x-kubernetes-list-type": "set" });

export function keyedArray(key: string, items: JsonObject): JsonObject {
  return { ...array(items), "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": [key] };
}

export function texts(...names: readonly string[]): JsonObject {
  return Object.fromEntries(names.map((name) => [name, TEXT]));
}

const OBJECT_META = record({
  ...texts("name", "generateName", "namespace", "uid", "resourceVersion", "selfLink"),
  labels: dictionary(TEXT),
  annotations: dictionary(TEXT),
  generation: INTEGER,
  creationTimestamp: TIME,
  deletionTimestamp: TIME,
  deletionGracePeriodSeconds: INTEGER,
  finalizers: set(TEXT),
  ownerReferences: keyedArray(
    "uid",
    record({ ...texts("apiVersion", "kind", "name", "uid"), controller: FLAG, blockOwnerDeletion: FLAG }),
  ),
  managedFields: array(
    record({
      ...texts("apiVersion", "fieldsType", "manager", "operation", "subresource"),
      fieldsV1: { type: "object" },
      time: TIME,
    }),
  ),
});

/** The kinds whose schemas never have to be fetched, by `kindKey`. */
export const BUILT_IN_SCHEMAS: ReadonlyMap<string, JsonObject> = new Map([
  ["v1/ConfigMap", record({ data: dictionary(TEXT), binaryData: dictionary(BASE64), immutable: FLAG })],
  ["v1/Secret", record({ data: dictionary(BASE64), stringData: dictionary(TEXT), type: TEXT, immutable: FLAG })],
]);

/**
 * Adds what the API server adds when it publishes the schema of a whole object, at the root or embedded.
 * An ObjectMeta that it has published already stays, since a newer Kubernetes may know more fields than we do.
 */
export function asWholeObject(schema: JsonObject): JsonObject {
  const known = wholeObjects.get(schema);
  if (known) return known;
  const properties = objectAt(schema, "properties");
  const given = objectAt(properties, "metadata");
  const metadata = given && objectAt(given, "properties", "managedFields") ? given : OBJECT_META;
  const whole = { ...schema, type: "object", properties: { ...properties, apiVersion: TEXT, kind: TEXT, metadata } };
  wholeObjects.set(schema, whole);
  return whole;
}
