// Crossplane's core as a plain process, with the objects that its Helm chart and its package manager would make.
const assert = require("node:assert");
const { mkdirSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { FUNCTIONS, portOf, serverCertsIn } = require("./functions");
const { kubeconfigIn } = require("./kube");
const { PORTS } = require("./ports");
const { flagsOf } = require("./programs");
const { until } = require("./until");

const NAMESPACE = "crossplane-system";
const SECRETS = { ca: "root-ca", server: "tls-server", client: "tls-client" };

/** Gives Crossplane's process, once it is ready and knows every function. `flags` and `env` add to `core start`. */
async function startCrossplane(programs, folder, kube, { flags, env }) {
  const commonEnv = { KUBECONFIG: kubeconfigIn(folder), HOME: folder, POD_NAMESPACE: NAMESPACE };
  await kube.apply({ apiVersion: "v1", kind: "Namespace", metadata: { name: NAMESPACE } });
  await initialize(programs, folder, commonEnv);

  const clientCerts = join(folder, "client-certs");
  await saveSecret(kube, SECRETS.client, clientCerts);
  const serverSecret = await saveSecret(kube, SECRETS.server, serverCertsIn(folder));
  const ownFlags = flagsOf({
    // With this runtime Crossplane makes no Deployment for a function, and does not overwrite its endpoint.
    "package-runtime": "External",
    "xpkg-cache-dir": join(folder, "packages"),
    "tls-client-certs-dir": clientCerts,
    "tls-server-certs-dir": serverCertsIn(folder),
    "webhook-port": PORTS.crossplaneWebhook,
    "metrics-port": PORTS.crossplaneMetrics,
    "health-probe-port": PORTS.crossplaneHealth,
    // Tests force reconciles faster than the circuit breaker allows by default.
    "circuit-breaker-burst": 100_000,
  });
  const crossplane = await programs.start("crossplane", {
    command: [process.env.CROSSPLANE_CORE, "core", "start", ...ownFlags, ...flags],
    env: { ...commonEnv, ...env },
    checkReady: async () => assert((await fetch(`http://127.0.0.1:${PORTS.crossplaneHealth}/readyz`)).ok),
  });

  await kube.apply(usageWebhook(serverSecret.data["ca.crt"]));
  for (const name of Object.keys(FUNCTIONS)) await registerFunction(kube, name);
  return crossplane;
}

/** Has Crossplane install its CRDs and issue its certificates, so that the functions meet its real mutual TLS. */
async function initialize(programs, folder, commonEnv) {
  // Crossplane's own webhook configurations point at a Service, which nothing routes here, so it is given none.
  const noWebhooks = join(folder, "no-webhooks");
  mkdirSync(noWebhooks);
  const command = [process.env.CROSSPLANE_CORE, "core", "init"];
  const env = {
    ...commonEnv,
    CRDS_PATH: process.env.CROSSPLANE_CRDS,
    WEBHOOK_CONFIGS_PATH: noWebhooks,
    // This name goes into the server certificate, which then suits the webhook and every function.
    WEBHOOK_SERVICE_NAME: "localhost",
    WEBHOOK_SERVICE_NAMESPACE: NAMESPACE,
    TLS_CA_SECRET_NAME: SECRETS.ca,
    TLS_SERVER_SECRET_NAME: SECRETS.server,
    TLS_CLIENT_SECRET_NAME: SECRETS.client,
  };
  // It fails if it uses one of its CRDs before the API server serves it. In a pod it would be run again too.
  await until("crossplane core init", () => programs.run("crossplane-init", { command, env }), { everyMs: 1000 });
}

/** Writes each key of a Secret to a file, as a pod's volume would, and gives the Secret. */
async function saveSecret(kube, name, folder) {
  const secret = await kube.get({ apiVersion: "v1", kind: "Secret", metadata: { namespace: NAMESPACE, name } });
  mkdirSync(folder);
  for (const [key, value] of Object.entries(secret.data)) writeFileSync(join(folder, key), value, "base64");
  return secret;
}

/** Makes the API server ask Crossplane before it deletes a resource that a Usage protects. */
function usageWebhook(caBundle) {
  const webhook = {
    name: "nousages.protection.crossplane.io",
    admissionReviewVersions: ["v1"],
    sideEffects: "None",
    rules: [{ operations: ["DELETE"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"] }],
    objectSelector: { matchLabels: { "crossplane.io/in-use": "true" } },
    clientConfig: { url: `https://localhost:${PORTS.crossplaneWebhook}/validate-no-usages`, caBundle },
  };
  return {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    metadata: { name: "usages" },
    webhooks: [webhook],
  };
}

/** Crossplane calls the endpoint in the status of a Function's active revision. */
async function registerFunction(kube, name) {
  const apiVersion = "pkg.crossplane.io/v1";
  // The package manager leaves paused objects alone, so it never looks for this image.
  const image = `registry.invalid/${name}:v1`;
  const metadata = { name, annotations: { "crossplane.io/paused": "true" } };
  await kube.apply({ apiVersion, kind: "Function", metadata, spec: { package: image } });
  const revision = await kube.apply({
    apiVersion,
    kind: "FunctionRevision",
    metadata: { ...metadata, labels: { "pkg.crossplane.io/package": name } },
    spec: { desiredState: "Active", revision: 1, image },
  });
  await kube.patchStatus(revision, {
    endpoint: `dns:///localhost:${portOf(name)}`,
    capabilities: ["composition", "operation"],
  });
}

module.exports = { startCrossplane };
