import { parse } from "yaml";
import { App, kube } from "./app";

const ATTEMPTED = "usage.crossplane.io/deletion-attempt-with-policy";

/** The garbage collector takes up to 30 s to notice a new kind, and backs off after each refusal. */
const COLLECTOR = { timeoutMs: 120_000 };

const GRAPH = parse(`
  options: {orderedDeletion: true}
  resources:
  - id: network
    template: {apiVersion: infra.example.org/v1, kind: Network, spec: {cidr: 10.0.0.0/16}}
  - id: database
    template: {apiVersion: infra.example.org/v1, kind: Database, spec: {networkId: "\${network.status.id}"}}
  - id: cache
    includeWhen:
    - \${schema.spec.cache}
    template:
      apiVersion: v1
      kind: ConfigMap
      data: {network: "\${network.status.id}", database: "\${database.status.endpoint}"}
`);

async function protectedApp() {
  const app = await App.create(GRAPH);
  await app.report("network", { id: "net-1" });
  await app.report("database", { endpoint: "db.internal" });
  await app.untilComposed(["network", "database", "cache", "database-network-usage", "cache-database-usage"]);
  await app.until("both dependencies to be marked in use", async () => {
    const { network, database } = await app.composed();
    for (const { metadata } of [network, database]) expect(metadata.labels["crossplane.io/in-use"]).toBe("true");
  });
  await app.settleSynced();
  return app;
}

async function stateOf(object) {
  const metadata = (await kube.get(object))?.metadata;
  if (!metadata) return "gone";
  return metadata.deletionTimestamp ? "deleting" : metadata.annotations[ATTEMPTED] ? "refused" : "untouched";
}

test("deleting an XR with orderedDeletion removes dependents first", async () => {
  const app = await protectedApp();
  const { cache, database, network } = await app.composed();
  const order = [cache, database, network];
  const untilStates = (want) =>
    app.until(want.join(", "), async () => expect(await Promise.all(order.map(stateOf))).toEqual(want), COLLECTOR);
  // As with a provider, each deletion lasts until its finalizer is taken off.
  const setFinalizers = (object, finalizers) => kube.patch(object, { metadata: { finalizers } });
  for (const object of order) await setFinalizers(object, ["example.org/provider"]);

  await kube.delete(app.xr);
  await untilStates(["deleting", "refused", "refused"]);
  await setFinalizers(cache, null);
  await untilStates(["gone", "deleting", "refused"]);
  await setFinalizers(database, null);
  await untilStates(["gone", "gone", "deleting"]);
  await setFinalizers(network, null);
  await untilStates(["gone", "gone", "gone"]);
  await app.until("the Usages to go", async () =>
    expect(await kube.list("protection.crossplane.io/v1beta1", "Usage", app.namespace)).toEqual([]),
  );
});

test("a Usage that leaves with its dependent does not replay an old, refused deletion", async () => {
  const app = await protectedApp();
  const { database, "cache-database-usage": usage } = await app.composed();
  await expect(kube.delete(database)).rejects.toMatchObject({ code: 409 });
  await app.settleSynced();

  await app.edit({ cache: false });
  await app.until("the Usage to go", async () => expect(await kube.get(usage)).toBeUndefined(), COLLECTOR);
  // Crossplane replays a deletion two seconds after the Usage has gone, and leaves no sign when it decides not to.
  await new Promise((resolve) => setTimeout(resolve, 4000));
  await app.settleSynced();
  expect((await app.versions()).database).toMatchObject({ uid: database.metadata.uid, deletionTimestamp: undefined });
});
