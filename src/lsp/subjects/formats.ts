// The JSON Schemas of our own formats. They are generated from what `check` validates with.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { INPUT_KEYWORDS, INPUT_TYPES } from "../../graph";
import type { JsonObject, Path } from "../../json";

const read = (name: string): JsonObject =>
  JSON.parse(readFileSync(join(__dirname, "../../schemas", name), "utf8")) as JsonObject;

export const GRAPH_FORMAT = read("resourcegraph.json");
export const MODULE_FORMAT = read("resourcegraph-module.json");
export const TEST_FORMAT = read("resourcegraph-test.json");

const KEYWORDS = Object.fromEntries([...INPUT_KEYWORDS.keys()].map((keyword) => [keyword, {}]));
const TYPE = { type: "string", enum: INPUT_TYPES };

/** The format of what is at a path within a module's `inputs`. That is a schema, and holds more of them. */
export function formatOfInputs([keyword, ...rest]: Path): JsonObject | undefined {
  if (keyword === undefined) return { properties: { ...KEYWORDS, type: TYPE } };
  if (keyword === "items" || keyword === "additionalProperties") return formatOfInputs(rest);
  if (keyword === "properties" && rest.length > 0) return formatOfInputs(rest.slice(1));
  return keyword === "type" ? TYPE : undefined;
}
