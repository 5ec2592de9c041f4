import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folder, graph, object, thing, xr, xrd } from "./run";

const GRAPH = graph([
  thing("a", { size: "${10 / schema.spec.size}", note: "${schema.spec.?note}" }),
  thing("b", { id: "${a.status.id}" }),
]);

const suite = (steps: object[], rest = {}, files = {}) =>
  folder({
    "g.json": GRAPH,
    "t.json": {
      apiVersion: "kro.fn.crossplane.io/v1alpha1",
      kind: "ResourceGraphTest",
      composition: "g.json",
      tests: [{ name: "<it>", xr: xr({ size: 2 }), steps, ...rest }],
    },
    ...files,
  });

const withId = { resources: { a: { status: { id: "x" } } } };

test.each<[string, object[], number, string]>([
  [
    "a true assertion passes",
    [{ assert: ["resources.a.spec.size == 5", "${waiting == ['b']}"] }],
    0,
    "1 passed, 0 failed",
  ],
  [
    "a false one shows the value",
    [{ assert: ["true && resources.a.spec.size == 4"] }],
    1,
    "This is false: resources.a.spec.size is 5.",
  ],
  ["an absent key shows the others", [{ assert: ["resources.c.spec == {}"] }], 1, 'has the keys ["a"]'],
  ["a typo is found before anything runs", [{ assert: ["resource.a == 1"] }], 1, 'Did you mean "resources"?'],
  ["an assertion must be a bool", [{ assert: ["resources.a.spec.size"] }], 1, "not a bool"],
  [
    "what a step composes exists in the next",
    [{}, { ...withId, assert: ["resources.b.spec.id == 'x'"] }],
    0,
    "1 passed",
  ],
  [
    "a null removes a live resource",
    [{}, withId, { resources: { a: null }, assert: ["held == ['b']"] }],
    0,
    "1 passed",
  ],
  ["a patch needs a live resource", [{ ...withId, assert: ["true"] }], 1, 'No live resource has the key "a"'],
  ["an expected failure passes", [{ xr: { spec: { size: 0 } }, fails: "evaluation-failed" }], 0, "1 passed"],
  ["another failure does not", [{ xr: { spec: { size: 0 } }, fails: "rule-failed" }], 1, "another message"],
  ["nor does none", [{ fails: "x" }], 1, "did not fail"],
  ["an unexpected failure shows its place", [{ xr: { spec: { size: 0 } }, assert: ["true"] }], 1, "g.json:1:"],
  ["a test must expect something", [{}], 1, "expects nothing"],
  ["an unknown key has a hint", [{ asert: ["true"] }], 1, 'Did you mean "assert"?'],
  ["nodes that never rendered are listed", [{ assert: ["true"] }], 0, "No test rendered:\n  g.json:1:"],
])("%s", async (_, steps, want, text) => {
  const { code, stdout } = await suite(steps)("test @");
  expect(stdout).toContain(text);
  expect(code).toBe(want);
});

test.each([
  [{ items: [] }, "either an xr, or items"],
  [{ xr: null, items: [], context: {} }, "needs a test with an xr"],
  [{ xr: "absent.yaml" }, "absent.yaml: No such file"],
  [{ xr: 1 }, "a file's path, or an object"],
])("a test with %j is refused", async (rest, text) => {
  expect(await suite([{ assert: ["true"] }], rest)("test @")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(text),
  });
});

test("a snapshot is written only on request, and then compared", async () => {
  const first = suite([{ snapshot: "out/s.yaml" }]);
  expect(await first("test @")).toMatchObject({ code: 1, stdout: expect.stringContaining("--update") });
  expect((await first("test @ --update")).code).toBe(0);
  expect((await first("test @")).code).toBe(0);
  const kept = readFileSync(join(first.root, "out/s.yaml"), "utf8");
  const second = suite([{ xr: { spec: { size: 5 } }, snapshot: "s.yaml" }], {}, { "s.yaml": kept });
  expect(await second("test @")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/- {2}size: 5\n +\+ {2}size: 2/),
  });
});

test("--update overwrites nothing but a snapshot", async () => {
  const command = suite([{ snapshot: "g.json" }]);
  expect((await command("test @ --update")).code).toBe(1);
  expect(JSON.parse(readFileSync(join(command.root, "g.json"), "utf8"))).toEqual(GRAPH);
});

test("JUnit has each test and failure, with users' text escaped", async () => {
  const command = suite([{ assert: ["1 > 2"] }]);
  await command("test @ --junit @junit.xml");
  expect(readFileSync(join(command.root, "junit.xml"), "utf8")).toMatch(
    /<testsuites tests="1" failures="1">[^]*name="&#60;it&#62;"><failure message="[^"]*This is false/,
  );
});

test("finding no tests is a failure", async () => {
  expect((await folder({ "g.json": GRAPH })("test @")).code).toBe(1);
});

test.each([
  ["gets the defaults of the xrd", "xrd.json", "1 passed"],
  ["that fails says error once", null, ': error: resource "a": Data is missing'],
])("a KRM test %s", async (_, path, want) => {
  const steps = [{ assert: ['resources["ConfigMap/sized"].data.size == "3"'] }];
  const template = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "sized" } };
  const resources = [{ id: "a", template: { ...template, data: { size: "${string(schema.spec.size)}" } } }];
  const command = folder({
    "g.json": graph(resources, { metadata: { name: "g" } }),
    "xrd.json": xrd(object({ size: { type: "integer", default: 3 } })),
    "t.json": {
      apiVersion: "kro.fn.crossplane.io/v1alpha1",
      kind: "ResourceGraphTest",
      composition: "g.json",
      xrd: path,
      tests: [{ name: "it", functionConfig: xr(), items: [], steps }],
    },
  });
  const { stdout } = await command("test @");
  expect(stdout).toContain(want);
  expect(stdout).not.toContain("error: error:");
});
