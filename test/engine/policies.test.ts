import { each, item, NEVER, said, saying, scene, SECRET_REF, table, UNSET, WITH_SECRET } from "./table";

const HOLD = { lifecycle: { deletePolicy: "hold" } };
const PROTECT = { lifecycle: { deletePolicy: "protect" } };
const annotations = { "kro.fn.crossplane.io/protected": "true" };
const secretlyKeyed = { ...annotations, "kro.fn.crossplane.io/secret-key": "true" };
const marked = { metadata: { annotations }, ...said("old") };
const terminating = { metadata: { deletionTimestamp: "2030-01-01T00:00:00Z", annotations } };
const byName = (rest: object, text = "new") => saying("db", text, { key: "db-${schema.spec.owner.name}", ...rest });
const renamed = (live: object) => ({ spec: { owner: { name: "sales" } }, live: { ...live } });

table("deletePolicy: hold", [
  [
    "holds what a changed key leaves, and creates the new",
    scene([byName(HOLD)], {}, renamed({ "db-orders": said("old") })),
    { resources: { "db-orders": said("old"), "db-sales": said("new") }, says: "are held" },
  ],
  [
    "holds it while the template waits",
    scene([byName(HOLD, UNSET)], {}, renamed({ "db-orders": {} })),
    { keys: ["db-orders"] },
  ],
  [
    "holds it when the node is excluded in the same edit",
    scene([byName({ ...HOLD, ...NEVER })], {}, renamed({ "db-orders": {} })),
    { keys: ["db-orders"] },
  ],
  [
    "does not hold a resource of the same kind that its key could not have named",
    scene([byName(HOLD)], {}, renamed({ cache: {} })),
    { keys: ["db-sales"] },
  ],
  [
    "does not hold what another node's key gives, though its own could be anything",
    scene(
      [
        { id: "db", key: "${'a'}", ...HOLD },
        { id: "other", key: "b", ...NEVER },
        each("list", "[]", { key: "c-${n}" }),
      ],
      {},
      { live: { b: {}, "c-x": item("x", 0) } },
    ),
    { keys: ["a"] },
  ],
  [
    "sends the new values under both keys if they name one object",
    scene(
      [byName({ ...HOLD, metadata: { name: "fixed" } })],
      {},
      renamed({ "db-orders": { metadata: { name: "fixed" }, ...said("old") } }),
    ),
    {
      resources: Object.fromEntries(
        ["db-orders", "db-sales"].map((key) => [key, { metadata: { name: "fixed" }, ...said("new") }]),
      ),
      hides: "held",
    },
  ],
  ["is needed for that", scene([byName({})], {}, renamed({ "db-orders": {} })), { keys: ["db-sales"] }],
  [
    "holds when forEach is added",
    scene([each("db", "['a']", HOLD)], {}, { live: { db: {} } }),
    { keys: ["db", "db-a"] },
  ],
  [
    "holds when forEach is removed",
    scene([{ id: "db", ...HOLD }], {}, { live: { "db-a": item("a", 0) } }),
    { keys: ["db", "db-a"] },
  ],
  [
    "holds when key is added",
    scene([{ id: "db", key: "new", ...HOLD }], {}, { live: { db: {} } }),
    { keys: ["db", "new"] },
  ],
]);

table("deletePolicy: protect", [
  ["marks the resource", scene([{ id: "db", ...PROTECT }]), { resources: { db: { metadata: { annotations } } } }],
  [
    "marks it after the patches",
    scene([{ id: "db", ...PROTECT }], { patches: [{ body: { metadata: { annotations: null } } }] }),
    { resources: { db: { metadata: { annotations } } } },
  ],
  [
    "holds it when its node is gone, with its values, as ready",
    scene([], {}, { live: { db: { ...marked, status: { text: "x" } }, other: {} } }),
    {
      resources: { db: { ...marked, metadata: { name: "db", namespace: "ns", annotations } } },
      ready: { db: true },
      says: 'protected resource "db"',
    },
  ],
  [
    "holds it when the policy goes in the edit that excludes it",
    scene([{ id: "db", ...NEVER }], {}, { live: { db: marked } }),
    { keys: ["db"] },
  ],
  [
    "keeps the mark on a resource that waits",
    scene([saying("db", UNSET, PROTECT)], {}, { live: { db: marked } }),
    { resources: { db: marked } },
  ],
  [
    "ends once the node renders without it",
    scene([{ id: "db" }], {}, { live: { db: marked } }),
    { resources: { db: {} } },
  ],
  [
    "notes on the object that its key came from a secret",
    scene([SECRET_REF, { id: "db", key: "${string(s.data.p)}", ...PROTECT }], {}, WITH_SECRET),
    { resources: { hunter2: { metadata: { annotations: secretlyKeyed } } } },
  ],
  [
    "names the node, and not a key that it may have taken from another",
    scene([{ id: "db", key: UNSET, ...NEVER, ...PROTECT }], {}, { live: { hunter2: {} } }),
    { keys: ["hunter2"], says: 'resource "db"', hides: "hunter2" },
  ],
  [
    "masks a key with that note when the node is gone",
    scene([], {}, { live: { hunter2: { metadata: { annotations: secretlyKeyed } } } }),
    { keys: ["hunter2"], says: "resource ***", hides: "hunter2" },
  ],
]);

table("a terminating resource", [
  [
    "is not sent while it waits, nor called held",
    scene([saying("db", UNSET)], {}, { live: { db: terminating } }),
    { keys: [], hides: "held" },
  ],
  [
    "is not held by a policy",
    scene([{ id: "db", ...HOLD, ...NEVER }], {}, { live: { db: terminating } }),
    { keys: [], hides: "held" },
  ],
  ["is not held by its mark", scene([], {}, { live: { db: terminating } }), { keys: [] }],
  ["is sent when it renders", scene([{ id: "db" }], {}, { live: { db: terminating } }), { keys: ["db"] }],
]);
