import { READY, WIDGET } from "../support/graphs";
import { each, fatal, item, NEVER, saying, scene, SECRET_REF, table, UNSET, WITH_SECRET } from "./table";

const [A, B] = ["${a.status.text}", "${b.status.text}"];
const has = (text: string) => ({ status: { text } });
const statusOf = (status: object, live: object, was?: object, a = {}) =>
  scene([{ id: "a", ...a }, { id: "b" }], { status }, { live: { ...live }, xr: { status: was } });

table("status", [
  ["takes literals and schema", statusOf({ n: 1, k: "${schema.kind}" }, {}), { status: { n: 1, k: "XApp" } }],
  ["keeps a field while its node is missing", statusOf({ t: A }, {}, { t: "old" }), { status: { t: "old" } }],
  [
    "keeps it while its node is unhealthy",
    statusOf({ m: { t: A } }, { a: {} }, { m: { t: "old" } }),
    { status: { m: { t: "old" } } },
  ],
  ["withdraws it once its node is healthy", statusOf({ t: A }, { a: READY }, { t: "old" }), { status: undefined }],
  ["withdraws it when its node is excluded", statusOf({ t: A }, {}, { t: "old" }, NEVER), { status: undefined }],
  ["leaves no null in a list", statusOf({ l: [A, B] }, { b: has("b") }), { status: { l: ["b"] } }],
  [
    "keeps an element in its place",
    statusOf({ l: [A, B] }, { b: has("b2") }, { l: ["a", "b"] }),
    { status: { l: ["a", "b2"] } },
  ],
  [
    "does not take another's element for a pending one",
    statusOf({ l: [A, B] }, { b: has("b") }, { l: ["b"] }),
    { status: { l: ["b"] } },
  ],
  [
    "does not do so when two are pending",
    statusOf({ l: [A, "x", B] }, {}, { l: ["x", "b"] }),
    { status: { l: ["x", "b"] } },
  ],
  [
    "keeps a field whose key is computed from a missing node",
    statusOf({ m: { "${a.metadata.name}": 1 } }, {}, { m: { a: 1 } }),
    { status: { m: { a: 1 } } },
  ],
  [
    "withdraws it once that node is healthy",
    statusOf({ m: { [A]: 1 } }, { a: READY }, { m: { a: 1 } }),
    { status: undefined },
  ],
  ["refuses two keys that come out the same", statusOf({ k: "${1}", "${'k'}": 2 }, {}), fatal("the same")],
]);

table("context", [
  [
    "keys are written whole, beside earlier ones",
    scene([], { context: { k: { b: "${1}" } } }, { context: { k: { a: 1 }, other: 1 } }),
    { context: { k: { b: 1 }, other: 1 } },
  ],
  [
    "a pending or excluded key is left out",
    scene([{ id: "n", ...NEVER }], { context: { p: { t: UNSET }, x: "${n.kind}", k: 1 } }),
    { context: { k: 1 } },
  ],
  [
    "a step does not read its own keys",
    scene([], { context: { n: "${context.n + 1}" } }, { context: { n: 1 } }),
    { context: { n: 2 } },
  ],
]);

const SECRET = { writeConnectionSecretToRef: { name: "${schema.metadata.name}" } };

table("connection details", [
  [
    "may be text or bytes, and are merged over earlier ones",
    scene(
      [],
      { connectionDetails: { a: "n${1}", b: "${b'x'}" } },
      { desired: { composite: { connectionDetails: { a: Buffer.from("old"), c: Buffer.from("kept") } } } },
    ),
    { connectionDetails: { a: "n1", b: "x", c: "kept" } },
  ],
  [
    "a pending, empty or excluded one is left out",
    scene([{ id: "n", ...NEVER }], { connectionDetails: { a: UNSET, b: "${schema.spec.?text}", c: "${n.kind}" } }),
    { connectionDetails: {}, xrReady: undefined },
  ],
  [
    "the Secret holds them, and is ready",
    scene([], { connectionDetails: { a: "x" }, ...SECRET }),
    {
      resources: {
        "connection-secret": {
          apiVersion: "v1",
          kind: "Secret",
          type: "connection.crossplane.io/v1alpha1",
          metadata: { name: "app", namespace: "ns" },
          data: { a: "eA==" },
        },
      },
      ready: { "connection-secret": true },
    },
  ],
  [
    "the Secret waits for a pending one",
    scene([], { connectionDetails: { a: UNSET }, ...SECRET }),
    { keys: [], xrReady: false },
  ],
  ["the Secret needs a namespace", scene([], SECRET, { xr: { metadata: { name: "app" } } }), fatal("namespace")],
]);

const made = (fields: string) => `runtime.newCondition({${fields}})`;
const UP = made("type: 'Up', status: 'True'");
const conditioned = (sources: string[], rest = {}) =>
  scene([{ id: "a" }, SECRET_REF], { status: { conditions: sources.map((source) => `\${${source}}`) } }, rest);
const sends = (conditions: object) => ({ conditions: { ResourcesRendered: "TRUE", ...conditions }, status: undefined });

table("status.conditions", [
  ["are sent as conditions", conditioned([UP]), sends({ Up: "TRUE" })],
  [
    "an entry may give a list",
    conditioned([`['A', 'B'].map(t, ${made("type: t, status: 'Unknown'")})`]),
    sends({ A: "UNKNOWN", B: "UNKNOWN" }),
  ],
  [
    "one may copy a node's",
    conditioned([made("type: 'Up', status: runtime.condition(a, 'Ready').status")], { live: { a: READY } }),
    sends({ Up: "TRUE" }),
  ],
  [
    "or the composite's",
    conditioned([made("type: 'Up', status: runtime.condition(schema, 'Ready').status")], { xr: READY }),
    sends({ Up: "TRUE" }),
  ],
  ["a pending one is left out", conditioned([made("type: 'Up', status: a.status.text")]), sends({})],
  ["a type may not repeat", conditioned([UP, UP]), fatal("[invalid-condition]")],
  [
    "a computed type may not be reserved",
    conditioned([made("type: 'Syn' + 'ced', status: 'True'")]),
    fatal("[invalid-condition]"),
  ],
  [
    "a computed status has to be one of the three",
    conditioned([made("type: 'Up', status: string(true)")]),
    fatal("[invalid-condition]"),
  ],
  [
    "a secret is masked",
    conditioned([made("type: 'Up', status: 'True', message: 'is ' + string(s.data.p)")], WITH_SECRET),
    { messages: "is ***" },
  ],
  [
    "a plain map cannot carry a secret out",
    conditioned([UP, "dyn({'type': 'X', 'status': 'True', 'message': string(s.data.p)})"], WITH_SECRET),
    { ...fatal("[invalid-condition]"), hides: "hunter2" },
  ],
]);

const ordered = (nodes: object[], live: object, xr?: object) =>
  scene(nodes, { options: { orderedDeletion: true } }, { live: { ...live }, xr });
const PAIR = [{ id: "a" }, saying("b", "${a.kind}")];
const GLOBAL = { metadata: { namespace: undefined } };
const usage = (head: object, replayDeletion = true) => ({
  resources: {
    a: {},
    b: { spec: { text: "Widget" } },
    "b-a-usage": {
      ...head,
      spec: {
        of: { ...WIDGET, resourceRef: { name: "a" } },
        by: { ...WIDGET, resourceRef: { name: "b" } },
        replayDeletion,
      },
    },
  },
  ready: { "b-a-usage": true },
});
const NAMESPACED = { apiVersion: "protection.crossplane.io/v1beta1", kind: "Usage", metadata: { namespace: "ns" } };

table("orderedDeletion", [
  ["a namespaced pair gets a Usage", ordered(PAIR, { a: {}, b: {} }), usage(NAMESPACED)],
  [
    "a cluster-scoped pair gets a ClusterUsage",
    ordered(PAIR, { a: GLOBAL, b: GLOBAL }, { spec: { crossplane: {} } }),
    usage({ apiVersion: NAMESPACED.apiVersion, kind: "ClusterUsage" }),
  ],
  [
    "or the old kind under a v1 composite",
    ordered(PAIR, { a: GLOBAL, b: GLOBAL }),
    usage({ apiVersion: "apiextensions.crossplane.io/v1alpha1", kind: "Usage" }),
  ],
  [
    "a refused deletion is not replayed",
    ordered(PAIR, {
      a: { metadata: { annotations: { "usage.crossplane.io/deletion-attempt-with-policy": "Background" } } },
      b: {},
    }),
    usage(NAMESPACED, false),
  ],
  ["a mixed pair gets none", ordered(PAIR, { a: GLOBAL, b: {} }), { keys: ["a", "b"] }],
  ["both have to be live", ordered(PAIR, { a: {} }), { keys: ["a", "b"] }],
  [
    "an implied edge gets none",
    ordered([...PAIR, { id: "c", dependsOn: ["a", "b"] }], { a: {}, b: {}, c: {} }),
    { keys: ["a", "b", "b-a-usage", "c", "c-b-usage"] },
  ],
  [
    "an edge passes through a def",
    ordered([{ id: "a" }, { id: "d", def: { v: "${a.kind}" } }, saying("b", "${d.v}")], { a: {}, b: {} }),
    { keys: ["a", "b", "b-a-usage"] },
  ],
  [
    "a Usage leaves with its edge",
    ordered([{ id: "a" }, { id: "b", dependsOn: ["a"], ...NEVER }], { a: {}, b: {}, "b-a-usage": NAMESPACED }),
    { keys: ["a"] },
  ],
  [
    "items pair with a single resource, but not with items",
    ordered([{ id: "a" }, each("c", "['x']", { dependsOn: ["a"] }), each("d", "['x']", { dependsOn: ["c"] })], {
      a: {},
      "c-x": item("x", 0),
      "d-x": item("x", 0),
    }),
    { keys: ["a", "c-x", "c-x-a-usage", "d-x"] },
  ],
]);

table("what status.conditions means", [
  [
    "a string or a comment that mentions runtime.newCondition leaves it a plain field",
    scene([], { status: { conditions: ['${"see runtime.newCondition(x)"}', "${1 // runtime.newCondition(\n}"] } }),
    { status: { conditions: ["see runtime.newCondition(x)", 1] } },
  ],
]);
