// The JSON Schema of a whole Composition or Operation: Crossplane's own fields, around the schema of a graph.

const text = (description) => ({ description, type: "string" });
const count = (description) => ({ description, type: "integer" });
const oneOf = (description, ...options) => ({ ...text(description), enum: options });
const anyMap = (description) => ({ description, type: "object" });
const labels = (description) => ({ ...anyMap(description), additionalProperties: { type: "string" } });
const listOf = (description, items) => ({ description, type: "array", items });
const defined = (name) => ({ $ref: `#/definitions/${name}` });

function fields(description, properties, required) {
  return { ...anyMap(description), properties, required, additionalProperties: false };
}

/** The condition that a map has these keys, with such values. */
const has = (properties) => ({ type: "object", properties, required: Object.keys(properties) });

const kindOf = (what) => ({ apiVersion: text(`The API version of ${what}.`), kind: text(`The kind of ${what}.`) });
const requirementName = text("The name under which the function gets it.");

const credentials = fields(
  "Credentials for the function.",
  {
    name: text("The name under which the function gets them. A graph reads runtime.credentials.NAME."),
    source: oneOf("Where they come from.", "None", "Secret"),
    secretRef: fields(
      "The Secret that holds them.",
      { name: text("The Secret's name."), namespace: text("The Secret's namespace.") },
      ["name", "namespace"],
    ),
  },
  ["name", "source"],
);

const requiredResource = fields(
  "Objects to fetch, by name or by labels.",
  {
    requirementName,
    ...kindOf("the objects"),
    name: text("The object's name. Not with matchLabels."),
    namespace: text("The namespace to look in."),
    matchLabels: labels("Labels that the objects must all have. Not with name."),
  },
  ["requirementName", "apiVersion", "kind"],
);

const requiredSchema = fields("A schema to fetch.", { requirementName, ...kindOf("the schema") }, [
  "requirementName",
  "apiVersion",
  "kind",
]);

/** As in `check`, our kind or our group is enough, so that a typo in the other is reported. */
const isGraph = {
  anyOf: [
    has({ kind: { const: "ResourceGraph" } }),
    has({ apiVersion: { type: "string", pattern: "^kro\\.fn\\.crossplane\\.io/" } }),
  ],
};

const step = fields(
  "One call of a function.",
  {
    step: text("The step's name, unique in the pipeline."),
    functionRef: fields("The function to call.", { name: text("The name of an installed Function.") }, ["name"]),
    input: {
      ...anyMap("The function's input. For function-resourcegraph, a ResourceGraph."),
      properties: kindOf("the input"),
      required: ["apiVersion", "kind"],
      if: isGraph,
      then: defined("graph"),
    },
    credentials: listOf("Secrets to hand to the function.", credentials),
    requirements: fields("What Crossplane fetches before it calls the function.", {
      requiredResources: listOf("Objects. A graph reads runtime.required.NAME.", requiredResource),
      requiredSchemas: listOf("OpenAPI schemas of kinds.", requiredSchema),
    }),
  },
  ["step", "functionRef"],
);

const pipeline = {
  mode: oneOf("Pipeline, which is the default.", "Pipeline"),
  pipeline: { ...listOf("The functions to call, in order.", defined("step")), minItems: 1, maxItems: 99 },
};

const composition = fields(
  "How to compose one kind of composite resource.",
  {
    compositeTypeRef: fields("The kind that this composes. It cannot change.", kindOf("the composite resource"), [
      "apiVersion",
      "kind",
    ]),
    ...pipeline,
    writeConnectionSecretsToNamespace: text("The namespace for the connection Secrets of legacy composite resources."),
    publishConnectionDetailsWithStoreConfigRef: anyMap("Only in Crossplane 1: the store for connection details."),
  },
  ["compositeTypeRef", "pipeline"],
);

const operation = fields(
  "A pipeline that runs once.",
  { ...pipeline, retryLimit: count("How many times the Operation may fail before Crossplane gives up.") },
  ["pipeline"],
);

const repeated = {
  operationTemplate: fields(
    "The Operation to create each time.",
    { metadata: anyMap("The Operation's labels and annotations."), spec: operation },
    ["spec"],
  ),
  concurrencyPolicy: oneOf(
    "What to do while an earlier Operation runs; Allow by default.",
    "Allow",
    "Forbid",
    "Replace",
  ),
  successfulHistoryLimit: count("How many Operations that succeeded to keep; 3 by default."),
  failedHistoryLimit: count("How many Operations that failed to keep; 1 by default."),
};

const cronOperation = fields(
  "Creates Operations on a schedule.",
  {
    schedule: text("When to run, in cron's format."),
    startingDeadlineSeconds: count("How late a missed run may still start."),
    ...repeated,
  },
  ["schedule", "operationTemplate"],
);

const watchOperation = fields(
  "Creates an Operation whenever a watched object changes.",
  {
    watch: fields(
      "The objects to watch.",
      {
        ...kindOf("the objects"),
        namespace: text("Only objects in this namespace."),
        matchLabels: labels("Only objects with all these labels."),
      },
      ["apiVersion", "kind"],
    ),
    ...repeated,
  },
  ["watch", "operationTemplate"],
);

const COMPOSITIONS = "apiextensions.crossplane.io/v1";
const OPERATIONS = "ops.crossplane.io/v1alpha1";
const KINDS = {
  Composition: { apiVersion: COMPOSITIONS, spec: composition },
  Operation: { apiVersion: OPERATIONS, spec: operation },
  CronOperation: { apiVersion: OPERATIONS, spec: cronOperation },
  WatchOperation: { apiVersion: OPERATIONS, spec: watchOperation },
};

/** `graph` is the JSON Schema of a ResourceGraph, and `graphVersions` are the values that its apiVersion may have. */
function compositionSchema(graph, graphVersions) {
  const graphKind = {
    apiVersion: oneOf("The version of the graph's format.", ...graphVersions),
    kind: oneOf("Marks the input as a graph.", "ResourceGraph"),
  };
  return {
    ...fields(
      "A Crossplane Composition or Operation, whose steps may hold ResourceGraphs.",
      {
        apiVersion: oneOf("The API version of this object.", COMPOSITIONS, OPERATIONS),
        kind: oneOf("The kind of this object.", ...Object.keys(KINDS)),
        metadata: anyMap("Standard object metadata."),
        spec: anyMap("What Crossplane is to do."),
        status: anyMap("What Crossplane reports."),
      },
      ["apiVersion", "kind", "spec"],
    ),
    allOf: Object.entries(KINDS).map(([kind, { apiVersion, spec }]) => ({
      if: has({ kind: { const: kind } }),
      then: { properties: { apiVersion: oneOf(`The API version of the kind ${kind}.`, apiVersion), spec } },
    })),
    definitions: { step, graph: { ...graph, properties: { ...graph.properties, ...graphKind } } },
  };
}

module.exports = { compositionSchema };
