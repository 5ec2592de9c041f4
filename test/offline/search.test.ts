// How the commands go through the files and folders that they are given.
import { stringify } from "yaml";
import { readDump } from "#offline";
import { folder, graph, pipeline, thing, xr } from "./run";

const GRAPH = graph([thing("a")]);
const TEST = {
  apiVersion: "kro.fn.crossplane.io/v1alpha1",
  kind: "ResourceGraphTest",
  composition: "graph.json",
  tests: [{ name: "it renders", xr: xr(), steps: [{ assert: ["waiting == []"] }] }],
};
const FILES = { "graph.json": GRAPH, "graph.test.json": TEST };

describe.each([
  { command: "check", says: "Checked 1 graph and 1 test file" },
  { command: "test", says: "1 passed, 0 failed" },
  { command: "bundle --check", says: "Checked 2 files" },
])("$command", ({ command, says }) => {
  test("takes a file once, however its path is spelt", async () => {
    const { stdout, stderr } = await folder(FILES)(`${command} @ @./graph.json @./graph.test.json`);
    expect(stdout + stderr).toContain(says);
  });

  test.each(["@broken.yaml @", "@ @broken.yaml"])(
    "reads a named file although its folder is given too: %s",
    async (paths) => {
      const { code, stdout, stderr } = await folder({ ...FILES, "broken.yaml": "a: [" })(`${command} ${paths}`);
      expect({ code, said: stdout + stderr }).toEqual({ code: 1, said: expect.stringContaining("broken.yaml:1:4") });
    },
  );

  test("skips a folder's unrelated file in another encoding, but not a related one", async () => {
    const withLatin1 = (text: string) =>
      folder({ ...FILES, "other.yaml": Buffer.from(text, "latin1") })(`${command} @`);
    expect(await withLatin1("name: café")).toMatchObject({ code: 0 });
    expect(await withLatin1("name: café\nkind: ResourceGraphTest")).toMatchObject({ code: 1 });
  });
});

test("--compositions skips an unrelated file in another encoding", async () => {
  const run = folder({
    "xr.json": xr(),
    "graph.json": GRAPH,
    "library/composition.json": pipeline({ only: GRAPH }),
    "library/other.yaml": Buffer.from("name: café", "latin1"),
  });
  expect(await run("render @xr.json @graph.json --compositions @library")).toMatchObject({ code: 0 });
});

test.each([
  { command: "check", content: "kind: ResourceGraph\n[" },
  { command: "check", content: graph([thing("a", { b: "${nothing}" })]) },
  { command: "bundle", content: "kind: ResourceGraph\n[" },
])("$command prints no control character of a file's name", async ({ command, content }) => {
  const { stdout, stderr } = await folder({ "a\x1b[2J.yaml": content })(`${command} @`);
  expect(stdout + stderr).toContain("a\ufffd[2J.yaml:");
});

test.each([
  { rule: "YAML after JSON", join: (a, b) => `${JSON.stringify(a)}\n---\n${stringify(b)}` },
  { rule: "JSON after YAML", join: (a, b) => `${stringify(a)}---\n${JSON.stringify(b)}\n` },
  { rule: "JSON after JSON", join: (a, b) => `${JSON.stringify(a)}\n---\n${JSON.stringify(b)}\n` },
])("a dump that is read in parts loses nothing of $rule", ({ join }) => {
  const objects = [xr({ padding: "a".repeat(2 ** 20) }), xr({ tags: { a: "b" } })];
  const items = readDump("-", Buffer.from(join(...objects)));
  expect(items.map((item) => item.read().value.spec).map(Object.keys)).toEqual([["padding"], ["tags"]]);
});

test("a dump that is read in parts may not go on with other text after its JSON", () => {
  const text = `${JSON.stringify(xr({ padding: "a".repeat(2 ** 20) }))}\n${stringify(xr({ size: 1 }))}`;
  expect(() => readDump("-", Buffer.from(text))).toThrow(/^<stdin>:\d+:\d+: /);
});
