import { READY, WIDGET } from "../support/graphs";
import { scene, table } from "./table";

const OPTIONS = { options: { autoReady: true } };
const holds = (type: string, rest = {}) => ({ status: { conditions: [{ type, status: "True" }], ...rest } });
const status = (fields: object, rest = {}) => ({ status: fields, ...rest });
const ADDRESS = status({ loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } });
const ROLLED_OUT = { updatedReplicas: 1, availableReplicas: 1 };
const REVISIONS = { readyReplicas: 1, currentRevision: "1", updateRevision: "2" };
const DAEMONS = { desiredNumberScheduled: 2, numberReady: 2, numberAvailable: 2 };
const [EARLY, LATE] = ["2030-01-01T00:00:00Z", "2030-01-02T00:00:00Z"];

const KINDS: [type: string, healthy: object[], unhealthy: object[]][] = [
  [
    "apps/v1 Deployment",
    [holds("Available", ROLLED_OUT), { ...holds("Available"), spec: { replicas: 0 } }],
    [
      {},
      status(ROLLED_OUT),
      { ...holds("Available", ROLLED_OUT), spec: { replicas: 2 } },
      { ...holds("Available", { ...ROLLED_OUT, observedGeneration: 1 }), metadata: { generation: 2 } },
    ],
  ],
  [
    "apps/v1 StatefulSet",
    [
      status({ ...REVISIONS, currentRevision: "2" }),
      status(REVISIONS, { spec: { updateStrategy: { type: "OnDelete" } } }),
    ],
    [{}, status(REVISIONS)],
  ],
  ["apps/v1 ReplicaSet", [status(ROLLED_OUT)], [{}, holds("ReplicaFailure", ROLLED_OUT)]],
  ["apps/v1 DaemonSet", [status({ ...DAEMONS, updatedNumberScheduled: 2 })], [{}, status(DAEMONS)]],
  ["batch/v1 Job", [holds("Complete")], [{}, holds("Failed")]],
  [
    "batch/v1 CronJob",
    [
      {},
      status({ lastScheduleTime: EARLY, lastSuccessfulTime: LATE }),
      status({ lastScheduleTime: LATE, active: [{}] }),
    ],
    [status({ lastScheduleTime: LATE, lastSuccessfulTime: EARLY })],
  ],
  ["v1 Pod", [READY, status({ phase: "Succeeded" })], [status({ phase: "Running" })]],
  ["v1 Service", [{}, { ...ADDRESS, spec: { type: "LoadBalancer" } }], [{ spec: { type: "LoadBalancer" } }]],
  ["v1 PersistentVolumeClaim", [status({ phase: "Bound" })], [status({ phase: "Pending" })]],
  ["v1 PersistentVolume", [status({ phase: "Available" }), status({ phase: "Bound" })], [status({ phase: "Failed" })]],
  ["v1 Namespace", [status({ phase: "Active" })], [status({ phase: "Terminating" })]],
  ["v1 Node", [READY], [{}]],
  ["v1 ConfigMap", [{}], []],
  ["networking.k8s.io/v1 Ingress", [ADDRESS], [{}]],
  ["autoscaling/v2 HorizontalPodAutoscaler", [holds("AbleToScale")], [{}]],
  ["apiextensions.k8s.io/v1 CustomResourceDefinition", [holds("Established")], [{}]],
  ["apiregistration.k8s.io/v1 APIService", [holds("Available")], [{}]],
  ["test.dev/v1 Widget", [READY], [{}, holds("Synced")]],
  ["test.dev/v1 Plain", [{}], []],
  ["test.dev/v1 WithoutSchema", [READY], [{}]],
];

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
