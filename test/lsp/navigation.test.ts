import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import {
  CURSOR,
  FILES,
  HEAD,
  IMPORTS,
  IN_SUBNET,
  inComposition,
  MODULE_HEAD,
  NETWORK_MODULE,
  sharedEditor,
  textIn,
  WITH_VPC,
} from "./editor";

const USES_NETWORK = `${HEAD}${IMPORTS}resources:\n  - id: net\n    module: network\n    inputs: { region: a }\n`;

const editor = sharedEditor({ ...FILES, "other.yaml": `${USES_NETWORK}status:\n  vpcId: \${net.vpcId}\n` });

test.each([
  ["a field", `${IN_SUBNET}parent: "é😀\${vpc.status.i‸d}"`, "id", ["id: string", "The cloud's id."]],
  ["a field in has()", `${IN_SUBNET}public: \${has(vpc.status.‸id)}`, "id", ["id: string"]],
  [
    "a field of the XR",
    `${IN_SUBNET}parent: |\n          \${schema.spec.‸region}`,
    "region",
    ["region: string", "Where it runs.", "Required."],
  ],
  ["a node", `${IN_SUBNET}parent: \${vp‸c.status.id}`, "vpc", ["vpc: VPC", "net.example.org/v1", "A made-up VPC."]],
  ["a variable of a macro", `${IN_SUBNET}parent: \${schema.spec.zones.map(‸z, z.name)[0]}`, "z", ["z: object"]],
  [
    "a method",
    `${IN_SUBNET}parent: \${vpc.status.id.sp‸lit("a")[0]}`,
    "split",
    ["s.split(separator", "string.split(string) -> list(string)"],
  ],
  ["a library's function", `${IN_SUBNET}count: \${lists.ran‸ge(1)[0]}`, "range", ["lists.range(int) -> list(int)"]],
  [
    "a member of runtime",
    `${IN_SUBNET}parent: \${runtime.envir‸onment.a}`,
    "environment",
    ["apiextensions.crossplane.io/environment"],
  ],
  [
    "a template's key, whose description stays text",
    `${IN_SUBNET}reg‸ion: a`,
    "region",
    ["region: string", "as in \\<area\\>-\\*."],
  ],
  ["an enum", `${IN_SUBNET}ti‸er: basic`, "tier", ['One of "basic", "premium", "on".']],
  [
    "a key of the graph",
    `${WITH_VPC}    ready‸When: []`,
    "readyWhen",
    ["readyWhen: list(string)", "Conditions on the live object"],
  ],
  [
    "a kind with no schema",
    `${HEAD}resources:\n  - { id: a, template: { apiVersion: b/v1, kind: C‸ } }`,
    "C",
    ["No schema"],
  ],
  [
    "a module's function",
    `${USES_NETWORK}context:\n  a: \${network.lab‸el(1, 2)}`,
    "label",
    ["label(prefix, name) -> string"],
  ],
  ["a module's input", USES_NETWORK.replace("region", "reg‸ion"), "region", ["The network's region."]],
  ["a name in a file with a broken line", `${IN_SUBNET}parent: \${vp‸c}\n        a: b: c\n`, "vpc", ["vpc: VPC"]],
])("hover tells of %s", async (_, marked, word, parts) => {
  for (const text of [marked, marked.replaceAll("\n", "\r\n")]) {
    const { contents, range } = await editor.ask("hover", text);
    expect(textIn(text.replace(CURSOR, ""), range)).toBe(word);
    for (const part of parts) expect(contents.value).toContain(part);
  }
});

/** Each location as its file and its line, with the place itself in guillemets. */
async function placesOf(method: string, marked: string, more = {}, name = "graph.yaml") {
  const locations = await editor.ask(method, marked, more, name);
  return locations.map(({ uri, range: { start, end } }) => {
    const path = fileURLToPath(uri);
    const line = (uri === editor.uri(name) ? marked.replace(CURSOR, "") : readFileSync(path, "utf8")).split("\n")[
      start.line
    ];
    const shown = `${line.slice(0, start.character)}«${line.slice(start.character, end.character)}»`;
    return `${relative(editor.root, path)} ${shown.trimStart()}`;
  });
}

test.each([
  ["an id", `${IN_SUBNET}parent: \${‸vpc.status.id}`, "graph.yaml - id: «vpc»"],
  ["an id in dependsOn", `${IN_SUBNET}region: a\n    dependsOn: [vpc‸]`, "graph.yaml - id: «vpc»"],
  ["an id in its own readyWhen", `${WITH_VPC}    readyWhen: ["\${‸vpc.status.id != ''}"]`, "graph.yaml - id: «vpc»"],
  ["an iterator", `${WITH_VPC}    forEach:\n      - zone: [a]\n    key: \${zo‸ne}`, "graph.yaml - «zone»"],
  [
    "a macro's variable that hides an id",
    `${IN_SUBNET}count: \${[1].map(vpc, ‸vpc)[0]}`,
    "graph.yaml count: ${[1].map(«vpc»",
  ],
  [
    "a field deep in a def",
    `${HEAD}resources:\n  - id: cfg\n    def:\n      a:\n        b: 1\ncontext:\n  c: \${cfg.a.‸b}`,
    "graph.yaml «b»",
  ],
  [
    "a function",
    `${HEAD}functions:\n  - { name: one, body: 1 }\ncontext:\n  c: \${o‸ne()}`,
    "graph.yaml - { name: «one»",
  ],
  ["a field of the XR", `${IN_SUBNET}parent: \${schema.spec.‸region}`, "xrd.yaml «region»"],
  [
    "an input whose schema is an alias",
    `${MODULE_HEAD}inputs:\n  properties:\n    left: &text { type: string }\n    right: *text\noutputs:\n  a: \${inputs.‸right}`,
    "graph.yaml «right»",
  ],
  [
    "a function within a module that no node uses",
    `${HEAD}imports:\n  - name: m\n    source:\n      functions:\n        - { name: f, body: 1 }\n        - { name: g, body: "\${‸f()}" }`,
    "graph.yaml - { name: «f»",
  ],
  ["a module's output", `${USES_NETWORK}context:\n  a: \${net.vpc‸Id}`, "lib/network.yaml «vpcId»"],
  [
    "an output of each instance",
    `${USES_NETWORK}    forEach: [z: [a]]\n    keyPrefix: \${z}\ncontext:\n  a: \${net.map(n, n.vpc‸Id)}`,
    "lib/network.yaml «vpcId»",
  ],
  ["a module's function", `${USES_NETWORK}context:\n  a: \${network.‸label(1, 2)}`, "lib/network.yaml - name: «label»"],
  ["a module's input", USES_NETWORK.replace("region", "‸region"), "lib/network.yaml «region»"],
  [
    "a module",
    USES_NETWORK.replace("module: net", "module: ‸net"),
    "lib/network.yaml «apiVersion: kro.fn.crossplane.io/v1alpha1»",
  ],
  ["a from", USES_NETWORK.replace("lib/", "lib/‸"), "lib/network.yaml «apiVersion: kro.fn.crossplane.io/v1alpha1»"],
  ["a file that a test names", "kind: ResourceGraphTest\ncomposition: oth‸er.yaml\n", "other.yaml «»"],
])("go to definition finds %s", async (_, marked, place) => {
  expect(await placesOf("definition", marked)).toEqual([place]);
});

test("the references to an id are those of its own step, and not the words that only look like it", async () => {
  const first = `${IN_SUBNET}parent: vpc-\${vp‸c.status.id + "vpc"}
        count: \${[1].map(vpc, vpc)[0]}
    dependsOn: [vpc]
patches:
  - target: { ids: [vpc] }
    body: { metadata: { labels: { "\${runtime.optional(vpc).hasValue()}": vpc } } }
`;
  const text = inComposition(first, `${IN_SUBNET}parent: \${vpc.status.id}\n`);
  const uses = [
    "graph.yaml parent: vpc-${«vpc»",
    "graph.yaml dependsOn: [«vpc»",
    "graph.yaml - target: { ids: [«vpc»",
    'graph.yaml body: { metadata: { labels: { "${runtime.optional(«vpc»',
  ];
  expect(await placesOf("references", text, { context: { includeDeclaration: false } })).toEqual(uses);
  expect(await placesOf("references", text, { context: { includeDeclaration: true } })).toEqual([
    "graph.yaml - id: «vpc»",
    ...uses,
  ]);
});

test("the references to a module's output and input are found in files that are not open", async () => {
  await editor.client.close(editor.uri());
  const from = (word: string) =>
    placesOf(
      "references",
      NETWORK_MODULE.replace(word, CURSOR + word),
      { context: { includeDeclaration: false } },
      "lib/network.yaml",
    );
  expect(await from("vpcId")).toEqual(["other.yaml vpcId: ${net.«vpcId»"]);
  expect(await from("region: {")).toEqual([
    "lib/network.yaml region: ${inputs.«region»",
    "other.yaml inputs: { «region»",
  ]);
});

const outlineOf = (text: string) => editor.ask("documentSymbol", CURSOR + text);

test("the outline has the imports, functions and nodes, each with all of its text", async () => {
  const text = `${USES_NETWORK}  - { id: cfg, def: 1 }\n\nfunctions:\n  - { name: f, params: [a, b], body: 1 }\n`;
  const symbols = await outlineOf(text);
  expect(
    symbols.map(({ detail, range, selectionRange }) => [
      textIn(text, selectionRange),
      detail,
      textIn(text, range).slice(-9),
    ]),
  ).toEqual([
    ["network", "lib/network.yaml", "work.yaml"],
    ["f", "(a, b)", "body: 1 }"],
    ["net", "network", "gion: a }"],
    ["cfg", "def", " def: 1 }"],
  ]);
});

test("with several steps, the outline has the nodes under each, even beside a broken line", async () => {
  const symbols = await outlineOf(inComposition(WITH_VPC, `${IN_SUBNET}a: b: c\n`));
  expect(symbols.map(({ name, children }) => [name, children.map(({ name, detail }) => `${name} ${detail}`)])).toEqual([
    ["step0", ["vpc VPC"]],
    ["step1", ["vpc VPC", "subnet Subnet"]],
  ]);
});
