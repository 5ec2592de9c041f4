import {
  applied,
  CURSOR,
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

async function renamed(marked: string, newName = "other") {
  const { changes } = await editor.ask("rename", marked, { newName });
  expect(Object.keys(changes)).toEqual([editor.uri()]);
  return applied(marked.replace(CURSOR, ""), changes[editor.uri()]);
}

const NODES = `${HEAD}resources:\n`;
const THING = "template: { apiVersion: a/v1, kind: B }";
const items = (metadata: string) =>
  `    forEach: [z: [a, b]]\n    template: { apiVersion: a/v1, kind: B, metadata: ${metadata} }\n`;

test("every use of an id changes, nothing that only looks like one does, and the old id becomes the key", async () => {
  const graph = (id: string, key: string) => `${NODES}  - id: ${id} # the vpc
${key}    readyWhen: ["\${${id}.status.id != 'vpc'}"]
    template: { apiVersion: net.example.org/v1, kind: VPC }
  - id: subnet
    dependsOn: ['${id}']
    template:
      apiVersion: a/v1
      kind: B
      spec:
        vpc: "é😀 vpc \\u00e9\${${id}.status.id}"
        \${${id}.status.id}: \${[{"vpc":1}].map(vpc, vpc.vpc + size(.${id}.status.id))}
        block: |
          \${has(${id}.status.id) ? // vpc
          runtime.optional(${id}).hasValue() : false}
patches:
  - target: { ids: [${id}], keys: [vpc] }
    body: {}
`;
  const other = `${IN_SUBNET}parent: \${vpc.status.id}\n`;
  const saved = (text: string) => inComposition(text, other).replaceAll("\n", "\r\n");
  const result = await renamed(saved(graph("vpc", "").replace("dependsOn: ['", "dependsOn: ['‸")), "network");
  expect(result).toBe(saved(graph("network", "    key: vpc\n")));
});

test.each([
  ["a template in braces gains a key", `  - { id: ‸a, ${THING} }\n`, `  - { id: other, key: a, ${THING} }\n`],
  ["so does one whose id comes last", `  - ${THING}\n    id: ‸a`, `  - ${THING}\n    id: other\n    key: a\n`],
  ["an empty key is filled", `  - id: ‸a\n    key:\n    ${THING}\n`, `  - id: other\n    key: a\n    ${THING}\n`],
  [
    "an old id that YAML takes for a bool keeps quotes",
    `  - { id: "‸on", ${THING} }\n`,
    `  - { id: "other", key: "on", ${THING} }\n`,
  ],
  ["a key stays", `  - { id: ‸a, key: b, ${THING} }\n`, `  - { id: other, key: b, ${THING} }\n`],
  [
    "a def needs none",
    "  - { id: ‸a, def: { b: 1, c: '${a.b}' } }\n",
    "  - { id: other, def: { b: 1, c: '${other.b}' } }\n",
  ],
  [
    "a collection's key spells its items' names",
    `  - id: ‸a\n${items('{ name: "x-${z}", namespace: "${schema.spec.region}" }')}`,
    `  - id: other\n    key: a-x-\${z}\n${items('{ name: "x-${z}", namespace: "${schema.spec.region}" }')}`,
  ],
  [
    "so it does when the namespace only reads a field that is named like the iterator",
    `  - id: ‸a\n${items('{ name: "${z.trim()}", namespace: "${context.z}" }')}`,
    `  - id: other\n    key: a-\${z.trim()}\n${items('{ name: "${z.trim()}", namespace: "${context.z}" }')}`,
  ],
  [
    "and when no two items can share a name, whatever their namespaces",
    `  - id: ‸a\n${items('{ name: "x-${z}", namespace: "${z}" }')}`,
    `  - id: other\n    key: a-x-\${z}\n${items('{ name: "x-${z}", namespace: "${z}" }')}`,
  ],
  [
    "a module gains a keyPrefix",
    `  - { id: ‸a, module: network, inputs: { region: b } }\n${IMPORTS}`,
    `  - { id: other, keyPrefix: a-, module: network, inputs: { region: b } }\n${IMPORTS}`,
  ],
  [
    "an empty keyPrefix stays",
    `  - { id: ‸a, module: network, keyPrefix: "", inputs: { region: b } }\n${IMPORTS}`,
    `  - { id: other, module: network, keyPrefix: "", inputs: { region: b } }\n${IMPORTS}`,
  ],
  [
    "an iterator",
    `  - id: a\n${items('{ name: "${‸z}" }')}`,
    `  - id: a\n${items('{ name: "${other}" }').replace("z:", "other:")}`,
  ],
  [
    "a function and no other of its name",
    "  []\nfunctions: [{ name: ‸join, body: 1 }]\ncontext: { a: '${[join(), [\"b\"].join()]}' }",
    "  []\nfunctions: [{ name: other, body: 1 }]\ncontext: { a: '${[other(), [\"b\"].join()]}' }",
  ],
  [
    "the keys of a condition are no ids",
    "  - { id: ‸reason, def: a }\nstatus:\n  conditions:\n    - \"${runtime.newCondition({type: 'A', status: 'True', reason: reason})}\"",
    "  - { id: other, def: a }\nstatus:\n  conditions:\n    - \"${runtime.newCondition({type: 'A', status: 'True', reason: other})}\"",
  ],
])("%s", async (_, before, after) => {
  expect(await renamed(NODES + before)).toBe(NODES + after);
});

const JOINS = "imports: [{ name: NAME, source: { functions: [{ name: join, params: [a], body: 1 }] } }]\n";

test.each([
  [
    "an import, and not a parameter of its name",
    `${JOINS.replace("NAME", "‸NAME")}functions: [{ name: f, params: [names], body: '\${names.join("-")}' }]`,
    "names",
  ],
  [
    "a parameter, and not an import of its name",
    `${JOINS.replace("NAME", "names")}functions: [{ name: f, params: [‸NAME], body: '\${NAME.join("-")}' }]`,
    "names",
  ],
  [
    "a macro's variable, and not a library of its name",
    `context: { a: '\${["1"].map(‸NAME, json.unmarshal(NAME))}' }`,
    "json",
  ],
  [
    "an id whose method a library of its name has too",
    `resources: [{ id: ‸NAME, def: a }]\ncontext: { a: '\${NAME.replace("a", "b") + regex.replace(NAME, "a", "b")}' }`,
    "regex",
  ],
  [
    "a parameter in a module that no node uses",
    "imports: [{ name: m, source: { functions: [{ name: f, params: [‸NAME], body: '${NAME}' }], outputs: { b: '${a}' } } }]",
    "a",
  ],
  [
    "an id that a module which no node uses has too",
    "imports: [{ name: m, source: { resources: [{ id: a, def: 1 }], outputs: { b: '${a}' } } }]\nresources: [{ id: ‸NAME, def: 1 }]",
    "a",
  ],
  [
    "an iterator, though another node has a mistake",
    "resources: [{ id: a, forEach: [‸NAME: [1]], def: '${NAME}' }, { id: b, def: '${z +}' }]",
    "z",
  ],
  [
    "an iterator that keeps its place among those of its entry",
    "resources: [{ id: a, forEach: [{ ‸NAME: [1], z: [2] }], def: '${NAME + z}' }]",
    "b",
  ],
  [
    "an id past escaped spaces in folded text",
    'resources: [{ id: ‸NAME, def: 1 }]\ncontext:\n  b: "x\n\n      \\  ${NAME}"',
    "a",
  ],
])("it renames %s", async (_, graph, name) => {
  const expected = graph.replace(CURSOR, "").replaceAll("NAME", "other");
  expect(await renamed(HEAD + graph.replaceAll("NAME", name))).toBe(HEAD + expected);
});

test("a node of a module gains a key too", async () => {
  const module = (node: string, id: string) =>
    `${MODULE_HEAD}resources:\n  - { ${node}, ${THING} }\noutputs: { a: "\${${id}.kind}" }\n`;
  expect(await renamed(module("id: a", "‸a"))).toBe(module("id: other, key: a", "other"));
});

test("a new id that YAML would take for a bool gets quotes", async () => {
  expect(await renamed(`${NODES}  - { id: ‸a, def: 1 }\ncontext: { b: "\${a}" }`, "no")).toBe(
    `${NODES}  - { id: "no", def: 1 }\ncontext: { b: "\${no}" }`,
  );
});

test("a mistake that cannot hide the id does not stop it", async () => {
  expect(await renamed(`${IN_SUBNET}parent: \${‸vpc.nothing}`)).toContain("${other.nothing}");
});

test("a node that may hold an old resource is renamed with a warning", async () => {
  await renamed(`${WITH_VPC.replace("vpc", "‸vpc")}    lifecycle: { deletePolicy: hold }\n`);
  const shown = editor.client.heard.filter(({ method }) => method === "window/showMessage");
  expect(shown.map(({ params }) => params.message)).toEqual([expect.stringContaining("resourcegraph plan")]);
});

test.each([
  [
    "items that differ in their namespace",
    `${NODES}  - id: ‸a\n${items('{ name: "${z.size()}", namespace: "${z}" }')}`,
    "other",
    /would recreate them/,
  ],
  [
    "such items in a module",
    `${MODULE_HEAD}resources:\n  - id: ‸a\n${items('{ name: x, namespace: "${z}" }')}`,
    "other",
    /would recreate them/,
  ],
  [
    "a ref whose key a target asks for",
    `${NODES}  - { id: ‸a, externalRef: { apiVersion: a/v1, kind: B, metadata: { name: c } } }
patches: [{ target: { ids: [a], keys: [a] }, body: {} }]`,
    "other",
    /a target goes by keys/,
  ],
  ["items that have no name", `${NODES}  - id: ‸a\n${items("{}")}`, "other", /no metadata.name/],
  [
    "a name that would put the items in another order",
    `${NODES}  - { id: a, forEach: [{ ‸b: [1, 2], c: [3, 4] }], def: "\${b * c}" }`,
    "other",
    /order of the items/,
  ],
  [
    "a key that a merge would override",
    `${NODES}  - { id: ‸a, <<: { key: null }, ${THING} }\n`,
    "other",
    /anchor or merge/,
  ],
  [
    "an empty key that another node shares",
    `${NODES}  - &n\n    id: ‸a\n    key:\n${items('{ name: "${z}" }')}  - { <<: *n, id: b }\n`,
    "other",
    /anchor or merge/,
  ],
  ["a name that is taken", `${IN_SUBNET}parent: \${‸vpc.status.id}`, "subnet", /already the name/],
  ["a reserved name", `${IN_SUBNET}parent: \${‸vpc.status.id}`, "spec", /reserved/],
  ["no name at all", `${IN_SUBNET}parent: \${‸vpc.status.id}`, "my-vpc", /not a valid name/],
  [
    "a name that a macro would hide",
    `${NODES}  - { id: ‸a, def: 1 }\ncontext: { b: "\${[2].map(x, x + a)}" }`,
    "x",
    /means something else/,
  ],
  [
    "a name that would hide another",
    `${NODES}  - { id: a, def: 1 }\ncontext: { b: "\${[2].map(‸x, x + a)}" }`,
    "a",
    /means something else/,
  ],
  [
    "an expression that does not parse",
    `${IN_SUBNET.replace("vpc", "‸vpc")}parent: \${vpc +}`,
    "other",
    /graph.yaml:15:17 first/,
  ],
  [
    "an expression that is not closed",
    `${IN_SUBNET.replace("vpc", "‸vpc")}parent: \${vpc.`,
    "other",
    /Mend the mistake/,
  ],
  [
    "a node that does not compile",
    `${WITH_VPC.replace("vpc", "‸vpc")}  - { id: b, template: { a: "\${vpc}" } }`,
    "other",
    /Mend the mistake/,
  ],
  ["broken YAML", `${IN_SUBNET}parent: \${‸vpc}\n        a: b: c`, "other", /Mend the YAML/],
  [
    "an id that is also a value, by an alias",
    `${NODES}  - { id: &n ‸a, def: 1 }\ncontext: { b: *n }`,
    "other",
    /anchor/,
  ],
  [
    "a node that is merged into another",
    `${NODES}  - &n { id: ‸a, ${THING} }\n  - { <<: *n, id: b }\n`,
    "other",
    /anchor/,
  ],
  ["a field", `${IN_SUBNET}parent: \${vpc.‸status.id}`, "other", /^Only an id/],
  ["a module's function", `${MODULE_HEAD}functions: [{ name: ‸f, body: 1 }]`, "other", /^Only an id/],
])("it refuses for %s", async (_, marked, newName, reason) => {
  await expect(renamed(marked, newName)).rejects.toThrow(reason);
});

test("before it asks for a name, the editor learns what will be renamed", async () => {
  const text = `${IN_SUBNET}parent: 😀\${v‸pc.status.id}`;
  const { range, placeholder } = await editor.ask("prepareRename", text);
  expect([textIn(text.replace(CURSOR, ""), range), placeholder]).toEqual(["vpc", "vpc"]);
  expect(await editor.ask("prepareRename", `${IN_SUBNET}parent: te‸xt`)).toBeNull();
});
