import { parse } from "yaml";
import { activity, App, plane, testWithKro } from "./app";
import { KRO, OURS } from "./harness/functions";
import { liveStack, STACK } from "./stack";

testWithKro("switching a live XR from function-kro to us, and back, rewrites no composed resource", async () => {
  await plane.startFunction(KRO);
  const app = await liveStack({ by: KRO });
  const before = await app.versions();

  for (const [to, from] of [
    [OURS, KRO],
    [KRO, OURS],
  ]) {
    await app.recompose({ by: to, graph: STACK });
    await app.settleSynced();
    const earlier = (await activity()).calls;
    await app.settleSynced();
    const later = (await activity()).calls;
    expect(later[to]).toBeGreaterThan(earlier[to]);
    expect(later[from]).toBe(earlier[from]);
    expect(await app.versions()).toEqual(before);
    expect((await app.read()).status.endpoint).toBe("db.internal");
  }
});

const OLD = parse(`
  resources:
  - id: basicVpc
    template: {apiVersion: infra.example.org/v1, kind: Network, metadata: {}, spec: {cidr: 10.0.0.0/16}}
  - id: zonea
    template: {apiVersion: infra.example.org/v1, kind: Network, metadata: {}, spec: {zone: a}}
  - id: zoneb
    template: {apiVersion: infra.example.org/v1, kind: Network, metadata: {}, spec: {zone: b}}
  - id: rdsSmall
    template: {apiVersion: infra.example.org/v1, kind: Database, metadata: {}, spec: {size: 10}}
`);

const NEW = parse(`
  resources:
  - id: network
    key: basicVpc
    template: {apiVersion: infra.example.org/v1, kind: Network, spec: {cidr: 10.0.0.0/16}}
  - id: subnets
    key: zone\${zone}
    forEach:
    - zone: \${schema.spec.zones}
    template: {apiVersion: infra.example.org/v1, kind: Network, spec: {zone: "\${zone}"}}
  - id: database
    key: rdsSmall
    template: {apiVersion: infra.example.org/v1, kind: Database, spec: {size: 10, networkId: "\${network.status.id}"}}
`);

async function expectTakeover(by) {
  const app = await App.create(OLD, { by });
  await app.untilComposed(["basicVpc", "zonea", "zoneb", "rdsSmall"]);
  const uids = async () =>
    Object.entries(await app.versions()).map(([key, { uid, deletionTimestamp }]) => [key, uid, deletionTimestamp]);
  const before = await uids();

  // The network has no id yet, so the database is taken over while its node waits.
  await app.recompose({ by: OURS, graph: NEW });
  await app.untilCondition("ResourcesRendered", { message: expect.stringContaining('"database" (held)') });
  await app.settleSynced();
  expect(await uids()).toEqual(before);

  await app.report("basicVpc", { id: "net-1" });
  await app.untilCondition("ResourcesRendered", { status: "True" });
  await app.settleSynced();
  expect((await app.composed()).rdsSmall.spec).toEqual({ size: 10, networkId: "net-1" });
  expect(await uids()).toEqual(before);
}

describe("`key` takes over resources that were made under other names, each keeping its uid", () => {
  test("from another graph", () => expectTakeover(OURS));

  testWithKro("from another function", async () => {
    await plane.startFunction(KRO);
    await expectTakeover(KRO);
  });
});
