// From 2.4, Crossplane fetches ahead what the last reconcile required, and watches it.
import { activity, App, kube } from "./app";
import { OURS } from "./harness/functions";

const testWithPrefetching = process.env.CROSSPLANE_PREFETCHES ? test : test.skip;

const STORAGE_CLASS = { apiVersion: "storage.k8s.io/v1", kind: "StorageClass" };
const ENVIRONMENT = { apiVersion: "apiextensions.crossplane.io/v1beta1", kind: "EnvironmentConfig" };

/** Copies a label of the object. */
function graphReading({ apiVersion, kind, metadata: { name } }) {
  const details = { colour: "${source.metadata.labels.colour}" };
  return {
    resources: [
      { id: "source", externalRef: { apiVersion, kind, metadata: { name } } },
      { id: "copy", template: { apiVersion: "infra.example.org/v1", kind: "Widget", spec: { details } } },
    ],
  };
}

testWithPrefetching.each([
  { ...STORAGE_CLASS, provisioner: "example.org/disks" },
  { ...ENVIRONMENT, data: {} },
])("a ref to a $kind costs no second call, and a change to it is noticed at once", async (fields) => {
  const source = { ...fields, metadata: { name: "prefetched", labels: { colour: "red" } } };
  await kube.apply(source);
  const app = await App.create(graphReading(source));
  await app.untilComposed(["copy"]);
  await app.settleSynced();
  const before = await activity();
  await app.settleSynced();
  const after = await activity();
  expect(after.calls[OURS] - before.calls[OURS]).toBe(after.reconciles - before.reconciles);

  await kube.patch(source, { metadata: { labels: { colour: "blue" } } });
  const isCopied = async () => expect((await app.composed()).copy.spec.details).toEqual({ colour: "blue" });
  // Unwatched, it would take until the next poll, a minute later.
  await app.until("the change to be copied", isCopied, { timeoutMs: 20_000 });
});
