// The text that the import prints, and the command around it.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stringify } from "yaml";
import { documentsIn, folder, THING, xr } from "../offline/run";
import { imported, native, withFunction, XRD } from "./compositions";
import { copy, FULL_SPEC, resourceOf } from "./patch-rules";

const HEAD = `# The shop's databases.
apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata:
  name:   'apps'   # odd, and kept
spec:
  compositeTypeRef: {apiVersion: example.org/v1, kind: App}
`;

const NATIVE = `${HEAD}  resources:
  # The main one.
  - name: main-db
    base:
      apiVersion: example.org/v1
      kind: Thing
      metadata:
        name: ignored
      spec:
        mode: 0644 # as in chmod
        id: 9007199254740993
        zones: [a, b]
        script: |
          # no comment
          echo \${HOME}
        tier: ""
    patches:
    # Set by the team.
    - fromFieldPath: spec.tier
      # toFieldPath: spec.class
  writeConnectionSecretsToNamespace: prod
---
# Another document.
{apiVersion: v1,   kind: Namespace}
`;

const CONVERTED = `${HEAD}  mode: Pipeline
  pipeline:
  - step: resources
    functionRef:
      name: function-resourcegraph
    input:
      apiVersion: kro.fn.crossplane.io/v1alpha1
      kind: ResourceGraph
      options:
        autoReady: true
      resources:
      # The main one.
      - id: mainDb
        key: main-db
        template:
          apiVersion: example.org/v1
          kind: Thing
          spec:
            mode: 0644 # as in chmod
            id: 9007199254740993
            zones: [a, b]
            script: |
              # no comment
              echo \${"\${HOME}"}
            # Set by the team.
            # toFieldPath: spec.class
            tier: \${schema.spec.tier}
  writeConnectionSecretsToNamespace: prod
---
# Another document.
{apiVersion: v1,   kind: Namespace}
`;

test.each([
  ["as it is", NATIVE],
  ["with a BOM and CRLF", `\ufeff${NATIVE.replaceAll("\n", "\r\n")}`],
  ["in UTF-16", Buffer.from(`\ufeff${NATIVE}`, "utf16le")],
])("a file %s keeps its comments, its spellings and all the rest", async (_, file) => {
  expect(await imported(file, "--strict")).toMatchObject({ code: 0, stdout: CONVERTED, codes: ["no-effect"] });
});

const BEFORE = `${HEAD}  pipeline:
    - step: first # not ours
      functionRef: {name: function-kcl}
`;
const AFTER = `
    - step: ready
      functionRef: {name: function-auto-ready}
`;
const stepWith = (base: string) => `    - functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        resources:
          - name: a
            base: ${base}
      step: patches
`;

test("the other steps stay as they are written", async () => {
  const { stdout, graph } = await imported(BEFORE + stepWith("{apiVersion: example.org/v1, kind: Thing}") + AFTER);
  expect(stdout.startsWith(`${BEFORE}    - functionRef:\n        name: function-resourcegraph\n`)).toBe(true);
  expect(stdout.endsWith(`      step: patches\n${AFTER}`)).toBe(true);
  expect(graph).toEqual({
    apiVersion: "kro.fn.crossplane.io/v1alpha1",
    kind: "ResourceGraph",
    resources: [{ id: "a", template: THING }],
  });
});

test("an alias of something that is replaced keeps its value", async () => {
  const { steps, stdout } = await imported(
    `${BEFORE}${stepWith("&base {apiVersion: example.org/v1, kind: Thing}")}${AFTER}      input: *base\n`,
  );
  expect(steps.map(({ input }) => input?.kind)).toEqual([undefined, "ResourceGraph", "Thing"]);
  expect(stdout.match(/#.*/g)).toEqual(["# The shop's databases.", "# odd, and kept", "# not ours"]);
});

test.each([
  ["mode: Resources", NATIVE],
  [
    "a step",
    `${HEAD}  pipeline:
    - step: patches
      functionRef:
        name: function-patch-and-transform
      input:
        apiVersion: pt.fn.crossplane.io/v1beta1
        kind: Resources
        patchSets:
          - name: common
            patches:
              - fromFieldPath: spec.tier
        resources:
${["a", "b", "c"]
  .map(
    (name) => `          - name: ${name}
            base:
              apiVersion: example.org/v1
              kind: Thing
              metadata: {}
            patches:
              - type: PatchSet
                patchSetName: common
              - fromFieldPath: spec.tier
                toFieldPath: spec.size
                transforms:
                  - type: map
                    map:
                      gold: large
`,
  )
  .join("")}`,
  ],
  ["a document that is written anew", `${HEAD}  <<: {mode: Resources}\n${NATIVE.slice(HEAD.length)}`],
])("each comment of %s comes out once", async (_, file) => {
  const commented = file.replace(/^[^#|\n]*:[^#|\n]*$/gm, (line, at) => `${line} # at ${at}`);
  const commentsIn = (text: string) => text.match(/# at \d+/g)?.sort();
  expect(commentsIn((await imported(commented)).stdout)).toEqual(commentsIn(commented));
});

describe.each([
  ["YAML", (value: object) => stringify(value)],
  ["JSON", (value: object) => JSON.stringify(value)],
])("in %s, mode: Resources gives way to the pipeline", (_, write) => {
  test.each([
    { rule: "alone", rest: {}, codes: [] },
    { rule: "and so do steps that never ran", rest: { pipeline: [{ step: "unused" }] }, codes: ["no-effect"] },
  ])("$rule", async ({ rest, codes }) => {
    const result = await imported(write(native([{ name: "a", base: THING }], { mode: "Resources", ...rest })));
    const { mode, pipeline } = documentsIn(result.stdout)[0].spec;
    expect([mode, pipeline.map(({ step }) => step), result.codes]).toEqual(["Pipeline", ["resources"], codes]);
  });
});

test("of two entries with one key the later counts, as with kubectl", async () => {
  const { node, codes } = await imported(
    NATIVE.replace("    base:", "    patches:\n    - fromFieldPath: spec.name\n    base:"),
  );
  expect([node("mainDb").template.spec.name, codes]).toEqual([undefined, ["no-effect", "no-effect"]]);
});

test("every Composition of a list is converted, and the XRD may be beside them", async () => {
  const items = [XRD, native([resourceOf({ patches: [] })]), withFunction([resourceOf({ patches: [] })])];
  const { stdout } = await folder({
    "all.yaml": stringify({ apiVersion: "v1", kind: "List", items }, { aliasDuplicateObjects: false }),
  })("import @all.yaml");
  expect(documentsIn(stdout)[0].items.map(({ spec }) => spec.pipeline?.[0].input.kind)).toEqual([
    undefined,
    "ResourceGraph",
    "ResourceGraph",
  ]);
});

test.each([
  [
    "unnamed resources",
    native([{ base: THING }, { base: THING }]),
    "name the resources of the old Composition resource-0, resource-1",
  ],
  [
    "spec.environment",
    native([{ name: "a", base: THING }], { environment: { environmentConfigs: [{ ref: { name: "a" } }] } }),
    "install function-environment-configs.",
  ],
])("%s: a warning, a comment in the output, and a failure under --strict", async (_, composition, step) => {
  const { code, stdout, stderr } = await imported(composition);
  expect([code, (await imported(composition, "--strict")).code]).toEqual([0, 1]);
  expect(stderr).toMatch(new RegExp(`warning: .* Before the switch: ${step}`));
  expect(stdout).toContain(`# Before the switch: ${step}`);
});

test.each([
  ["import @c.yaml", "Give it with --xrd."],
  ["import @xrd.yaml", "It holds no Composition with mode: Resources"],
  ["import @done.yaml --xrd @xrd.yaml", "It holds no Composition with mode: Resources"],
])("%s is refused", async (line, cause) => {
  const result = await folder({ "c.yaml": NATIVE, "done.yaml": CONVERTED, "xrd.yaml": XRD })(line);
  expect(result).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(cause) });
});

describe.each([
  ["mode: Resources", NATIVE],
  ["a patch-and-transform step", withFunction([])],
])("given %s", (_, composition) => {
  test.each(["render @xr.yaml @c.yaml", "plan @xr.yaml @c.yaml", "graph @c.yaml", "check @c.yaml", "check @"])(
    "%s points to import",
    async (line) => {
      const { code, stdout, stderr } = await folder({ "c.yaml": composition, "xr.yaml": xr() })(line);
      expect([code, stdout + stderr]).toEqual([1, expect.stringContaining('Convert it with "resourcegraph import".')]);
    },
  );
});

test("--tests writes a test that passes until the graph changes, and overwrites nothing", async () => {
  const composition = stringify(withFunction([resourceOf({ patches: [copy("other")] })]));
  const run = folder({ "c.yaml": composition, "xrd.yaml": XRD, "a/xr.yaml": xr(FULL_SPEC), "b/xr.yaml": xr() });
  const line = "import @c.yaml --xrd @xrd.yaml --output @new.yaml --tests @a/xr.yaml @b/xr.yaml";
  expect(await run(line)).toMatchObject({
    code: 0,
    stdout: "",
    stderr: expect.stringContaining("Wrote new.test.yaml"),
  });
  expect(await run("test @")).toMatchObject({ code: 0 });
  const path = join(run.root, "new.yaml");
  writeFileSync(path, readFileSync(path, "utf8").replace("?other", "?name"));
  expect(await run(line)).toMatchObject({ code: 1, stderr: expect.stringContaining("--tests overwrites nothing") });
  expect(await run("test @")).toMatchObject({ code: 1, stdout: expect.stringContaining("snapshot-differs") });
});

test("a list that was one line stays one line, however long", async () => {
  const zones = `zones: [${Array(40).fill("zone").join(", ")}]`;
  expect((await imported(NATIVE.replace("zones: [a, b]", zones))).stdout).toContain(zones);
});

describe("plan --against the original", () => {
  const plan = async (original: object) => {
    const files = { "old.yaml": original, "new.yaml": (await imported(original)).stdout, "xr.yaml": xr() };
    return folder(files)("plan @xr.yaml @new.yaml --against @old.yaml");
  };

  test("asks for the function of a step", async () => {
    const { code, stdout } = await plan(withFunction([resourceOf({ patches: [] })]));
    expect([code, stdout]).toEqual([0, expect.stringContaining("run it with --function")]);
  });

  test("says what to give in place of mode: Resources", async () => {
    const { code, stderr } = await plan(native([resourceOf({ patches: [] })]));
    expect([code, stderr]).toEqual([1, expect.stringContaining("crossplane beta convert pipeline-composition")]);
  });
});
