// Live objects of each kind that has a health rule. Both the rules and `--simulate` are tested against them.
import { READY } from "../support/graphs";

const status = (fields: object, rest = {}) => ({ status: fields, ...rest });
const are = (conditions: Record<string, string>, fields = {}) =>
  status({ conditions: Object.entries(conditions).map(([type, value]) => ({ type, status: value })), ...fields });
const holds = (type: string, fields = {}) => are({ [type]: "True" }, fields);

const ADDRESS = status({ loadBalancer: { ingress: [{ ip: "192.0.2.1" }] } });
const ROLLED_OUT = { updatedReplicas: 1, availableReplicas: 1 };
const REVISIONS = { replicas: 1, readyReplicas: 1, currentRevision: "1", updateRevision: "2" };
const PARTITIONED = { spec: { replicas: 3, updateStrategy: { rollingUpdate: { partition: 1 } } } };
const DAEMONS = { desiredNumberScheduled: 2, numberReady: 2, numberAvailable: 2 };
const NO_DAEMONS = { desiredNumberScheduled: 0, currentNumberScheduled: 0, numberReady: 0 };
const EARLY = "2030-01-01T00:00:00Z";
const LATE = "2030-01-02T00:00:00Z";
const EDITED = { metadata: { generation: 2 } };
const WITH_CLAIM = { spec: { claimNames: { kind: "App" } } };

const progressing = (value: string, reason: string) =>
  status({
    ...ROLLED_OUT,
    conditions: [
      { type: "Available", status: "True" },
      { type: "Progressing", status: value, reason },
    ],
  });

type Row = [type: string, healthy: object[], unhealthy: object[]];

export const KINDS: Row[] = [
  [
    "apps/v1 Deployment",
    [
      holds("Available", ROLLED_OUT),
      { ...holds("Available"), spec: { replicas: 0 } },
      progressing("True", "NewReplicaSetAvailable"),
      progressing("Unknown", "DeploymentPaused"),
    ],
    [
      {},
      status(ROLLED_OUT),
      { ...holds("Available", ROLLED_OUT), spec: { replicas: 2 } },
      { ...holds("Available", { ...ROLLED_OUT, observedGeneration: 1 }), ...EDITED },
      holds("Available", { ...ROLLED_OUT, replicas: 2 }),
      progressing("False", "ProgressDeadlineExceeded"),
      progressing("True", "ReplicaSetUpdated"),
    ],
  ],
  [
    "apps/v1 StatefulSet",
    [
      status({ ...REVISIONS, currentRevision: "2", updatedReplicas: 1 }),
      status(REVISIONS, { spec: { updateStrategy: { type: "OnDelete" } } }),
      status({ readyReplicas: 3, updatedReplicas: 2 }, PARTITIONED),
    ],
    [
      {},
      status(REVISIONS),
      status({ ...REVISIONS, currentRevision: "2" }),
      status({ readyReplicas: 1, replicas: 2 }),
      status({ readyReplicas: 3, updatedReplicas: 1 }, PARTITIONED),
    ],
  ],
  [
    "apps/v1 ReplicaSet",
    [status(ROLLED_OUT)],
    [{}, holds("ReplicaFailure", ROLLED_OUT), status({ ...ROLLED_OUT, replicas: 2 })],
  ],
  [
    "apps/v1 DaemonSet",
    [status({ ...DAEMONS, updatedNumberScheduled: 2 }), status({ ...NO_DAEMONS, observedGeneration: 1 })],
    [{}, status(DAEMONS), status(NO_DAEMONS)],
  ],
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
  [
    "v1 Pod",
    [READY, status({ phase: "Succeeded" })],
    [status({ phase: "Running" }), holds("Ready", { phase: "Failed" })],
  ],
  ["v1 Service", [{}, { ...ADDRESS, spec: { type: "LoadBalancer" } }], [{ spec: { type: "LoadBalancer" } }]],
  ["v1 PersistentVolumeClaim", [status({ phase: "Bound" })], [status({ phase: "Pending" })]],
  ["v1 PersistentVolume", [status({ phase: "Available" }), status({ phase: "Bound" })], [status({ phase: "Failed" })]],
  ["v1 Namespace", [status({ phase: "Active" })], [status({ phase: "Terminating" })]],
  ["v1 Node", [READY], [{}]],
  ["v1 ConfigMap", [{}], []],
  ["networking.k8s.io/v1 Ingress", [ADDRESS], [{}]],
  ["networking.k8s.io/v1 ServiceCIDR", [{}, READY], [are({ Ready: "False" })]],
  ["policy/v1 PodDisruptionBudget", [{}], [status({ observedGeneration: 1 }, EDITED)]],
  ["autoscaling/v1 HorizontalPodAutoscaler", [{}], []],
  ["autoscaling/v2 HorizontalPodAutoscaler", [holds("AbleToScale")], [{}]],
  [
    "apiextensions.k8s.io/v1 CustomResourceDefinition",
    [holds("Established")],
    [{}, are({ NamesAccepted: "False", Established: "True" })],
  ],
  ["apiregistration.k8s.io/v1 APIService", [holds("Available")], [{}]],

  ...[
    "ProviderConfig",
    "ClusterProviderConfig",
    "ProviderConfigUsage",
    "ClusterProviderConfigUsage",
    "StoreConfig",
  ].map((kind): Row => [`aws.upbound.io/v1beta1 ${kind}`, [{}, status({ users: 1 })], [are({ Ready: "False" })]]),
  ...["Provider", "Function", "Configuration"].map((kind): Row => [
    `pkg.crossplane.io/v1 ${kind}`,
    [are({ Installed: "True", Healthy: "True" })],
    [{}, holds("Healthy"), are({ Installed: "True", Healthy: "False" })],
  ]),
  ...["ProviderRevision", "FunctionRevision"].map((kind): Row => [
    `pkg.crossplane.io/v1 ${kind}`,
    [holds("Healthy"), are({ RevisionHealthy: "True", RuntimeHealthy: "True" })],
    [{}, holds("RevisionHealthy"), are({ Healthy: "True", RevisionHealthy: "False" })],
  ]),
  ["pkg.crossplane.io/v1 ConfigurationRevision", [holds("Healthy"), holds("RevisionHealthy")], [{}]],
  ...["ControllerConfig", "DeploymentRuntimeConfig", "ImageConfig"].map((kind): Row => [
    `pkg.crossplane.io/v1beta1 ${kind}`,
    [{}],
    [],
  ]),
  ["pkg.crossplane.io/v1beta1 Lock", [{}, holds("Resolved")], [are({ Resolved: "False" })]],
  [
    "apiextensions.crossplane.io/v1 CompositeResourceDefinition",
    [holds("Established"), { ...are({ Established: "True", Offered: "True" }), ...WITH_CLAIM }],
    [{}, { ...holds("Established"), ...WITH_CLAIM }],
  ],
  ["apiextensions.crossplane.io/v1 Composition", [{}], []],
  ["apiextensions.crossplane.io/v1 CompositionRevision", [{}], [are({ ValidPipeline: "False" })]],
  ["apiextensions.crossplane.io/v1beta1 EnvironmentConfig", [{}], []],
  ["apiextensions.crossplane.io/v1alpha1 ManagedResourceDefinition", [holds("Established")], [{}]],
  ["apiextensions.crossplane.io/v1alpha1 ManagedResourceActivationPolicy", [holds("Healthy")], [{}]],
  ["ops.crossplane.io/v1alpha1 Operation", [holds("Succeeded")], [are({ Succeeded: "Unknown" })]],
  ["ops.crossplane.io/v1alpha1 CronOperation", [holds("Scheduling")], [{}]],
  ["ops.crossplane.io/v1alpha1 WatchOperation", [holds("Watching")], [{}]],
  ["protection.crossplane.io/v1beta1 Usage", [READY], [{}]],

  [
    "test.dev/v1 Widget",
    [READY, { ...holds("Ready", { observedGeneration: 2 }), ...EDITED }],
    [
      {},
      holds("Synced"),
      { ...holds("Ready", { observedGeneration: 1 }), ...EDITED },
      are({ Ready: "True", Reconciling: "True" }),
      are({ Ready: "True", Stalled: "True" }),
    ],
  ],
  ["test.dev/v1 Plain", [{}], []],
  ["test.dev/v1 WithoutSchema", [READY], [{}]],
];
