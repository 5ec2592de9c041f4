import { configMap, graph, listOf, LOCAL, OWNER, PATH, run, runText } from "./lists";

const FROM_KPT = { "internal.kpt.dev/upstream-identifier": "|ConfigMap|default|a" };

const ref = (id: string, metadata: object, kind = "ConfigMap") => ({
  id,
  externalRef: { apiVersion: "v1", kind, metadata },
});
const made = (name: string, data?: object, owner = "g") => configMap(name, data, { annotations: { [OWNER]: owner } });
const makes = (name: string, data?: object) => graph({ resources: [{ id: "out", template: configMap(name, data) }] });
const mark = (target?: object) => ({ target, body: { data: { hit: "1" } } });
const hit = (item: object) => ({ ...item, data: { hit: "1" } });

const KPTFILE = { apiVersion: "kpt.dev/v1", kind: "Kptfile", metadata: { name: "pkg" } };
const SETTINGS = configMap("settings", undefined, { annotations: LOCAL });
const MARKS_ALL = graph({ patches: [mark()] });
const ECHO = makes("out", { v: "${schema.data.v}" });
const SECRET = { apiVersion: "v1", kind: "Secret", metadata: { name: "s" }, stringData: { key: "swordfish" } };
const WIDGET = { apiVersion: "example.org/v1", kind: "Widget", metadata: { name: "w" }, spec: {} };
const CRD = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.example.org" },
  spec: {
    group: "example.org",
    names: { kind: "Widget" },
    versions: [
      {
        name: "v1",
        schema: {
          openAPIV3Schema: {
            type: "object",
            properties: { spec: { type: "object", properties: { size: { type: "string", default: "small" } } } },
          },
        },
      },
    ],
  },
};
const SIZED = makes("out", { v: "${schema.spec.size}" });

test.each([
  { rule: "a rendered object is added, and marked", items: [], config: makes("a"), want: [made("a")] },
  {
    rule: "kpt's ConfigMap is schema, and no part of the owner",
    items: [ECHO],
    config: configMap("function-input", { v: "1" }),
    want: [ECHO, made("out", { v: "1" })],
  },
  {
    rule: "any other schema's name is",
    items: [ECHO],
    config: configMap("one", { v: "1" }),
    want: [ECHO, made("out", { v: "1" }, "g/one")],
  },
  { rule: "with no config the graph is among the items", items: [makes("a")], want: [makes("a"), made("a")] },
  {
    rule: "an object replaces its namesake in any version, in that item's file",
    items: [{ ...configMap("a", { old: "1" }, { annotations: { [PATH]: "x.yaml" } }), apiVersion: "v2" }],
    config: makes("a"),
    want: [configMap("a", undefined, { annotations: { [PATH]: "x.yaml", [OWNER]: "g" } })],
  },
  {
    rule: "it does so even when a patch moves it",
    items: [configMap("a", { old: "1" })],
    config: { ...makes("a"), patches: [{ body: { metadata: { namespace: "n" } } }] },
    want: [configMap("a", undefined, { namespace: "n", annotations: { [OWNER]: "g" } })],
  },
  {
    rule: "kpt's annotations outlast the object, unless the graph sets them, and no others do",
    items: [configMap("a", { old: "1" }, { annotations: { ...FROM_KPT, "internal.kpt.dev/set": "old", note: "x" } })],
    config: { ...makes("a"), patches: [{ body: { metadata: { annotations: { "internal.kpt.dev/set": "new" } } } }] },
    want: [configMap("a", undefined, { annotations: { ...FROM_KPT, "internal.kpt.dev/set": "new", [OWNER]: "g" } })],
  },
  {
    rule: "a run prunes only what has its own mark",
    items: [made("gone"), made("theirs", undefined, "g/other"), configMap("mine")],
    config: graph(),
    want: [made("theirs", undefined, "g/other"), configMap("mine")],
  },
  { rule: "it may prune everything", items: [made("gone")], config: graph(), want: [] },
  {
    rule: "a key cannot displace an item",
    items: [configMap("a")],
    config: graph({ resources: [{ id: "out", key: "ConfigMap a", template: configMap("b") }] }),
    want: [configMap("a"), made("b")],
  },
  {
    rule: "a template's id is the rendered object, and nothing waits to be ready",
    items: [],
    config: graph({
      options: { orderedDeletion: true, autoReady: true },
      resources: [
        { id: "a", template: configMap("a", { k: "v" }), readyWhen: ["${a.data.k == 'never'}"] },
        { id: "b", template: configMap("b", { k: "${a.data.k}" }), dependsOn: ["a"] },
      ],
      status: { fails: "${schema.spec.x}" },
      context: { fails: "${schema.spec.x}" },
    }),
    want: [made("a", { k: "v" }), made("b", { k: "v" })],
  },
  {
    rule: "a ref looks in every namespace, but not at what the graph made",
    items: [configMap("x", undefined, { namespace: "n" }), made("out", { count: "0" })],
    config: graph({
      resources: [
        ref("all", { selector: {} }),
        { id: "out", template: configMap("out", { count: "${string(size(all))}" }) },
      ],
    }),
    want: [configMap("x", undefined, { namespace: "n" }), made("out", { count: "1" })],
  },
  {
    rule: "patches skip the graph, the Kptfile, local config and what has no name",
    items: [MARKS_ALL, KPTFILE, SETTINGS, { resources: [] }, configMap("a")],
    config: MARKS_ALL,
    want: [MARKS_ALL, KPTFILE, SETTINGS, { resources: [] }, hit(configMap("a"))],
  },
  {
    rule: "unless the target names them",
    items: [KPTFILE, SETTINGS],
    config: graph({ patches: ["pkg", "settings"].map((name) => mark({ metadata: { name } })) }),
    want: [hit(KPTFILE), hit(SETTINGS)],
  },
  {
    rule: "both of two equal items are patched",
    items: [configMap("a"), configMap("a")],
    config: MARKS_ALL,
    want: [hit(configMap("a")), hit(configMap("a"))],
  },
  {
    rule: "a ref sees earlier patches, in later patches, selectors and rules",
    items: [configMap("a"), configMap("b")],
    config: graph({
      resources: [ref("a", { name: "a" }), ref("chosen", { selector: { matchLabels: { k: "v" } } })],
      patches: [
        { target: { metadata: { name: "a" } }, body: { metadata: { labels: { k: "v" } } } },
        { target: { metadata: { name: "b" } }, body: { data: { k: "${a.metadata.labels.k}${size(chosen)}" } } },
      ],
      validations: [{ expression: "${has(a.metadata.labels)}", message: "not patched" }],
    }),
    want: [configMap("a", undefined, { labels: { k: "v" } }), configMap("b", { k: "v1" })],
  },
  {
    rule: "the tools' annotations are neither seen nor removed",
    items: [configMap("a", undefined, { annotations: { [PATH]: "a.yaml", "config.k8s.io/id": "1" } })],
    config: graph({
      patches: [{ body: { seen: "${has(self.metadata.annotations)}", metadata: { annotations: null } } }],
    }),
    want: [
      { ...configMap("a", undefined, { annotations: { [PATH]: "a.yaml", "config.k8s.io/id": "1" } }), seen: false },
    ],
  },
  {
    rule: "a CRD among the items gives schema its defaults",
    items: [CRD, SIZED],
    config: WIDGET,
    want: [CRD, SIZED, made("out", { v: "small" }, "g/w")],
  },
])("$rule", ({ items, config, want }) => {
  const answer = run(items, config);
  expect({ items: answer.items, report: answer.report, failed: answer.failed }).toEqual({
    items: want,
    report: "",
    failed: false,
  });
  expect(runText(answer.output).output).toBe(answer.output);
});

test("a regenerated item keeps its file and its comments, and a pruned one takes its own along", () => {
  const item = (name: string, value: string) =>
    `# About ${name}\n- apiVersion: v1\n  kind: ConfigMap\n  data:\n    k: '${value}' # agreed\n  metadata:\n    name: ${name}\n` +
    `    annotations:\n      ${PATH}: 'moved.yaml'\n      ${OWNER}: g\n  # End of ${name}\n`;
  const config = makes("a", { k: "new" });
  expect(runText(listOf(item("gone", "") + item("a", "old"), config)).output).toBe(listOf(item("a", "new"), config));
});

const twins = ["m", "n"].map((namespace) => configMap("a", undefined, { namespace }));
const readsA = graph({
  resources: [ref("a", { name: "a" }), { id: "out", template: configMap("${a.metadata.name}-out") }],
});
const twice = (template: object) => graph({ resources: ["a", "b"].map((id) => ({ id, template })) });

test.each([
  { rule: "no graph", config: configMap("input"), says: "There is no graph" },
  {
    rule: "two graphs",
    items: [graph({}, "one"), graph({}, "two")],
    says: "2 ResourceGraphs among the items (one, two)",
  },
  { rule: "a mistake in the graph", config: makes("${nope}"), says: "nope" },
  { rule: "a field that the CRD lacks", items: [CRD, makes("${schema.spec.sise}")], config: WIDGET, says: '"size"' },
  { rule: "schema, when there is none", config: ECHO, says: "There is no schema" },
  {
    rule: "a ref that finds nothing",
    config: readsA,
    says: 'resource "out": Data is missing, and no cluster will supply it: "a": ConfigMap a was not found.',
  },
  {
    rule: "a ref that finds two",
    items: twins,
    config: readsA,
    says: "ConfigMap a matches 2 objects. Give its namespace.",
  },
  ...[undefined, "m"].map((namespace) => ({
    rule: `a ref that finds two in ${namespace ?? "no namespace"}`,
    items: ["1", "2"].map((v) => configMap("a", { v }, { namespace })),
    config: readsA,
    says: "ConfigMap a matches 2 objects. No namespace tells them apart, so rename or remove all but one.",
  })),
  {
    rule: "a patch that would wait",
    config: graph({ patches: [{ body: { a: "${self.status.id}" } }] }),
    says: 'patches[0], on "ConfigMap keep": Data is missing',
  },
  {
    rule: "a rule that would wait",
    config: graph({
      resources: [ref("a", { name: "a" })],
      validations: [{ expression: "${has(a.data)}", message: "m", severity: "Warning" }],
    }),
    says: "validations[0]: Data is missing",
  },
  {
    rule: "a name that matches nothing",
    config: graph({ patches: [mark({ metadata: { name: "typo" } })] }),
    says: "matches no resource",
  },
  {
    rule: "a [k=v] that matches nothing in a named target",
    config: graph({ patches: [{ target: { metadata: { name: "keep" } }, set: [{ path: "l.[k=v].x", value: 1 }] }] }),
    says: "This path matches nothing",
  },
  {
    rule: "an object with no name",
    config: twice({ apiVersion: "v1", kind: "ConfigMap" }),
    says: '"a" has no metadata.name',
  },
  { rule: "one object made twice", config: twice(configMap("x")), says: '"a" and "b" are the same object' },
  {
    rule: "an object with two namesakes",
    items: [configMap("a"), configMap("a")],
    config: makes("a"),
    says: "more than one item",
  },
  {
    rule: "a patch that removes a name",
    config: graph({ patches: [{ body: { metadata: null } }] }),
    says: "with no metadata.name",
  },
  {
    rule: "a nameless graph that makes objects",
    config: { ...makes("a"), metadata: {} },
    says: "needs a metadata.name",
  },
])("$rule fails, and the items come back as they came", ({ items = [], config, says }) => {
  const input = listOf([...items, configMap("keep"), made("stale")], config);
  const { failed, output, report, results } = run([...items, configMap("keep"), made("stale")], config);
  expect({ failed, start: output.slice(0, input.length) }).toEqual({ failed: true, start: input });
  expect(results[0]).toMatchObject({ severity: "error", message: expect.stringContaining(says) });
  expect(report).toContain(says);
});

test.each([
  { severity: "Fatal", word: "error", failed: true },
  { severity: "Warning", word: "warning", failed: false },
])("a $severity rule names each item and its file", ({ severity, word, failed }) => {
  const annotations = { [PATH]: "a.yaml", "internal.config.kubernetes.io/index": "2" };
  const validations = [{ target: {}, expression: "${has(self.data)}", message: "It is empty.", severity }];
  const answer = run([configMap("a", undefined, { namespace: "n", annotations })], { ...makes("b"), validations });
  const type = { apiVersion: "v1", kind: "ConfigMap" };
  const message = 'validations[0], on "ConfigMap n/a": It is empty. [rule-failed]';
  expect(answer.failed).toBe(failed);
  expect(answer.results).toEqual([
    { severity: word, message: expect.stringContaining('on "out"'), resourceRef: { ...type, name: "b" } },
    {
      severity: word,
      message,
      resourceRef: { ...type, name: "a", namespace: "n" },
      file: { path: "a.yaml", index: 2 },
    },
  ]);
  expect(answer.report).toContain(`${word}: a.yaml: ${message}\n`);
  expect(runText(answer.output).output).toBe(answer.output);
});

const fails = (message: string, target?: object) => ({ validations: [{ target, expression: "${false}", message }] });
const secret = ref("s", { name: "s" }, "Secret");

test.each([
  { rule: "as self", items: [SECRET], config: graph(fails("${self.stringData.key}", {})) },
  { rule: "through a ref", items: [SECRET], config: graph({ resources: [secret], ...fails("${s.stringData.key}") }) },
  { rule: "as schema", items: [graph(fails("${schema.stringData.key}"))], config: SECRET },
  {
    rule: "in a failed conversion",
    items: [SECRET],
    config: graph({ patches: [{ body: { n: "${int(self.stringData.key)}" } }] }),
  },
  {
    rule: "in a rendered name",
    items: [SECRET],
    config: graph({
      resources: [secret, { id: "out", template: configMap("${s.stringData.key}") }],
      ...fails("m", { ids: ["out"] }),
    }),
  },
  {
    rule: "in a patched name",
    items: [SECRET],
    config: graph({ patches: [{ body: { metadata: { name: "${self.stringData.key}" } } }], ...fails("m", {}) }),
  },
])("no result quotes a Secret $rule", ({ items, config }) => {
  const { failed, results, report } = run(items, config);
  expect(failed).toBe(true);
  expect(JSON.stringify(results) + report).not.toContain("swordfish");
});

test("written lists, optional text, pruning and keys work over files", () => {
  const template = configMap("${team}-${n}", { note: "n-${d[?n]}" });
  const resources = [
    { id: "d", def: '${{"a1": "x"}}' },
    { id: "out", forEach: [{ team: ["a"] }, { n: ["${team}1", "${team}2"] }], template },
  ];
  const patches = [{ target: { keys: ["out-a-a1", "given"] }, body: { data: { hit: "1" } } }];
  const { items } = run([configMap("given")], graph({ options: { pruneEmpty: true }, resources, patches }));
  expect(items.map(({ metadata, data }) => [metadata.name, data])).toEqual([
    ["given", undefined],
    ["a-a1", { note: "n-x", hit: "1" }],
    ["a-a2", undefined],
  ]);
});

describe.each(["a", "runtime.optional(a).value()"])("a wide map that patches read as %s.data", (a) => {
  const wide = Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`k${n}`, "v"]));
  const first = { ...wide, first: "1" };
  const set = (name: string, path: string, value: string) => ({
    target: { metadata: { name } },
    set: [{ path, value }],
  });
  const dataAfter = (...patches: object[]) =>
    run(
      [configMap("a", wide), configMap("b")],
      graph({ resources: [ref("a", { name: "a" })], patches: [set("a", "data.first", "1"), ...patches] }),
    ).items.map(({ data }) => data);

  test("does not change with later patches of its object", () => {
    const data = dataAfter(set("b", "data", `\${${a}.data}`), set("a", "data.second", "2"));
    expect(data).toEqual([{ ...first, second: "2" }, first]);
  });

  test("shows each patch that came before", () => {
    const size = `\${string(size(${a}.data))}`;
    const [, b] = dataAfter(set("b", "data.before", size), set("a", "data.second", "2"), set("b", "data.after", size));
    expect(b).toEqual({ before: "301", after: "302" });
  });

  test("can be written into itself", () => {
    expect(dataAfter(set("a", "data.copy", `\${${a}.data}`))[0]).toEqual({ ...first, copy: first });
  });
});
