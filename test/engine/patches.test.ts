import { WIDGET } from "../support/graphs";
import { each, fatal, NEVER, said, saying, scene, SECRET_REF, table, UNSET, WITH_SECRET } from "./table";

const patched = (any: object, ...patches: object[]) => scene([{ id: "a", spec: { any } }], { patches });
const becomes = (any: object) => ({ resources: { a: { spec: { any } } } });
const body = (any: object) => ({ body: { spec: { any } } });
const set = (path: string, value: unknown) => ({ set: [{ path: `spec.any.${path}`, value }] });
const ROWS = { l: [{ k: "x", v: 1 }, { k: "y" }] };
const earlier = { desired: { resources: { e: { resource: { ...WIDGET, ...said("early") }, ready: "READY_TRUE" } } } };

table("patches", [
  [
    "a body merges maps, replaces lists and removes nulls",
    patched({ m: { a: 1 }, l: [1], z: 1 }, body({ m: { b: 2 }, l: [2], z: null })),
    becomes({ m: { a: 1, b: 2 }, l: [2] }),
  ],
  ["an empty optional makes no map", patched({}, body({ m: { a: "${schema.spec.?text}" } })), becomes({})],
  ["set follows the body", patched({}, { ...body({ n: 1 }), ...set("n", "${each + 1}") }), becomes({ n: 2 })],
  [
    "self shows earlier patches",
    patched({}, body({ n: 1 }), body({ m: "${self.spec.any.n}" })),
    becomes({ n: 1, m: 1 }),
  ],
  [
    "a path picks by field",
    patched(ROWS, set("l.[k=y].v", 2)),
    becomes({
      l: [
        { k: "x", v: 1 },
        { k: "y", v: 2 },
      ],
    }),
  ],
  ["a path picks by index", patched({ l: [1, 2] }, set("l.1", 3)), becomes({ l: [1, 3] })],
  [
    "an absent each skips that place",
    patched(ROWS, set("l.*.v", "${each + 1}")),
    becomes({ l: [{ k: "x", v: 2 }, { k: "y" }] }),
  ],
  ["missing maps are made", patched({}, set("m.[a.b]", 1)), becomes({ m: { "a.b": 1 } })],
  ["missing lists are not", patched({}, set("m.l.0", 1)), becomes({})],
  [
    "__proto__ is a key like any other",
    patched({}, set("__proto__.a", 1), body({ b: "${self.spec.any['__proto__'].a}" }), {
      set: [{ path: "spec", value: { text: "${string(self.spec.any.b)}" } }],
    }),
    { resources: { a: said("1") } },
  ],
  [
    "earlier steps' resources are reached, and stay ready",
    scene([], { patches: [{ body: said("new") }] }, earlier),
    { resources: { e: said("new") }, ready: { e: true } },
  ],
  [
    "a held resource is left alone",
    scene([saying("a", UNSET)], { patches: [{ body: said("new") }] }, { live: { a: said("old") } }),
    { resources: { a: said("old") } },
  ],
  [
    "one that waits makes its targets wait",
    scene([{ id: "a" }, { id: "b" }], { patches: [{ target: { ids: ["a"] }, body: said(UNSET) }] }),
    { keys: ["b"], says: "(for patches[0])" },
  ],
  [
    "one that reads an excluded node is skipped",
    scene([{ id: "a" }, { id: "n", ...NEVER }], { patches: [{ body: said("${n.kind}") }] }),
    { resources: { a: {} } },
  ],
  [
    "what it reads is spared, with its dependencies",
    scene(
      [{ id: "a" }, { id: "b", dependsOn: ["a"] }, { id: "c" }],
      { patches: [{ body: said("${b.kind}") }] },
      { live: { a: {}, b: {} } },
    ),
    { resources: { a: {}, b: {}, c: said("Widget") } },
  ],
  ["an error names the resource", patched({}, body({ n: "${1 / 0}" })), fatal('on "a"')],
]);

const NODES = [
  { id: "a", metadata: { name: "x", labels: { t: "1" } }, spec: { flag: true } },
  { id: "b", template: { ...WIDGET, kind: "Plain", metadata: { name: "x", namespace: "far" } } },
  each("c", "['y']"),
];

table(
  "a target picks",
  (
    [
      ["everything when empty", {}, "a b c-y"],
      ["by id", { ids: ["b", "c"] }, "b c-y"],
      ["by kind", { kind: "Plain" }, "b"],
      ["by a computed name", { metadata: { name: "${'x'}" } }, "a b"],
      ["by namespace", { metadata: { namespace: "far" } }, "b"],
      ["by label", { metadata: { selector: { matchLabels: { t: "1" } } } }, "a"],
      [
        "by requirement",
        { metadata: { selector: { matchExpressions: [{ key: "t", operator: "NotIn", values: ["1"] }] } } },
        "b c-y",
      ],
      ["by where, for which an absent field is false", { where: "${self.spec.flag}" }, "a"],
      ["by all that it gives", { apiVersion: "test.dev/v1", kind: "Widget", metadata: { name: "x" } }, "a"],
      ["nothing, which is fine", { apiVersion: "test.dev/v2" }, ""],
    ] as const
  ).map(([rule, target, keys]) => [
    rule,
    scene(NODES, { validations: [{ target, expression: "${false}", message: "picked", severity: "Warning" }] }),
    {
      messages: keys
        .split(" ")
        .filter(Boolean)
        .map((key) => `validations[0], on "${key}": picked [rule-failed]`)
        .join("\n"),
    },
  ]),
);

const rule = (source: string, rest = {}) => ({ expression: `\${${source}}`, message: "no", ...rest });
const ruled = (validations: object[], nodes: object[] = [], rest = {}) =>
  scene([{ id: "a" }, ...nodes], { validations }, rest);
const verdict = (Validated: string, ResourcesRendered = "TRUE") => ({ conditions: { ResourcesRendered, Validated } });
const WARNING = { severity: "Warning" };

table("validations", [
  ["rules that hold give a true condition", ruled([rule("true")]), verdict("TRUE")],
  [
    "every failing rule is reported",
    ruled([rule("false"), rule("false", { message: "not ${1 + 1}", ...WARNING })]),
    fatal("validations[0]: no [rule-failed]\nvalidations[1]: not 2"),
  ],
  ["a warning stops nothing", ruled([rule("false", WARNING)]), { keys: ["a"], ...verdict("FALSE") }],
  ["failing outranks waiting", ruled([rule("a.status.flag", WARNING), rule("false", WARNING)]), verdict("FALSE")],
  [
    "a warning that waits stops nothing",
    ruled([rule("a.status.flag", WARNING)]),
    { keys: ["a"], ...verdict("UNKNOWN") },
  ],
  [
    "a Fatal rule that waits stops every template",
    ruled([rule("r.spec.flag")], [{ id: "r", ref: { name: "x" } }]),
    { keys: [], ...verdict("UNKNOWN", "FALSE") },
  ],
  [
    "an absent field of schema fails, and is named",
    ruled([rule("schema.spec.flag")]),
    fatal("schema.spec.flag is not set"),
  ],
  [
    "so does one read through a def",
    ruled([rule("d.v")], [{ id: "d", def: { v: "${schema.spec.flag}" } }]),
    fatal("schema.spec.flag is not set"),
  ],
  [
    "a rule waits for a def whose inclusion is undecided",
    {
      ...ruled([rule("d.v", WARNING)], [{ id: "d", includeWhen: ["${schema.spec.any.on}"], def: { v: true } }]),
      spec: { any: {} },
    },
    verdict("UNKNOWN"),
  ],
  [
    "a rule waits for a ref whose name is an unset field, since the rule itself reads none",
    ruled([rule("r.spec.flag", WARNING)], [{ id: "r", ref: { name: "${schema.spec.text}" } }]),
    verdict("UNKNOWN"),
  ],
  ["an absent field of self fails", ruled([rule("self.spec.flag", { target: {} })]), fatal("self.spec is not set")],
  [
    "a rule on an excluded node is skipped",
    ruled([rule("n.spec.flag", WARNING)], [{ id: "n", ...NEVER }]),
    verdict("TRUE"),
  ],
  [
    "a target sees the patched output",
    scene([{ id: "a" }], {
      patches: [{ body: said("x") }],
      validations: [rule("self.spec.text == 'x'", { target: {} })],
    }),
    verdict("TRUE"),
  ],
  [
    "a failed rule explains the error that it guards against",
    ruled([rule("false")], [saying("b", "${string(1 / 0)}")]),
    { ...fatal("[rule-failed]"), hides: "evaluation-failed" },
  ],
  [
    "a message masks secrets, even through a def",
    ruled(
      [rule("false", { message: "${schema.kind} has ${d.v}" })],
      [SECRET_REF, { id: "d", def: { v: "${string(s.data.p)}" } }],
      WITH_SECRET,
    ),
    fatal("XApp has ***"),
  ],
]);
