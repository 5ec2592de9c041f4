import { parse } from "yaml";
import { activity, App, kube } from "./app";
import { OURS } from "./harness/functions";

const WIDGETS = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "widgets.infra.example.org" },
};

async function addWidgetField(name, type) {
  const { versions } = (await kube.get(WIDGETS)).spec;
  const { spec, status } = versions[0].schema.openAPIV3Schema.properties;
  for (const part of [spec, status]) part.properties.details.properties[name] = { type };
  await kube.patch(WIDGETS, { spec: { versions } });
}

function widgets(details) {
  const widget = { apiVersion: "infra.example.org/v1", kind: "Widget", metadata: {} };
  return {
    resources: [
      { id: "source", template: widget },
      { id: "copy", template: { ...widget, spec: { details } } },
    ],
  };
}

/** An app whose plan is shown to be cached: a reconcile that asks for no schema takes one call. */
async function cachedApp(graph) {
  const app = await App.create(graph);
  await app.report("source", { details: { colour: "red" } });
  await app.untilComposed(["source", "copy"]);
  await app.settleSynced();
  const before = await activity();
  await app.settleSynced();
  const after = await activity();
  expect(after.calls[OURS] - before.calls[OURS]).toBe(after.reconciles - before.reconciles);
  return app;
}

/**
 * For some seconds after a CRD changes, the API server's open watches still strip the new field, and Crossplane keeps
 * what they sent until the object changes again. So the provider goes on reporting.
 */
function untilCopied(app, details, want) {
  return app.until(
    "the new field to be copied",
    async () => {
      await app.report("source", { details, reportedAt: new Date().toISOString() });
      expect((await app.composed()).copy.spec.details).toEqual(want);
    },
    { everyMs: 1000 },
  );
}

describe("a CRD's new field is usable long before the cached plan is stale", () => {
  test("by a graph that was refused for using it too early", async () => {
    const app = await cachedApp(widgets({ colour: "${source.status.details.colour}" }));
    const before = await app.versions();
    await app.recompose({ by: OURS, graph: widgets({ weight: "${source.status.details.weight + 1}" }) });
    await app.untilCondition("Synced", { status: "False", message: expect.stringContaining("weight") });
    expect(await app.versions()).toEqual(before);

    await addWidgetField("weight", "integer");
    await untilCopied(app, { weight: 41 }, { weight: 42 });
  });

  test("by an unchanged graph that copies the object around it", async () => {
    const app = await cachedApp(widgets("${source.status.details}"));
    await addWidgetField("shape", "string");
    await untilCopied(app, { shape: "round" }, { colour: "red", shape: "round" });
  });

  test("by an unchanged graph that looks for it dynamically", async () => {
    const app = await cachedApp(widgets({ colour: "${dyn(source.status.details).?finish.orValue('plain')}" }));
    await addWidgetField("finish", "string");
    await untilCopied(app, { finish: "matt" }, { colour: "matt" });
  });
});

test("an empty optional that empties an object is accepted, in a resource and in the XR's status", async () => {
  const graph = parse(`
    status:
      image: \${schema.spec.image}
      backup:
        window: \${schema.spec.?backupWindow}
    resources:
    - id: database
      template:
        apiVersion: infra.example.org/v1
        kind: Database
        spec:
          engineVersion: \${schema.spec.image}
          backup:
            window: \${schema.spec.?backupWindow}
  `);
  const app = await App.create(graph, { spec: { backupWindow: "night" } });
  await app.untilComposed(["database"]);

  // A refused apply takes none of its fields, so a second field shows whether each was accepted.
  for (const [image, window] of [["set", "night"], ["emptied"], ["still empty"], ["set again", "noon"]]) {
    await app.edit({ image, backupWindow: window ?? null });
    await app.settleSynced();
    const { spec } = (await app.composed()).database;
    const { status } = await app.read();
    expect([spec.engineVersion, spec.backup?.window]).toEqual([image, window]);
    expect([status.image, status.backup?.window]).toEqual([image, window]);
  }
  expect((await app.warnings()).filter((message) => /invalid/i.test(message))).toEqual([]);
});
