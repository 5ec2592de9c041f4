// Which schema describes each part of a graph.
import { pathInFile, pathToFile } from "../../graph";
import { isJsonObject, listAt, type Json, type JsonObject, type Path } from "../../json";
import { distinctKinds, kindOf, type Kind } from "../../kube";
import type { Located } from "../../offline";
import { schemaBelow } from "../names/fields";
import { entryNamed, kindOfNode, moduleUsedBy, type CompiledGraph } from "./compiled-graph";
import { GRAPH_FORMAT, MODULE_FORMAT } from "./formats";
import { patternOf } from "./subject";

/** A section, a position in it and a key. */
const STEPS_INTO_ENTRY = 3;

export function schemaInGraph(graph: CompiledGraph, path: Path): JsonObject | undefined {
  const file = graph.fileAt(path);
  const own = pathInFile(path);
  const entry = file.at(...own.slice(0, 2));
  const rest = own.slice(STEPS_INTO_ENTRY);
  switch (patternOf(own.slice(0, STEPS_INTO_ENTRY))) {
    case "resources.*.template":
      return schemaBelow(graph.schemaOfKind(kindOfNode(entry)), rest);
    case "resources.*.inputs": {
      const inputs = moduleUsedBy(entry, file)?.at("inputs").value;
      return isJsonObject(inputs) ? schemaBelow(inputs, rest) : undefined;
    }
    case "patches.*.body":
      return schemaBelow(graph.schemaOfKind(targetedKind(entry, file)), rest);
  }
  if (pathToFile(path).length > 0) return schemaBelow(MODULE_FORMAT, own);
  const isXrStatus = own[0] === "status" && !graph.isOperation;
  return schemaBelow(isXrStatus ? graph.schemaOfKind(graph.schemas.composite) : GRAPH_FORMAT, own);
}

/** The one kind that a patch or a validation runs on, if its target shows that. */
export function targetedKind(rule: Located<Json>, file: Located<Json>): Kind | undefined {
  const { value: target } = rule.at("target");
  const kinds = listAt(target, "ids")
    .map((id) => entryNamed(file, "resources", id))
    .map((node) => node && kindOfNode(node));
  const isOneKind = kinds.every((kind) => kind !== undefined) && distinctKinds(kinds).length === 1;
  return kindOf(target) ?? (isOneKind ? kinds[0] : undefined);
}
