// The JSON Schemas of our own formats. They are generated from what `check` validates with.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { JsonObject } from "../../json";

const read = (name: string): JsonObject =>
  JSON.parse(readFileSync(join(__dirname, "../../schemas", name), "utf8")) as JsonObject;

export const GRAPH_FORMAT = read("resourcegraph.json");
export const MODULE_FORMAT = read("resourcegraph-module.json");
export const TEST_FORMAT = read("resourcegraph-test.json");
