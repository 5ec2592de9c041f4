// What happens to Usages, and to the resources at their ends, while the XR lives on.
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "yaml";
import { addFinalizer, App, kube, removeFinalizer, stepsOf } from "./app";
import { compositionOf } from "./harness/control-plane";

/** The garbage collector takes up to 30 s to notice a new kind, and backs off after each refusal. */
const COLLECTOR = { timeoutMs: 120_000 };

/** Crossplane replays a deletion two seconds after the Usage has gone, and leaves no sign when it decides not to. */
const REPLAY_MS = 4000;

const options = { orderedDeletion: true };

/** Waits until the Usages protect the resources with these keys, and gives all the composed resources. */
async function untilInUse(app, keys) {
  await app.until(`${keys.join(", ")} to be in use`, async () => {
    const composed = await app.composed();
    for (const key of keys) expect(composed[key].metadata.labels["crossplane.io/in-use"]).toBe("true");
  });
  await app.settleSynced();
  return app.composed();
}

async function stateOf(object) {
  const metadata = (await kube.get(object))?.metadata;
  if (metadata?.uid !== object.metadata.uid) return "gone";
  return metadata.deletionTimestamp ? "deleting" : "live";
}

const statesOf = (objects) => Promise.all(objects.map(stateOf));

function untilStates(app, objects, want) {
  return app.until(want.join(", "), async () => expect(await statesOf(objects)).toEqual(want), COLLECTOR);
}

describe("a deletion that was refused while no reconcile could see it is not replayed on a wanted resource", () => {
  const { resources, validations } = parse(`
    validations:
    - {expression: "\${schema.spec.image != 'banned'}", message: That image is banned.}
    resources:
    - id: database
      template: {apiVersion: infra.example.org/v1, kind: Database}
    - id: cache
      includeWhen: ["\${schema.spec.cache}"]
      template: {apiVersion: v1, kind: ConfigMap, data: {database: "\${database.metadata.name}"}}
  `);
  const failRule = (app) => app.edit({ image: "banned" });
  const paused = (value) => ({ annotations: { "crossplane.io/paused": value } });

  test.each([
    {
      rule: "when one edit mends a Fatal rule and excludes the user",
      stop: failRule,
      resume: (app) => app.edit({ image: "web:2", cache: false }),
    },
    {
      rule: "when one edit ends a pause and excludes the user",
      stop: (app) => kube.patch(app.xr, { metadata: paused("true") }),
      resume: (app) => kube.patch(app.xr, { metadata: paused(null), spec: { cache: false } }),
    },
    {
      rule: "when one revision drops a Fatal rule and orderedDeletion",
      stop: failRule,
      resume: (app) => app.recompose(...stepsOf({ resources })),
    },
  ])("$rule", async ({ stop, resume }) => {
    const app = await App.create({ options, validations, resources });
    const { database, "cache-database-usage": usage } = await untilInUse(app, ["database"]);
    await stop(app);
    await app.untilCondition("Synced", { status: "False" });
    await expect(kube.delete(database)).rejects.toMatchObject({ code: 409 });
    // This keeps the Usage readable in the state in which it left.
    await kube.patch(usage, { metadata: { finalizers: [...usage.metadata.finalizers, "example.org/provider"] } });
    expect((await kube.get(usage)).spec.replayDeletion).toBe(true);

    await resume(app);
    const isReleased = async () =>
      expect((await kube.get(usage)).metadata.finalizers).toEqual(["example.org/provider"]);
    await app.until("Crossplane to let go of the Usage", isReleased, COLLECTOR);
    const { replayDeletion } = (await kube.get(usage)).spec;
    await removeFinalizer(usage);
    await sleep(REPLAY_MS);
    await app.settleSynced();
    expect(await stateOf(database)).toBe("live");
    expect(replayDeletion).toBe(false);
  });
});

const { network, database, cache, nested } = parse(`
  network:
    id: network
    includeWhen: ["\${schema.spec.cache}"]
    template: {apiVersion: infra.example.org/v1, kind: Network}
  database:
    id: database
    template: {apiVersion: infra.example.org/v1, kind: Database, spec: {networkId: "\${network.metadata.name}"}}
  cache:
    id: cache
    template: {apiVersion: v1, kind: ConfigMap, data: {database: "\${database.metadata.name}"}}
  nested:
    id: nested
    template:
      apiVersion: platform.example.org/v1
      kind: App
      spec:
        name: \${network.metadata.name}
        crossplane: {compositionRef: {name: nested}}
`);

const excludeAll = (app) => app.edit({ cache: false });

describe("resources that stop being wanted together are deleted one by one, users first", () => {
  const removeAll = (app) => app.recompose(...stepsOf({ options, resources: [] }));

  test.each([
    { rule: "two that are excluded", resources: [network, database], drop: excludeAll },
    { rule: "three that are excluded", resources: [network, database, cache], drop: excludeAll },
    { rule: "two whose nodes are removed", resources: [network, database], drop: removeAll },
    { rule: "three whose nodes are removed", resources: [network, database, cache], drop: removeAll },
  ])("$rule", async ({ resources, drop }) => {
    const app = await App.create({ options, resources });
    const usersFirst = resources.map(({ id }) => id).reverse();
    const composed = await untilInUse(app, usersFirst.slice(1));
    const objects = usersFirst.map((key) => composed[key]);
    for (const object of objects) await addFinalizer(object);

    await drop(app);
    for (const [turn, object] of objects.entries()) {
      await untilStates(app, [object], ["deleting"]);
      await app.settle();
      const later = objects.slice(turn + 1);
      expect(await statesOf(later)).toEqual(later.map(() => "live"));
      await app.untilCondition("Synced", { status: "True" });
      await removeFinalizer(object);
    }
    for (const object of Object.values(composed)) await app.untilGone(object, COLLECTOR);
  });
});

describe("when the user is a nested XR, whose database takes time to delete", () => {
  async function nestedApp() {
    const inner = { resources: [{ id: "database", template: { ...database.template, spec: {} } }] };
    await kube.apply(compositionOf("nested", { apiVersion: nested.template.apiVersion, kind: "App" }, stepsOf(inner)));
    const app = await App.create({ options, resources: [network, nested] });
    const composed = await untilInUse(app, ["network"]);
    const [innerDatabase] = await kube.list("infra.example.org/v1", "Database", app.namespace);
    await addFinalizer(innerDatabase);
    return { app, innerDatabase, outerNetwork: composed.network };
  }

  test.each([
    { rule: "an exclusion keeps the network until the database is gone", drop: excludeAll },
    {
      rule: "deleting the outer XR in the foreground keeps the network until the database is gone",
      drop: (app) => kube.deleteInForeground(app.xr),
    },
  ])("$rule", async ({ drop }) => {
    const { app, innerDatabase, outerNetwork } = await nestedApp();
    await drop(app);
    await untilStates(app, [innerDatabase], ["deleting"]);
    await sleep(REPLAY_MS);
    if ((await stateOf(await app.read())) === "live") await app.settle();
    expect(await stateOf(outerNetwork)).toBe("live");

    await removeFinalizer(innerDatabase);
    await app.untilGone(outerNetwork, COLLECTOR);
  });

  // The garbage collector deletes the nested XR in the background too, so it is gone before its own resources are.
  test("deleting the outer XR in the background cannot keep the network", async () => {
    const { app, innerDatabase, outerNetwork } = await nestedApp();
    await kube.delete(app.xr);
    await untilStates(app, [innerDatabase, outerNetwork], ["deleting", "gone"]);
    await removeFinalizer(innerDatabase);
  });
});
