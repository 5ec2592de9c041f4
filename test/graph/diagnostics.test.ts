import { compileGraph, DEFAULT_LIMITS, describe as describeOne, describeAll, pathText, readGraph } from "#graph";
import { kindKey } from "#kube";
import { SCHEMAS, stepOf, WIDGET } from "../support/graphs";

function mistakesIn(graph) {
  const compiled = compileGraph(readGraph(stepOf({ graph }).input), {
    composite: { apiVersion: "test.dev/v1", kind: "XApp" },
    schemaOf: (kind) => SCHEMAS[kindKey(kind)],
    limits: DEFAULT_LIMITS,
  });
  return compiled.kind === "invalid" ? compiled.diagnostics : [];
}

const node = (fields, rest = {}) => ({ resources: [{ id: "app", ...fields }, { id: "vpc" }], ...rest });
const text = (value) => node({ spec: { text: value } });
const top = (rest) => node({}, rest);
const list = (forEach, name = "${n}") => node({ forEach, metadata: { name } });
const fn = (fields) => top({ functions: [{ name: "f", params: ["x"], body: 1, ...fields }] });
const condition = (fields) => top({ status: { conditions: [`\${runtime.newCondition({${fields}})}`] } });
const [NODE, TEXT] = ["resources[0]", "resources[0].template.spec.text"];
const eleven = [..."abcdefghijk"];

// The last column is part of the hint, where there is one.
const rows: [string, object, string, string, string?][] = [
  ["a misspelt key", node({ readywhen: [] }), "unknown-key", `${NODE}.readywhen`, '"readyWhen"'],
  [
    "a key like no other",
    top({ options: { fast: true } }),
    "unknown-key",
    "options.fast",
    "autoReady, orderedDeletion",
  ],
  [
    "a misspelt key of a ref",
    node({ ref: { nmae: "x" } }),
    "unknown-key",
    `${NODE}.externalRef.metadata.nmae`,
    '"name"',
  ],
  [
    "a misspelt key of a target",
    top({ patches: [{ target: { metadata: { selector: { matchLables: {} } } }, body: {} }] }),
    "unknown-key",
    "patches[0].target.metadata.selector.matchLables",
  ],
  [
    "a misspelt key of the connection Secret",
    top({ writeConnectionSecretToRef: { name: "a", namspace: "b" } }),
    "unknown-key",
    "writeConnectionSecretToRef.namspace",
  ],
  ["a spec", { spec: {} }, "unknown-key", "spec", "top level"],
  ["no id", { resources: [{ def: {} }] }, "missing-key", NODE],
  ["no kind", node({ template: { apiVersion: "v1" } }), "missing-key", `${NODE}.template`],
  ["a patch that does nothing", top({ patches: [{}] }), "missing-key", "patches[0]"],
  ["a null node", { resources: [null] }, "wrong-shape", NODE],
  ["a condition outside a list", node({ includeWhen: "${true}" }), "wrong-shape", `${NODE}.includeWhen`, "- "],
  ["a bare bool as a condition", node({ includeWhen: [true] }), "wrong-shape", `${NODE}.includeWhen[0]`, "${true}"],
  ["a written map to iterate", list([{ n: { a: "b" } }]), "wrong-shape", `${NODE}.forEach[0].n`],
  [
    "a number to iterate as prototype",
    list([{ prototype: 5 }], "${prototype}"),
    "wrong-shape",
    `${NODE}.forEach[0].prototype`,
  ],
  [
    "a map to iterate as constructor",
    list([{ constructor: { a: "${1}" } }], "${constructor}"),
    "wrong-shape",
    `${NODE}.forEach[0].constructor`,
  ],
  ["a number as a name", node({ ref: { name: 1 } }), "wrong-shape", `${NODE}.externalRef.metadata.name`, "quotes"],
  ["a computed kind", node({ template: { ...WIDGET, kind: "${'A'}" } }), "wrong-shape", `${NODE}.template.kind`],
  ["computed metadata", node({ metadata: "${dyn({})}" }), "wrong-shape", `${NODE}.template.metadata`],
  [
    "a misspelt operator",
    node({ ref: { selector: { matchExpressions: [{ key: "k", operator: "Exist" }] } } }),
    "wrong-shape",
    `${NODE}.externalRef.metadata.selector.matchExpressions[0].operator`,
    '"Exists"',
  ],
  ["a hyphen in an id", node({ id: "my-app" }), "invalid-name", `${NODE}.id`, "myApp"],
  ["a reserved id", node({ id: "namespace" }), "invalid-name", `${NODE}.id`, "another name"],
  [
    "a computed field of a def",
    node({ def: { "${'a'}": 1 } }),
    "invalid-name",
    `${NODE}.def["\${'a'}"]`,
    "one level down",
  ],
  ["a computed context key", top({ context: { "${'a'}": 1 } }), "invalid-name", `context["\${'a'}"]`],
  ["an id used twice", node({ id: "vpc" }), "duplicate-name", "resources[1].id"],
  ["an iterator named like an id", list([{ vpc: "${['a']}" }], "${vpc}"), "duplicate-name", `${NODE}.forEach[0].vpc`],
  ["a function named like a built-in", fn({ name: "size" }), "duplicate-name", "functions[0].name"],
  ["a parameter used twice", fn({ params: ["x", "x"] }), "duplicate-name", "functions[0].params[1]"],
  ["two bodies", node({ def: {}, template: WIDGET }), "invalid-node", NODE],
  ["a key on a def", node({ def: {}, key: "k" }), "invalid-node", `${NODE}.key`],
  ["bare CEL", node({ readyWhen: ["true"] }), "not-standalone", `${NODE}.readyWhen[0]`, "${...}"],
  [
    "text around a condition",
    node({ includeWhen: ["!${true}"] }),
    "not-standalone",
    `${NODE}.includeWhen[0]`,
    "inside",
  ],
  ["omit() in a name", node({ metadata: { name: "${omit()}" } }), "misplaced-omit", `${NODE}.template.metadata.name`],
  ["omit() in status", top({ status: { a: "${omit()}" } }), "misplaced-omit", "status.a", "optional"],
  ["an iterator outside the name", list([{ n: "${['a']}" }], "x"), "unused-iterator", `${NODE}.forEach[0].n`],
  [
    "an iterator only spelt in the name",
    list([{ n: "${['a']}" }], "${'n'}"),
    "unused-iterator",
    `${NODE}.forEach[0].n`,
  ],
  [
    "eleven iterators",
    list(
      eleven.map((name) => ({ [name]: "${['']}" })),
      `\${${eleven.join("+")}}`,
    ),
    "too-many-dimensions",
    `${NODE}.forEach`,
    "--rgd-max-collection-dim-size",
  ],
  ["a node that reads itself", text("${app.kind}"), "cycle", NODE, "runtime.optional"],
  ["fields that read each other", node({ def: { a: "${app.b}", b: "${app.a}" } }), "cycle", NODE, "computed"],
  ["a def that reads itself", node({ def: "${app}" }), "cycle", NODE, "computed"],
  [
    "defs that read each other",
    {
      resources: [
        { id: "a", def: "${b}" },
        { id: "b", def: ["${a}"] },
      ],
    },
    "cycle",
    NODE,
    "computed",
  ],
  ["recursion", fn({ body: "${f(x)}" }), "cycle", "functions[0]"],
  [
    "a broken path",
    top({ patches: [{ set: [{ path: "a..b", value: 1 }] }] }),
    "invalid-path",
    "patches[0].set[0].path",
    "[name=app]",
  ],
  [
    "a patch of what it reads",
    top({ patches: [{ target: { ids: ["vpc"] }, body: { a: "${vpc.kind}" } }] }),
    "invalid-target",
    "patches[0].target.ids[0]",
    "runtime.optional(vpc)",
  ],
  [
    "a patch of a ref",
    node({ ref: { name: "x" } }, { patches: [{ target: { ids: ["app"] }, body: {} }] }),
    "invalid-target",
    "patches[0].target.ids[0]",
    "kind and metadata",
  ],
  [
    "a Fatal rule on a template, through a def",
    node({ def: { a: "${vpc.kind}" } }, { validations: [{ expression: "${app.a == ''}", message: "" }] }),
    "unfixable-rule",
    "validations[0].expression",
    "Warning",
  ],
  ["maps nested too deep", { status: JSON.parse(`${'{"a":'.repeat(101)}1${"}".repeat(101)}`) }, "graph-too-large", ""],
  ["a nested expression", text("${size(${vpc})}"), "syntax", TEXT, '${"${"}'],
  ["a shell default", text("${HOME:-/root}"), "syntax", TEXT, "shell"],
  ["a shell variable", text("${HOME}"), "unknown-name", TEXT, "shell"],
  ["an expression nested too deep", text(`\${${"(".repeat(300)}1${")".repeat(300)}}`), "expression-too-large", TEXT],
  ["a misspelt id", text("${vcp.kind}"), "unknown-name", TEXT, '"vpc"'],
  ["a misspelt dependency", node({ dependsOn: ["vcp"] }), "unknown-name", `${NODE}.dependsOn[0]`, '"vpc"'],
  ["a dependency in braces", node({ dependsOn: ["${vpc}"] }), "unknown-name", `${NODE}.dependsOn[0]`, "without ${}"],
  ["schema in a function", fn({ body: "${schema.kind}" }), "unknown-name", "functions[0].body"],
  ["another node in readyWhen", node({ readyWhen: ["${has(vpc.status)}"] }), "unknown-name", `${NODE}.readyWhen[0]`],
  [
    "an iterator in includeWhen",
    node({ forEach: [{ n: "${['a']}" }], key: "${n}", includeWhen: ["${n == 'a'}"] }),
    "unknown-name",
    `${NODE}.includeWhen[0]`,
  ],
  ["a misspelt field that is read", text("${schema.spec.txet}"), "unknown-field", TEXT, '"text"'],
  ["the composite's status", text("${schema.status.a}"), "unknown-field", TEXT, "runtime.observed.composite.status"],
  [
    "a misspelt field that is written",
    node({ spec: { txet: "" } }),
    "unknown-field",
    `${NODE}.template.spec.txet`,
    '"text"',
  ],
  ["a misspelt member of runtime", text("${runtime.enviroment}"), "unknown-field", TEXT, '"environment"'],
  ["a misspelt function", text("${strng(1)}"), "unknown-function", TEXT, '"string"'],
  ["a condition outside status", text("${runtime.newCondition({})}"), "unknown-function", TEXT],
  ["text plus a number", text("${'a' + 1}"), "no-overload", TEXT, "string("],
  ["a number for text", text("${1}"), "type-mismatch", TEXT],
  [
    "an optional in a name",
    node({ metadata: { name: "a${schema.spec.?text}" } }),
    "type-mismatch",
    `${NODE}.template.metadata.name`,
    "orValue",
  ],
  ["a map to iterate", list([{ n: "${schema.spec.tags}" }]), "type-mismatch", `${NODE}.forEach[0].n`, ".map(k, k)"],
  [
    "a list as a connection detail",
    top({ connectionDetails: { a: "${[1]}" } }),
    "type-mismatch",
    "connectionDetails.a",
  ],
  ["runtime.optional of a field", text("${runtime.optional(vpc.kind)}"), "invalid-argument", TEXT],
  [
    "a condition that Crossplane sets",
    condition("type: 'Ready', status: 'True'"),
    "invalid-argument",
    "status.conditions[0]",
  ],
  [
    "a misspelt key of a condition",
    condition("type: 'A', staus: 'True'"),
    "invalid-argument",
    "status.conditions[0]",
    '"status"',
  ],
];

test.each(rows.map(([rule, graph, code, path, hint]) => ({ rule, graph, code, path, hint })))(
  "$rule is one mistake: $code",
  ({ graph, code, path, hint }) => {
    const found = mistakesIn(graph);
    expect(found.map((mistake) => [mistake.code, pathText(mistake.place.path)])).toStrictEqual([[code, path]]);
    expect(found[0].hint ?? "").toContain(hint ?? "");
  },
);

test("a message names the node, the field, the expression, the cause, the cure and the code", () => {
  const [mistake] = mistakesIn(text("id-${vcp.kind}"));
  expect(mistake.range).toStrictEqual({ start: 5, end: 8 });
  expect(describeOne(mistake)).toBe(
    `resource "app", template.spec.text, in \${vcp.kind}: ${mistake.message} Did you mean "vpc"? [unknown-name]`,
  );
});

test("all mistakes come in one answer, in source order, and a broken node's readers are not blamed", () => {
  const found = mistakesIn({
    writeConnectionSecretToRef: { name: "${nope}" },
    connectionDetails: { a: "${nope}" },
    status: { a: "${nope}" },
    patches: [{}],
    resources: [
      { id: "a", spec: { text: "${d.v}${one}-${two}", count: "x" } },
      { id: "b", includeWhen: 1 },
      { id: "c", spec: { text: "${b.anything}" }, extra: 1 },
      { id: "d", def: { v: "${1 +}" } },
    ],
    validations: [{ expression: "${1}", message: "" }],
  });
  expect(found.map(({ place, expression }) => `${pathText(place.path)} ${expression ?? ""}`.trim())).toStrictEqual([
    "validations[0].expression 1",
    "resources[0].template.spec.count",
    "resources[0].template.spec.text one",
    "resources[0].template.spec.text two",
    "resources[1].includeWhen",
    "resources[2].extra",
    "resources[3].def.v 1 +",
    "patches[0]",
    "status.a nope",
    "connectionDetails.a nope",
    "writeConnectionSecretToRef.name nope",
  ]);
});

test.each([
  [20, /\[unknown-name\]$/],
  [25, /^And 5 more\.$/],
  [500, /^And at least 80 more\.$/],
])("of %i mistakes, the first 20 are shown", (count, last) => {
  const lines = describeAll(mistakesIn({ status: { a: Array(count).fill("${nope}") } })).split("\n");
  expect(lines).toHaveLength(Math.min(count, 21));
  expect(lines[19]).toMatch(/^status\.a\[19\]/);
  expect(lines.at(-1)).toMatch(last);
});
