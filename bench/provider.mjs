// A made-up cloud provider whose schemas and live objects have the size and build of an Upjet provider's.
export const API_VERSION = "cloud.example.org/v1";

/** Each reconcile puts a new number where this stands. */
export const SERIAL = "#########";

export const range = (count) => Array.from({ length: count }, (_, index) => index);

const PROSE =
  "The value that the provider sends to the cloud's API for this setting. Changing it may replace the resource. " +
  "See the provider's documentation for the values that are valid.";
const described = (schema) => ({ ...schema, description: PROSE });
export const text = described({ type: "string" });
export const object = (properties) => described({ type: "object", properties });
export const list = (items) => described({ type: "array", items });
export const texts = described({ type: "object", additionalProperties: { type: "string" } });
const textFields = (...names) => Object.fromEntries(names.map((name) => [name, text]));

const settings = {
  ...textFields("region", "cidrBlock", "zone", "parentId", ...range(16).map((n) => `setting${n}`)),
  tags: texts,
};
const policy = object(textFields("resolution", "resolve"));
const references = Object.fromEntries(
  range(3).flatMap((n) => [
    [`peer${n}Ref`, object({ ...textFields("name", "namespace"), policy })],
    [`peer${n}Selector`, object({ matchLabels: texts, namespace: text, policy })],
  ]),
);

const metadata = object({ ...textFields("name", "namespace", "uid"), labels: texts, annotations: texts });
export const wholeObject = (spec, status) => object({ ...textFields("apiVersion", "kind"), metadata, spec, status });

export const RESOURCE_SCHEMA = wholeObject(
  object({
    forProvider: object({ ...settings, ...references }),
    initProvider: object({ ...settings, ...references }),
    managementPolicies: list(text),
    providerConfigRef: object(textFields("kind", "name")),
  }),
  object({
    atProvider: object({ ...settings, ...textFields("id", "arn", "ownerId") }),
    conditions: list(object(textFields("type", "status", "reason", "message", "lastTransitionTime"))),
  }),
);

function fieldsOf(value) {
  if (typeof value !== "object" || Array.isArray(value)) return {};
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [`f:${key}`, fieldsOf(inner)]));
}

/** A resource as the API server returns it, some time after Crossplane and the provider have both written to it. */
export function liveResource({ kind, key, labels, padding }) {
  const time = "2026-01-02T03:04:05Z";
  const id = `${kind.toLowerCase()}-${key}-0a1b2c3d4e5f`;
  const tags = { Name: key, team: "payments", "crossplane-kind": `${kind}.cloud.example.org`, "crossplane-name": key };
  const filledIn = (count) => Object.fromEntries(range(count).map((n) => [`setting${n}`, `default-${n}`]));
  const applied = {
    metadata: {
      annotations: { "crossplane.io/composition-resource-name": key },
      labels: { "crossplane.io/composite": "shop", ...labels },
    },
    spec: {
      providerConfigRef: { kind: "ProviderConfig", name: "prod" },
      forProvider: { region: "eu-west-1", parentId: id, tags },
    },
  };
  const annotations = {
    "crossplane.io/external-name": id,
    "crossplane.io/external-create-pending": time,
    "crossplane.io/external-create-succeeded": time,
  };
  const late = { metadata: { annotations }, spec: { forProvider: filledIn(6) } };
  const condition = (type, reason) => ({ type, status: "True", reason, lastTransitionTime: time });
  const status = {
    atProvider: {
      id,
      arn: `arn:cloud:eu-west-1:123456789012:${id}`,
      region: "eu-west-1",
      tags: { ...tags, ...padding },
      ...filledIn(10),
    },
    conditions: [
      condition("Synced", "ReconcileSuccess"),
      condition("Ready", "Available"),
      condition("LastAsyncOperation", "Success"),
    ],
  };
  const record = (manager, operation, fields) => ({
    manager,
    operation,
    time,
    apiVersion: API_VERSION,
    fieldsType: "FieldsV1",
    fieldsV1: fieldsOf(fields),
  });
  return {
    apiVersion: API_VERSION,
    kind,
    metadata: {
      name: `shop-${key}`,
      namespace: "default",
      uid: "6f1c2a9e-3b4d-4e5f-8a7b-9c0d1e2f3a4b",
      resourceVersion: SERIAL,
      generation: 2,
      creationTimestamp: time,
      finalizers: ["finalizer.managedresource.crossplane.io"],
      labels: applied.metadata.labels,
      annotations: { ...applied.metadata.annotations, ...annotations },
      ownerReferences: [
        { apiVersion: "bench.example.org/v1", kind: "Stack", name: "shop", controller: true, uid: "0" },
      ],
      managedFields: [
        record("apiextensions.crossplane.io/composed", "Apply", applied),
        record("provider", "Update", late),
        { ...record("provider", "Update", { status }), subresource: "status" },
      ],
    },
    spec: {
      ...applied.spec,
      forProvider: { ...applied.spec.forProvider, ...late.spec.forProvider },
      managementPolicies: ["*"],
    },
    status,
  };
}
