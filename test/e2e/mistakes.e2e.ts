// Mistakes in a graph that Crossplane, left to itself, would turn into a wedged XR or a lost resource.
import { parse } from "yaml";
import { App, kube, plane, stepsOf } from "./app";
import { compositionOf } from "./harness/control-plane";
import { conditionOf } from "./harness/kube";
import { until } from "./harness/until";

const DATABASE = { apiVersion: "infra.example.org/v1", kind: "Database" };

const graphOf = (template) => ({ resources: [{ id: "database", template }] });

async function liveDatabase(template) {
  const app = await App.create(graphOf(template));
  await app.untilComposed(["database"]);
  await app.settleSynced();
  return { app, database: (await app.composed()).database };
}

function crdOf(kind, scope) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object" } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.late.example.org` },
    spec: {
      group: "late.example.org",
      names: { kind, plural },
      scope,
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
}

describe("a template whose kind is not served waits, and says why", () => {
  test.each([
    { rule: "a mistyped kind", typo: { ...DATABASE, kind: "Databse" } },
    { rule: "a mistyped version", typo: { ...DATABASE, apiVersion: "infra.example.org/v2" } },
    { rule: "a mistyped group", typo: { ...DATABASE, apiVersion: "infra.exmaple.org/v1" } },
    { rule: "a mistyped kind of Kubernetes' own", typo: { apiVersion: "v1", kind: "Configmap" } },
  ])("the revert of $rule recovers", async ({ typo }) => {
    const { app, database } = await liveDatabase(DATABASE);

    const resources = [
      { id: "database", template: typo },
      { id: "added", template: typo },
    ];
    await app.recompose(...stepsOf({ resources }));
    await app.settle();
    const duringTypo = conditionOf(await app.read(), "ResourcesRendered");

    await app.recompose(...stepsOf(graphOf({ ...DATABASE, spec: { size: 30 } })));
    await app.settleSynced();
    expect(await kube.get(database)).toMatchObject({ metadata: { uid: database.metadata.uid }, spec: { size: 30 } });
    expect(duringTypo.message).toContain(`the API server to serve ${typo.kind} (${typo.apiVersion})`);
  });

  test("it is created once someone installs the CRD", async () => {
    const app = await App.create({
      resources: [
        { id: "topic", template: { apiVersion: "late.example.org/v1", kind: "Topic" } },
        { id: "database", template: DATABASE },
      ],
    });
    await app.settleSynced();
    await app.untilComposed(["database"]);
    await app.untilCondition("ResourcesRendered", { status: "False", message: expect.stringContaining("Topic") });

    await kube.install([crdOf("Topic", "Namespaced")]);
    await app.settle();
    await app.untilComposed(["database", "topic"]);
    await app.untilCondition("ResourcesRendered", { status: "True" });
  });
});

// Only for such an XR does Crossplane record a resource before it finds out that the kind is not served.
describe("a cluster-scoped XR", () => {
  const type = { apiVersion: "platform.example.org/v1", kind: "Platform" };
  let xr;

  const compose = (graph) => kube.apply(compositionOf(xr.metadata.name, type, stepsOf(graph)));

  async function create(name, graph) {
    xr = { ...type, metadata: { name } };
    await compose(graph);
    await kube.apply({ ...xr, spec: { crossplane: { compositionRef: { name } } } });
  }

  /** Crossplane's next reconcile may be a minute away, so this asks for one each time. */
  function untilReconciledTo(what, check) {
    return until(what, async () => {
      await plane.reconcile("platforms.platform.example.org", xr);
      return check(await kube.get(xr));
    });
  }

  const expectTrue = (live, condition) =>
    expect(conditionOf(live, condition)).toEqual(expect.objectContaining({ status: "True" }));

  afterEach(async () => {
    await kube.delete(xr);
    await until("the XR to go", async () => expect(await kube.get(xr)).toBeUndefined());
  });

  test.each([
    { name: "kind", typo: { kind: "Databse" } },
    { name: "version", typo: { apiVersion: "infra.example.org/v2" } },
  ])("recovers once a mistyped $name is mended", async ({ name, typo }) => {
    const database = { ...DATABASE, metadata: { name, namespace: "default" } };
    await create(name, graphOf({ ...database, ...typo }));
    await untilReconciledTo("the function to be called", (live) =>
      expect(conditionOf(live, "ResourcesRendered") ?? live.spec.crossplane.resourceRefs?.[0]).toBeDefined(),
    );

    await compose(graphOf(database));
    await untilReconciledTo("the database", async (live) => {
      expectTrue(live, "Synced");
      expect(await kube.get(database)).toBeDefined();
    });
  });

  test("can install a CRD and then use it", async () => {
    const region = { apiVersion: "late.example.org/v1", kind: "Region", metadata: { name: "north" } };
    const resources = [
      { id: "region", template: region },
      { id: "crd", template: crdOf("Region", "Cluster") },
    ];
    await create("regions", { resources });
    await untilReconciledTo("everything to be rendered", (live) => {
      expectTrue(live, "Synced");
      expectTrue(live, "ResourcesRendered");
    });
    expect(await kube.get(region)).toBeDefined();
  });
});

test("a ref to a kind that is not installed does no harm while another ref excludes it", async () => {
  const graph = parse(`
    resources:
    - id: features
      externalRef: {apiVersion: v1, kind: ConfigMap, metadata: {name: features}}
    - id: monitor
      includeWhen: ["\${features.data.monitoring == 'on'}"]
      externalRef: {apiVersion: monitoring.example.org/v1, kind: Monitor, metadata: {name: main}}
    - id: alerts
      template: {apiVersion: v1, kind: ConfigMap, data: {monitor: "\${monitor.metadata.name}"}}
    - id: release
      template: {apiVersion: v1, kind: ConfigMap}
  `);
  const app = await App.create(graph);
  await app.applyConfigMap("features", { monitoring: "off" });
  await app.settleSynced();
  await app.untilComposed(["release"]);
  await app.untilCondition("ResourcesRendered", { status: "True" });
  expect((await app.warnings()).filter((message) => message.includes("no matches for"))).toEqual([]);
});

test("an annotation that a patch sets to a number is fatal, and the external name stays", async () => {
  const template = { ...DATABASE, metadata: { annotations: { "crossplane.io/external-name": "orders" } } };
  const { app, database } = await liveDatabase(template);

  const patches = [{ body: { metadata: { annotations: { "example.org/wave": 1 } } } }];
  await app.recompose(...stepsOf({ ...graphOf(template), patches }));
  await app.settle();
  expect((await kube.get(database)).metadata.annotations).toEqual(database.metadata.annotations);
  const message = expect.stringMatching(/example\.org\/wave.* must be text/);
  await app.untilCondition("Synced", { status: "False", message });
});

test("changing a live node's kind gives a warning that names the object that is left behind", async () => {
  const { app, database } = await liveDatabase({ ...DATABASE, metadata: { name: "orders" } });

  await app.recompose(...stepsOf(graphOf({ ...DATABASE, kind: "Network" })));
  await app.settleSynced();
  expect((await app.composed()).database.kind).toBe("Network");
  expect(await kube.get(database)).toEqual(database);
  await app.untilWarned(`Database ${app.namespace}/orders`);
});
