// Runs the built command under the real kustomize and kpt, which the environment has to name.
import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { stringify } from "yaml";
import { configMap, graph, listOf, LOCAL, OWNER } from "./lists";
import { EXAMPLES, filesIn, read, renderedFiles, ROOT } from "./packages";

const PROJECT = join(__dirname, "../..");
let scratch: string;

beforeAll(() => {
  scratch = mkdtempSync(join(tmpdir(), "krm-"));
  symlinkSync(join(PROJECT, "dist/cli/main.js"), join(scratch, "resourcegraph"));
});

afterAll(() => rmSync(scratch, { recursive: true }));

function describeWith(variable: string, name: string, tests: () => void) {
  if (process.env[variable]) return describe(name, tests);
  process.stderr.write(`\nSKIPPED: the KRM function under ${name}. Set ${variable} to that program to run it.\n`);
  describe.skip(name, tests);
}

function call(program: string, args: string[], cwd: string) {
  const env = { ...process.env, PATH: scratch + delimiter + process.env.PATH };
  return promisify(execFile)(program, args, { cwd, env, maxBuffer: Infinity });
}

function folderOf(example?: string, files: Record<string, string> = {}) {
  const folder = mkdtempSync(join(scratch, "package-"));
  if (example) cpSync(join(ROOT, example, "package"), folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

const FOREIGN_IMAGE = {
  "orders.yaml": read("link-and-validate/package/orders.yaml").replace(
    "      serviceAccountName",
    "      - {name: sidecar, image: example.org/proxy}\n$&",
  ),
};

test("output far larger than a pipe's buffer arrives whole", async () => {
  const input = listOf([configMap("a", { text: "x".repeat(3_000_000) })], graph());
  const running = call(join(scratch, "resourcegraph"), [], scratch);
  running.child.stdin!.end(input);
  expect((await running).stdout === input).toBe(true);
});

describeWith("KUSTOMIZE", "kustomize", () => {
  const build = (folder: string) =>
    call(process.env.KUSTOMIZE!, ["build", "--enable-alpha-plugins", "--enable-exec"], folder);

  test.each(EXAMPLES)("%s builds to its built.yaml", async (example) => {
    expect(await build(folderOf(example))).toEqual({ stdout: read(example, "built.yaml"), stderr: "" });
  });

  test("a failed rule fails the build, and says why", async () => {
    const failure = { stdout: "", stderr: expect.stringContaining("Every image must come from") };
    await expect(build(folderOf("link-and-validate", FOREIGN_IMAGE))).rejects.toMatchObject(failure);
  });

  test.each([
    { rule: "passes", kind: "RoleBinding", want: read("propagate-a-value/built.yaml") },
    { rule: "fails", kind: "Role", want: expect.stringContaining("wrong kind") },
  ])("after a transformer, a validator $rule", async ({ kind, want }) => {
    const annotations = { ...LOCAL, "config.kubernetes.io/function": "exec: {path: resourcegraph}" };
    const validations = [{ target: {}, expression: `\${self.kind == "${kind}"}`, message: "wrong kind" }];
    const folder = folderOf("propagate-a-value", {
      "rules.yaml": stringify(graph({ metadata: { name: "rules", annotations }, validations })),
      "kustomization.yaml": `${read("propagate-a-value/package/kustomization.yaml")}validators: [rules.yaml]\n`,
    });
    expect(
      await build(folder).then(
        ({ stdout }) => stdout,
        ({ stderr }) => stderr,
      ),
    ).toEqual(want);
  });
});

describeWith("KPT", "kpt", () => {
  const kpt = (folder: string, ...args: string[]) => call(process.env.KPT!, ["fn", ...args], folder);
  const render = (folder: string) => kpt(folder, "render", "--allow-exec");

  test.each(EXAMPLES)("%s renders to its rendered/, and a second run changes no byte", async (example) => {
    const folder = folderOf(example);
    await render(folder);
    const files = filesIn(folder);
    expect({ ...files, Kptfile: files.Kptfile.split(/^status:/m)[0] }).toEqual(renderedFiles(example));
    await render(folder);
    expect(filesIn(folder)).toEqual(files);
  });

  test("eval takes schema from the command line", async () => {
    const folder = folderOf("annotate-everything");
    const want = renderedFiles("annotate-everything");
    for (let run = 0; run < 2; run++) {
      await kpt(folder, "eval", "--exec", "resourcegraph fn", "--", "value=bar");
      expect(filesIn(folder)).toEqual({ ...want, "app.yaml": want["app.yaml"].replaceAll("hello world", "bar") });
    }
  });

  test("a selector for the graph's own objects keeps a second run from making them again", async () => {
    const selectors = `selectors: [{kind: Team}, {annotations: {${OWNER}: g}}]`;
    const folder = folderOf(undefined, {
      Kptfile: `${read("generate-resources/package/Kptfile").trimEnd()}\n      ${selectors}\n`,
      "graph.yaml": stringify(graph({ resources: [{ id: "made", template: configMap("made") }] })),
      "team.yaml": stringify({ apiVersion: "example.org/v1", kind: "Team", metadata: { name: "a" } }),
    });
    await render(folder);
    await render(folder);
    expect(filesIn(folder)["configmap_made.yaml"].match(/^kind:/gm)).toHaveLength(1);
  });

  test("what kpt itself writes against YAML's rules on indentation is understood", async () => {
    const text =
      "apiVersion: v1\nkind: A\nmetadata: {name: a}\ntext: 'one\n\n  '\nmap: {\n  a: [1], # why\n  b: 2\n}\n";
    const folder = folderOf("annotate-everything", { "a.yaml": text });
    await render(folder);
    expect(filesIn(folder)["a.yaml"]).toMatch(/foo: hello world.*# why/s);
  });

  test("a failed rule is shown with its item, and no resource is written", async () => {
    const folder = folderOf("link-and-validate", FOREIGN_IMAGE);
    const stderr = expect.stringMatching(/\[error\] apps\/v1\/Deployment\/orders: .*Every image must come from/);
    await expect(render(folder)).rejects.toMatchObject({ stderr });
    expect(filesIn(folder)["orders.yaml"]).toBe(FOREIGN_IMAGE["orders.yaml"]);
  });

  test("a generated file keeps its new name and comments, and one no longer made is deleted", async () => {
    const quota = `# Agreed in May.\n${read("generate-resources/rendered/resourcequota_checkout.yaml")}`;
    const folder = folderOf("generate-resources", {
      "graph.yaml": read("generate-resources/package/graph.yaml").replace("40, search: 25", "50"),
      "moved.yaml": quota,
      "search.yaml": read("generate-resources/rendered/resourcequota_search.yaml"),
    });
    await render(folder);
    expect(Object.keys(filesIn(folder))).toEqual(["Kptfile", "graph.yaml", "kustomization.yaml", "moved.yaml"]);
    expect(filesIn(folder)["moved.yaml"]).toBe(quota.replace('"40"', '"50"'));
  });
});
