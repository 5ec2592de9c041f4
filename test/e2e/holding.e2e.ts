import { parse } from "yaml";
import { activity, addFinalizer, App, functionProcess, kube, plane, removeFinalizer, stepsOf } from "./app";
import { OURS } from "./harness/functions";

const IMAGE = "example.org/image";

/** Whatever reads this ref is held while its ConfigMap is missing. */
const SETTINGS = {
  id: "settings",
  externalRef: { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" } },
};
const READS_SETTINGS = { "example.org/team": "${settings.data.team}" };

// Crossplane's record shows nothing inside any of these maps. Some are atomic, and the others were applied empty:
// `spec.overrides` is `{}` in the XR.
const MAPS = parse(`
  - rule: a NetworkPolicy's podSelector that a patch fills
    template: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, spec: {podSelector: {}}}
    patch: {spec: {podSelector: {matchLabels: {app: web}}}}
  - rule: a custom resource's atomic map that a patch fills
    template: {apiVersion: infra.example.org/v1, kind: Queue, spec: {consumers: {}}}
    patch: {spec: {consumers: {app: web}}}
  - rule: a computed {} over a CRD's default
    template: {apiVersion: infra.example.org/v1, kind: Queue, spec: {retention: "\${schema.spec.overrides}"}}
  - rule: a computed {} as the labels of a Job's pods
    template:
      apiVersion: batch/v1
      kind: Job
      spec:
        template:
          metadata: {labels: "\${schema.spec.overrides}"}
          spec: {restartPolicy: Never, containers: [{name: migrate, image: "migrate:1"}]}
  - rule: a computed {} as a Deployment's strategy
    template:
      apiVersion: apps/v1
      kind: Deployment
      spec:
        strategy: \${schema.spec.overrides}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: "web:1"}]}
`);

function subjectOf(template, annotations = {}) {
  const metadata = { annotations: { [IMAGE]: "${schema.spec.image}", ...annotations } };
  return { id: "subject", template: { ...template, metadata } };
}

function heldByItsOwnStep({ template, patch }) {
  const patches = patch ? [{ body: patch }] : [];
  return stepsOf({ resources: [SETTINGS, subjectOf(template, READS_SETTINGS)], patches });
}

/** The second step's graph never names the resource's kind, so its plan has no schema for it. */
function heldByALaterStep({ template, patch }) {
  const body = { ...patch, metadata: { annotations: READS_SETTINGS } };
  return stepsOf({ resources: [subjectOf(template)] }, { resources: [SETTINGS], patches: [{ body }] });
}

async function valuesAndOwnership(app) {
  const { metadata, spec } = (await app.composed()).subject;
  const { uid, labels, annotations, managedFields } = metadata;
  const entry = managedFields.find(({ manager }) => manager.startsWith("apiextensions.crossplane.io/composed"));
  return { uid, labels, annotations, spec, owned: entry.fieldsV1 };
}

async function supplySettings(app) {
  const settings = await app.applyConfigMap("settings", { team: "shop" });
  await app.settleSynced();
  await app.untilCondition("ResourcesRendered", { status: "True" });
  return settings;
}

/**
 * This does not wait for Crossplane to be idle. When two steps disagree on a condition, every reconcile gives it a new
 * `lastTransitionTime`, and on a slow machine each such write starts another reconcile.
 */
async function removeSettings(app, settings) {
  await kube.delete(settings);
  await plane.poke(app.xr);
  await app.untilCondition("ResourcesRendered", { status: "False", message: expect.stringContaining("held") });
  // The next reconcile observes what the first one of the hold has applied.
  const { reconciles, active } = await activity();
  await plane.poke(app.xr);
  await app.until("another reconcile", async () =>
    expect((await activity()).reconciles).toBeGreaterThan(reconciles + active),
  );
  await app.untilCondition("Synced", { status: "True" });
}

describe.each([
  { holder: "its own step", stepsFor: heldByItsOwnStep },
  { holder: "a later step's patch", stepsFor: heldByALaterStep },
])("a hold by $holder changes neither values nor ownership, and an edit lands afterwards", ({ stepsFor }) => {
  test.each(MAPS)("$rule", async (row) => {
    const app = await App.createWithSteps(stepsFor(row), { spec: { overrides: {} } });
    const settings = await supplySettings(app);
    const before = await valuesAndOwnership(app);

    await removeSettings(app, settings);
    expect(await valuesAndOwnership(app)).toEqual(before);

    await supplySettings(app);
    expect(await valuesAndOwnership(app)).toEqual(before);

    await app.edit({ image: "web:2" });
    await app.settleSynced();
    const annotations = { ...before.annotations, [IMAGE]: "web:2" };
    expect(await valuesAndOwnership(app)).toEqual({ ...before, annotations });
  });
});

test("a held resource that someone deletes does not come back, even if it goes in mid-reconcile", async () => {
  const template = { apiVersion: "infra.example.org/v1", kind: "Database" };
  const app = await App.create({ resources: [SETTINGS, subjectOf(template, READS_SETTINGS)] });
  const settings = await supplySettings(app);
  const { subject } = await app.composed();
  await addFinalizer(subject);
  await removeSettings(app, settings);
  await app.settleSynced();

  // With the function stopped, Crossplane observes the resource as terminating, and gets the answer when it has gone.
  const { calls } = await activity();
  functionProcess.kill("SIGSTOP");
  await kube.delete(subject);
  await app.until("a call to be in flight", async () =>
    expect((await activity()).calls[OURS]).toBeGreaterThan(calls[OURS]),
  );
  await removeFinalizer(subject);
  await app.untilGone(subject);
  functionProcess.kill("SIGCONT");

  await app.settleSynced();
  expect(await kube.list(template.apiVersion, template.kind, app.namespace)).toEqual([]);
});

describe("two live nodes that each exclude the other are both held, and the message spells out the circle", () => {
  const template = { apiVersion: "infra.example.org/v1", kind: "Database" };
  const unless = (other) => [`\${!runtime.optional(${other}).hasValue()}`];
  const blue = { id: "blue", includeWhen: unless("green"), template };
  const green = { id: "green", includeWhen: unless("blue"), template };

  test.each([
    { rule: "with blue written first", resources: [blue, green] },
    { rule: "with green written first", resources: [green, blue] },
  ])("$rule", async ({ resources }) => {
    const app = await App.create({ resources: resources.map(({ id }) => ({ id, template })) });
    await app.untilComposed(["blue", "green"]);
    await app.settleSynced();
    const before = await app.versions();

    await app.recompose(...stepsOf({ resources }));
    await app.settleSynced();
    expect(await app.versions()).toEqual(before);
    const message = expect.stringMatching(/"blue" -> "green" -> "blue"|"green" -> "blue" -> "green"/);
    await app.untilCondition("ResourcesRendered", { status: "False", message });
  });
});
