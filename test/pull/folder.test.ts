// Which kinds a pull looks for, and what it does to the folder.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { crd, graph, HEAD, object, pipeline, thing, xrd } from "../offline/run";
import { BUCKET, cloud, crdOf, graphOf, project, QUEUE, SCHEMAS, streamOf } from "./project";

// A pull does not look into a folder with a dot for the project's own files.
const SOURCES = {
  ".old/crds.yaml": streamOf(crdOf("Bucket"), crdOf("Queue")),
  ".new/crds.yaml": streamOf(crdOf("Bucket", "zone"), crdOf("Queue", "zone")),
  ".other/crds.yaml": streamOf(crdOf("Topic")),
};
const APP = { id: "inner", template: { apiVersion: "example.org/v1", kind: "App" } };
const kindsIn = (run) => run.names().flatMap((name) => /_(\w+)\.json$/.exec(name)?.[1].split("_").at(-1) ?? []);

async function pulled(...kinds: string[]) {
  const run = project({ ...SOURCES, "graph.json": graphOf(...kinds) });
  expect(await run("schemas pull .old")).toMatchObject({ code: 0 });
  return run;
}

test.each([
  ["patch-and-transform", pipeline({ old: { apiVersion: "pt.fn.crossplane.io/v1beta1", kind: "Resources" } })],
  ["mode: Resources", { ...pipeline({}), spec: { resources: [] } }],
  ["a definition for kro", { apiVersion: "kro.run/v1alpha1", kind: "ResourceGraphDefinition" }],
])("a project that has only %s is sent to import", async (_, old) => {
  const run = project({ ...SOURCES, "a.yaml": "kind: Composition\nspec: [", "apis/old.json": old });
  const { code, stderr } = await run("schemas pull .old");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/apis\/old.json:1:.*"resourcegraph import"\. Then pull/)]);
});

describe("the kinds", () => {
  test("are those of templates, refs, targets and XRs, though the graph has mistakes", async () => {
    const of = (kind) => ({ apiVersion: "cloud.example.org/v1", kind });
    const input = graph([cloud("Bucket", { region: "${nothing +}" }), { id: "ref", externalRef: of("Queue") }], {
      patches: [{ target: of("Topic") }],
      validations: [{ target: of("Zone") }],
    });
    const definitions = [...["Bucket", "Queue", "Topic", "Zone", "Unused"].map((kind) => crdOf(kind)), xrd(object({}))];
    const run = project({ "composition.json": pipeline({ only: input }), ".crds/all.yaml": streamOf(...definitions) });
    await run("schemas pull .crds");
    expect(kindsIn(run)).toEqual(["Bucket", "Queue", "Topic", "Zone", "App"]);
  });

  test("include the one that a WatchOperation watches, and those of its graph", async () => {
    const watch = { apiVersion: "cloud.example.org/v1", kind: "Queue" };
    const spec = { watch, operationTemplate: { spec: pipeline({ only: graphOf("Bucket") }).spec } };
    const run = project({
      ...SOURCES,
      "op.json": { apiVersion: "ops.crossplane.io/v1alpha1", kind: "WatchOperation", spec },
    });
    await run("schemas pull .old");
    expect(kindsIn(run)).toEqual(["Bucket", "Queue"]);
  });

  test("come from the first source that has each", async () => {
    const run = project({ ...SOURCES, "graph.json": graphOf("Bucket", "Topic") });
    await run("schemas pull .new .old .other");
    expect(Object.values(run.record().files).map(({ source }) => source)).toEqual([".new", ".other"]);
  });

  test("that the project defines, or that no package has, are not missing", async () => {
    const service = { id: "service", template: { apiVersion: "v1", kind: "Service" } };
    const run = project({
      ...SOURCES,
      "graph.json": graph([cloud("Bucket"), APP, thing("thing"), service]),
      "xrd.json": xrd(object({})),
      "crd.json": crd({}),
    });
    const { code, stderr } = await run("schemas pull .old");
    expect([code, kindsIn(run)]).toEqual([0, ["Bucket"]]);
    expect(stderr).toContain("With no schema, the fields of Service are not checked. See --cluster.");
  });

  test("of the project's own XRD are copied if its file is given, and then stay", async () => {
    const run = project({ ...SOURCES, "graph.json": graph([APP]), "apis/xrd.json": xrd(object({})) });
    await run("schemas pull apis");
    await run("schemas pull .old");
    expect(kindsIn(run)).toEqual(["App"]);
  });

  test.each([
    ["cloud.example.org/v1", "Bukcet"],
    ["cloud.example.org/v2", "Bucket"],
  ])("%s %s is found nowhere, so nothing is written unless that is allowed", async (apiVersion, kind) => {
    const run = project({ ...SOURCES, "graph.json": graph([cloud("Queue"), { template: { apiVersion, kind } }]) });
    const says = `No source has ${kind} (${apiVersion}). Did you mean Bucket (cloud.example.org/v1)?`;
    expect(await run("schemas pull .old")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`error: ${says}`),
    });
    expect(existsSync(join(run.root, ".resourcegraph"))).toBe(false);
    const allowed = await run("schemas pull .old --allow-missing");
    expect(allowed).toMatchObject({ code: 0, stderr: expect.stringContaining(`warning: ${says}`) });
    expect(kindsIn(run)).toEqual(["Queue"]);
  });
});

test("the project is all below the nearest .resourcegraph, but for another project", async () => {
  const run = project({
    ...SOURCES,
    ".resourcegraph/.keep": "",
    "a/graph.json": graphOf("Bucket"),
    "b/graph.json": graphOf("Queue"),
    "c/graph.json": graphOf("Topic"),
    "c/.resourcegraph/.keep": "",
  });
  expect(await run("schemas pull ../.old", { at: "a" })).toMatchObject({ code: 0 });
  expect(kindsIn(run)).toEqual(["Bucket", "Queue"]);
  expect(run.record().files[BUCKET].source).toBe(".old");
});

describe("a later pull", () => {
  test("updates what changed, and removes what no graph names", async () => {
    const run = await pulled("Bucket", "Queue");
    run.write("graph.json", graphOf("Bucket"));
    expect((await run("schemas pull .new")).stdout).toBe(
      `updated ${SCHEMAS}/${BUCKET} from .new\nremoved ${SCHEMAS}/${QUEUE}\n`,
    );
    expect(run.names()).toEqual([BUCKET, "sources.json"]);
    expect(Object.keys(run.record().files)).toEqual([BUCKET]);
  });

  test("keeps what another source gave", async () => {
    const run = await pulled("Bucket");
    run.write("graph.json", graphOf("Bucket", "Topic"));
    const { code, stderr } = await run("schemas pull .other");
    expect([code, kindsIn(run)]).toEqual([0, ["Bucket", "Topic"]]);
    expect(stderr).toContain("These sources lack Bucket, so what an earlier pull wrote stays.");
  });

  test("neither changes nor removes a file that the user added or edited", async () => {
    const run = await pulled("Bucket", "Queue");
    const own = { [BUCKET]: crdOf("Bucket", "mine"), [QUEUE]: crdOf("Queue", "mine"), "mine.json": crdOf("Topic") };
    for (const [name, content] of Object.entries(own)) run.write(`${SCHEMAS}/${name}`, content);
    run.write("graph.json", graphOf("Bucket", "Topic"));
    expect(await run("schemas pull .new")).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`${BUCKET} is not as a pull left it`),
    });
    for (const [name, content] of Object.entries(own)) expect(JSON.parse(run.read(name))).toEqual(content);
  });

  test("knows a file by the digest that version 1 of the record gives it", async () => {
    const run = await pulled("Bucket");
    expect(run.record().files[BUCKET].content).toBe("hv38ZWNXvLZAkemwUol3BSGg02egDIwnqhnZQsApmOY");
  });

  test("does not take Git's line endings for an edit", async () => {
    const run = await pulled("Bucket");
    for (const name of run.names()) run.write(`${SCHEMAS}/${name}`, run.read(name).replaceAll("\n", "\r\n"));
    expect((await run("schemas pull .new")).stdout).toMatch(/^updated/);
  });

  test("removes nothing while a template hides a graph's kinds", async () => {
    const run = await pulled("Bucket", "Queue");
    run.write("graph.json", graphOf("Bucket"));
    run.write("chart.yaml", `${HEAD}resources:\n{{- range .Values.queues }}\n- id: a\n{{- end }}\n`);
    expect((await run("schemas pull .old")).stderr).toContain("warning: Skipping chart.yaml.");
    expect(kindsIn(run)).toEqual(["Bucket", "Queue"]);
  });

  test.each([
    ["a template", "apiVersion: pkg.crossplane.io/v1\nkind: Provider\nmetadata:\n  name: {{ .Values.name }}\n"],
    ["broken", "apiVersion: pkg.crossplane.io/v1\nkind: [\n"],
  ])("from a named source is not hindered by a Provider manifest that is %s", async (_, manifest) => {
    const run = await pulled("Bucket", "Queue");
    run.write("graph.json", graphOf("Bucket"));
    run.write("provider.yaml", manifest);
    expect((await run("schemas pull .old")).stderr).toMatch(/^Pulled 1 schema/);
    expect(kindsIn(run)).toEqual(["Bucket"]);
  });

  test.each([
    { file: "graph.json", content: `${HEAD}resources: [`, says: "graph.json:3:" },
    { file: "more.yaml", content: `${HEAD}a: |\n  {{ .observed }}\nresources: [`, says: "error: more.yaml:5:" },
    { file: "graph.json", content: "{}", says: "There is no ResourceGraph here" },
    { file: `${SCHEMAS}/sources.json`, content: '{"version": 2, "files": {}}', says: "is not of version 1" },
    { file: `${SCHEMAS}/sources.json`, content: "<<<<<<< HEAD", says: "It is damaged" },
    { file: ".new/crds.yaml", content: "a: 1", says: ".new: It names no provider" },
    { file: ".new/crds.yaml", content: `${streamOf(crdOf("Bucket"))}  - [`, says: "crds.yaml:" },
    {
      file: ".new/crds.yaml",
      content: JSON.stringify(crdOf("Bucket")).replace('"string"', "[".repeat(20_000) + "]".repeat(20_000)),
      says: "nest more than 200 deep",
    },
  ])("changes nothing after: $says", async ({ file, content, says }) => {
    const run = await pulled("Bucket");
    run.write(file, content);
    const before = run.contents();
    expect(await run("schemas pull .new")).toMatchObject({ code: 1, stderr: expect.stringContaining(says) });
    expect(run.contents()).toEqual(before);
  });
});

test.each([
  { line: "schemas pull", code: 1, says: "Give a package reference, a folder of CRDs or --cluster." },
  { line: "schemas pull crds/", code: 1, says: "crds/: There is no such file or folder." },
  { line: "schemas pull --context a", code: 2, says: "--context is for --cluster" },
  { line: "schemas", code: 2, says: "pull" },
])("$line says: $says", async ({ line, code, says }) => {
  const run = project({ "graph.json": graphOf("Bucket") });
  expect(await run(line)).toMatchObject({ code, stderr: expect.stringContaining(says) });
});

test("a Provider manifest that is a Helm template is skipped with a warning", async () => {
  const manifest = "apiVersion: pkg.crossplane.io/v1\nkind: Provider\nspec:\n  package: {{ .Values.package }}\n";
  const { code, stderr } = await project({ "graph.json": graphOf("Bucket"), "provider.yaml": manifest })(
    "schemas pull",
  );
  expect([code, stderr]).toEqual([1, expect.stringContaining("warning: Skipping the packages in provider.yaml.")]);
});

test("a file in the folder's place is an error", async () => {
  const run = project({ ...SOURCES, "graph.json": graphOf("Bucket"), [SCHEMAS]: "mine" });
  expect(await run("schemas pull .old")).toMatchObject({ code: 1, stderr: expect.stringContaining(SCHEMAS) });
});
