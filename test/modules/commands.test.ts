// The offline commands and `fn`, on graphs that import and on modules themselves.
import { parse, stringify } from "yaml";
import { byKey } from "../examples/folders";
import { documentsIn, HEAD, object, pipeline, thing, xr, xrd } from "../offline/run";
import { BUCKET, cloud, crdOf, SCHEMAS } from "../pull/project";
import {
  importing,
  LOCK,
  MODULE_HEAD,
  moduleOf,
  moduleRegistry,
  project,
  repository,
  using,
  version,
  wrapping,
} from "./places";

const SIZED = moduleOf({
  inputs: object({ size: { type: "integer", default: 1 } }),
  functions: [{ name: "twice", params: ["a"], body: "${a * 2}" }],
  resources: [thing("part", { size: "${twice(inputs.size)}" })],
  outputs: { total: "${twice(inputs.size)}" },
});
const BROKEN = `${MODULE_HEAD}# A comment\noutputs:\n  a: \${1 + nothing}\n`;
const specsIn = ({ stdout }: { stdout: string }) =>
  Object.fromEntries(Object.entries(byKey(documentsIn(stdout).slice(1))).map(([key, { spec }]) => [key, spec]));
const testOf = (composition: string, ...assert: string[]) => ({
  apiVersion: "kro.fn.crossplane.io/v1alpha1",
  kind: "ResourceGraphTest",
  composition,
  tests: [{ name: "it holds", xr: xr({ size: 2 }), steps: [{ assert }] }],
});

test("each command follows a from, and writes no lock", async () => {
  const { address } = (await moduleRegistry()).publish("m", "1", version("oci"));
  const run = project({
    "xr.yaml": xr(),
    "apis/c.yaml": pipeline({
      main: using("../m.yaml", address, repository({ "m.yaml": version("git") }).at("m.yaml")),
    }),
    "apis/c.test.yaml": testOf("c.yaml", "resources['use1-part'].spec.version == 'oci'"),
    "m.yaml": SIZED,
  });
  expect(specsIn(await run("render xr.yaml apis/c.yaml"))).toEqual({
    "use0-part": { size: 2 },
    "use1-part": { version: "oci" },
    "use2-part": { version: "git" },
  });
  expect(await run("plan xr.yaml apis/c.yaml")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("use2-part"),
  });
  expect(await run("eval m0.twice(use0.total) xr.yaml apis/c.yaml")).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/\n4\n$/),
  });
  expect(await run("graph apis/c.yaml")).toMatchObject({ code: 0, stdout: expect.stringContaining("part") });
  expect(await run("test")).toMatchObject({ code: 0, stdout: expect.stringContaining("1 passed") });
  expect(await run("check .")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Checked 1 graph, 1 module and 1 test file: no mistakes"),
  });
  expect(run.has(LOCK)).toBe(false);
});

test("they follow the lock, with no network", async () => {
  const registry = await moduleRegistry();
  const { address } = registry.publish("m", "1", version("1"));
  const run = project({ "xr.yaml": xr(), "g.yaml": using(address) });
  await run("bundle g.yaml");
  registry.publish("m", "1", version("2"));
  registry.seen.length = 0;
  expect(specsIn(await run("render xr.yaml g.yaml"))).toEqual({ "use0-part": { version: "1" } });
  expect(specsIn(await run(`render xr.yaml ${address}`))).toEqual({ part: { version: "1" } });
  expect(registry.seen).toEqual([]);
});

describe("a source", () => {
  const files = {
    "xr.yaml": xr(),
    "g.yaml": using("lib/outer.yaml"),
    "lib/outer.yaml": importing("m.yaml"),
    "lib/m.yaml": version("1"),
  };
  // These modules import others only to have them bundled.
  const warnings = async (run: ReturnType<typeof project>) =>
    JSON.parse((await run("check g.yaml --format json")).stdout)
      .filter(({ code }: Record<string, string>) => code !== "unused-import")
      .map(({ code, file, severity }: Record<string, string>) => `${severity} ${code} ${file}`);

  test("is what runs, and check warns when it differs from a local from at any depth", async () => {
    const run = project(files);
    await run("bundle --write g.yaml");
    expect(await warnings(run)).toEqual([]);
    run.write({ "lib/m.yaml": "not: [a module" });
    expect(await warnings(run)).toEqual(["warning stale-source g.yaml"]);
    expect(await run("render xr.yaml g.yaml")).toMatchObject({ code: 0 });
  });

  test("is checked in an imported module too", async () => {
    const run = project(files);
    await run("bundle --write lib");
    run.write({ "lib/m.yaml": version("2") });
    expect(await warnings(run)).toEqual(["warning stale-source lib/outer.yaml"]);
  });

  test("needs neither its file nor its registry", async () => {
    const registry = await moduleRegistry();
    const author = project({
      "g.yaml": using("m.yaml"),
      "m.yaml": importing(registry.publish("m", "1", version("1")).address),
    });
    await author("bundle --write g.yaml");
    registry.seen.length = 0;
    expect(await warnings(project({ "g.yaml": author.read("g.yaml") }))).toEqual([]);
    expect(await warnings(project({ "g.yaml": author.read("g.yaml"), "m.yaml": author.read("m.yaml") }))).toEqual([]);
    expect(registry.seen).toEqual([]);
  });
});

describe("a mistake in a module", () => {
  const files = {
    "xr.yaml": xr(),
    "g.yaml": using("lib/outer.yaml"),
    "lib/outer.yaml": wrapping("m.yaml"),
    "lib/m.yaml": BROKEN,
    "t.yaml": testOf("g.yaml", "true"),
  };

  test.each([
    "check g.yaml",
    "render xr.yaml g.yaml",
    "plan xr.yaml g.yaml",
    "eval 1 xr.yaml g.yaml",
    "graph g.yaml",
    "test",
  ])("is placed in its own file by %s", async (line) => {
    const { code, stdout, stderr } = await project(files)(line);
    expect(code).toBe(1);
    expect(stdout + stderr).toMatch(
      /lib\/m.yaml:5:12: error: .*\n.*nothing}\n.*\^{7}\n +imported at lib\/outer.yaml:8:11\n +imported at g.yaml:8:11\n/,
    );
  });

  test("is reported once for a folder", async () => {
    const { stdout } = await project({ ...files, "h.yaml": using("lib/m.yaml") })("check . --format json");
    expect(JSON.parse(stdout)).toMatchObject([
      { file: "lib/m.yaml", line: 5, importedAt: ["lib/outer.yaml:8:11", "g.yaml:8:11"] },
    ]);
  });

  test("that shows only when it runs is placed there too", async () => {
    const module = `${MODULE_HEAD}resources:\n- id: a\n  template: {apiVersion: v1, kind: ConfigMap, data: {a: '\${string(1 / size([]))}'}}\n`;
    const from = repository({ "m.yaml": module }).at("m.yaml");
    const { stderr } = await project({ "xr.yaml": xr(), "g.yaml": using(from) })("render xr.yaml g.yaml");
    expect(stderr).toContain(`${from}:5:`);
    expect(stderr).toContain("imported at g.yaml:8:11");
  });

  test("or an import that fails does not hide the other files' mistakes", async () => {
    const { stdout } = await project({ "a.yaml": using("gone.yaml"), "m.yaml": BROKEN })("check . --format json");
    expect(JSON.parse(stdout)).toMatchObject([
      { file: "a.yaml", line: 8 },
      { file: "m.yaml", line: 5 },
    ]);
  });
});

describe("check", () => {
  const found = async (files: Parameters<typeof project>[0]) =>
    JSON.parse((await project(files)("check g.yaml --format json")).stdout) as { file: string; message: string }[];

  test("names every import that fails, at any depth, and the mistakes beside them", async () => {
    const written = using("a.yaml", "m.yaml", "b.yaml");
    const status = { unblamed: "${m0.f(use0.size)}", blamed: "${nothing}" };
    expect(await found({ "g.yaml": { ...written, status }, "m.yaml": wrapping("c.yaml", "m.yaml") })).toMatchObject([
      { file: "g.yaml", message: expect.stringContaining("Cannot import a.yaml") },
      { file: "m.yaml", message: expect.stringContaining("Cannot import c.yaml") },
      { file: "m.yaml", message: expect.stringContaining("cycle") },
      { file: "g.yaml", message: expect.stringContaining("Cannot import b.yaml") },
      { file: "g.yaml", message: expect.stringContaining('"nothing"') },
    ]);
  });

  test("gets to the end of imports that multiply and fail at every level", async () => {
    const level = (at: number) => importing(...Array<string>(10).fill(`${at + 1}.yaml`), "big.yaml", "big.yaml");
    const levels = Object.fromEntries(Array.from({ length: 19 }, (_, at) => [`${at}.yaml`, level(at)]));
    const big = moduleOf({ outputs: { a: "x".repeat(2 ** 20) } });
    const messages = (await found({ "g.yaml": using("0.yaml"), "big.yaml": big, ...levels })).map((row) => row.message);
    expect(messages).toContainEqual(expect.stringContaining("add up to more than 2 MiB"));
  });

  test("finds a mistake in a module that no node uses, once", async () => {
    const files = { "g.yaml": using("outer.yaml"), "outer.yaml": importing("m.yaml", "m.yaml"), "m.yaml": BROKEN };
    expect((await found(files)).filter(({ file }) => file === "m.yaml")).toMatchObject([
      { line: 5, severity: "error", importedAt: ["outer.yaml:5:11", "g.yaml:8:11"] },
    ]);
  });
});

describe.each(["a file", "a registry", "Git"])("a module in %s in place of a graph", (place) => {
  test("takes the XR's spec, has no prefix and gives the status", async () => {
    const addresses = {
      "a file": async () => "m.yaml",
      "a registry": async () => (await moduleRegistry()).publish("m", "1", SIZED).address,
      Git: async () => repository({ "m.yaml": SIZED }).at("m.yaml"),
    };
    const module = await addresses[place as keyof typeof addresses]();
    const run = project({
      "xr.yaml": xr({ size: 3 }),
      "m.yaml": SIZED,
      "xrd.yaml": xrd(object({ size: { type: "string" } })),
      "t.yaml": testOf(module, "resources.part.spec.size == 4", "xr.status.total == 4"),
    });
    const rendered = await run(`render xr.yaml ${module}`);
    expect([specsIn(rendered), documentsIn(rendered.stdout)[0].status.total]).toEqual([{ part: { size: 6 } }, 6]);
    expect(await run(`plan xr.yaml ${module}`)).toMatchObject({ code: 0, stdout: expect.stringContaining("part") });
    expect(await run(`graph ${module}`)).toMatchObject({ code: 0, stdout: expect.stringContaining("part") });
    expect(await run(`eval twice(inputs.size) xr.yaml ${module}`)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/\n6\n$/),
    });
    expect(await run(`check --strict ${module} xrd.yaml`)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("Checked 1 module"),
    });
    expect(await run("test")).toMatchObject({ code: 0, stdout: expect.stringContaining("1 passed") });
  });
});

test("eval says what an expression in a module waits for", async () => {
  const run = project({ "xr.yaml": xr(), "m.yaml": SIZED });
  expect((await run("eval part.status.id xr.yaml m.yaml")).stderr).toBe(
    'waiting: It waits for "module/part" to exist.\n',
  );
});

test("test names the templates of a module that none of its tests has rendered", async () => {
  const module = moduleOf({ resources: [thing("always"), thing("never", {}, { includeWhen: ["${false}"] })] });
  const { stdout } = await project({ "m.yaml": module, "t.yaml": testOf("m.yaml", "true") })("test");
  expect(stdout).toContain("No test rendered:\n  m.yaml:9:9: never\n\n");
});

test("schemas pull needs the kinds of the modules in use, and not of those that lend only functions", async () => {
  const { publish } = await moduleRegistry();
  const composing = (kind: string) => publish("m", kind, moduleOf({ resources: [cloud(kind)] })).address;
  const run = project({
    "g.yaml": using("m.yaml", "lending.yaml"),
    "m.yaml": wrapping(composing("Bucket")),
    "lending.yaml": importing(composing("Queue")),
    ".crds/a.yaml": crdOf("Bucket"),
  });
  expect(await run("schemas pull .crds")).toMatchObject({ code: 0 });
  expect(run.has(`${SCHEMAS}/${BUCKET}`)).toBe(true);
});

describe("fn", () => {
  const at = (path: string, item: object) => ({
    ...item,
    metadata: { name: "x", annotations: { "internal.config.kubernetes.io/path": path } },
  });
  const listOf = (functionConfig: object, ...items: object[]) => ({
    stdin: stringify({ apiVersion: "config.kubernetes.io/v1", kind: "ResourceList", functionConfig, items }),
  });
  const making = (name: string) =>
    moduleOf({ resources: [{ id: "map", template: { apiVersion: "v1", kind: "ConfigMap", metadata: { name } } }] });
  const named = (from: string) => ({ ...using(from), metadata: { name: "g" } });
  const madeBy = ({ stdout }: { stdout: string }) => parse(stdout).items.at(-1).metadata.name;

  test("finds a path from the graph's file, or from the current folder", async () => {
    const run = project({ "m.yaml": making("top"), "a/m.yaml": making("beside") });
    expect(madeBy(await run("fn", listOf(named("m.yaml"))))).toBe("top");
    expect(madeBy(await run("fn", listOf(at("a/g.yaml", using("m.yaml")))))).toBe("beside");
  });

  test("takes a module from the items first, and does not patch it", async () => {
    const patching = { ...using("../lib/m.yaml"), patches: [{ body: { metadata: { labels: { a: "b" } } } }] };
    const module = at("lib/m.yaml", making("item"));
    const result = await project({ "lib/m.yaml": making("file") })("fn", listOf(at("a/g.yaml", patching), module));
    expect([madeBy(result), parse(result.stdout).items[0]]).toEqual(["item", module]);
  });

  test("does not blame --required-schemas for a pulled schema that is broken", async () => {
    const run = project({ [`${SCHEMAS}/broken.yaml`]: "a: [", "crd.yaml": crdOf("Bucket") });
    const { stderr } = await run("fn --required-schemas crd.yaml", listOf(named("m.yaml")));
    expect(stderr).toMatch(/^error: \S*broken.yaml:1/);
  });

  test("reports a mistake with the module's place, and an import that fails as a result", async () => {
    const run = project({ "m.yaml": BROKEN });
    expect(parse((await run("fn", listOf(at("g.yaml", using("m.yaml"))))).stdout).results).toMatchObject([
      { message: expect.stringMatching(/^m.yaml:5:12 \(imported at g.yaml\): /), field: { path: "imports[0]" } },
    ]);
    const item = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "kept" } };
    const failed = await run("fn", listOf(at("g.yaml", using("gone.yaml")), item));
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: g.yaml: Cannot import gone.yaml/) });
    expect(parse(failed.stdout).items).toEqual([item]);
  });

  test("is what a test with items runs, modules and all", async () => {
    const tests = [{ name: "made", items: [], steps: [{ assert: ["'ConfigMap/made' in resources"] }] }];
    const run = project({
      "a/g.yaml": `${HEAD}metadata: {name: g}\n${stringify({ imports: using("m.yaml").imports, resources: using("m.yaml").resources })}`,
      "a/m.yaml": making("made"),
      "g.test.yaml": { ...testOf("a/g.yaml"), tests },
      "m.test.yaml": { ...testOf("a/m.yaml"), tests: tests.map((each) => ({ ...each, functionConfig: xr() })) },
    });
    expect(await run("test")).toMatchObject({ code: 0, stdout: expect.stringContaining("2 passed") });
  });
});

test("a graph may import the module that shares its file", async () => {
  const run = project({ "xr.yaml": xr(), "g.yaml": `${stringify(using("g.yaml"))}---\n${stringify(version("1"))}` });
  expect(specsIn(await run("render xr.yaml g.yaml"))).toEqual({ "use0-part": { version: "1" } });
});
