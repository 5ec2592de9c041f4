import {
  getOwn,
  isJsonList,
  isJsonObject,
  objectAt,
  setOwn,
  type Json,
  type JsonDraft,
  type JsonObject,
} from "../json";

/** Fills in a schema's defaults as the API server does. Neither argument is changed. */
export function withDefaults(value: JsonObject, schema: JsonObject): JsonObject {
  // The root's metadata takes no defaults, whatever the published ObjectMeta says.
  return defaultObject(value, { ...schema, properties: { ...objectAt(schema, "properties"), metadata: null } });
}

/** Defaults are also applied inside a default, so `default: {}` gives an object with the defaults of its fields. */
function defaultValue(given: Json, schema: JsonObject | undefined): Json {
  if (!schema) return given;
  const value = given === null && schema.nullable !== true ? (schema.default ?? null) : given;
  if (isJsonList(value)) return value.map((item) => defaultValue(item, objectAt(schema, "items")));
  return isJsonObject(value) ? defaultObject(value, schema) : value;
}

function defaultObject(value: JsonObject, schema: JsonObject): JsonObject {
  const properties = objectAt(schema, "properties") ?? {};
  const result: JsonDraft = { ...value };
  for (const key of Object.keys(properties)) {
    const fallback = objectAt(properties, key)?.default ?? null;
    if (fallback !== null && getOwn(value, key) === undefined) setOwn(result, key, fallback);
  }
  for (const [key, entry] of Object.entries(result)) {
    const node = Object.hasOwn(properties, key) ? objectAt(properties, key) : objectAt(schema, "additionalProperties");
    setOwn(result, key, defaultValue(entry, node));
  }
  return result;
}
