// Reads the manual's pages, and runs a graph as their examples do.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { runStep, viewOf } from "../support/pipeline";
import type { Message } from "../support/wire";

export const read = (path: string) => readFileSync(join(__dirname, "../..", path), "utf8");

/** The cells of every table row. */
export const rowsIn = (text: string) =>
  text
    .split("\n")
    .filter((line) => line.startsWith("|"))
    .map((line) => line.split("|").slice(1, -1))
    .map((cells) => cells.map((cell) => cell.trim()));

export const codeIn = (text: string) =>
  [...text.replace(/```.*?```/gs, "").matchAll(/`([^`]+)`/g)].map(([, code]) => code);

/**
 * Each YAML block is a graph, unless it starts with `# Given` or `# Result` and so belongs to the graph before it.
 * A block after the line `<!-- not a graph -->` is left out.
 */
export function examplesIn(page: string) {
  const text = read(`docs/${page}`);
  const examples: { place: string; graph: Message; given?: Message; result?: Message }[] = [];
  for (const { 1: block, index } of text.matchAll(/(?<!<!-- not a graph -->\n+)^```yaml\n(.*?)^```/gms)) {
    const part = /^# (Given|Result)\n/.exec(block)?.[1].toLowerCase();
    if (part) examples.at(-1)![part] = parse(block);
    else examples.push({ place: `${page}:${text.slice(0, index).split("\n").length}`, graph: parse(block) });
  }
  return examples;
}

const text = { type: "string" };
const SPEC = {
  region: text,
  size: text,
  domain: text,
  replicas: { type: "integer" },
  backup: { type: "boolean" },
  zones: { type: "array", items: text },
  tags: { type: "object", additionalProperties: text },
};
const SCHEMAS = {
  "example.org/v1/App": { type: "object", properties: { spec: { type: "object", properties: SPEC } } },
};

/** Gives everything that a `# Result` may show. */
export function run(graph: Message, { spec = {}, ...given }: Message = {}) {
  const xr = { apiVersion: "example.org/v1", kind: "App", metadata: { name: "shop", namespace: "prod" }, spec };
  const { response } = runStep({ input: graph, xr, schemas: SCHEMAS, ...given });
  const view = viewOf(response);
  const conditions = Object.entries<string>(view.conditions);
  return {
    ...view,
    conditions: Object.fromEntries(
      conditions.map(([type, status]) => [type, status[0] + status.slice(1).toLowerCase()]),
    ),
    fatal: response.results?.find(({ severity }) => severity === "SEVERITY_FATAL")?.message,
    waiting: response.conditions?.find(({ type }) => type === "ResourcesRendered")?.message,
  };
}
