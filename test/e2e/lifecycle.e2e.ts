import { activity, App, functionProcess, plane } from "./app";
import { OURS } from "./harness/functions";
import { ALL, FIRST, liveStack, ON_NETWORK, STACK, without } from "./stack";

const imageOf = (deployment) => deployment.spec.template.spec.containers.find(({ name }) => name === "web").image;

test("resources are created in dependency order, and the condition says what the rest waits for", async () => {
  const app = await App.create(STACK);
  const expectOnly = async (keys, awaited) => {
    await app.untilComposed(keys);
    await app.settleSynced();
    expect(Object.keys(await app.composed()).sort()).toEqual([...keys].sort());
    await app.untilCondition("ResourcesRendered", { status: "False", message: expect.stringMatching(awaited) });
    await app.untilCondition("Ready", { status: "False" });
  };
  await expectOnly(FIRST, /"database"[^.]* wait for "network"/);

  // The id is there to be read, but readyWhen does not hold yet.
  await app.report("network", { id: "net-1", ready: false });
  await expectOnly(FIRST, /"database"[^.]* wait for "network"/);

  await app.report("network", { ready: true });
  await expectOnly([...FIRST, ...ON_NETWORK], /"credentials"[^.]* wait for "database"/);

  await app.report("database", { endpoint: "db.internal", ready: true });
  const { database, credentials, service } = await app.untilComposed(ALL);
  expect(database.spec.networkId).toBe("net-1");
  expect(atob(credentials.data.url)).toBe("postgres://db.internal/app");
  expect(service.spec.selector).toEqual({ app: "web" });
  expect(await app.untilCondition("ResourcesRendered", { status: "True" })).not.toHaveProperty("message");
  expect((await app.read()).status.endpoint).toBe("db.internal");
});

// A resource that reads a held one goes on rendering, so a lapse holds one layer only.
const HELD_BY = { network: ["cache", "database", "subnets"], database: ["credentials", "deployment", "service"] };

test.each([
  { rule: "the network's lapse of readiness", source: "network", lapse: { ready: false }, recovery: { ready: true } },
  { rule: "the network's vanished id", source: "network", lapse: { id: null }, recovery: { id: "net-1" } },
  { rule: "the database's lapse of readiness", source: "database", lapse: { ready: false }, recovery: { ready: true } },
  {
    rule: "the database's vanished status",
    source: "database",
    lapse: { endpoint: null, ready: null },
    recovery: { endpoint: "db.internal", ready: true },
  },
])("$rule deletes and rewrites nothing, nor does the recovery", async ({ source, lapse, recovery }) => {
  const app = await liveStack();
  const before = without(await app.versions(), source);

  await app.report(source, lapse);
  await app.untilCondition("ResourcesRendered", { status: "False", reason: "Waiting" });
  await app.settleSynced();
  expect(without(await app.versions(), source)).toEqual(before);
  const { message } = await app.untilCondition("ResourcesRendered", { status: "False" });
  expect([...message.matchAll(/"(\w+)" \((?:\d+ )?held\)/g)].map(([, id]) => id).sort()).toEqual(HELD_BY[source]);
  await app.untilCondition("Ready", { status: "False" });
  expect((await app.read()).status.endpoint).toBe("db.internal");

  await app.report(source, recovery);
  await app.untilCondition("ResourcesRendered", { status: "True" });
  await app.settleSynced();
  expect(without(await app.versions(), source)).toEqual(before);
});

test("a held resource takes an edit only once it is released, while the others take it at once", async () => {
  const app = await liveStack();
  await app.report("database", { endpoint: null });
  await app.untilCondition("ResourcesRendered", { status: "False" });
  const before = await app.versions();

  await app.edit({ image: "web:2" });
  await app.settleSynced();
  expect((await app.composed()).release.data.image).toBe("web:2");
  expect(without(await app.versions(), "release")).toEqual(without(before, "release"));

  await app.report("database", { endpoint: "db.internal" });
  await app.until("the new image", async () => expect(imageOf((await app.composed()).deployment)).toBe("web:2"));
});

test.each([
  { rule: "includeWhen turning false deletes that resource alone", edit: { cache: false }, gone: "cache" },
  { rule: "the last item leaving its collection is deleted alone", edit: { zones: ["a"] }, gone: "subnets-subnet-b" },
])("$rule", async ({ edit, gone }) => {
  const app = await liveStack();
  const before = await app.versions();
  const { apiVersion, kind, metadata } = (await app.composed())[gone];

  await app.edit(edit);
  const isGone = async () => expect(await app.find({ apiVersion, kind, name: metadata.name })).toBeUndefined();
  await app.until(`${gone} to be deleted`, isGone);
  await app.settleSynced();
  expect(await app.versions()).toEqual(without(before, gone));
  await app.untilCondition("ResourcesRendered", { status: "True" });
});

test("killing the function in mid-reconcile loses nothing, not even what it was holding", async () => {
  const app = await liveStack();
  await app.report("database", { ready: false });
  await app.untilCondition("ResourcesRendered", { status: "False" });
  await app.settleSynced();
  const before = await app.versions();

  // A stopped process keeps its connection, so the call is certain to be unanswered when the process dies.
  functionProcess.kill("SIGSTOP");
  await app.edit({ image: "web:2" });
  await app.until("a call to be in flight", async () => {
    const { calls, answers } = await activity();
    expect(calls[OURS]).toBeGreaterThan(answers[OURS]);
  });
  await plane.killFunctions();
  await app.untilCondition("Synced", { status: "False", message: expect.stringContaining("Unavailable") });
  expect(await app.versions()).toEqual(before);

  await plane.startFunction(OURS);
  await app.settleSynced();
  expect((await app.composed()).release.data.image).toBe("web:2");
  expect(without(await app.versions(), "release")).toEqual(without(before, "release"));

  await app.report("database", { ready: true });
  await app.until("the new image", async () => expect(imageOf((await app.composed()).deployment)).toBe("web:2"));
  expect((await app.versions()).deployment.uid).toBe(before.deployment.uid);
});
