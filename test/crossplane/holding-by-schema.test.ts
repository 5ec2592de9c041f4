import { replica, runStep, viewOf, type Step } from "../support/pipeline";
import type { Message } from "../support/wire";
import { applied, graph, schemas, schemaWith, widget, WIDGET, xr } from "./fixtures";

const text = { type: "string" };
const granular = { type: "object", properties: { type: text } };
const atomic = { ...granular, "x-kubernetes-map-type": "atomic" };
const keyed = (items: Message) => ({
  type: "array",
  items,
  "x-kubernetes-list-type": "map",
  "x-kubernetes-list-map-keys": ["name"],
});
const FILLED = { type: "Default" };
const WAITS = "${context.absent}";

/** A Widget whose `spec.field` has this schema and value, and of which Crossplane's record shows only `owned`. */
function world(schema: Message, value: unknown, owned: Message = {}): Pick<Step, "xr" | "schemas" | "observed"> {
  const spec = { type: "object", properties: { field: schema, size: text } };
  const managedFields = [applied({ "f:spec": { "f:field": owned } })];
  return {
    xr: xr(),
    schemas: { ...schemas(), "example.org/v1/Widget": schemaWith(spec) },
    observed: { out: widget({ field: value }, { name: "live", managedFields }) },
  };
}

const heldField = ({ response }: ReturnType<typeof runStep>) => viewOf(response).resources.out.spec.field;

test.each([
  ["an atomic map is sent whole, though the template writes it empty", atomic, {}, FILLED, FILLED],
  ["a map that was applied empty is sent without its defaults", granular, "${{}}", FILLED, {}],
  ["so it is if the template has filled it since", granular, { type: "New" }, FILLED, {}],
  ["so is a map with free keys", { type: "object", additionalProperties: text }, "${{}}", FILLED, {}],
  ["an object with no fields in its schema is sent whole", { type: "object" }, {}, FILLED, FILLED],
  ["an atomic list is sent whole", { type: "array", items: text }, [], ["a"], ["a"]],
  ["a keyed list that was applied empty is sent empty", keyed(granular), [], [{ name: "injected" }], []],
])("when held, %s", (_, schema, written, value, want) => {
  const input = graph([{ id: "out", template: widget({ field: written, size: WAITS }) }]);
  expect(heldField(runStep({ input, ...world(schema, value) }))).toEqual(want);
});

test("the schema is followed into the items of a keyed list", () => {
  const schema = keyed({ type: "object", properties: { name: text, a: atomic, b: granular } });
  const owned = { 'k:{"name":"x"}': { ".": {}, "f:name": {}, "f:a": {}, "f:b": {} } };
  const input = graph([{ id: "out", template: widget({ size: WAITS }) }]);
  const step = { input, ...world(schema, [{ name: "x", a: FILLED, b: FILLED }], owned) };
  expect(heldField(runStep(step))).toEqual([{ name: "x", a: FILLED, b: {} }]);
});

describe("a step that holds an earlier step's resource", () => {
  const desired = { resources: { out: { resource: widget({ field: {} }) } } };
  const ref = { id: "policy", externalRef: { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "policy" } } };
  const input = graph([ref], { patches: [{ target: WIDGET, body: { spec: { size: "${policy.data.size}" } } }] });

  test.each(["2.3", "2.1", "1.20"] as const)("fetches its schema on %s, with or without a cached plan", (release) => {
    const warm = replica({ schemaTtlMs: 60_000 });
    for (let reconcile = 0; reconcile < 2; reconcile++) {
      expect(heldField(runStep({ input, release, desired, ...world(granular, FILLED) }, () => warm))).toEqual({});
    }
  });

  test("asks for no schema if it holds it only until a ref arrives", () => {
    const warm = replica({ schemaTtlMs: 60_000 });
    const cluster = [{ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "policy" }, data: { size: "1" } }];
    const step = { input, desired, cluster, ...world(granular, FILLED) };
    runStep(step, () => warm);
    const asked = runStep(step, () => warm).responses.flatMap(({ requirements }) =>
      Object.keys(requirements.resources),
    );
    expect(asked.filter((key) => !key.startsWith("ref:"))).toEqual([]);
  });
});
