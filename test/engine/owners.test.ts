// Whose a live resource is, when the node that made it cannot say so itself.
import { each, fatal, item, NEVER, said, saying, scene, SECRET_REF, table, UNSET, WITH_SECRET } from "./table";

const live = (...keys: string[]) => ({ live: Object.fromEntries(keys.map((key) => [key, {}])) });
const HOLD = { lifecycle: { deletePolicy: "hold" } };
const WAITING_LIST = "schema.spec.names";
const whileLive = (id: string) => ({ includeWhen: [`\${runtime.optional(${id}).hasValue()}`] });

table("runtime.optional of a node with a key", [
  ["finds the node's own resource", scene([{ id: "a", key: "K", ...whileLive("a") }], {}, live("K")), { keys: ["K"] }],
  ["is empty before that exists", scene([{ id: "a", key: "K", ...whileLive("a") }], {}, live("other")), { keys: [] }],
  [
    "finds a resource that depends on the reader",
    scene([{ id: "db", ...whileLive("app") }, saying("app", "${db.metadata.name}", { key: "K" })], {}, live("db", "K")),
    { keys: ["K", "db"], xrReady: undefined },
  ],
  [
    "waits when the key itself depends on the reader",
    scene(
      [
        { id: "db", ...whileLive("app") },
        { id: "app", key: "K${db.metadata.name}" },
      ],
      {},
      live("db", "Kdb"),
    ),
    { keys: ["Kdb", "db"], says: 'the key of "app"' },
  ],
  [
    "waits while the key does, and something of its kind is unclaimed",
    scene(
      [
        { id: "a", key: UNSET },
        { id: "b", ...whileLive("a") },
      ],
      {},
      live("K", "b"),
    ),
    { keys: ["K", "b"], says: '"b" (held) waits for the key of "a"' },
  ],
  [
    "is empty when all of its kind belong to others",
    scene(
      [
        { id: "a", key: UNSET },
        { id: "b", ...whileLive("a") },
        { id: "c", key: "K" },
      ],
      {},
      live("K", "b"),
    ),
    { keys: ["K"] },
  ],
]);

const unlabelled = { live: { "c-x": { metadata: { name: "x" } }, "c-lookalike": { metadata: { name: "y" } } } };
const prefixed = { live: { "net-private-x": item("generated", 0), "net-gone": item("gone", 0) } };
const beside = (list: string, rest = {}) => [
  each("net", "[]"),
  each("more", list, { key: "net-private-${n}", ...rest }),
];

table("a live resource that was not rendered", [
  [
    "is a waiting collection's even without its label",
    scene([each("c", WAITING_LIST)], {}, unlabelled),
    { keys: ["c-x"] },
  ],
  ["is kept by deletePolicy even without its label", scene([each("c", "[]", HOLD)], {}, unlabelled), { keys: ["c-x"] }],
  [
    "is not deleted for starting with another collection's id while its key waits",
    scene(beside(WAITING_LIST), {}, prefixed),
    { keys: ["net-private-x"] },
  ],
  [
    "is not deleted for starting with another collection's id under deletePolicy",
    scene(beside("[]", HOLD), {}, prefixed),
    { keys: ["net-private-x"] },
  ],
  [
    "is kept by deletePolicy under a key that is an excluded node's id",
    scene(
      [
        { id: "a", ...NEVER },
        { id: "b", key: "a", ...NEVER, ...HOLD },
      ],
      {},
      live("a"),
    ),
    { keys: ["a"] },
  ],
  [
    "is not overwritten by a node with the same key",
    scene([saying("a", UNSET, { key: "K" }), saying("b", "B", { key: "K" })], {}, live("K")),
    fatal('"K" is already taken by "b"'),
  ],
  [
    "goes to a node with the same key if its own may yet be excluded",
    scene([{ id: "a", key: "K", includeWhen: ["${context.on}"] }, saying("b", "B", { key: "K" })], {}, live("K")),
    { resources: { K: said("B") } },
  ],
  [
    "stays while a Fatal rule waits, if it is the connection Secret too",
    scene(
      [{ id: "d", def: { name: "n" }, ...NEVER }],
      {
        validations: [{ expression: "${context.on}", message: "m" }],
        writeConnectionSecretToRef: { name: "${d.name}" },
      },
      { live: { "connection-secret": { apiVersion: "v1", kind: "Secret" } } },
    ),
    { keys: ["connection-secret"], xrReady: false },
  ],
]);

const PASSWORD = "string(s.data.p)";
const ORDERED = { options: { orderedDeletion: true } };

table("a secret stays masked", [
  [
    "in the key of a held item's Usage",
    scene(
      [SECRET_REF, { id: "db" }, each("c", `[${PASSWORD}]`, { dependsOn: ["db"] })],
      { ...ORDERED, patches: [{ body: { spec: { text: UNSET } } }] },
      { live: { db: {}, "c-hunter2": item("hunter2", 0) } },
    ),
    { says: '"***"', hides: "hunter2" },
  ],
  [
    "in the name that a Usage gives",
    scene(
      [SECRET_REF, { id: "db", metadata: { name: `\${${PASSWORD}}` } }, { id: "a", dependsOn: ["db"] }],
      {
        ...ORDERED,
        validations: [
          { target: { kind: "Usage" }, expression: "${false}", message: "${self.spec.of.resourceRef.name}" },
        ],
      },
      { ...WITH_SECRET, live: { a: {}, db: { metadata: { name: "hunter2" } } } },
    ),
    { ...fatal("***"), hides: "hunter2" },
  ],
  [
    "in a key that an iterator picks out of runtime.observed",
    scene(
      [{ id: "c", forEach: [{ all: "${[1, 2].map(i, runtime.observed.resources)}" }], key: "${all.s.data.p}" }],
      {},
      { live: { s: { apiVersion: "v1", kind: "Secret", data: { p: "hunter2" } } } },
    ),
    { ...fatal("***"), hides: "hunter2" },
  ],
  [
    "in a condition that runtime.condition copies",
    scene(
      [
        SECRET_REF,
        { id: "d", def: { status: { conditions: [{ type: "B", status: "True", message: `\${${PASSWORD}}` }] } } },
      ],
      { status: { conditions: ['${[runtime.newCondition({type: "A", status: "True"}), runtime.condition(d, "B")]}'] } },
      WITH_SECRET,
    ),
    { says: "***", hides: "hunter2" },
  ],
]);
