import { READY } from "../support/graphs";
import { each, fatal, item, NEVER, said, saying, scene, SECRET_REF, table, UNSET, WITH_SECRET } from "./table";

const live = (...keys: string[]) => ({ live: Object.fromEntries(keys.map((key) => [key, {}])) });

table("key", [
  ["replaces the id", scene([{ id: "a", key: "${schema.metadata.name}-${1}" }]), { keys: ["app-1"] }],
  [
    "says which object the id reads",
    scene([{ id: "a", key: "K" }, saying("b", "${a.metadata.name}")], {}, live("K", "a")),
    { resources: { K: {}, b: said("K") } },
  ],
  [
    "names the items of a collection",
    scene([each("c", "['x', 'y']", { key: "K${n}", metadata: {} })]),
    { keys: ["Kx", "Ky"] },
  ],
  ["may not be empty", scene([{ id: "a", key: "${''}" }]), fatal("[invalid-key]")],
  ["may not be another node's id", scene([{ id: "a" }, { id: "b", key: "a" }]), fatal('"a"')],
  [
    "may be that of an excluded node",
    scene([{ id: "a", key: "K", ...NEVER }, saying("b", "B", { key: "K" })], {}, live("K")),
    { resources: { K: said("B") } },
  ],
  [
    "lets go of the old name when it changes",
    scene([{ id: "a", key: "new" }], {}, live("old", "a")),
    { keys: ["new"] },
  ],
  [
    "holds what is unclaimed and of its kind while it waits",
    scene([{ id: "a", key: UNSET }], {}, { live: { old: {}, other: { kind: "Plain" } } }),
    { keys: ["old"], xrReady: false },
  ],
  ["holds nothing once excluded", scene([{ id: "a", key: UNSET, ...NEVER }], {}, live("old")), { keys: [] }],
  [
    "is masked when it is secret",
    scene([SECRET_REF, ...["a", "b"].map((id) => ({ id, key: "${string(s.data.p)}" }))], {}, WITH_SECRET),
    { ...fatal("***"), hides: "hunter2" },
  ],
]);

const spread = { id: "c", forEach: [{ n: "${schema.spec.names}" }], metadata: { name: "cfg", namespace: "${n}" } };
const across = (names: string[], items = {}) =>
  scene([spread], {}, { spec: { names }, xr: { metadata: { name: "app" } }, live: items });

table("items", [
  ["a name of its own gives the short key", across(["x"]), { keys: ["c-cfg"] }],
  ["new ones that share a name get their namespace", across(["x", "y"]), { keys: ["c-x-cfg", "c-y-cfg"] }],
  [
    "a live one keeps the short key",
    across(["x", "y"], { "c-cfg": item("cfg", 0, {}, "y") }),
    { keys: ["c-cfg", "c-x-cfg"] },
  ],
  ["a live one keeps the long key", across(["y"], { "c-y-cfg": item("cfg", 1, {}, "y") }), { keys: ["c-y-cfg"] }],
  ["two may not be the same", across(["x", "x"]), fatal("Items 0 and 1")],
  [
    "there may be only so many",
    scene([each("c", "lists.range(1001).map(i, string(i))")]),
    fatal("[collection-too-large]"),
  ],
  [
    "readers see current ones, in the desired order",
    scene(
      [each("c", "['y', 'x']")],
      { status: { l: "${c.map(o, o.metadata.name)}" } },
      { live: { "c-x": item("x", 0), "c-y": item("y", 1), "c-z": item("z", 2) } },
    ),
    { status: { l: ["y", "x"] } },
  ],
  [
    "each has its own readiness",
    scene(
      [each("c", "['x', 'y']", { readyWhen: ["${each.status.flag}"] })],
      {},
      { live: { "c-x": item("x", 0, { status: { flag: true } }) } },
    ),
    { ready: { "c-x": true, "c-y": false } },
  ],
  [
    "dates and durations are typed, yet copied as they are spelt",
    scene(
      [
        {
          id: "c",
          forEach: [{ n: "${[{'o': schema.spec}]}" }],
          key: "${n.o.day.getFullYear()}",
          spec: { day: "${n.o.day}", ttl: "${n.o.?ttl}", any: { twice: "${n.o.ttl + n.o.ttl}" } },
        },
      ],
      {},
      { spec: { day: "2030-01-02", ttl: "90m" } },
    ),
    {
      resources: {
        2030: {
          metadata: { labels: { "kro.run/collection-index": "0" } },
          spec: { day: "2030-01-02", ttl: "90m", any: { twice: "3h0m0s" } },
        },
      },
    },
  ],
]);

const def = (fields, rest = {}) => ({ id: "d", def: fields, ...rest });

table("def", [
  [
    "a field reads its siblings",
    scene([def({ a: "${d.b}!", b: "x" }), saying("w", "${d.a}")]),
    { resources: { w: said("x!") } },
  ],
  [
    "values keep their types",
    scene([def({ t: "${duration('1h')}" }), saying("w", "${string(d.t.getMinutes())}")]),
    { resources: { w: said("60") } },
  ],
  [
    "a map can be indexed",
    scene([def({ m: { app: "x" } }), saying("w", "${d.m[schema.metadata.name]}")]),
    { resources: { w: said("x") } },
  ],
  [
    "each field waits alone",
    scene([def({ a: UNSET, b: "x" }), saying("v", "${d.a}"), saying("w", "${d.b}")]),
    { keys: ["w"], says: "schema.spec.text (through d.a)" },
  ],
  [
    "the whole waits for every field",
    scene([def({ a: UNSET, b: "x" }), { id: "w", spec: { tags: "${d}" } }]),
    { keys: [] },
  ],
  [
    "each field is excluded alone",
    scene(
      [{ id: "n", ...NEVER }, def({ a: "${n.kind}", b: "x" }), saying("v", "${d.a}"), saying("w", "${d.b}")],
      {},
      live("v"),
    ),
    { keys: ["w"], xrReady: undefined },
  ],
  [
    "includeWhen excludes its readers",
    scene([def({ a: "x" }, NEVER), saying("w", "${d.a}")], {}, live("w")),
    { keys: [] },
  ],
  [
    "forEach makes a list",
    scene([def({ a: "${d.b + 1}", b: "${n * 10}" }, { forEach: [{ n: "${[1, 2]}" }] })], { status: { l: "${d}" } }),
    {
      status: {
        l: [
          { a: 11, b: 10 },
          { a: 21, b: 20 },
        ],
      },
    },
  ],
  ["an error names the field", scene([def({ a: "${1 / 0}" })]), fatal('resource "d", def.a')],
]);

const after = (first = {}) => [{ id: "a", ...first }, saying("b", "new", { dependsOn: ["a"] })];

table("dependsOn", [
  ["waits for health", scene(after(), {}, live("a")), { keys: ["a"], says: '"b" waits for "a" to be healthy' }],
  ["creates once healthy", scene(after(), {}, { live: { a: READY } }), { keys: ["a", "b"] }],
  ["takes readyWhen for health", scene(after({ readyWhen: ["${true}"] }), {}, live("a")), { keys: ["a", "b"] }],
  [
    "keeps updating what is live",
    scene(after(), {}, live("b")),
    { resources: { a: {}, b: said("new") }, xrReady: undefined },
  ],
  ["ignores an excluded entry", scene(after(NEVER)), { keys: ["b"] }],
  ["waits for a ref", scene(after({ ref: { name: "x" } })), { keys: [], says: "was not found" }],
  [
    "waits for every item",
    scene(after(each("a", "['x', 'y']")), {}, { live: { "a-x": item("x", 0, READY), "a-y": item("y", 1) } }),
    { keys: ["a-x", "a-y"] },
  ],
  [
    "holds back only new items",
    scene([{ id: "a" }, each("c", "['x', 'y']", { dependsOn: ["a"] })], {}, { live: { "c-x": item("x", 0) } }),
    { keys: ["a", "c-x"] },
  ],
]);

const HOLD = { lifecycle: { deletePolicy: "hold" } };

table("lifecycle.deletePolicy", [
  [
    "hold keeps an excluded resource, ready and with a warning",
    scene([saying("a", "new", { ...NEVER, ...HOLD })], {}, { live: { a: said("old") } }),
    { resources: { a: { metadata: undefined, ...said("old") } }, ready: { a: true }, says: '"a"' },
  ],
  ["hold creates nothing", scene([{ id: "a", ...NEVER, ...HOLD }]), { keys: [], messages: "" }],
  [
    "hold keeps an item that is gone",
    scene([each("c", "['x']", HOLD)], {}, { live: { "c-y": item("y", 1) } }),
    { keys: ["c-x", "c-y"] },
  ],
  [
    "hold keeps any stray of a keyed collection's kind",
    scene([each("c", "['x']", { key: "${n}", ...HOLD })], {}, live("y")),
    { keys: ["x", "y"] },
  ],
  [
    "exclusion still spreads",
    scene([{ id: "a", ...NEVER, ...HOLD }, saying("b", "${a.kind}")], {}, live("a", "b")),
    { keys: ["a"] },
  ],
  [
    "delete lets go",
    scene([{ id: "a", ...NEVER, lifecycle: { deletePolicy: "delete" } }], {}, live("a")),
    { keys: [] },
  ],
]);

const calling = (source: string, body: unknown, rest = {}) =>
  scene(
    [{ id: "w", spec: { any: { v: `\${${source}}` } } }],
    {
      functions: [
        { name: "f", params: ["x"], body },
        { name: "g", body: "g" },
      ],
    },
    rest,
  );
const gives = (v: unknown) => ({ resources: { w: { spec: { any: { v } } } } });

table("functions", [
  ["a body may be text", calling("f(1)", "n-${x}"), gives("n-1")],
  ["a body may be a map that calls a later function", calling("f('k')", { "${x}": ["${g()}"] }), gives({ k: ["g"] })],
  ["a call may be in a macro", calling("[1, 2].map(x, f(x + 1))", "${x * 2}"), gives([4, 6])],
  ["an empty optional in the result is left out", calling("f({})", { a: "${x.?a}", b: 1 }), gives({ b: 1 })],
  [
    "absent data in a body waits",
    calling("f(schema.spec)", "${x.text}"),
    { keys: [], says: "x.text in f(schema.spec)" },
  ],
  ["an error names the function", calling("f(0)", "${1 / x}"), fatal("In f()")],
]);

const reading = (source: string, rest = {}, nodes: unknown[] = []) =>
  scene([...nodes, saying("w", `\${${source}}`)], {}, rest);
const OPTIONAL = "runtime.optional(a).metadata.name.orValue('none')";

table("context and runtime", [
  ["context is what the step received", reading("context.k", { context: { k: "v" } }), { resources: { w: said("v") } }],
  [
    "the environment is one key of it",
    reading("runtime.environment.k", { context: { "apiextensions.crossplane.io/environment": { k: "v" } } }),
    { resources: { w: said("v") } },
  ],
  [
    "no environment is an empty map",
    reading("runtime.environment.?k.orValue('none')"),
    { resources: { w: said("none") } },
  ],
  [
    "observed has the composite's status",
    reading("runtime.observed.composite.status.k", { xr: { status: { k: "v" } } }),
    { resources: { w: said("v") } },
  ],
  [
    "observed has every live resource",
    reading("runtime.observed.resources.map(k, k).join()", live("y", "x")),
    { resources: { w: said("xy") } },
  ],
  [
    "desired is what earlier steps left",
    reading("runtime.desired.composite.status.k", { desired: { composite: { resource: { status: { k: "v" } } } } }),
    { resources: { w: said("v") } },
  ],
  ["optional does not wait", reading(OPTIONAL, {}, [{ id: "a" }]), { resources: { a: {}, w: said("none") } }],
  [
    "optional ignores readyWhen",
    reading(OPTIONAL, live("a"), [{ id: "a", readyWhen: ["${false}"] }]),
    { resources: { a: {}, w: said("a") } },
  ],
  [
    "optional is empty for an excluded node",
    reading(OPTIONAL, live("a"), [{ id: "a", ...NEVER }]),
    { resources: { w: said("none") } },
  ],
  [
    "optional is empty for a ref that is not found",
    reading(OPTIONAL, {}, [{ id: "a", ref: { name: "x" } }]),
    { resources: { w: said("none") } },
  ],
  [
    "optional may read its own node",
    scene([saying("a", `\${${OPTIONAL}}`, { includeWhen: ["${runtime.optional(a).hasValue()}"] })], {}, live("a")),
    { resources: { a: said("a") } },
  ],
  [
    "connection details are text",
    reading("runtime.connectionDetails(a).k", { ...live("a"), connectionDetails: { a: { k: "v" } } }, [{ id: "a" }]),
    { resources: { a: {}, w: said("v") } },
  ],
  [
    "an absent connection detail waits",
    reading("runtime.connectionDetails(a).k", live("a"), [{ id: "a" }]),
    { keys: ["a"] },
  ],
  [
    "a secret name of a ref is masked",
    scene([SECRET_REF, { id: "a", ref: { name: "${string(s.data.p)}" } }, saying("w", "${a.kind}")], {}, WITH_SECRET),
    { says: "***", hides: "hunter2" },
  ],
]);
