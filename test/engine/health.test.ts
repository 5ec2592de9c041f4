import { READY, WIDGET } from "../support/graphs";
import { KINDS } from "./health-cases";
import { scene, table } from "./table";

const OPTIONS = { options: { autoReady: true } };

for (const [type, healthy, unhealthy] of KINDS) {
  const [apiVersion, kind] = type.split(" ");
  table(
    `autoReady on ${kind}`,
    [...healthy, ...unhealthy].map((object, index) => [
      `${JSON.stringify(object)} is ${index < healthy.length ? "ready" : "unready"}`,
      scene([{ id: "a", template: { apiVersion, kind } }], OPTIONS, { live: { a: { apiVersion, kind, ...object } } }),
      { ready: { a: index < healthy.length } },
    ]),
  );
}

table("autoReady", [
  ["is off unless asked for", scene([{ id: "a" }], {}, { live: { a: READY } }), { ready: {} }],
  ["marks what is not live unready", scene([{ id: "a" }], OPTIONS), { ready: { a: false } }],
  [
    "marks what is being deleted unready",
    scene([{ id: "a" }], OPTIONS, {
      live: { a: { ...READY, metadata: { deletionTimestamp: "2030-01-01T00:00:00Z" } } },
    }),
    { ready: { a: false } },
  ],
  [
    "yields to readyWhen",
    scene([{ id: "a", readyWhen: ["${false}"] }], OPTIONS, { live: { a: READY } }),
    { ready: { a: false } },
  ],
  [
    "leaves earlier steps' resources alone",
    scene([], OPTIONS, { live: { e: READY }, desired: { resources: { e: { resource: WIDGET } } } }),
    { keys: ["e"], ready: {} },
  ],
]);
