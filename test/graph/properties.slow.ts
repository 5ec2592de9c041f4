import fc from "fast-check";
import { play, READY, WIDGET, type Scene } from "../support/graphs";

const json = fc.jsonValue({ maxDepth: 3 });
const id = fc.constantFrom("a", "b", "c", "d");
const expression = fc
  .constantFrom(
    ...["true", "false", "1 / 0", "omit()", "null", "[1, 2]", "['x', 'y']", "{'a': null}", "dyn(1)", "optional.none()"],
    ...["schema.spec.text", "schema.spec.?flag", "a.kind", "dyn(b)", "dyn(d).v", "has(self.spec)", "each", "n", "f(1)"],
    ...["runtime.optional(c).hasValue()", "runtime.connectionDetails(a).k", "runtime.observed", "context.k"],
    "runtime.newCondition({type: 'Up', status: 'True'})",
  )
  .map((source) => `\${${source}}`);
const some = (model) => fc.record(model, { requiredKeys: [] });
const few = (item) => fc.array(item, { maxLength: 2 });
const value = fc.oneof(expression, json);
const target = some({ ids: few(id), kind: expression, where: expression, metadata: some({ name: expression }) });

/** Each is well formed more often than not, so that the compiler and the engine get to see it. */
const parts: Record<string, fc.Arbitrary<unknown>> = {
  "resources.0.includeWhen": few(expression),
  "resources.0.readyWhen": few(expression),
  "resources.0.key": expression,
  "resources.0.template.spec.any": value,
  "resources.0.template.metadata": value,
  "resources.0.template.kind": json,
  "resources.1.dependsOn": few(id),
  "resources.1.forEach.0.n": expression,
  "resources.1.template.metadata.labels": fc.dictionary(fc.oneof(expression, fc.string()), value, { maxKeys: 2 }),
  "resources.1.lifecycle": fc.constant({ deletePolicy: "hold" }),
  "resources.2.externalRef.metadata": some({
    name: expression,
    selector: some({ matchLabels: some({ k: expression }) }),
  }),
  "resources.2.includeWhen": few(expression),
  "resources.3.def.v": value,
  "resources.3.forEach": few(some({ n: expression })),
  "resources.4": json,
  "functions.0.body": value,
  patches: few(
    some({
      target,
      body: some({ spec: value, metadata: value }),
      set: few(fc.record({ path: fc.constantFrom("spec.*", "kind", "a.0"), value })),
    }),
  ),
  validations: few(fc.record({ expression, message: expression, target: fc.option(target) })),
  status: some({ a: value, conditions: few(value) }),
  context: some({ k: value }),
  connectionDetails: some({ k: expression }),
  writeConnectionSecretToRef: some({ name: expression }),
  options: some({ autoReady: fc.boolean(), orderedDeletion: fc.boolean() }),
};

const edit = fc.oneof(
  ...Object.entries(parts).map(([path, part]) =>
    fc.tuple(fc.constant(path), fc.oneof({ arbitrary: part, weight: 5 }, { arbitrary: json, weight: 1 })),
  ),
);

function edited(edits: [string, unknown][]) {
  const graph = {
    functions: [{ name: "f", params: ["x"], body: "${x}" }],
    resources: [
      { id: "a", template: { ...WIDGET, spec: {} } },
      { id: "b", forEach: [{ n: "${['x']}" }], template: { ...WIDGET, metadata: { name: "n${n}" } } },
      { id: "c", externalRef: { ...WIDGET, metadata: { name: "c" } } },
      { id: "d", def: { v: 1 } },
    ],
  };
  for (const [path, part] of edits) {
    const steps = path.split(".");
    const last = steps.pop() as string;
    const parent = steps.reduce((holder, step) => holder?.[step], graph);
    if (typeof parent === "object" && parent !== null) parent[last] = JSON.parse(JSON.stringify(part));
  }
  return graph;
}

/** Whether it was refused. A throw inside the function comes out of `play`. */
function isRefused(graph: Scene["graph"]): boolean {
  const { fatal, messages } = play({
    graph,
    live: { a: READY, "b-nx": READY },
    cluster: [{ metadata: { name: "c" } }],
  });
  expect(messages).toMatch(fatal ? /\[[a-z-]+\]/ : /^/);
  return fatal;
}

test("any JSON gives resources or diagnostics, never a throw", () => {
  const key = fc.oneof(
    fc.constantFrom("resources", ...Object.keys(parts).filter((path) => !path.includes("."))),
    fc.string(),
  );
  fc.assert(
    fc.property(fc.dictionary(key, json, { maxKeys: 3 }), (graph) => void isRefused(JSON.parse(JSON.stringify(graph)))),
    { seed: 1, numRuns: 100 },
  );
});

test("so does a graph with any of its parts replaced", () => {
  const refused = fc
    .sample(fc.array(edit, { minLength: 1, maxLength: 3 }), { seed: 2, numRuns: 400 })
    .map((edits) => isRefused(edited(edits)));
  expect(refused.filter((fatal) => !fatal).length).toBeGreaterThan(40);
  expect(refused.filter((fatal) => fatal).length).toBeGreaterThan(40);
});
