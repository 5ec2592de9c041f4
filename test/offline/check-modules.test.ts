import { around, importing, moduleOf, text, use } from "./modules";
import { crd, folder, graph, object, pipeline, THING, thing, xrd } from "./run";

const PARAMS = object({ owner: text, region: text }, { required: ["region"] });
const ZONES = { type: "array", items: object({ name: text, cidr: text }, { required: ["name"] }) };
const SPEC = object({ must: text, may: text, params: PARAMS, zones: ZONES }, { required: ["must", "params", "zones"] });

async function check(input: object, files = {}) {
  const { stdout } = await folder({ "g.json": input, "xrd.json": xrd(SPEC), ...files })("check @ --format json");
  return JSON.parse(stdout) as { code: string; message: string; hint?: string; file: string }[];
}

const codes = async (input: object, files = {}) => (await check(input, files)).map(({ code }) => code);
const when = (condition: string) => ({ includeWhen: [`\${${condition}}`] });
const reading = (expression: string, rest = {}) => thing("a", { v: `\${${expression}}` }, rest);

describe("optional-field", () => {
  const inputs = object({
    x: text,
    on: { type: "boolean", default: false },
    filled: { ...text, default: "d" },
    p: PARAMS,
    deep: object({ owner: { ...text, default: "d" } }),
    open: { type: "object", "x-kubernetes-preserve-unknown-fields": true },
  });
  const MAY = { x: "${schema.spec.?may}" };
  const P = "${schema.spec.params}";
  const overZones = (list: string) => ({ forEach: [{ z: `\${${list}}` }], keyPrefix: "${z.name}-" });

  const CASES: [string, string, object, { node?: object; use?: object }, string[]][] = [
    ["an input that is not given", "inputs.x", {}, {}, ["inputs.x"]],
    ["one that is written out", "inputs.x", { x: "a" }, {}, []],
    ["one from a required field", "inputs.x", { x: "${schema.spec.must}" }, {}, []],
    ["one that is computed", "inputs.x", { x: "${schema.spec.?may.orValue('a')}" }, {}, []],
    ["one that may be omitted", "inputs.x", { x: "${schema.spec.must == 'a' ? 'a' : omit()}" }, {}, ["inputs.x"]],
    ["one from an optional field", "inputs.x", MAY, {}, ["inputs.x"]],
    ["an optional field that the use itself needs", "inputs.x", { x: "${schema.spec.may}" }, {}, ["schema.spec.may"]],
    ["a default", "inputs.filled", { filled: "${schema.spec.?may}" }, {}, []],
    ["a guard in the expression", "has(inputs.x) ? inputs.x : ''", MAY, {}, []],
    ["a guard on the node", "inputs.x", MAY, { node: when("has(inputs.x)") }, []],
    ["a guard on the use", "inputs.x", MAY, { use: when("has(schema.spec.may)") }, []],
    ["a guard of another field", "inputs.x", MAY, { use: when("has(schema.spec.params.owner)") }, ["inputs.x"]],
    [
      "a guard that is passed in",
      "inputs.x",
      { ...MAY, on: "${has(schema.spec.may)}" },
      { node: when("inputs.on") },
      [],
    ],
    ["a branch that a default rules out", "inputs.on ? inputs.x : ''", {}, {}, []],
    ["a branch that the use takes", "inputs.on ? inputs.x : ''", { on: true }, {}, ["inputs.x"]],
    ["an optional field of an object", "inputs.p.owner", { p: P }, {}, ["inputs.p.owner"]],
    ["a required field of an object", "inputs.p.region", { p: P }, {}, []],
    ["a default within an object", "inputs.deep.owner", { deep: P }, {}, []],
    ["a field that only the XRD declares", "inputs.open.owner", { open: P }, {}, ["inputs.open.owner"]],
    ["a function of the module", "ownerOf(inputs.p)", { p: P }, {}, ["inputs.p.owner"]],
    ["an iterator", "inputs.x", { x: "${z.?cidr}" }, { use: overZones("schema.spec.zones") }, ["inputs.x"]],
    [
      "a filtered one",
      "inputs.x",
      { x: "${z.?cidr}" },
      { use: overZones("schema.spec.zones.filter(z, has(z.cidr))") },
      [],
    ],
    [
      "one that the use needs",
      "inputs.x",
      { x: "${z.cidr}" },
      { use: overZones("schema.spec.zones") },
      ["schema.spec.zones[].cidr"],
    ],
    [
      "a filtered one that it needs",
      "inputs.x",
      { x: "${z.cidr}" },
      { use: overZones("schema.spec.zones.filter(z, has(z.cidr))") },
      [],
    ],
  ];
  const functions = [{ name: "ownerOf", params: ["p"], body: "${p.owner}" }];
  const fields = async (input: object) =>
    (await check(input)).map(({ code, message }) => (code === "optional-field" ? message.split(" ")[0] : message));

  test.each(CASES)("%s", async (_, expression, given, keys, want) => {
    const module = { inputs, functions, resources: [reading(expression, keys.node)] };
    expect(await fields(importing(module, [use("m", given, keys.use)]))).toEqual(want);
  });

  test.each(CASES.filter(([rule]) => !rule.includes("rules out")))(
    "two modules down: %s",
    async (_, expression, given, keys, want) => {
      const module = { inputs, functions, resources: [reading(expression, keys.node)] };
      expect(await fields(importing(around(module), [use("m", given, keys.use)]))).toEqual(want);
    },
  );

  test.each<[string, object, string, string[]]>([
    ["an output", {}, "m.p.owner", ["m/inputs.p.owner"]],
    ["runtime.optional", {}, "runtime.optional(m).value().p.owner", ["m/inputs.p.owner"]],
    ["a list of outputs", overZones("schema.spec.zones"), "m.map(one, one.p.owner)", ["m/inputs.p.owner"]],
    ["an output that reads it", {}, "m.x", ["inputs.x"]],
    ["an output that no resource reads", {}, "m.p.region", []],
    ["an imported function", {}, "lib.ownerOf(schema.spec.params)", ["schema.spec.params.owner"]],
  ])("through %s", async (_, keys, expression, want) => {
    const module = { inputs, functions, outputs: { p: "${inputs.p}", x: "${inputs.x}" } };
    expect(await fields(importing(module, [reading(expression), use("m", { p: P }, keys)]))).toEqual(want);
  });

  test("names the XR's field", async () => {
    const [found] = await check(importing({ inputs, resources: [reading("inputs.x")] }, [use("m", MAY)]));
    expect(found.hint).toContain("It comes from schema.spec.may");
  });

  test("branches that multiply at each of 19 levels are followed to the end", async () => {
    const x = "${runtime.keyPrefix == 'a' ? inputs.?x : runtime.keyPrefix == 'b' ? inputs.?x : inputs.?x}";
    let module = { inputs, resources: [reading("inputs.x")] as object[] };
    for (let level = 0; level < 19; level++) module = { ...around(module), inputs, resources: [use("inner", { x })] };
    const found = await check(importing(module, [use("m", MAY)]));
    expect(found.map(({ hint }) => hint)).toEqual([expect.stringContaining("It comes from schema.spec.may")]);
  });

  test("a module alone may be given anything", async () => {
    const module = moduleOf({ inputs, resources: [reading("inputs.x + inputs.filled", { key: "${inputs.filled}" })] });
    expect(await fields(module)).toEqual(["inputs.x"]);
  });
});

describe("failing-call", () => {
  const functions = [
    { name: "shout", params: ["p"], body: "${p.upperAscii()}" },
    { name: "same", params: ["p"], body: "${p}" },
    { name: "merge", params: ["p"], body: "${p.upperAscii()}" },
  ];
  const inputs = object({ n: { type: "integer", default: 1 }, s: { ...text, default: "" } });
  const outputs = { n: "${same(inputs.n)}" };
  const over = { forEach: [{ i: "${[1, 2]}" }], keyPrefix: "${i}-" };

  test.each<[string, string, object[], number]>([
    ["a module's call that fits", "shout(inputs.s) + shout(runtime.keyPrefix)", [use("m")], 0],
    ["a module's call with an input", "shout(inputs.n)", [use("m"), use("other")], 1],
    ["an imported function", "''", [reading("lib.shout(1)")], 1],
    ["an imported function's result", "''", [reading("lib.same(schema.spec.params).regoin")], 1],
    ["an output's type", "''", [use("m"), reading("m.n.upperAscii()")], 1],
    ["that of a list of outputs", "''", [use("m", {}, over), reading("m.map(one, lib.shout(one.n))")], 1],
    ["an iterator of a use", "''", [use("m", { s: "${lib.shout(i)}" }, over)], 1],
    ["a use's includeWhen", "''", [use("m", {}, when("lib.shout(1) == ''"))], 1],
    ["a variable with the import's name", "''", [use("m"), reading("[{'a': 1}].map(lib, lib.merge({'b': 2}))")], 0],
  ])("%s", async (_, expression, resources, count) => {
    const module = { inputs, functions, outputs, resources: [reading(expression)] };
    expect(await codes(importing(module, resources))).toEqual(Array(count).fill("failing-call"));
  });
});

describe("changing-key", () => {
  const inputs = object({ x: { ...text, default: "d" }, y: { ...text, default: "d" } });
  const keyed = (rest = {}) => ({
    inputs,
    resources: [thing("a", {}, { key: "k${inputs.x}", ...rest })],
    outputs: { x: "${inputs.x}", y: "${inputs.y}" },
  });
  const MUST = "${schema.spec.must}";
  const held = { lifecycle: { deletePolicy: "hold" } };
  const over = { forEach: [{ z: "${schema.spec.zones}" }], keyPrefix: "${z.name}-" };

  test.each<[string, object, object[], number]>([
    ["an input from the spec", keyed(), [use("m", { x: MUST })], 1],
    ["two modules down", around(keyed()), [use("m", { x: MUST })], 1],
    ["another input from the spec", keyed(), [use("m", { y: MUST })], 0],
    ["an input from the name", keyed(), [use("m", { x: "${schema.metadata.name}" })], 0],
    ["an iterator", keyed(), [use("m", { x: "${z.name}" }, over)], 0],
    ["a prefix", keyed(), [use("m", {}, { keyPrefix: MUST })], 1],
    ["a prefix around another use", around(keyed()), [use("m", {}, { keyPrefix: MUST })], 1],
    ["a prefix of templates that say what to do", keyed(held), [use("m", {}, { keyPrefix: MUST })], 0],
    ["an output", keyed(), [use("m", { y: MUST }), thing("b", {}, { key: "${m.y}" })], 1],
    ["another output", keyed(), [use("m", { y: MUST }), thing("b", {}, { key: "${m.x}" })], 0],
  ])("%s", async (_, module, resources, count) => {
    expect(await codes(importing(module, resources))).toEqual(Array(count).fill("changing-key"));
  });
});

describe("other warnings, each once for two uses", () => {
  const inputs = object({ x: text, filled: { ...text, default: "d" } });
  const many = (id: string, spec = {}) => thing(id, spec, { forEach: [{ i: [1] }], key: `${id}\${i}` });
  const patch = (key: string) => ({ target: { keys: [key] }, body: { spec: { v: "${a.status.id}" } } });

  test.each<[string, object, string[]]>([
    ["a def that nothing uses", { resources: [{ id: "d", def: { v: 1 } }] }, ["unused-def"]],
    ["a def that an unread output uses", { resources: [{ id: "d", def: { v: 1 } }], outputs: { v: "${d.v}" } }, []],
    ["a number in text", { resources: [thing("a", { v: "a${1}" })] }, ["embedded-number"]],
    ["an unclosed expression", { resources: [thing("a", { v: "${inputs" })] }, ["unclosed-expression"]],
    ["text in a function", { functions: [{ name: "f", body: "a${1}" }] }, ["embedded-number"]],
    ["a marshalled input", { resources: [reading("json.marshal({'a': inputs.?x})")] }, ["marshalled-optional"]],
    ["one with a default", { resources: [reading("json.marshal({'a': inputs.?filled})")] }, []],
    ["one that is guarded", { resources: [reading("json.marshal({'a': inputs.?x})", when("has(inputs.x)"))] }, []],
    ["two collections", { resources: [many("a"), many("b", { v: "${a}" })] }, ["unordered-deletion"]],
    ["a skipped target", { resources: [thing("a")], patches: [patch("m-a")] }, ["skipped-target"]],
    ["a key without the prefix", { resources: [thing("a")], patches: [patch("a")] }, []],
    ["a patch with nothing to reach", { patches: [{ body: { spec: { a: 1 } } }] }, ["nothing-to-target"]],
    [
      "a rule with nothing to reach",
      { validations: [{ target: THING, expression: "${true}", message: "m" }] },
      ["nothing-to-target"],
    ],
    ["a rule with no target", { validations: [{ expression: "${true}", message: "m" }] }, []],
    ["an unused import", { imports: [{ name: "other", source: moduleOf({}) }] }, ["unused-import"]],
  ])("%s", async (_, module, want) => {
    const options = { orderedDeletion: true };
    expect(await codes(importing({ inputs, ...module }, [use("m"), use("n")], { options }))).toEqual(want);
  });

  test("a finding in a module's file is printed once for all graphs", async () => {
    const module = moduleOf({ inputs, resources: [{ id: "d", def: { v: 1 } }, reading("inputs.x")] });
    const imports = [{ name: "lib", from: "lib.json" }];
    const files = { "lib.json": module, "h.json": graph([use("n", { x: "${schema.spec.?may}" })], { imports }) };
    const found = await check(graph([use("m")], { imports }), files);
    expect(found.map(({ file, code }) => `${file} ${code}`)).toEqual([
      "lib.json unused-def",
      "lib.json optional-field",
    ]);
  });

  test("the same input of two modules is two findings", async () => {
    const source = moduleOf({ inputs, resources: [reading("inputs.x")] });
    const imports = ["lib", "other"].map((name) => ({ name, source }));
    const input = graph([use("m"), { id: "n", module: "other" }], { imports });
    expect(await codes(input)).toEqual(["optional-field", "optional-field"]);
  });
});

describe("erased-readiness", () => {
  const inputs = object({ x: text, filled: { ...text, default: "d" } });

  test.each<[string, string, object, object, boolean]>([
    ["a required field", "inputs.x + runtime.keyPrefix", { x: "${schema.spec.must}" }, {}, false],
    ["a default", "inputs.filled", { filled: "${schema.spec.?may}" }, {}, false],
    ["an input that is not given", "inputs.x", {}, {}, true],
    ["an input from a resource", "inputs.x", { x: "${b.status.id}" }, {}, true],
    ["an includeWhen that reads one", "''", {}, when("b.status.up"), true],
    ["a prefix that reads one", "''", {}, { keyPrefix: "${b.status.id}-" }, true],
  ])("%s", async (_, expression, given, keys, mayWait) => {
    const input = importing({ inputs, resources: [reading(expression)] }, [thing("b"), use("m", given, keys)]);
    const found = await codes(pipeline({ ours: input, theirs: undefined }));
    expect(found.includes("erased-readiness")).toBe(mayWait);
  });
});

describe("missing-input", () => {
  const messages = async (inputs: object, given: object | string) =>
    (
      await check(importing({ inputs }, [{ id: "d", def: { typo: { sise: "a" }, part: { x: "a" } } }, use("m", given)]))
    ).flatMap(({ code, message, hint }) => (code === "unused-def" ? [] : `${message} ${hint}`));

  test.each<[string, object, object | string, RegExp[]]>([
    ["an object with them all, and more", object({ must: text }), "${schema.spec}", []],
    [
      "a misspelt one",
      object({ zone: { ...ZONES, default: [] } }),
      "${schema.spec}",
      [/inputs.zone, which always has its default. Its field "zones"/],
    ],
    [
      "a required one",
      object({ size: text }, { required: ["size"] }),
      "${schema.spec}",
      [/inputs.size, which is required/],
    ],
    [
      "one in a list's items",
      object({ all: { type: "array", items: object({ size: text }) } }),
      { all: "${schema.spec.zones}" },
      [/inputs.all\[\].size, which is never set/],
    ],
    ["a value of unknown type", object({ size: text }), "${dyn(schema.spec)}", []],
    ["a written map that leaves one out", object({ size: text, x: text }), "${d.part}", []],
    ["a written map with a typo", object({ size: text }), "${d.typo}", [/Its field "sise" is dropped/]],
  ])("%s", async (_, inputs, given, want) => {
    expect(await messages(inputs, given)).toEqual(want.map((pattern) => expect.stringMatching(pattern)));
  });
});

test.each<[object, number]>([
  [{ ...text, "x-kubernetes-validations": [{ rule: "self != ''" }] }, 1],
  [{ ...text, oneOf: [{ enum: ["a"] }], not: { enum: ["b"] } }, 2],
  [{ type: "array", uniqueItems: true, items: { ...text, format: "cidr" } }, 2],
  [{ type: "array", uniqueItems: false, items: { ...text, format: "date-time", pattern: "a", maxLength: 3 } }, 0],
  [{ type: "integer", format: "int64", minimum: 1 }, 0],
  [{ "x-kubernetes-int-or-string": true, anyOf: [{ type: "integer" }, text] }, 0],
  [object({ oneOf: text }), 0],
])("unenforced-keyword: %j", async (x, count) => {
  expect(await codes(importing({ inputs: object({ x }) }, [use("m")]))).toEqual(
    Array(count).fill("unenforced-keyword"),
  );
});

describe("unused-import", () => {
  const functions = [{ name: "f", body: "a" }];

  test.each<[string, object[], object, string[]]>([
    ["nothing uses it", [thing("a", { v: "lib.f()" })], {}, ["unused-import"]],
    ["a method of a node with its name", [{ id: "lib", def: ["a"] }, reading("lib.size()")], {}, ["unused-import"]],
    ["a call in a key", [thing("a", { "${lib.f()}": 1 })], {}, []],
    ["a call in a function", [], { functions: [{ name: "g", body: "${lib.f()}" }] }, []],
  ])("%s", async (_, resources, rest, want) => {
    expect(await codes(importing({ functions }, resources, rest))).toEqual(want);
  });

  test("a module that lends only its functions may use its imports in its nodes", async () => {
    const module = {
      functions,
      imports: [{ name: "lib", source: moduleOf({ functions }) }],
      resources: [reading("lib.f()")],
    };
    expect(await codes(importing(module, [reading("lib.f()")]))).toEqual([]);
  });
});

describe("verdicts", () => {
  const files = {
    "crd.json": crd({ spec: object({ size: { ...text, enum: ["small"] }, zone: text }, { required: ["zone"] }) }),
  };
  const setZone = (target = {}) => ({ patches: [{ target, body: { spec: { zone: "a" } } }] });
  const lacking = { resources: [thing("a")] };
  const over = { forEach: [{ i: [1] }], keyPrefix: "m${i}-" };

  test.each<[string, object, object[], object, string[]]>([
    [
      "a value, once",
      { resources: [thing("a", { size: "huge", zone: "a" })] },
      [use("m"), use("n")],
      {},
      ["refused-value"],
    ],
    ["a module's patch mends its own", { ...lacking, ...setZone() }, [use("m")], {}, []],
    ["and no other", { ...lacking, ...setZone() }, [use("m"), thing("b")], {}, ["missing-field"]],
    ["a patch by the use's id", lacking, [use("m")], setZone({ ids: ["m"] }), []],
    ["a patch by key", lacking, [use("m")], setZone({ keys: ["m-a"] }), []],
    ["a key without the prefix", lacking, [use("m")], setZone({ keys: ["a"] }), ["missing-field"]],
    ["a key that an instance may have", lacking, [use("m", {}, over)], setZone({ keys: ["m1-a"] }), []],
  ])("%s", async (_, module, resources, rest, want) => {
    expect(await codes(importing(module, resources, rest), files)).toEqual(want);
  });
});
