// The mistakes that the compiler finds in modules and their uses, and where it places them.
import { NAMESPACES } from "#cel";
import { compileInput, describe as describeOne, pathText } from "#graph";
import { kindKey } from "#kube";
import {
  around,
  importing,
  INTEGER,
  moduleOf,
  rule,
  taking,
  TEXT,
  use,
  useEach,
  using,
} from "../engine/modules/shorthand";
import { each, NEVER, saying, scene } from "../engine/table";
import { play, SCHEMAS, stepOf, type Scene } from "../support/graphs";

function mistakesIn(written: Scene) {
  const composite = { apiVersion: "test.dev/v1", kind: "XApp" };
  const compiled = compileInput(stepOf(written).input, { composite, schemaOf: (kind) => SCHEMAS[kindKey(kind)] });
  return compiled.kind === "invalid" ? compiled.diagnostics : [];
}

const ONE = moduleOf([{ id: "a" }], {
  outputs: { name: "${a.metadata.name}" },
  functions: [{ name: "f", params: ["p"], body: "${p}" }],
});
const [SOURCE, USE] = ["imports[0].source", "resources[0]"];
const [INNER_TEXT, OUTER_TEXT] = [`${SOURCE}.resources[0].template.spec.text`, "resources[1].template.spec.text"];

const imports = (...entries: object[]) => scene([], { imports: entries });
const inside = (text: string) => using(moduleOf([saying("a", text)]), [use("m"), { id: "outer" }]);
const outside = (text: string, node: object = use("m")) => using(ONE, [node, saying("r", text)]);
const withTop = (top: object) => using(moduleOf([{ id: "a" }], top), [use("m")]);
const declaring = (v: unknown) => withTop(taking({ v }));
const giving = (v: object, value: unknown, rest = {}) =>
  using(moduleOf([], taking({ v })), [use("m", { v: value }, rest)]);
const nested = (depth: number) =>
  Array.from({ length: depth - 1 }).reduce((inner) => around(inner as object, [use("m")]), ONE);
const OBJECT = { type: "object", properties: { name: TEXT, size: INTEGER }, required: ["name"] };
const unless = (other: string) => [`\${!runtime.optional(${other}).hasValue()}`];

const rows: [mistake: string, scene: Scene, code: string, path: string, says?: string][] = [
  ["an import with only from", imports({ name: "lib", from: "./lib.yaml" }), "not-bundled", "imports[0]", "bundle"],
  ["an import with only a name", imports({ name: "lib" }), "missing-key", "imports[0]"],
  [
    "two imports of one name",
    imports({ name: "lib", source: ONE }, { name: "lib", source: ONE }),
    "duplicate-name",
    "imports[1].name",
  ],
  ["a library's name", imports({ name: "json", source: ONE }), "duplicate-name", "imports[0].name", "built-in library"],
  ["runtime as a name", imports({ name: "runtime", source: ONE }), "duplicate-name", "imports[0].name"],
  ["a hyphen in a name", imports({ name: "my-lib", source: ONE }), "invalid-name", "imports[0].name"],
  [
    "a graph as a source",
    imports({ name: "lib", source: { ...ONE, kind: "ResourceGraph" } }),
    "wrong-shape",
    `${SOURCE}.kind`,
  ],
  ["status in a module", withTop({ status: {} }), "unknown-key", `${SOURCE}.status`],
  ["options in a module", withTop({ options: {} }), "unknown-key", `${SOURCE}.options`],
  [
    "an inner import with only from",
    withTop({ imports: [{ name: "x", from: "x.yaml" }] }),
    "not-bundled",
    `${SOURCE}.imports[0]`,
  ],
  [
    "21 levels",
    using(nested(21) as object, [use("m")]),
    "graph-too-large",
    Array(21).fill(SOURCE).join("."),
    "20 deep",
  ],

  ["a misspelt import", using(ONE, [use("m", undefined, { module: "lip" })]), "unknown-name", `${USE}.module`, '"lib"'],
  ["a module and a def", using(ONE, [use("m", undefined, { def: {} })]), "invalid-node", USE],
  [
    "readyWhen on a use",
    using(ONE, [use("m", undefined, { readyWhen: ["${true}"] })]),
    "invalid-node",
    `${USE}.readyWhen`,
  ],
  ["key on a use", using(ONE, [use("m", undefined, { key: "k" })]), "invalid-node", `${USE}.key`],
  ["keyPrefix on a template", scene([{ id: "a", keyPrefix: "x" }]), "invalid-node", `${USE}.keyPrefix`],

  ["schema in a module", inside("${schema.spec.text}"), "unknown-name", INNER_TEXT, "as an input"],
  ["context in a module", inside("${context.a}"), "unknown-name", INNER_TEXT, "as an input"],
  ["runtime.observed in a module", inside("${runtime.observed.composite.kind}"), "unknown-name", INNER_TEXT],
  [
    "the XR's condition in a module",
    inside("${runtime.condition(schema, 'Ready').status}"),
    "unknown-name",
    INNER_TEXT,
  ],
  ["an outer id in a module", inside("${outer.kind}"), "unknown-name", INNER_TEXT],
  ["an outer id in runtime.optional", inside("${runtime.optional(outer).value().kind}"), "unknown-name", INNER_TEXT],
  ["a misspelt input", inside("${inputs.txet}"), "unknown-field", INNER_TEXT, '"text"'],
  ["an input of another type", inside("${inputs.count}"), "type-mismatch", INNER_TEXT],
  ["inputs as an id", using(moduleOf([{ id: "inputs" }]), [use("m")]), "duplicate-name", `${SOURCE}.resources[0].id`],
  ["runtime.keyPrefix in a graph", outside("${runtime.keyPrefix}"), "unknown-field", OUTER_TEXT, "only in a module"],
  ["an inner id", outside("${m.a.kind}"), "unknown-field", OUTER_TEXT, 'no output "a"'],
  ["a misspelt output in a list", outside("${m[0].nmae}", useEach("m")), "unknown-field", OUTER_TEXT, '"name"'],
  ["a module's connection details", outside("${runtime.connectionDetails(m).x}"), "invalid-argument", OUTER_TEXT],
  ["a misspelt function", outside("${lib.ff(1)}"), "unknown-function", OUTER_TEXT, '"f"'],
  ["a function without its import", outside("${f(1)}"), "unknown-function", OUTER_TEXT],
  [
    "a function of an import's import",
    using(around(ONE, []), [use("m"), saying("r", "${lib.f(1)}")]),
    "unknown-function",
    OUTER_TEXT,
  ],
  [
    "inputs in a function",
    withTop({ functions: [{ name: "f", params: [], body: "${inputs.text}" }] }),
    "unknown-name",
    `${SOURCE}.functions[0].body`,
  ],

  ["inputs that are no object", withTop({ inputs: TEXT }), "wrong-shape", `${SOURCE}.inputs.type`],
  [
    "inputs without properties",
    withTop({ inputs: { region: TEXT } }),
    "unknown-key",
    `${SOURCE}.inputs.region`,
    "under properties",
  ],
  ["an unknown type", declaring({ type: "text" }), "wrong-shape", `${SOURCE}.inputs.properties.v.type`],
  ["a broken pattern", declaring({ ...TEXT, pattern: "(" }), "wrong-shape", `${SOURCE}.inputs.properties.v.pattern`],
  [
    "a default of another type",
    declaring({ ...TEXT, default: 1 }),
    "invalid-input",
    `${SOURCE}.inputs.properties.v.default`,
  ],
  [
    "a required field that is not declared",
    withTop(taking({}, { required: ["v"] })),
    "unknown-field",
    `${SOURCE}.inputs.required[0]`,
  ],

  [
    "a required input left out",
    using(moduleOf([], taking({ v: TEXT }, { required: ["v"] })), [use("m")]),
    "invalid-input",
    USE,
    '"v" is required',
  ],
  [
    "a required field left out",
    giving(OBJECT, { size: "${1}" }),
    "invalid-input",
    `${USE}.inputs.v`,
    '"name" is required',
  ],
  ["an unknown input", using(ONE, [use("m", { txet: "x" })]), "unknown-field", `${USE}.inputs.txet`, '"text"'],
  ["an unknown field of an input", giving(OBJECT, { name: "x", szie: 1 }), "unknown-field", `${USE}.inputs.v.szie`],
  ["a value of another type", giving(INTEGER, "x"), "type-mismatch", `${USE}.inputs.v`],
  [
    "an expression of another type, in an excluded use",
    giving(INTEGER, "${schema.spec.text}", NEVER),
    "type-mismatch",
    `${USE}.inputs.v`,
  ],
  ["a value outside enum", giving({ ...TEXT, enum: ["s"] }, "xl"), "invalid-input", `${USE}.inputs.v`],
  [
    "a value past a bound",
    giving({ type: "array", items: { ...INTEGER, maximum: 3 } }, ["${1}", 4]),
    "invalid-input",
    `${USE}.inputs.v[1]`,
  ],
  [
    "a list that is too long",
    giving({ type: "array", items: INTEGER, maxItems: 1 }, [1, 2]),
    "invalid-input",
    `${USE}.inputs.v`,
  ],
  ["a list as all the inputs", using(ONE, [use("m", "${[1]}")]), "type-mismatch", `${USE}.inputs`],
  ["text as all the inputs", using(ONE, [use("m", "text")]), "not-standalone", `${USE}.inputs`],
  [
    "a computed name of an output",
    withTop({ outputs: { "${'x'}": 1 } }),
    "invalid-name",
    `${SOURCE}.outputs["\${'x'}"]`,
  ],

  ["forEach without keyPrefix", using(ONE, [useEach("m", undefined, { keyPrefix: undefined })]), "missing-key", USE],
  [
    "a prefix that all instances share",
    using(ONE, [useEach("m", undefined, { keyPrefix: "x-" })]),
    "unused-iterator",
    `${USE}.forEach[0].n`,
  ],
  [
    "an optional in a prefix",
    using(ONE, [use("m", undefined, { keyPrefix: "${schema.spec.?text}" })]),
    "type-mismatch",
    `${USE}.keyPrefix`,
  ],
  [
    "an iterator in includeWhen",
    using(ONE, [useEach("m", undefined, { includeWhen: ["${n == 'x'}"] })]),
    "unknown-name",
    `${USE}.includeWhen[0]`,
  ],
  [
    "two collections with one prefix and id",
    using(moduleOf([each("c", "['p']")]), [each("c", "['q']"), use("m", undefined, { keyPrefix: "" })]),
    "invalid-key",
    "resources[1]",
  ],

  [
    "a cycle through an input and an output",
    using(moduleOf([saying("a", "${inputs.text}")], { outputs: { v: "${a.kind}" } }), [use("m", { text: "${m.v}" })]),
    "cycle",
    USE,
    "m/a",
  ],
  [
    "a use that depends on itself",
    using(ONE, [use("m", undefined, { dependsOn: ["m"] })]),
    "cycle",
    `${SOURCE}.resources[0]`,
  ],
  [
    "a circle of runtime.optional into and out of instances",
    using(
      moduleOf([{ id: "a", includeWhen: ["${inputs.flag}"] }], { outputs: { v: "${runtime.optional(a).hasValue()}" } }),
      [useEach("m", undefined, { inputs: { flag: unless("p")[0] } }), { id: "p", includeWhen: ["${m.all(i, !i.v)}"] }],
    ),
    "cycle",
    `${SOURCE}.resources[0]`,
  ],
  [
    "a module's Fatal rule on its own template",
    withTop({ validations: [rule("${a.kind == ''}")] }),
    "unfixable-rule",
    `${SOURCE}.validations[0].expression`,
  ],
  [
    "the graph's Fatal rule on a module's template",
    using(ONE, [use("m")], { validations: [rule("${m.name == ''}")] }),
    "unfixable-rule",
    "validations[0].expression",
    '"m/a"',
  ],
  [
    "an outer id in a module's patch",
    using(moduleOf([], { patches: [{ target: { ids: ["outer"] }, body: {} }] }), [use("m"), { id: "outer" }]),
    "unknown-name",
    `${SOURCE}.patches[0].target.ids[0]`,
  ],
  [
    "a patch of a module that reads that module",
    using(ONE, [use("m")], { patches: [{ target: { ids: ["m"] }, body: { spec: { text: "${m.name}" } } }] }),
    "invalid-target",
    "patches[0].target.ids[0]",
  ],
];

test.each(rows.map(([mistake, written, code, path, says = ""]) => ({ mistake, written, code, path, says })))(
  "$mistake",
  ({ written, code, path, says }) => {
    const mistakes = mistakesIn(written);
    expect(mistakes.map((found) => [found.code, pathText(found.place.path)])).toEqual([[code, path]]);
    expect(describeOne(mistakes[0])).toContain(says);
  },
);

test("20 levels are allowed", () => {
  expect(mistakesIn(using(nested(20) as object, [use("m")]))).toEqual([]);
});

test("with a source, from is not looked at", () => {
  expect(mistakesIn(imports({ name: "lib", from: "oci://nowhere.invalid/lib:1", source: ONE }))).toEqual([]);
});

test("a mistake in a module is reported once, under the id of its first use", () => {
  const broken = moduleOf([saying("a", "${nothing}")]);
  const written = scene([use("first"), use("second")], importing({ lib: around(broken, [use("inner")]) }));
  expect(mistakesIn(written).map(describeOne)).toEqual([
    expect.stringContaining('resource "first/inner/a", template.spec.text, in ${nothing}'),
  ]);
});

test.each([
  ["in an output", moduleOf([], { outputs: { v: "${nothing}" } }), "unknown-name"],
  ["that names two nodes", moduleOf([saying("x", "${y.kind}"), saying("y", "${x.kind}")]), "cycle"],
  [
    "in the inputs of an inner use",
    around(moduleOf([], taking({ v: INTEGER })), [use("m", { v: "x" })]),
    "type-mismatch",
  ],
  ["in the prefix of an inner use", around(ONE, [useEach("m", "['x']", { keyPrefix: undefined })]), "missing-key"],
])("a mistake %s is one mistake, whatever the uses are called", (_, module, code) => {
  expect(mistakesIn(using(module, [use("a"), use("here"), use("web")])).map((found) => found.code)).toEqual([code]);
});

test("a function of an import that is called optional gets all the outputs that it is given", () => {
  const functions = [{ name: "optional", params: ["all"], body: '${all.map(one, {"p": one.q})}' }];
  const module = moduleOf([], { outputs: { p: 1, q: 2 }, functions });
  const written = using(module, [useEach("m", "['x']")], { status: { v: "${lib.optional(m)[0].p}" } });
  expect(play(written).status).toEqual({ v: 2 });
});

// A graph may give an import any other name. So a new library must yield to an import of its name, and not join this list.
test("the names that no import may have stay the same", () => {
  const isRefused = (name: string) => mistakesIn(imports({ name, source: ONE })).length > 0;
  expect([...NAMESPACES.keys(), "cel", "runtime"].filter(isRefused).sort().join(" ")).toBe(
    "base64 cel hash ip json lists math optional random regex runtime sets strings url yaml",
  );
});
