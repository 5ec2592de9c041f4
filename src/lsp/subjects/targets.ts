// The fields of what a patch or a validation runs on.
import { groupBy } from "../../basics";
import { isJsonObject, listAt, objectAt, textAt, type Json, type JsonObject } from "../../json";
import { distinctKinds, kindOf, type Kind } from "../../kube";
import type { Located } from "../../offline";
import { kindOfNode, type CompiledGraph } from "./compiled-graph";

/** If the rule may run on several kinds, the schema has the fields of them all. */
export function schemaOfTarget(graph: CompiledGraph, rule: Located<Json>, file: Located<Json>): JsonObject {
  const schemas = targetedKinds(rule.at("target").value, file).map((kind) => graph.schemaOfKind(kind));
  return schemas.length === 0 ? graph.schemaOfKind(undefined) : united(schemas);
}

function targetedKinds(target: Json, file: Located<Json>): Kind[] {
  const named = kindOf(target);
  if (named) return [named];
  const ids = listAt(target, "ids");
  const wanted = textAt(target, "kind");
  const kinds = file
    .at("resources")
    .items()
    .filter((node) => (ids.length > 0 ? ids.includes(node.at("id").value) : node.at("template").value))
    .flatMap((node) => kindOfNode(node) ?? []);
  return distinctKinds(kinds).filter(({ kind }) => wanted === undefined || kind === wanted);
}

/** A field that several have is described by the first. What just one of them requires is not required. */
function united(schemas: readonly JsonObject[]): JsonObject {
  const [first = {}] = schemas;
  const fields = schemas.flatMap((schema) => Object.entries(objectAt(schema, "properties") ?? {}));
  if (schemas.length === 1 || fields.length === 0) return first;
  const properties = [...groupBy(fields, ([name]) => name)].map(([name, namesakes]) => [
    name,
    united(namesakes.map(([, schema]) => schema).filter(isJsonObject)),
  ]);
  // A kind with no schema may have any field.
  const isOpen = schemas.some(({ additionalProperties }) => additionalProperties === true);
  return { type: "object", properties: Object.fromEntries(properties) as JsonObject, additionalProperties: isOpen };
}
