import { join } from "node:path";
import { App, kube } from "./app";
import { readObjects } from "./harness/kube";

export const [STACK] = readObjects(join(__dirname, "fixtures/stack.yaml"));

export const FIRST = ["network", "release"];
export const ON_NETWORK = ["cache", "database", "subnets-subnet-a", "subnets-subnet-b"];
export const ON_DATABASE = ["credentials", "deployment", "service"];
export const ALL = [...FIRST, ...ON_NETWORK, ...ON_DATABASE];

/** The whole stack, at rest, with fields that others own among ours, as on a real cluster. */
export async function liveStack(options?) {
  const app = await App.create(STACK, options);
  await app.report("network", { id: "net-1", ready: true });
  await app.report("database", { endpoint: "db.internal", ready: true });
  const { database, deployment } = await app.untilComposed(ALL);
  await kube.patch(database, { spec: { engineVersion: "17.2", tags: { owner: "provider" } } });
  const { apiVersion, kind, metadata } = deployment;
  await kube.apply({
    apiVersion,
    kind,
    metadata: { name: metadata.name, namespace: metadata.namespace },
    spec: { replicas: 3, template: { spec: { containers: [{ name: "sidecar", image: "proxy:1" }] } } },
  });
  await app.settleSynced();
  return app;
}

export function without(versions, ...keys) {
  return Object.fromEntries(Object.entries(versions).filter(([key]) => !keys.includes(key)));
}
