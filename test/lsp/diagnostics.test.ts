import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  applied,
  HEAD,
  IMPORTS,
  IN_SUBNET,
  inComposition,
  MODULE_HEAD,
  sharedEditor,
  textIn,
  WITH_VPC,
} from "./editor";

const editor = sharedEditor();

/** Each diagnostic's code, and the text that it underlines. */
const underlined = async (text: string) =>
  (await editor.diagnose(text)).map(({ code, range }) => [code, textIn(text, range)]);

describe.each([
  ["LF", (text: string) => text],
  ["CRLF", (text: string) => text.replaceAll("\n", "\r\n")],
  ["a byte order mark", (text: string) => `\ufeff${text}`],
  ["a Composition around it", (text: string) => `# né 😀\n---\n${inComposition(text)}`],
])("with %s, just the slip is underlined", (_, saved) => {
  test.each([
    ["in plain text", "parent: ${vcp.status.id}"],
    ["past text that is not ASCII", "parent: né-😀-日本-${vcp.status.id}"],
    ["in double quotes, past escapes", 'parent: "\\u00e9\\U0001F600\\t${\\"😀\\" + vcp.status.id}"'],
    ["in single quotes, past doubled ones", "parent: '${''é'' + vcp.status.id}'"],
    ["in a literal block", "parent: |\n          😀\n\n            ${vcp.status.id}"],
    ["in a folded block", "parent: >-\n          ${'é' +\n          vcp.status.id}"],
    ["past an escaped space at the start of a line", 'parent: "é\n\n          \\  ${vcp.status.id}"'],
    ["in quotes over several lines", 'parent: "é\n          ${vcp.status.id}"'],
  ])("%s", async (_, line) => {
    expect(await underlined(saved(`${IN_SUBNET}${line}\n`))).toEqual([["unknown-name", "vcp"]]);
  });
});

test("the diagnostics are those of check", async () => {
  const text = inComposition(
    `${IN_SUBNET}tier: premum\n        parent: \${schema.spec.note}\n  - id: unused\n    def: { a: 1 }\n`,
  );
  writeFileSync(join(editor.root, "same.yaml"), text);
  const rows = JSON.parse((await editor.command("check @ --format json")).stdout);
  expect(rows).toHaveLength(3);
  expect(await editor.diagnose(text, "same.yaml")).toEqual(
    rows.map(({ line, column, endLine, endColumn, severity, code, message, hint }) => ({
      source: "resourcegraph",
      severity: severity === "error" ? 1 : 2,
      code,
      message: [message, hint].join(" ").trim(),
      range: { start: { line: line - 1, character: column - 1 }, end: { line: endLine - 1, character: endColumn - 1 } },
    })),
  );
});

test.each([
  ["nothing in a sound graph", WITH_VPC, []],
  ["broken YAML", `${IN_SUBNET}é😀: [a, "b\n`, [["unreadable-file", '"b']]],
  ["a module", `${MODULE_HEAD}outputs: { a: "\${inputs.nothing}" }`, [["unknown-field", "nothing"]]],
  ["a missing module", `${HEAD}imports:\n  - { name: a, from: gone.yaml }\n`, [["unreadable-file", "gone.yaml }"]]],
  [
    "a test file",
    "apiVersion: kro.fn.crossplane.io/v1alpha1\nkind: ResourceGraphTest\ncomposition: a\ntests:\n  - { name: a, xr: b, steps: [assert: [waitin == 1]] }",
    [["unknown-name", "waitin"]],
  ],
  [
    "a graph whose keys are in single quotes",
    "'kind': 'ResourceGraph'\n'context': { a: '${b}' }",
    [["unknown-name", "b"]],
  ],
  ["nothing in a Helm template", `${HEAD}{{- if .Values.on }}\nresources: []\n{{- end }}\n`, []],
])("it finds %s", async (_, text, expected) => {
  expect(await underlined(text)).toEqual(expected);
});

test("a mistake in a module is shown at the import, and points into the module", async () => {
  const module = `${MODULE_HEAD}outputs:\n  a: \${nothing}\n`;
  writeFileSync(join(editor.root, "lib/broken.yaml"), module);
  const text = `${HEAD}imports:\n  - { name: a, from: lib/broken.yaml }\nresources:\n  - { id: b, module: a }\n`;
  const [{ range, message, relatedInformation }] = await editor.diagnose(text);
  expect([textIn(text, range), message]).toEqual([
    "lib/broken.yaml",
    expect.stringMatching(/^In broken.yaml, line 4: Nothing is called/),
  ]);
  const [{ location }] = relatedInformation;
  expect([location.uri, textIn(module, location.range)]).toEqual([editor.uri("lib/broken.yaml"), "nothing"]);
});

/** What each quick fix of the first diagnostic makes of a text. */
async function fixed(text: string) {
  const [diagnostic] = await editor.diagnose(text);
  const params = {
    textDocument: { uri: editor.uri() },
    range: diagnostic.range,
    context: { diagnostics: [diagnostic] },
  };
  const actions = await editor.client.request("textDocument/codeAction", params);
  for (const action of actions) expect(action).toMatchObject({ kind: "quickfix", diagnostics: [diagnostic] });
  return actions.map(({ edit }) => applied(text, edit.changes[editor.uri()]));
}

test.each([
  ["an id", 'parent: "😀${vcp.status.id}"', 'parent: "😀${vpc.status.id}"'],
  ["a field", "parent: ${vpc.statsu.id}", "parent: ${vpc.status.id}"],
  ["a method", "parent: ${vpc.status.id.trmi()}", "parent: ${vpc.status.id.trim()}"],
  ["a template's key", "regoin: a", "region: a"],
  ["an enum's value", "tier: 'premum'", "tier: 'premium'"],
  ["a value with an anchor", "tier: &a premum", "tier: &a premium"],
  ["a value that YAML would take for a bool", "tier: onn", 'tier: "on"'],
  [
    "a field that is spelt much like its node",
    "parent: ${names.name2}\n  - { id: names, def: { name: a } }",
    "parent: ${names.name}\n  - { id: names, def: { name: a } }",
  ],
  [
    "a field that is no plain word",
    "parent: ${cfg.my_key}\n  - { id: cfg, def: { my-key: a } }",
    "parent: ${cfg.`my-key`}\n  - { id: cfg, def: { my-key: a } }",
  ],
  ["a key of the graph", "region: a\n    dependOn: [vpc]", "region: a\n    dependsOn: [vpc]"],
  ["an id in dependsOn", "region: a\n    dependsOn: [vcp]", "region: a\n    dependsOn: [vpc]"],
])("a quick fix corrects %s", async (_, wrong, right) => {
  expect(await fixed(IN_SUBNET + wrong)).toEqual([IN_SUBNET + right]);
  expect((await editor.diagnose(IN_SUBNET + right)).filter(({ severity }) => severity === 1)).toEqual([]);
});

test("a quick fix corrects a module's input", async () => {
  const use = `${HEAD}${IMPORTS}resources:\n  - id: net\n    module: network\n    inputs: `;
  expect(await fixed(`${use}{ region: a, teir: basic }`)).toEqual([`${use}{ region: a, tier: basic }`]);
});

test("an optional field whose name is escaped is fixed too", async () => {
  const graph = (field: string) => `${HEAD}imports:
  - name: m
    source:
      inputs: { properties: { log-level: { type: string } } }
      resources:
        - id: a
          template: { apiVersion: v1, kind: ConfigMap, data: { b: '\${inputs.${field}}' } }
resources: [{ id: c, module: m }]
`;
  expect(await fixed(graph("log__dash__level"))).toContain(graph('?log__dash__level.orValue("")'));
});

test.each([
  [
    "both ways",
    "parent: ${schema.spec.note}",
    ["parent: ${schema.spec.?note}", 'parent: ${schema.spec.?note.orValue("")}'],
  ],
  [
    "with a fallback where an optional does not fit",
    "count: ${schema.spec.replicas + 1}",
    ["count: ${schema.spec.?replicas.orValue(0) + 1}"],
  ],
  [
    "with quotes that suit the scalar's",
    'parent: "${schema.spec.note.trim()}"',
    ["parent: \"${schema.spec.?note.orValue('').trim()}\""],
  ],
])("an optional field is fixed %s", async (_, wrong, rights) => {
  const results = await fixed(IN_SUBNET + wrong);
  expect(results).toEqual(rights.map((right) => IN_SUBNET + right));
  for (const result of results) expect(await editor.diagnose(result)).toEqual([]);
});
