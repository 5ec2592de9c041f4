import { WIDGET } from "../support/graphs";
import { each, fatal, scene, SECRET_REF, table, WITH_SECRET } from "./table";

const patching = (metadata: object) => ({ patches: [{ body: { metadata } }] });
const earlier = (metadata: object) => ({ desired: { resources: { theirs: { resource: { ...WIDGET, metadata } } } } });

table("a label or annotation that is not text", [
  [
    "is fatal in a template",
    scene([{ id: "a", metadata: { labels: { shard: "${dyn(1)}" } } }]),
    fatal('template.metadata.labels.shard, on "a": metadata.labels.shard must be text, and it is a number'),
  ],
  [
    "is fatal in an item",
    scene([each("c", "['x']", { metadata: { name: "${n}", labels: { on: "${dyn(true)}" } } })]),
    fatal("metadata.labels.on must be text, and it is a bool"),
  ],
  [
    "is fatal when the whole map is something else",
    scene([each("c", "['x']", { metadata: { name: "${n}", labels: "${dyn(['a'])}" } })]),
    fatal("metadata.labels must be a map of text, and it is a list"),
  ],
  [
    "is blamed on the patch that wrote it",
    scene([{ id: "a" }], patching({ annotations: { wave: 1 } })),
    fatal('patches[0], on "a": metadata.annotations.wave'),
  ],
  [
    "is fatal in an earlier step's resource",
    scene([], patching({ labels: { a: {} } }), earlier({})),
    fatal("labels.a"),
  ],
  [
    "may be mended by a patch",
    scene([{ id: "a", metadata: { labels: { shard: "${dyn(1)}" } } }], patching({ labels: { shard: "1" } })),
    { resources: { a: { metadata: { labels: { shard: "1" } } } } },
  ],
  [
    "is not this step's mistake if it came like that",
    scene([], patching({ labels: { b: "x" } }), earlier({ labels: { a: 1 } })),
    { keys: ["theirs"] },
  ],
  [
    "is not named if its name is a secret",
    scene([SECRET_REF, { id: "a", metadata: { labels: { "${string(s.data.p)}": "${dyn(1)}" } } }], {}, WITH_SECRET),
    { ...fatal("A value in metadata.labels"), hides: "hunter2" },
  ],
]);

const was = (type: object) => ({ live: { db: { ...type, metadata: { name: "orders-7x2kq" } } } });

table("a live resource that is left behind", [
  [
    "is named when the kind changes",
    scene([{ id: "db" }], {}, was({ kind: "Plain" })),
    { says: "Plain ns/orders-7x2kq" },
  ],
  [
    "is named when the group changes",
    scene([{ id: "db" }], {}, was({ apiVersion: "old.dev/v1" })),
    { says: "[kind-changed]" },
  ],
  [
    "is named when a patch changes the kind",
    scene([{ id: "db" }], { patches: [{ body: { kind: "Plain" } }] }, was({})),
    { says: "[kind-changed]" },
  ],
  [
    "is not named if a patch takes its name from a secret",
    scene([SECRET_REF, { id: "db" }], patching({ name: "${string(s.data.p)}" }), {
      ...WITH_SECRET,
      ...was({ kind: "Plain" }),
    }),
    { says: "Plain ***" },
  ],
  [
    "is none when only the version changes",
    scene([{ id: "db" }], {}, was({ apiVersion: "test.dev/v0" })),
    { hides: "orders" },
  ],
]);
