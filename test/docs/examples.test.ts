import { codeIn, examplesIn, read, run } from "./pages";

describe.each(["graph.md", "diagnostics.md", "lifecycle.md", "migrating.md", "idioms.md"])("%s", (page) => {
  test.each(examplesIn(page))("the graph at $place gives what the page shows", ({ graph, given, result }) => {
    // An example neither fails nor waits unless it says so.
    const shown = { fatal: undefined, waiting: undefined, ...result };
    const outcome = run(graph, given);
    expect(Object.fromEntries(Object.keys(shown).map((part) => [part, outcome[part]]))).toEqual(shown);
  });
});

describe("the expressions in idioms.md", () => {
  const db = { apiVersion: "example.org/v1", kind: "Database" };
  const given = {
    spec: { region: "eu-west-1", size: "small", replicas: 2, backup: true, zones: ["a"], tags: { team: "web" } },
    observed: { db: { ...db, status: { address: "db", conditions: [{ type: "Ready", status: "True" }] } } },
    connectionDetails: { db: { password: "swordfish" } },
    context: { "apiextensions.crossplane.io/environment": { stage: "prod" } },
  };
  const expressions = new Set(codeIn(read("docs/idioms.md")).filter((code) => code.startsWith("${")));

  test.each([...expressions])("%s gives a value", (value) => {
    const reader = { id: "reader", template: { ...db, spec: { value } } };
    const { fatal, waiting, resources } = run({ resources: [{ id: "db", template: db }, reader] }, given);
    expect(fatal ?? waiting).toBeUndefined();
    expect(resources.reader.spec.value).toBeDefined();
  });
});
