import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringify } from "yaml";
import { moduleRegistry, project, repository, using, version } from "../modules/places";
import { LanguageClient, uriOf } from "../support/language-client";
import { FILES, HEAD, IMPORTS, IN_SUBNET, NETWORK_MODULE, startEditor, WITH_VPC, XRD, type Editor } from "./editor";

const codesOf = (diagnostics: { code: string }[]) => diagnostics.map(({ code }) => code);

/** Waits until the open graph has just these diagnostics, with no edit of its own. */
const becomes = (editor: Editor, codes: string[]) =>
  editor.client.nextDiagnostics(editor.uri(), ({ diagnostics }) => String(codesOf(diagnostics)) === String(codes));

function write(editor: Editor, name: string, text: string) {
  mkdirSync(dirname(join(editor.root, name)), { recursive: true });
  writeFileSync(join(editor.root, name), text);
}

const WITHOUT_REGION = XRD.replaceAll("region", "area");
const READS_OUTPUT = `${HEAD}${IMPORTS}resources:\n  - { id: net, module: network, inputs: { region: a } }\nstatus: { vpcId: "\${net.vpcId}" }\n`;

test("it says nothing of other YAML files, and clears a file that stops being a graph or is closed", async () => {
  const editor = await startEditor();
  const others = { "pod.yaml": "kind: Pod\nspec: ${‸a.\n  b: [", "xrd.yaml": `${XRD}# kind: ResourceGraph‸` };
  for (const [name, text] of Object.entries(others)) {
    for (const method of ["completion", "hover", "definition", "documentSymbol", "prepareRename"]) {
      expect(await editor.ask(method, text, {}, name)).toBeNull();
    }
  }
  for (const leave of [() => editor.client.type(editor.uri(), "kind: Pod"), () => editor.client.close(editor.uri())]) {
    expect(codesOf(await editor.diagnose(`${HEAD}typo: 1`))).toEqual(["unknown-key"]);
    leave();
    await becomes(editor, []);
  }
  expect(new Set(editor.client.heard.map(({ params }) => params.uri))).toEqual(new Set([editor.uri()]));
  await editor.stop();
});

test.each([
  ["an XRD", WITH_VPC, "xrd.yaml", WITHOUT_REGION],
  ["a module", READS_OUTPUT, "lib/network.yaml", NETWORK_MODULE.replace("vpcId", "id")],
  ["a CRD", WITH_VPC, "crds/all.yaml", FILES["crds/all.yaml"].replaceAll("region", "area")],
] as const)("it follows %s, on disk and unsaved", async (_, graph, name, changed) => {
  const editor = await startEditor();
  expect(await editor.diagnose(graph)).toEqual([]);
  write(editor, name, changed);
  await becomes(editor, ["unknown-field"]);
  editor.client.type(editor.uri(name), FILES[name]);
  await becomes(editor, []);
  editor.client.close(editor.uri(name));
  await becomes(editor, ["unknown-field"]);
  write(editor, name, FILES[name]);
  await becomes(editor, []);
  await editor.stop();
});

test.each(["new/folder/crds.yaml", ".resourcegraph/schemas/crds.yaml"])("it sees %s come and go", async (name) => {
  const editor = await startEditor({ "xrd.yaml": XRD });
  expect(await editor.diagnose(`${IN_SUBNET}typo: a`)).toEqual([]);
  write(editor, name, FILES["crds/all.yaml"]);
  await becomes(editor, ["unknown-field"]);
  rmSync(join(editor.root, name.split("/")[0]), { recursive: true });
  await becomes(editor, []);
  await editor.stop();
});

test("it follows a module outside the workspace, from before its folder exists", async () => {
  const editor = await startEditor();
  const outside = join(project({}).root, "later");
  const graph = READS_OUTPUT.replace("lib/network.yaml", join(outside, "network.yaml"));
  expect(codesOf(await editor.diagnose(graph))).toContain("unreadable-file");
  mkdirSync(outside);
  writeFileSync(join(outside, "network.yaml"), NETWORK_MODULE);
  await becomes(editor, []);
  writeFileSync(join(outside, "network.yaml"), NETWORK_MODULE.replace("vpcId", "id"));
  await becomes(editor, ["unknown-field"]);
  await editor.stop();
});

test.each([
  ["an XRD", WITH_VPC, "xrd.yaml", WITHOUT_REGION],
  ["a module", READS_OUTPUT, "lib/network.yaml", NETWORK_MODULE.replace("vpcId", "id")],
] as const)("it follows %s behind a link, on disk and unsaved", async (_, graph, name, changed) => {
  const editor = await startEditor();
  const target = join(project(FILES).root, name);
  rmSync(join(editor.root, name));
  symlinkSync(target, join(editor.root, name));
  expect(await editor.diagnose(graph)).toEqual([]);
  writeFileSync(target, changed);
  await becomes(editor, ["unknown-field"]);
  editor.client.type(editor.uri(name), FILES[name]);
  await becomes(editor, []);
  await editor.stop();
});

test("it follows a workspace that is replaced as a whole", async () => {
  const editor = await startEditor();
  expect(await editor.diagnose(`${IN_SUBNET}typo: a`)).toHaveLength(1);
  const away = join(project({}).root, "away");
  renameSync(editor.root, away);
  await becomes(editor, []);
  renameSync(away, editor.root);
  await becomes(editor, ["unknown-field"]);
  await editor.stop();
});

test("a change has only the graphs that depend on it checked again", async () => {
  const editor = await startEditor();
  await editor.diagnose(WITH_VPC, "other.yaml");
  await editor.diagnose(READS_OUTPUT);
  editor.client.heard.length = 0;
  write(editor, "build/out.json", "{}");
  write(editor, "other.yaml", WITH_VPC);
  write(editor, "lib/network.yaml", NETWORK_MODULE.replace("vpcId", "id"));
  await becomes(editor, ["unknown-field"]);
  expect(editor.client.heard.map(({ params }) => params.uri)).toEqual([editor.uri()]);
  await editor.stop();
});

test("a pipe, a link to nothing and a loop of links hold nothing up, and the log names each link once", async () => {
  const editor = await startEditor();
  execFileSync("mkfifo", [join(editor.root, "pipe.yaml")]);
  symlinkSync("nothing", join(editor.root, "dangling.yaml"));
  symlinkSync("loop.yaml", join(editor.root, "loop.yaml"));
  expect(await editor.diagnose(WITH_VPC)).toEqual([]);
  write(editor, "xrd.yaml", WITHOUT_REGION);
  await becomes(editor, ["unknown-field"]);
  expect(editor.client.heard.flatMap(({ params }) => params.message ?? [])).toEqual([
    expect.stringContaining("dangling.yaml"),
    expect.stringContaining("loop.yaml"),
  ]);
  await editor.stop();
});

test.each(["file://host/share/a.yaml", "file:///a%2Fb.yaml", "file:///a%00b/c.yaml", "file:///%E0.yaml", "no uri"])(
  "%s serves as a workspace and as a file",
  async (uri) => {
    const editor = await startEditor({}, { params: { rootUri: uri } });
    expect(codesOf(await editor.client.diagnose(uri, `${HEAD}typo: 1`))).toEqual(["unknown-key"]);
    await editor.stop();
  },
);

test.each(["a/".repeat(20_000), "a\0/", "xrd.yaml/"])(
  "an import from an impossible path is a mistake (%#)",
  async (folder) => {
    const editor = await startEditor();
    const graph = READS_OUTPUT.replace("lib/network.yaml", JSON.stringify(`${folder}network.yaml`));
    expect(codesOf(await editor.diagnose(graph))).toContain("unreadable-file");
    await editor.stop();
  },
);

test("it takes edits of a range, a position past the end, and a request about a file that is not open", async () => {
  const editor = await startEditor();
  const uri = editor.uri();
  const end = { line: 999, character: 999 };
  const complete = () => editor.client.request("textDocument/completion", { textDocument: { uri }, position: end });
  expect(await complete()).toBeNull();
  editor.client.type(uri, IN_SUBNET.replaceAll("\n", "\r\n"));
  const contentChanges = [..."parent: 😀${vpc.status."].map((text) => ({ range: { start: end, end }, text }));
  await editor.client.notify("textDocument/didChange", { textDocument: { uri, version: 2 }, contentChanges });
  const at = { line: IN_SUBNET.split("\n").length - 1, character: "        parent: 😀${vpc.status.".length };
  expect((await complete())[0].textEdit).toEqual({ range: { start: at, end: at }, newText: "id" });
  await editor.stop();
});

test("an XRD keeps its types while it is broken", async () => {
  const editor = await startEditor({ ...FILES, "xrd.yaml": WITHOUT_REGION });
  expect(codesOf(await editor.diagnose(WITH_VPC))).toEqual(["unknown-field"]);
  editor.client.type(editor.uri("xrd.yaml"), `${XRD}a: b: c`);
  expect(codesOf(await editor.diagnose(WITH_VPC))).toEqual(["unknown-field"]);
  await editor.stop();
});

test.each([
  ["a flag", (path: string) => ({ options: { args: ["--required-schemas", path] } })],
  ["the editor's settings", (path: string) => ({ params: { initializationOptions: { schemas: [path] } } })],
])("schemas outside the workspace come from %s", async (_, settings) => {
  const editor = await startEditor({}, settings(project(FILES).root));
  expect(codesOf(await editor.diagnose(`${IN_SUBNET}typo: a`))).toEqual(["unknown-field"]);
  await editor.stop();
});

test("with no workspace, a file has the schemas of its folder, and an unsaved text has none", async () => {
  const client = new LanguageClient();
  await client.initialize();
  const text = `${IN_SUBNET}typo: a`;
  expect(await client.diagnose("untitled:Untitled-1", text)).toEqual([]);
  expect(codesOf(await client.diagnose(uriOf(join(project(FILES).root, "my graph é.yaml")), text))).toEqual([
    "unknown-field",
  ]);
  expect(await client.stop()).toBe(0);
});

test("it downloads no module, and takes those that bundle has downloaded", async () => {
  const registry = await moduleRegistry();
  const { address } = registry.publish("base", "1", version("1"));
  const { url } = repository({ "m.yaml": version("2") });
  const text = stringify(using(address, `git+${url}//m.yaml?ref=main`));
  const run = project({ "graph.yaml": text });
  const client = new LanguageClient({ env: run.env });
  await client.initialize(run.root);
  const uri = uriOf(join(run.root, "graph.yaml"));
  const advice = expect.objectContaining({ message: expect.stringContaining("Run resourcegraph bundle") });
  expect(await client.diagnose(uri, text)).toEqual([advice, advice]);
  expect([registry.seen, run.cached()]).toEqual([[], []]);

  expect((await run("bundle graph.yaml")).code).toBe(0);
  const requests = registry.seen.length;
  expect(await client.diagnose(uri, text)).toEqual([]);
  // With a pin and no download, it still asks nobody.
  rmSync(run.cache, { recursive: true });
  expect(await client.diagnose(uri, text)).toEqual([advice, advice]);
  expect(registry.seen).toHaveLength(requests);
  expect(await client.stop()).toBe(0);
});

test("a file over the limit gets one note, and no answers", async () => {
  const editor = await startEditor();
  const text = `${HEAD}‸${"# padding\n".repeat(500_000)}`;
  expect(await editor.ask("completion", text)).toBeNull();
  expect(await editor.diagnose(text)).toEqual([
    expect.objectContaining({ severity: 3, message: expect.stringContaining("4 MiB") }),
  ]);
  await editor.stop();
});

test("it ends when its input does", async () => {
  const client = new LanguageClient({ args: [] });
  await client.initialize();
  client.child.stdin.end();
  expect(await client.exited).toBe(1);
});

test("it ends when the process of --clientProcessId does", async () => {
  const owner = spawn(process.execPath, ["--eval", "setInterval(() => {}, 1000)"]);
  const client = new LanguageClient({ args: ["--stdio", `--clientProcessId=${owner.pid}`] });
  await client.initialize();
  owner.kill();
  expect(await client.exited).toBe(1);
});
