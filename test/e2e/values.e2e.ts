import { parse } from "yaml";
import { App, kube } from "./app";

const date = { type: "string", format: "date" };
const object = (properties) => ({ type: "object", properties });

function definitionOf(kind, properties) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: object(properties) };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.values.example.org` },
    spec: {
      group: "values.example.org",
      names: { kind, plural },
      scope: "Namespaced",
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
}

beforeAll(() =>
  kube.install([
    definitionOf("Licence", {
      spec: object({ expires: date, renewed: date, terms: { type: "array", items: object({ until: date }) } }),
    }),
    definitionOf("ProviderConfig", { status: object({ users: { type: "integer" } }) }),
  ]),
);

test("the API server accepts dates in a template, in a patch and in the XR's status", async () => {
  const graph = parse(`
    status:
      expires: \${schema.spec.expires}
    resources:
    - id: licence
      template:
        apiVersion: values.example.org/v1
        kind: Licence
        spec:
          expires: \${schema.spec.expires}
          terms: '\${[{"until": schema.spec.expires + duration("24h")}]}'
    patches:
    - set: [{path: spec.renewed, value: "\${schema.spec.expires}"}]
  `);
  const app = await App.create(graph, { spec: { expires: "2030-01-31" } });
  const { licence } = await app.untilComposed(["licence"]);
  await app.settleSynced();
  expect(licence.spec).toEqual({ expires: "2030-01-31", renewed: "2030-01-31", terms: [{ until: "2030-02-01" }] });
  expect((await app.read()).status.expires).toBe("2030-01-31");
});

test("the API server accepts a MicroTime, and one that is copied keeps its fraction", async () => {
  const graph = parse(`
    resources:
    - id: first
      template:
        apiVersion: coordination.k8s.io/v1
        kind: Lease
        spec:
          acquireTime: \${timestamp("2030-01-31T12:00:00Z")}
          renewTime: \${timestamp("2030-01-31T12:00:00.123456789Z")}
    - id: copy
      template:
        apiVersion: coordination.k8s.io/v1
        kind: Lease
        spec:
          acquireTime: \${first.spec.acquireTime}
          renewTime: \${first.spec.renewTime}
  `);
  const app = await App.create(graph);
  const { copy } = await app.untilComposed(["first", "copy"]);
  expect(copy.spec).toEqual({ acquireTime: "2030-01-31T12:00:00.000000Z", renewTime: "2030-01-31T12:00:00.123456Z" });
});

test("a RawExtension can be written and read", async () => {
  const graph = parse(`
    status:
      image: \${revision.data.settings.image}
    resources:
    - id: revision
      template:
        apiVersion: apps/v1
        kind: ControllerRevision
        revision: 1
        data:
          settings: {image: "\${schema.spec.image}"}
  `);
  const app = await App.create(graph);
  const { revision } = await app.untilComposed(["revision"]);
  await app.settleSynced();
  expect(revision.data).toEqual({ settings: { image: "web:1" } });
  expect((await app.read()).status.image).toBe("web:1");
});

test("a ProviderConfig and an established XRD are healthy, and a DaemonSet that no controller has seen is not", async () => {
  const graph = parse(`
    resources:
    - id: config
      template: {apiVersion: values.example.org/v1, kind: ProviderConfig}
    - id: definition
      externalRef:
        apiVersion: apiextensions.crossplane.io/v2
        kind: CompositeResourceDefinition
        metadata: {name: apps.platform.example.org}
    - id: agent
      template:
        apiVersion: apps/v1
        kind: DaemonSet
        spec:
          selector: {matchLabels: {app: agent}}
          template:
            metadata: {labels: {app: agent}}
            spec: {containers: [{name: agent, image: agent}]}
    - id: first
      dependsOn: [config, definition]
      template: {apiVersion: v1, kind: ConfigMap}
    - id: second
      dependsOn: [agent]
      template: {apiVersion: v1, kind: ConfigMap}
  `);
  const app = await App.create(graph);
  await app.untilComposed(["config", "agent", "first"]);
  await app.settleSynced();
  expect(await app.composed()).not.toHaveProperty("second");

  await app.report("agent", { observedGeneration: 1 });
  await app.untilComposed(["config", "agent", "first", "second"]);
});
