import { isJsonObject, listAt, objectAt, textAt, type Json, type JsonDraft, type JsonObject } from "../json";

const PREFIX = "#/components/schemas/";

/** One schema of an OpenAPI document's `components.schemas`, with its references inlined as Crossplane does. */
export function inlinedSchema(components: JsonObject, name: string): JsonObject {
  return inline({ $ref: PREFIX + name }, components, []);
}

/** `within` names the schemas that are being inlined around this node. */
function inline(node: JsonObject, components: JsonObject, within: readonly string[]): JsonObject {
  const reference = referenceOf(node);
  if (reference === undefined) return inlineBelow(node, components, within);
  if (within.includes(reference)) return { type: "object" };
  // The target replaces the whole node. A target that the document lacks becomes a schema that allows any value.
  const target = reference.startsWith(PREFIX) ? objectAt(components, reference.slice(PREFIX.length)) : undefined;
  return target ? inline(target, components, [...within, reference]) : {};
}

function referenceOf(node: Json): string | undefined {
  const wrapped = listAt(node, "allOf").map(referenceOf);
  return textAt(node, "$ref") ?? wrapped.find((reference) => reference !== undefined);
}

function inlineBelow(node: JsonObject, components: JsonObject, within: readonly string[]): JsonObject {
  const inlined = (child: Json): Json => (isJsonObject(child) ? inline(child, components, within) : child);
  const result: JsonDraft = { ...node };
  if (node.items !== undefined) result.items = inlined(node.items);
  if (node.additionalProperties !== undefined) result.additionalProperties = inlined(node.additionalProperties);
  const properties = objectAt(node, "properties");
  if (!properties) return result;
  // Properties are inlined on demand. In full, schemas that refer to each other would grow exponentially, and a graph
  // reads only a few paths.
  let known: JsonObject | undefined;
  const get = (): JsonObject =>
    (known ??= Object.fromEntries(Object.entries(properties).map(([key, child]) => [key, inlined(child)])));
  return Object.defineProperty(result, "properties", { get, enumerable: true });
}
