// The kinds that the graphs compose, and the ways to fill in their fields.
import { CUSTOM_KINDS } from "./definitions";

/** What a template may put in its fields: expressions when the graph is written, and their results in the oracle. */
export type Values = Record<"size" | "sizeText" | "note" | "zones" | "namedZones" | "tags" | "empty", unknown>;

export interface Kind {
  apiVersion: string;
  kind: string;
  /** Whether it has the `status.id` and `status.ready` that other nodes read. */
  hasStatus: boolean;
  /** `oneOf` makes the same choices each time that it is used for a node. */
  spec(values: Values, oneOf: (...options: unknown[]) => unknown): object;
  /** What a patch merges into the spec. */
  patch(colour: string): object;
  /** What another manager may add to the object. */
  lateFields: object[];
}

export const SITE = { apiVersion: "histories.example.org/v1", kind: "Site" };
export const USAGE = { apiVersion: "protection.crossplane.io/v1beta1", kind: "Usage" };

const LEFT_OUT = undefined;
const LATE_ANNOTATION = { metadata: { annotations: { "example.org/provider": "late" } } };

export const CUSTOM: Kind[] = CUSTOM_KINDS.map((kind) => ({
  apiVersion: "parts.example.org/v1",
  kind,
  hasStatus: true,
  spec: ({ size, note, zones, namedZones, tags, empty }, oneOf) => ({
    size,
    tier: oneOf(LEFT_OUT, "gold"),
    granularMap: oneOf(LEFT_OUT, {}, empty, tags, { note }),
    atomicMap: oneOf(LEFT_OUT, {}, empty, tags),
    granularObject: oneOf(LEFT_OUT, {}, empty, tags, { note }),
    atomicObject: oneOf(LEFT_OUT, {}, empty, tags, { note }),
    atomicList: oneOf(LEFT_OUT, [], zones),
    setList: oneOf(LEFT_OUT, [], zones),
    keyedList: oneOf(LEFT_OUT, [], namedZones, [{ name: "web", port: size, settings: oneOf({}, empty, tags) }]),
  }),
  patch: (colour) => ({ atomicMap: { colour }, granularMap: { colour } }),
  lateFields: [
    LATE_ANNOTATION,
    { spec: { engineVersion: "17" } },
    { spec: { granularMap: { provider: "late" } } },
    { spec: { granularObject: { provider: "late" } } },
    { spec: { setList: ["late"] } },
    { spec: { keyedList: [{ name: "late", protocol: "UDP" }] } },
  ],
}));

const DEPLOYMENT: Kind = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  hasStatus: false,
  spec: ({ size, sizeText, zones, tags, empty }, oneOf) => ({
    selector: { matchLabels: { app: "web" } },
    strategy: oneOf(LEFT_OUT, {}, empty),
    template: {
      metadata: { labels: { app: "web" }, annotations: oneOf(LEFT_OUT, tags) },
      spec: {
        nodeSelector: oneOf(LEFT_OUT, {}, tags),
        containers: [
          {
            name: "app",
            image: `web:${sizeText}`,
            args: oneOf(LEFT_OUT, zones),
            ports: oneOf(LEFT_OUT, [{ containerPort: size }]),
            resources: oneOf(LEFT_OUT, {}, empty),
          },
        ],
      },
    },
  }),
  patch: (colour) => ({ template: { spec: { nodeSelector: { colour } } } }),
  lateFields: [
    LATE_ANNOTATION,
    { spec: { replicas: 3 } },
    { spec: { template: { spec: { containers: [{ name: "sidecar", image: "proxy:1" }] } } } },
  ],
};

const NETWORK_POLICY: Kind = {
  apiVersion: "networking.k8s.io/v1",
  kind: "NetworkPolicy",
  hasStatus: false,
  spec: ({ size, sizeText, empty }, oneOf) => ({
    // `matchLabels` is never empty, because the API server would count every apply as a change, and the XR would never rest.
    podSelector: oneOf({}, empty, { matchLabels: { size: `size-${sizeText}` } }),
    ingress: [{ ports: [{ port: size }] }],
  }),
  patch: (colour) => ({ podSelector: { matchLabels: { colour } } }),
  lateFields: [LATE_ANNOTATION, { spec: { egress: [{ ports: [{ port: 53 }] }] } }],
};

export const BUILT_IN = [DEPLOYMENT, NETWORK_POLICY];
