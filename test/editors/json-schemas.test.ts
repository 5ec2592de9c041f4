import { readdirSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import { parseAllDocuments } from "yaml";
import { read } from "../docs/pages";

const SCHEMA_BY_KIND = {
  Composition: "composition",
  Operation: "composition",
  CronOperation: "composition",
  WatchOperation: "composition",
  ResourceGraph: "resourcegraph",
  ResourceGraphModule: "resourcegraph-module",
  ResourceGraphTest: "resourcegraph-test",
};
const NAMES = [...new Set(Object.values(SCHEMA_BY_KIND))];
const schemaOf = (name: string) => JSON.parse(read(`schemas/${name}.json`));

const ajv = new Ajv({ allErrors: true, allowUnionTypes: true, strictTypes: true });
for (const name of NAMES) ajv.addSchema(schemaOf(name), name);

/** Each mistake as its place and the keyword that refuses it. */
function mistakesIn(document, name = "composition"): string[] {
  ajv.validate(name, document);
  const errors = (ajv.errors ?? []).filter(({ keyword }) => keyword !== "if");
  return errors.map(({ instancePath, keyword }) => `${instancePath} ${keyword}`);
}

describe("the examples", () => {
  const examples = readdirSync(join(__dirname, "../../examples"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".yaml"))
    .flatMap((path) => parseAllDocuments(read(`examples/${path}`)).map((parsed) => ({ path, document: parsed.toJS() })))
    .filter(({ document }) => document?.kind in SCHEMA_BY_KIND);

  test("use every schema", () => {
    expect(new Set(examples.map(({ document }) => SCHEMA_BY_KIND[document.kind]))).toEqual(new Set(NAMES));
  });

  test.each(examples)("$path is valid", ({ document }) => {
    expect(mistakesIn(document, SCHEMA_BY_KIND[document.kind])).toEqual([]);
  });
});

const GRAPH = { apiVersion: "kro.fn.crossplane.io/v1alpha1", kind: "ResourceGraph" };
const OTHER = { apiVersion: "pt.fn.crossplane.io/v1beta1", kind: "Resources" };
const stepWith = (input, more = {}) => ({ step: "a", functionRef: { name: "any-name" }, input, ...more });
const composition = (...pipeline) => ({
  apiVersion: "apiextensions.crossplane.io/v1",
  kind: "Composition",
  spec: { compositeTypeRef: { apiVersion: "example.org/v1", kind: "App" }, pipeline },
});
const operation = (kind, spec) => ({ apiVersion: "ops.crossplane.io/v1alpha1", kind, spec });
const noId = { resources: [{ name: "db" }] };
const withNoId = { pipeline: [stepWith({ ...GRAPH, ...noId })] };
const noIdAt = (spec, step = 0) =>
  ["required", "additionalProperties"].map((keyword) => `${spec}/pipeline/${step}/input/resources/0 ${keyword}`);

test.each([
  ["a step needs no input", composition(stepWith(undefined)), []],
  ["another function's input is free", composition(stepWith({ ...OTHER, ...noId })), []],
  [
    "only the step with a graph is held to our schema",
    composition(stepWith({ ...OTHER, ...noId }), stepWith({ ...GRAPH, ...noId })),
    noIdAt("/spec", 1),
  ],
  ["v1beta1 is a graph too", composition(stepWith({ ...GRAPH, apiVersion: "kro.fn.crossplane.io/v1beta1" })), []],
  [
    "a typo in our kind",
    composition(stepWith({ ...GRAPH, kind: "Resourcegraph" })),
    ["/spec/pipeline/0/input/kind enum"],
  ],
  [
    "a typo in our group",
    composition(stepWith({ ...GRAPH, apiVersion: "kro.crossplane.io/v1alpha1" })),
    ["/spec/pipeline/0/input/apiVersion enum"],
  ],
  ["an input names its kind", composition(stepWith({ apiVersion: "a/v1" })), ["/spec/pipeline/0/input required"]],
  ["a step has no other keys", composition(stepWith(GRAPH, { inputs: {} })), ["/spec/pipeline/0 additionalProperties"]],
  ["a pipeline has a step", composition(), ["/spec/pipeline minItems"]],
  [
    "a kind has its own API version",
    { ...composition(stepWith(GRAPH)), apiVersion: "ops.crossplane.io/v1alpha1" },
    ["/apiVersion enum"],
  ],
  ["an Operation's graph is checked", operation("Operation", withNoId), noIdAt("/spec")],
  [
    "a CronOperation's graph is checked",
    operation("CronOperation", { schedule: "0 * * * *", operationTemplate: { spec: withNoId } }),
    noIdAt("/spec/operationTemplate/spec"),
  ],
  [
    "a WatchOperation needs a watch",
    operation("WatchOperation", { operationTemplate: { spec: { pipeline: [stepWith(GRAPH)] } } }),
    ["/spec required"],
  ],
])("%s", (_, document, mistakes) => {
  expect(mistakesIn(document)).toEqual(mistakes);
});

/** The keys without a description. Those under `if` are only a condition. */
function undescribed(node, path: string): string[] {
  if (typeof node !== "object" || node === null) return [];
  const own = Object.entries<{ description?: string }>(node.properties ?? {}).filter(([, child]) => !child.description);
  const children = Object.entries(node).filter(([key]) => key !== "if");
  return [
    ...own.map(([key]) => `${path}/${key}`),
    ...children.flatMap(([key, child]) => undescribed(child, `${path}/${key}`)),
  ];
}

test.each(NAMES)("every key in %s.json has a description for the editor to show", (name) => {
  expect(undescribed(schemaOf(name), "")).toEqual([]);
});
