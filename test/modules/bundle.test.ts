import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse, stringify } from "yaml";
import { documentsOf } from "#offline";
import { documentsIn, graph, HEAD, list, pipeline, thing, xrd, object } from "../offline/run";
import { importing, importsOf, LOCK, moduleOf, project, using, version } from "./places";

const SMALL = { kind: "ResourceGraphModule", outputs: { a: "${1}" } };
const BLOCK = "source:\n  kind: ResourceGraphModule\n  outputs:\n    a: ${1}\n";
const FLOW = 'source: {kind: ResourceGraphModule, outputs: {a: "${1}"}}';
const indented = (text: string, spaces: number) => text.replace(/^(?=.)/gm, " ".repeat(spaces));
const sourceIn = (text: string) => parse(text).imports[0].source;

describe("bundle changes no other byte", () => {
  const cases = [
    {
      rule: "comments and spacing stay",
      before: `# top\n${HEAD}imports:   # all\n  - name:  m   # its name\n    from: 'm.yaml'  # its file\n\n# below\nresources: [ ]\n`,
      after: `# top\n${HEAD}imports:   # all\n  - name:  m   # its name\n    from: 'm.yaml'  # its file\n${indented(BLOCK, 4)}\n# below\nresources: [ ]\n`,
    },
    {
      rule: "an old source is replaced where it is",
      before: `${HEAD}imports:\n- name: m\n  source:\n    functions: []\n  # kept\n  from: m.yaml\n`,
      after: `${HEAD}imports:\n- name: m\n${indented(BLOCK, 2)}  # kept\n  from: m.yaml\n`,
    },
    {
      rule: "an empty source is filled",
      before: `${HEAD}imports:\n- name: m\n  from: m.yaml\n  source:\nresources: []\n`,
      after: `${HEAD}imports:\n- name: m\n  from: m.yaml\n${indented(BLOCK, 2)}resources: []\n`,
    },
    {
      rule: "flow style stays flow style",
      before: `${HEAD}imports: [{name: m, from: m.yaml}, {name: k, from: m.yaml, source: {}, }] # two\n`,
      after: `${HEAD}imports: [{name: m, from: m.yaml, ${FLOW}}, {name: k, from: m.yaml, ${FLOW}, }] # two\n`,
    },
    {
      rule: "the last line may have no break",
      before: `${HEAD}imports:\n- name: m\n  from: m.yaml`,
      after: `${HEAD}imports:\n- name: m\n  from: m.yaml\n${indented(BLOCK, 2)}`,
    },
    {
      rule: "other documents stay, empty ones too",
      before: `---\n---\nkind: Other\nimports: [{from: no}]\n---\n${HEAD}imports: [{name: m, from: m.yaml}]\n...\n`,
      after: `---\n---\nkind: Other\nimports: [{from: no}]\n---\n${HEAD}imports: [{name: m, from: m.yaml, ${FLOW}}]\n...\n`,
    },
    {
      rule: "an alias of an import stays an alias",
      before: `${HEAD}metadata: {}\nimports:\n- &m {name: m, from: m.yaml}\n- *m\n`,
      after: `${HEAD}metadata: {}\nimports:\n- &m {name: m, from: m.yaml, ${FLOW}}\n- *m\n`,
    },
    {
      rule: "a module that is written in place has only its imports filled",
      before: `${HEAD}imports:\n- name: own\n  source:\n    # mine\n    imports: [{name: m, from: m.yaml}]\n`,
      after: `${HEAD}imports:\n- name: own\n  source:\n    # mine\n    imports: [{name: m, from: m.yaml, ${FLOW}}]\n`,
    },
    ...[undefined, 2, 4, "\t"].map((indent) => ({
      rule: `JSON that is indented by ${JSON.stringify(indent)} stays so`,
      before: JSON.stringify(using("m.yaml"), null, indent),
      after: JSON.stringify(
        { ...using("m.yaml"), imports: [{ name: "m0", from: "m.yaml", source: SMALL }] },
        null,
        indent,
      ),
    })),
  ];
  const savings = {
    LF: (text: string) => Buffer.from(text),
    "CRLF and a BOM": (text: string) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`),
    CR: (text: string) => Buffer.from(text.replaceAll("\n", "\r")),
    "UTF-16LE": (text: string) => Buffer.from(`\ufeff${text}`, "utf16le"),
    "UTF-16BE": (text: string) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  };
  test.each(cases)("$rule", async ({ before, after }) => {
    for (const saved of Object.values(savings)) {
      const run = project({ "g.yaml": saved(before), "m.yaml": saved(stringify(SMALL)) });
      expect(await run("bundle --write g.yaml")).toMatchObject({ code: 0, stdout: "g.yaml\n" });
      expect(readFileSync(join(run.root, "g.yaml")).toString("latin1")).toBe(saved(after).toString("latin1"));
      expect(await run("bundle --write g.yaml")).toMatchObject({ code: 0, stdout: "" });
      expect(run.has(LOCK)).toBe(false);
    }
  });

  test("an edit that an anchor would spread is refused", async () => {
    const text = `${HEAD}imports:\n- &m {name: m, from: m.yaml}\ncontext: {copy: *m}\n`;
    const run = project({ "g.yaml": text, "m.yaml": SMALL });
    expect(await run("bundle --write g.yaml")).toMatchObject({ code: 1, stderr: expect.stringContaining("anchor") });
    expect(run.read("g.yaml")).toBe(text);
  });

  test("a file keeps its mode, and a link stays a link", async () => {
    const run = project({ "real/g.yaml": using("m.yaml"), "real/m.yaml": SMALL });
    chmodSync(join(run.root, "real/g.yaml"), 0o640);
    symlinkSync("real/g.yaml", join(run.root, "link.yaml"));
    await run("bundle --write link.yaml");
    expect(lstatSync(join(run.root, "link.yaml")).isSymbolicLink()).toBe(true);
    expect(statSync(join(run.root, "real/g.yaml")).mode & 0o777).toBe(0o640);
    expect(sourceIn(run.read("real/g.yaml"))).toEqual(SMALL);
  });
});

test("a module's text stays text, in every style", async () => {
  const tricky = [
    "yes",
    "n",
    "0755",
    "1e3",
    "~",
    "<<",
    "=",
    "1:30",
    "2024-01-01",
    "a: b",
    " #",
    "a\n",
    "\n a \n\n",
    "\x85\u2028",
  ];
  const text = fc.oneof(fc.constantFrom(...tricky), fc.string({ unit: "binary" }), fc.string());
  const values = fc.sample(fc.dictionary(text, fc.oneof(text, fc.array(text), fc.integer())), {
    seed: 18,
    numRuns: 60,
  });
  const source = JSON.parse(
    JSON.stringify(moduleOf({ outputs: { values, ...Object.fromEntries(tricky.map((t) => [t, t])) } })),
  );
  const run = project({
    "m.json": JSON.stringify(source),
    block: `${HEAD}imports:\n- name: m\n  from: m.json\n`,
    flow: `${HEAD}imports: [{name: m, from: m.json}]\n`,
    json: JSON.stringify(using("m.json"), null, 2),
  });
  for (const style of ["block", "flow", "json"]) {
    const { stdout } = await run(`bundle ${style}`);
    expect(documentsOf({ name: style, text: stdout })[0]!.at("imports", 0, "source").value).toEqual(source);
    expect(parse(stdout, { version: "1.1" }).imports[0].source).toEqual(source);
  }
});

test("every step of ours is filled, all the way down, with each path relative to its own file", async () => {
  const steps = {
    a: using("../lib/outer.yaml"),
    other: { kind: "Theirs", imports: importsOf("no") },
    b: using("../lib/in/m.yaml"),
  };
  const run = project({
    "apis/c.yaml": list(pipeline(steps)),
    "lib/outer.yaml": moduleOf({ imports: [{ name: "m", from: "in/m.yaml", source: version("stale") }] }),
    "lib/in/m.yaml": version("1"),
  });
  const [a, other, b] = parse((await run("bundle apis/c.yaml")).stdout).items[0].spec.pipeline;
  expect(a.input.imports[0].source).toEqual(
    moduleOf({ imports: [{ name: "m", from: "in/m.yaml", source: version("1") }] }),
  );
  expect(other.input).toEqual(steps.other);
  expect(b.input.imports[0].source).toEqual(version("1"));
});

test.each(["", "# a\n", "# a\n\n", "\n", "  # a\r\n\r\n"])(
  "a directive after %j stays one in a stream",
  async (start) => {
    const run = project({ "a.yaml": HEAD, "b.yaml": `${start}%YAML 1.1\n---\n${HEAD}` });
    const { stdout } = await run("bundle a.yaml b.yaml");
    expect((await run("check -", { stdin: stdout })).stderr).toBe("Checked 2 graphs: no mistakes.\n");
  },
);

test("a folder prints its graphs as one stream, and --write fills its modules too", async () => {
  const run = project({
    "a.json": JSON.stringify(using("outer.yaml")),
    "b.yaml": `%YAML 1.1\n---\n${stringify(using("m.yaml"))}`,
    "outer.yaml": importing("m.yaml"),
    "m.yaml": version("1"),
    "xrd.yaml": xrd(object({})),
    "notes.yaml": "{{ not yaml",
  });
  const printed = documentsIn((await run("bundle .")).stdout);
  expect(printed.map(({ imports }) => imports[0].source.imports?.[0].source ?? imports[0].source)).toEqual([
    version("1"),
    version("1"),
  ]);
  expect(await run("bundle --write .")).toMatchObject({ code: 0, stdout: "a.json\nb.yaml\nouter.yaml\n" });
  expect(await run("bundle --check .")).toMatchObject({ code: 0 });
});

test("standard input is relative to the current folder, and passes on what has no import", async () => {
  const run = project({ "m.yaml": SMALL });
  const stdin = `kind: Other\n---\n${HEAD}imports: [{name: m, from: m.yaml}]\n`;
  expect(await run("bundle -", { stdin })).toEqual({
    code: 0,
    stdout: stdin.replace("m.yaml", `m.yaml, ${FLOW}`),
    stderr: "",
  });
});

test("--check names what is out of date, and writes nothing", async () => {
  const run = project({ "g.yaml": using("m.yaml"), "m.yaml": version("1") });
  await run("bundle --write g.yaml");
  const bundled = run.read("g.yaml");
  run.write({ "m.yaml": `# only a comment\n${stringify(version("1"))}` });
  expect(await run("bundle --check g.yaml")).toMatchObject({ code: 0, stdout: "" });
  run.write({ "m.yaml": version("2") });
  expect(await run("bundle --check g.yaml")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("error: g.yaml: A source"),
  });
  expect(run.read("g.yaml")).toBe(bundled);
});

test.each(["--write --check g.yaml", "--update --frozen g.yaml", "--write -"])(
  "bundle %s is a wrong command line",
  async (flags) => {
    expect(await project({ "g.yaml": graph([]) })(`bundle ${flags}`)).toMatchObject({ code: 2, stdout: "" });
  },
);

test("a Composition that nears etcd's limit is warned of", async () => {
  const big = moduleOf({ resources: [thing("a", { text: "x".repeat(600_000) })] });
  const run = project({
    "m.yaml": big,
    "one.yaml": pipeline({ a: using("m.yaml") }),
    "two.yaml": pipeline({ a: using("m.yaml"), b: using("m.yaml") }),
  });
  expect(await run("bundle one.yaml")).toMatchObject({ code: 0, stderr: "" });
  expect(await run("bundle two.yaml")).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/two.yaml:1:1: .* 1.15 MiB, and etcd/),
  });
});

describe("an import that cannot be had", () => {
  const chain = (length: number, ...each: string[]) =>
    Object.fromEntries(
      Array.from({ length }, (_, at) => [
        `${at}.yaml`,
        at + 1 < length ? importing(...each.map(() => `${at + 1}.yaml`)) : version("1"),
      ]),
    );
  test.each([
    ["is missing", {}, "g.yaml:8:11: Cannot import 0.yaml. There is no such file in the current folder."],
    ["is a folder", { "0.yaml/a": "" }, "It is not a file."],
    ["is a graph", { "0.yaml": graph([]) }, "It holds no ResourceGraphModule, only ResourceGraph."],
    [
      "holds two modules",
      { "0.yaml": `${stringify(SMALL)}---\n${stringify(SMALL)}` },
      "0.yaml:5:1: This is a second module",
    ],
    [
      "is not YAML",
      { "0.yaml": importing("1.yaml"), "1.yaml": "a: [" },
      /1.yaml:1:4: .* Imported at 0.yaml:5:11, from g.yaml:8:11/,
    ],
    ...[{ form: "ok.yaml" }, { from: "" }, { from: 1 }].map((keys): [string, Record<string, object>, string] => [
      `has only ${JSON.stringify(keys)}`,
      { "0.yaml": moduleOf({ imports: [{ name: "m", ...keys }] }) },
      "0.yaml:4:5: This import needs a from, which is text, or a source, which is a map. Imported at g.yaml:8:11.",
    ]),
    ["is too long", { "0.yaml": "#".repeat(2 ** 23 + 1) }, "It is over 8 MiB."],
    ["has an unknown scheme", { "0.yaml": importing("https://example.org/m.yaml") }, "A from is a path, oci://"],
    ["imports itself", { "0.yaml": importing("./0.yaml") }, "cycle: 0.yaml -> 0.yaml."],
    [
      "is in a cycle",
      { "0.yaml": importing("a/1.yaml"), "a/1.yaml": importing("../0.yaml") },
      "cycle: 0.yaml -> a/1.yaml -> 0.yaml.",
    ],
    ["nests 21 deep", chain(21, "once"), "Modules nest more than 20 deep."],
    [
      "nests 21 deep on its second way",
      { ...chain(20, "once"), "0.yaml": importing("1.yaml", "x.yaml"), "x.yaml": importing("1.yaml") },
      "nest more",
    ],
    ["multiplies", chain(20, ..."abcdefghij"), "add up to more than 2 MiB"],
  ])("%s", async (_, files, message) => {
    const run = project({ "a.yaml": using("ok.yaml"), "ok.yaml": SMALL, "g.yaml": using("0.yaml"), ...files });
    const before = run.read("a.yaml");
    expect(await run("bundle --write a.yaml g.yaml")).toEqual({
      code: 1,
      stdout: "",
      stderr: typeof message === "string" ? expect.stringContaining(message) : expect.stringMatching(message),
    });
    expect(run.read("a.yaml")).toBe(before);
  });

  test("20 deep is allowed", async () => {
    expect(await project({ "g.yaml": using("0.yaml"), ...chain(20, "once") })("bundle g.yaml")).toMatchObject({
      code: 0,
    });
  });
});
