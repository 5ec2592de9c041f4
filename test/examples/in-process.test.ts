// Keeps expected.yaml true where there is no Crossplane CLI.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { schemasIn } from "../../src/schema/documents";
import { kindKey } from "../../src/schema/kinds";
import { runStep, viewOf } from "../support/pipeline";
import type { Message } from "../support/wire";
import { argsOf, byKey, documentsIn, EXAMPLES, read, ROOT } from "./folders";

function render(example: string) {
  const args = argsOf(example);
  const given = (flag: string) => (args.includes(`--${flag}`) ? args[args.indexOf(`--${flag}`) + 1] : undefined);
  const load = (file?: string) => (file ? documentsIn(read(example, file)) : []);
  const kinds = readdirSync(join(ROOT, example, "schemas")).flatMap((file) => schemasIn(load(`schemas/${file}`)[0])!);
  const [contextKey, contextFile] = given("context-files")?.split("=") ?? [];
  const scene = {
    xr: load("xr.yaml")[0],
    observed: byKey(load(given("observed-resources"))),
    cluster: load(given("required-resources")),
    schemas: Object.fromEntries(kinds.map(({ kind, schema }) => [kindKey(kind), schema()])),
  };
  let response: Message = { context: contextKey ? { [contextKey]: load(contextFile)[0] } : {} };
  for (const { input } of load("composition.yaml")[0].spec.pipeline) {
    response = runStep({ ...scene, input, desired: response.desired, context: response.context }).response;
  }
  return viewOf(response);
}

/** Crossplane decides names, namespaces and owners, and adds labels and annotations under its own prefix. */
function authored({ metadata = {}, ...rest }: Message) {
  const ours = (map = {}) => Object.entries(map).filter(([key]) => !key.startsWith("crossplane.io/"));
  return { ...rest, labels: ours(metadata.labels).sort(), annotations: ours(metadata.annotations).sort() };
}

test.each(EXAMPLES)("%s gives the resources, status and readiness of its expected.yaml", (example) => {
  const [xr, ...composed] = documentsIn(read(example, "expected.yaml"));
  const { keys, resources, ready, status, conditions } = render(example);
  const expected = byKey(composed);
  expect(keys).toEqual(Object.keys(expected).sort());
  for (const key of keys) expect(authored(resources[key])).toEqual(authored(expected[key]));
  expect({ ...xr.status, conditions: undefined, claimConditionTypes: undefined }).toEqual(status ?? {});
  expect(Object.fromEntries(xr.status.conditions.map(({ type, status }) => [type, status.toUpperCase()]))).toEqual({
    ...conditions,
    Ready: keys.every((key) => ready[key]) ? "TRUE" : "FALSE",
    Responsive: "TRUE",
    Synced: "TRUE",
  });
});

test.each(EXAMPLES)("%s has its XRD's schema among its schemas", (example) => {
  const { group, names, versions } = documentsIn(read(example, "xrd.yaml"))[0].spec;
  const name = [...group.split(".").reverse(), versions[0].name, names.kind].join(".");
  const { spec, status } = JSON.parse(read(example, "schemas/example.json")).components.schemas[name].properties;
  expect({ spec, status }).toEqual(versions[0].schema.openAPIV3Schema.properties);
});
