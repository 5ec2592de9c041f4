import {
  applied,
  CURSOR,
  FILES,
  HEAD,
  IMPORTS,
  IN_SUBNET,
  inComposition,
  MODULE_HEAD,
  sharedEditor,
  WITH_VPC,
} from "./editor";

const editor = sharedEditor({ ...FILES, "composition.yaml": inComposition(WITH_VPC) });

const labelsAt = async (text: string) => ((await editor.ask("completion", text)) ?? []).map(({ label }) => label);

async function expectOffered(text: string, present: string[], absent: string[]) {
  const labels = await labelsAt(text);
  expect(labels).toEqual(expect.arrayContaining(present));
  expect(labels.filter((label) => absent.includes(label))).toEqual([]);
}

const USES_NETWORK = `${HEAD}${IMPORTS}resources:\n  - id: net\n    module: network\n`;
const NETWORKS = `${USES_NETWORK}    forEach: [{ zone: [a] }]\n    keyPrefix: \${zone}-\n    inputs: { region: x }\n`;
const TEST =
  "apiVersion: kro.fn.crossplane.io/v1alpha1\nkind: ResourceGraphTest\ncomposition: composition.yaml\ntests:\n  - name: one\n";
const WATCH = `apiVersion: ops.crossplane.io/v1alpha1
kind: WatchOperation
spec:
  watch: { apiVersion: net.example.org/v1, kind: VPC }
  operationTemplate:
    spec:
      pipeline:
        - step: one
          input:
            apiVersion: kro.fn.crossplane.io/v1alpha1
            kind: ResourceGraph
            output:
              id: `;

describe("the fields of a value come first, wherever the expression is cut off", () => {
  test.each([
    ["with no closing brace", "parent: ${vpc.status.‸"],
    ["with a closing brace", "parent: ${vpc.status.‸}\n"],
    ["before more of the expression", "parent: ${vpc.status.‸ + 'x'}\n"],
    ["after text and another expression", "parent: é😀-${vpc.spec.region}-${vpc.status.‸\n"],
    ["in double quotes", 'parent: "${vpc.status.‸"\n'],
    ["in double quotes that are not closed", 'parent: "${vpc.status.‸\n        region: "a"\n'],
    ["in single quotes that are not closed", "parent: 'it''s ${vpc.status.‸\n"],
    ["in a list that is not closed", 'parent: ["a", "${vpc.status.‸\n'],
    ["in a literal block", "parent: |\n          ${size(\n            vpc.status.‸\n        region: a\n"],
    ["in a folded block", "parent: >-\n          a\n          ${vpc.status.‸"],
    ["on the second line of plain text", "parent: ${\n          vpc.status.‸\n        region: a\n"],
    ["in a computed key", "${vpc.status.‸: a\n"],
    ["in a call", "parent: ${size(vpc.status.‸"],
    ["in has()", "parent: ${has(vpc.status.‸"],
    ["in the middle of a choice", "parent: ${true ? vpc.status.‸"],
    ["as a map's key", "parent: ${{vpc.status.‸"],
    ["in the value of cel.bind", "parent: ${cel.bind(a, vpc.status.‸"],
    ["through a variable of a macro", "parent: ${[vpc].map(v, v.status.‸"],
    ["through runtime.optional", "parent: ${runtime.optional(vpc).status.?‸"],
    ["after a mistake in the expression", "parent: ${1 1 vpc.status.‸"],
    ["when another line is no YAML", "parent: ${vpc.status.‸\n        region: a: b\n\tcount: 1\n"],
  ])("%s", async (_, rest) => {
    for (const text of [IN_SUBNET + rest, inComposition(IN_SUBNET + rest).replaceAll("\n", "\r\n")]) {
      expect((await labelsAt(text)).slice(0, 2)).toEqual(["id", "arn"]);
    }
  });
});

test.each([
  [
    "ids, schema and functions",
    `${IN_SUBNET}parent: \${‸`,
    ["vpc", "schema", "runtime", "size", "lists", "omit"],
    ["each", "inputs"],
  ],
  ["the XR's fields", `${IN_SUBNET}parent: \${schema.spec.re‸`, ["region", "zones", "note"], []],
  ["no status of the XR", `${IN_SUBNET}parent: \${schema.‸`, ["spec", "metadata"], ["status"]],
  ["the methods of a type", `${IN_SUBNET}parent: \${schema.spec.region.‸`, ["split", "startsWith"], ["map", "orValue"]],
  [
    "the macros of a list",
    `${IN_SUBNET}parent: \${schema.spec.zones.‸`,
    ["map", "filter", "size"],
    ["startsWith", "join"],
  ],
  ["the methods of an optional", `${IN_SUBNET}parent: \${schema.spec.?note.‸`, ["orValue"], ["split"]],
  ["a library's functions", `${IN_SUBNET}parent: \${lists.‸`, ["range"], ["size"]],
  [
    "the members of runtime that exist here",
    `${IN_SUBNET}parent: \${runtime.‸`,
    ["environment", "optional"],
    ["now", "keyPrefix"],
  ],
  ["an iterator", `${WITH_VPC}    forEach:\n      - zone: \${schema.spec.zones}\n    key: \${‸`, ["zone"], []],
  [
    "an iterator's fields",
    `${WITH_VPC}    forEach:\n      - zone: \${schema.spec.zones}\n    key: \${zone.‸`,
    ["name"],
    [],
  ],
  ["only the node itself in readyWhen", `${WITH_VPC}    readyWhen:\n      - \${‸`, ["vpc"], ["schema"]],
  [
    "a def's fields, beside each other",
    `${HEAD}resources:\n  - id: cfg\n    def:\n      a: { b: 1 }\n      c: \${cfg.a.‸`,
    ["b"],
    [],
  ],
  [
    "a function's parameters",
    `${WITH_VPC}functions:\n  - name: f\n    params: [size]\n    body: \${‸`,
    ["size", "f"],
    ["vpc"],
  ],
  [
    "self by the kind of its target",
    `${WITH_VPC}patches:\n  - target: { ids: [vpc], where: "\${self.spec.‸`,
    ["tier"],
    [],
  ],
  [
    "self by all the kinds that it may be",
    `${IN_SUBNET}region: a\n  - { id: c, template: { apiVersion: v1, kind: Secret } }\npatches:\n  - target: { where: "\${self.‸`,
    ["spec", "stringData", "metadata"],
    [],
  ],
  ["the metadata of any self", `${HEAD}patches:\n  - target: { where: "\${self.metadata.‸`, ["name"], []],
  [
    "ids among hundreds of mistakes",
    `${HEAD}resources:\n${Array.from({ length: 300 }, (_, n) => `  - { id: n${n}, def: "\${typo}" }\n`).join("")}status:\n  a: \${‸`,
    ["n299"],
    [],
  ],
  ["the fields of a condition", `${TEST}    steps:\n      - assert:\n          - conditions.Ready.‸`, ["status"], []],
  [
    "ids in a node that has no kind yet",
    `${WITH_VPC}  - id: new\n    template:\n      spec:\n        a: \${‸`,
    ["vpc"],
    [],
  ],
  ["a module's outputs", `${USES_NETWORK}status:\n  vpcId: \${net.‸`, ["vpcId"], []],
  ["the outputs of each instance", `${NETWORKS}status:\n  vpcId: \${net.map(n, n.‸`, ["vpcId"], []],
  ["a module's functions", `${USES_NETWORK}status:\n  vpcId: \${network.‸`, ["label"], ["size"]],
  [
    "the inputs, inside a module",
    `${MODULE_HEAD}inputs: { properties: { size: { type: integer } } }\noutputs:\n  a: \${inputs.‸`,
    ["size"],
    [],
  ],
  ["inputs and no schema in a module", `${MODULE_HEAD}outputs:\n  a: \${‸`, ["inputs"], ["schema"]],
  ["the watched object, with its status", `${WATCH}\${schema.status.‸`, ["arn"], []],
  ["the time in an Operation", `${WATCH}\${runtime.‸`, ["now"], []],
  [
    "the names of an assertion",
    `${TEST}    steps:\n      - assert:\n          - ‸`,
    ["resources", "waiting"],
    ["runtime"],
  ],
  [
    "the fields behind a key in brackets",
    `${TEST}    steps:\n      - assert:\n          - resources["vpc"].spec.‸`,
    ["tier"],
    [],
  ],
  ["the keys in an assertion", `${TEST}    steps:\n      - assert:\n          - resources.‸`, ["vpc"], []],
  [
    "the fields in an assertion",
    `${TEST}    steps:\n      - assert:\n          - 1 == resources.vpc.spec.‸`,
    ["tier"],
    [],
  ],
])("an expression gets %s", (_, text, present, absent) => expectOffered(text, present, absent));

test.each([
  ["the graph's keys", `${WITH_VPC}‸`, ["status", "patches", "imports"], ["resources", "kind", "outputs"]],
  ["a module's keys", `${MODULE_HEAD}out‸\nresources: []\n`, ["outputs", "inputs"], ["status", "resources"]],
  ["a node's keys", `${WITH_VPC}    ‸\n`, ["readyWhen", "forEach", "key"], ["id", "template"]],
  ["a new node's keys", `${WITH_VPC}  - ‸`, ["id", "template"], []],
  ["a choice of the graph's", `${WITH_VPC}    lifecycle: { deletePolicy: ‸`, ["hold", "protect"], []],
  ["a template's fields", `${IN_SUBNET}‸`, ["region", "tier"], []],
  ["the fields that a template lacks", `${IN_SUBNET}ti‸\n        region: a\n`, ["tier"], ["region"]],
  [
    "the fields of metadata with no schema",
    `${WITH_VPC}  - id: b\n    template:\n      metadata:\n        ‸`,
    ["name", "labels"],
    [],
  ],
  ["an enum's values", `${IN_SUBNET}tier: ‸`, ["basic", "premium"], ["region"]],
  ["a bool's values", `${IN_SUBNET}public: ‸\n`, ["true", "false"], []],
  ["every kind", `${WITH_VPC}  - id: b\n    template:\n      kind: ‸`, ["VPC", "Database", "App", "ConfigMap"], []],
  [
    "the kinds of a group",
    `${WITH_VPC}  - id: b\n    externalRef:\n      kind: ‸\n      apiVersion: net.example.org/v1`,
    ["VPC", "Subnet"],
    ["Database"],
  ],
  [
    "the versions of a kind",
    `${WITH_VPC}  - id: b\n    template:\n      apiVersion: ‸\n      kind: Database`,
    ["db.example.org/v1"],
    ["v1"],
  ],
  [
    "Kubernetes' own kinds",
    `${WITH_VPC}  - id: b\n    template:\n      apiVersion: apps/v1\n      kind: ‸`,
    ["Deployment"],
    ["Service"],
  ],
  [
    "every version for a kind that is not known",
    `${WITH_VPC}  - id: b\n    template:\n      apiVersion: ‸\n      kind: Gateway`,
    ["net.example.org/v1", "apps/v1"],
    [],
  ],
  ["the graph's metadata", `${HEAD}metadata:\n  ‸`, ["name", "annotations"], []],
  ["the keywords of inputs", `${MODULE_HEAD}inputs:\n  properties:\n    a:\n      items: { ‸`, ["type", "enum"], []],
  ["the types of inputs", `${MODULE_HEAD}inputs:\n  properties:\n    type: { type: ‸`, ["string", "array"], []],
  ["no keyword for an input's name", `${MODULE_HEAD}inputs:\n  properties:\n    ‸`, [], ["type"]],
  ["the fields of a patch for all", `${IN_SUBNET}region: a\npatches:\n  - body:\n      spec:\n        ‸`, ["tier"], []],
  ["the XR's status", `${WITH_VPC}status:\n  ‸`, ["vpcId"], []],
  [
    "the fields of a patch's target",
    `${WITH_VPC}patches:\n  - target: { ids: [vpc] }\n    body:\n      spec:\n        ‸`,
    ["tier"],
    [],
  ],
  ["the other ids in dependsOn", `${IN_SUBNET}region: a\n    dependsOn: [‸`, ["vpc"], ["subnet"]],
  ["an id on a line of its own", `${IN_SUBNET}region: a\n    dependsOn:\n      - v‸`, ["vpc"], ["subnet"]],
  ["an import", `${HEAD}${IMPORTS}resources:\n  - id: net\n    module: ‸`, ["network"], []],
  ["a module's inputs", `${USES_NETWORK}    inputs:\n      ‸`, ["region", "tier"], []],
  ["an input's values", `${USES_NETWORK}    inputs: { tier: ‸ }`, ["basic", "premium"], []],
  [
    "the inputs of a tested module",
    `${TEST.replace("composition.yaml", "lib/network.yaml")}    xr:\n      spec:\n        ‸`,
    ["region", "tier"],
    [],
  ],
  ["a test's keys", `${TEST}    ‸`, ["steps", "xr"], ["name"]],
  [
    "the fields of a test's resource",
    `${TEST}    steps:\n      - resources:\n          vpc:\n            status:\n              ‸`,
    ["arn"],
    [],
  ],
])("YAML gets %s", (_, text, present, absent) => expectOffered(text, present, absent));

test.each([
  ["in a comment", `${IN_SUBNET}region: a # \${vpc.‸`],
  ["in a string of an expression", `${IN_SUBNET}region: \${"vpc.‸`],
  ["in a comment of an expression", `${IN_SUBNET}region: \${1 // vpc.‸`],
  ["after an expression", `${IN_SUBNET}region: \${vpc.status.id}.‸`],
  ["outside the graph", inComposition(WITH_VPC).replace("spec:\n", "spec:\n  ‸\n")],
])("nothing is offered %s", async (_, text) => {
  expect(await labelsAt(text)).toEqual([]);
});

test.each([
  ["a field", `${IN_SUBNET}parent: "😀\${vpc.status.a‸}"`, "arn", 'parent: "😀${vpc.status.arn}"'],
  ["a key, with its colon", `${IN_SUBNET}ti‸`, "tier", "tier: "],
  ["a key that has its colon", `${IN_SUBNET}ti‸: basic`, "tier", "tier: basic"],
  ["a key in braces", `${IN_SUBNET}{ ti‸ }`, "tier", "{ tier:  }"],
  ["text that YAML would take for a bool", `${IN_SUBNET}tier: ‸`, "on", 'tier: "on"'],
  ["the same in quotes", `${IN_SUBNET}tier: "o‸"`, "on", 'tier: "on"'],
])("a choice writes %s", async (_, text, label, written) => {
  const { textEdit } = (await editor.ask("completion", text)).find((item) => item.label === label);
  expect(applied(text.replace(CURSOR, ""), [textEdit])).toBe(IN_SUBNET + written);
});

test("a field comes with its type and description", async () => {
  const [id] = await editor.ask("completion", `${IN_SUBNET}parent: \${vpc.status.‸`);
  expect(id).toMatchObject({ label: "id", detail: "string", documentation: { value: "The cloud's id." } });
});
