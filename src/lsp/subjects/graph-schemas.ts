// Which schema describes each part of a graph.
import { pathInFile, pathToFile } from "../../graph";
import { isJsonObject, type JsonObject, type Path } from "../../json";
import { schemaBelow } from "../names/fields";
import { kindOfNode, moduleUsedBy, type CompiledGraph } from "./compiled-graph";
import { formatOfInputs, GRAPH_FORMAT, MODULE_FORMAT } from "./formats";
import { patternOf } from "./subject";
import { schemaOfTarget } from "./targets";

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
      return schemaBelow(schemaOfTarget(graph, entry, file), rest);
  }
  if (own[0] === "metadata") return schemaBelow(graph.schemaOfKind(undefined), own);
  if (pathToFile(path).length > 0) {
    return own[0] === "inputs" ? formatOfInputs(own.slice(1)) : schemaBelow(MODULE_FORMAT, own);
  }
  const isXrStatus = own[0] === "status" && !graph.isOperation;
  return schemaBelow(isXrStatus ? graph.schemaOfKind(graph.schemas.composite) : GRAPH_FORMAT, own);
}
