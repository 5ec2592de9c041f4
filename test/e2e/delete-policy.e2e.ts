import { parse } from "yaml";
import { App, kube, stepsOf } from "./app";

const PROTECTED = "kro.fn.crossplane.io/protected";

const template = { apiVersion: "infra.example.org/v1", kind: "Database", spec: { size: "${schema.spec.size}" } };
const spec = { name: "orders", size: 10 };

function databaseUnder(deletePolicy, more = {}) {
  return { resources: [{ id: "database", lifecycle: { deletePolicy }, template, ...more }] };
}

async function settledApp(graph, keys) {
  const app = await App.create(graph, { spec });
  await app.untilComposed(keys);
  await app.settleSynced();
  return app;
}

describe("deletePolicy: hold", () => {
  const key = "db-${schema.spec.name}";

  test("a changed key holds the old resource and creates the new one", async () => {
    const app = await settledApp(databaseUnder("hold", { key }), ["db-orders"]);
    const before = await app.versions();

    await app.edit({ name: "sales", size: 30 });
    await app.settleSynced();
    expect(await app.versions()).toEqual({ ...before, "db-sales": expect.anything() });
    expect((await app.composed())["db-sales"].spec.size).toBe(30);
    await app.untilWarned("are held because lifecycle.deletePolicy is hold");
  });

  test("adding forEach holds the single resource and creates the items", async () => {
    const app = await settledApp(databaseUnder("hold"), ["database"]);
    const before = await app.versions();

    const collection = databaseUnder("hold", {
      forEach: [{ zone: "${schema.spec.zones}" }],
      template: { ...template, metadata: { name: "${zone}" } },
    });
    await app.recompose(...stepsOf(collection));
    await app.settleSynced();
    const items = { "database-a": expect.anything(), "database-b": expect.anything() };
    expect(await app.versions()).toEqual({ ...before, ...items });
  });

  test("a changed key whose template names the same object keeps that object, and edits reach it", async () => {
    const named = { key, template: { ...template, metadata: { name: "main" } } };
    const app = await settledApp(databaseUnder("hold", named), ["db-orders"]);
    const { "db-orders": before } = await app.composed();

    await app.edit({ name: "sales", size: 30 });
    // Crossplane applies both keys to the one object, in random order, until the new key is the last to be applied.
    await app.untilComposed(["db-sales"]);
    await app.settleSynced();
    expect(await kube.get(before)).toMatchObject({ metadata: { uid: before.metadata.uid }, spec: { size: 30 } });
  });
});

describe("deletePolicy: protect", () => {
  const { resources: others } = parse(`
    resources:
    - id: release
      template: {apiVersion: v1, kind: ConfigMap, data: {image: "\${schema.spec.image}"}}
  `);
  const withOthers = ({ resources }) => ({ resources: [...resources, ...others] });

  test("a resource outlasts its node, and goes once its annotation is removed", async () => {
    const app = await settledApp(withOthers(databaseUnder("protect")), ["database", "release"]);
    const { database } = await app.composed();
    expect(database.metadata.annotations[PROTECTED]).toBe("true");

    await app.recompose(...stepsOf({ resources: others }));
    await app.settleSynced();
    expect(await kube.get(database)).toEqual(database);
    await app.untilWarned('protected resource "database"');

    await kube.patch(database, { metadata: { annotations: { [PROTECTED]: null } } });
    await app.untilGone(database);
  });

  test("removing the policy removes the annotation, and the resource then goes with its node", async () => {
    const app = await settledApp(withOthers(databaseUnder("protect")), ["database", "release"]);
    const { database } = await app.composed();

    await app.recompose(...stepsOf(withOthers(databaseUnder("delete"))));
    await app.settleSynced();
    expect(Object.keys((await kube.get(database)).metadata.annotations)).not.toContain(PROTECTED);

    await app.recompose(...stepsOf({ resources: others }));
    await app.untilGone(database);
  });
});
