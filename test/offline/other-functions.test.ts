import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { credentials, Client, ServerCredentials } from "@grpc/grpc-js";
import { issue } from "../support/certificates";
import type { Message } from "../support/wire";
import { app, composed, composition, planDump, secret, step } from "./fleets";
import { serve } from "./function-server";
import { documentsIn, folder, graph, list, THING, thing, xr } from "./run";
// eslint-disable-next-line @typescript-eslint/no-require-imports
const { announceSkip, unsetAmong } = require("../e2e/harness/requirements");

const INPUT = { apiVersion: "example.org/v1", kind: "Input", values: [null, 0, false, "", { a: 1.5 }] };
const bucket = (spec: object) => ({
  desired: { resources: { bucket: { resource: { ...THING, spec }, ready: "READY_TRUE" } } },
});
const MIXED = composition([step("theirs", INPUT), step("ours", graph([thing("db")]))]);
const LIVE = [app("a"), composed(app("a"), "db"), composed(app("a"), "bucket", { size: 1 })];

test("in an Operation, another function gets the watched object and nothing observed, and its output is kept", async () => {
  const watched = { ...THING, metadata: { name: "a" } };
  const { address, requests } = await serve(() => ({ output: { seen: true } }));
  const spec = {
    watch: THING,
    operationTemplate: { spec: { pipeline: [step("theirs", INPUT), step("ours", graph([]))] } },
  };
  const run = folder({
    "op.yaml": { apiVersion: "ops.crossplane.io/v1alpha1", kind: "WatchOperation", spec },
    "a.yaml": watched,
  });
  const { stdout } = await run(
    `render @op.yaml -w @a.yaml --function ${step("theirs", INPUT).functionRef.name}=${address}`,
  );
  expect(documentsIn(stdout)[0].status.pipeline).toEqual([{ step: "theirs", output: { seen: true } }]);
  expect(requests[0].observed).toBeFalsy();
  expect(requests[0].requiredResources["ops.crossplane.io/watched-resource"].items).toEqual([{ resource: watched }]);
});

test("test runs a Composition that has only other functions' steps, as render does", async () => {
  const { address } = await serve(() => bucket({ size: 2 }));
  const run = folder({
    "composition.yaml": composition([step("theirs", INPUT)]),
    "tests.yaml": {
      apiVersion: "kro.fn.crossplane.io/v1alpha1",
      kind: "ResourceGraphTest",
      composition: "composition.yaml",
      tests: [{ name: "it", xr: app("a"), steps: [{ assert: ["resources.bucket.spec.size == 2"] }] }],
    },
  });
  expect((await run(`test @tests.yaml --function theirs=${address}`)).stdout).toContain("1 passed, 0 failed.");
});

describe("without --function", () => {
  test("a resource that a skipped step may compose is not judged, and fails the gate unless that is allowed", async () => {
    const { code, stdout, stderr } = await planDump(MIXED, LIVE, "--fail-on-delete");
    expect(stdout).toContain("? not judged bucket (Thing prod/a-bucket)");
    expect(stdout).toContain("1 not judged.\nPlan: 0 to create, 0 to change, 0 to hold, 0 to delete, 1 unchanged.");
    expect([code, stderr]).toEqual([1, expect.stringContaining("1 resource could not be judged")]);
    expect((await planDump(MIXED, LIVE, "--fail-on-delete --allow-unjudged")).code).toBe(0);
  });

  test("a resource whose node is excluded is still deleted", async () => {
    const input = composition([
      step("theirs", INPUT),
      step("ours", graph([thing("db", {}, { includeWhen: ["${false}"] })])),
    ]);
    const { code, stdout } = await planDump(input, LIVE, "--fail-on-delete --allow-unjudged");
    expect([code, stdout]).toEqual([1, expect.stringContaining("- DELETE db")]);
  });

  const SEQUENCER = { apiVersion: "sequencer.fn.crossplane.io/v1beta1", kind: "Input" };
  test.each([
    [step("crossplane-contrib-function-auto-ready"), "- DELETE"],
    [step("env", { apiVersion: "environmentconfigs.fn.crossplane.io/v1beta1", kind: "Input" }), "- DELETE"],
    [step("order", SEQUENCER), "- DELETE"],
    [step("order", { ...SEQUENCER, enableDeletionSequencing: true }), "? not judged"],
    [step("function-auto-ready", INPUT), "? not judged"],
  ])("a step that is known to compose nothing is ignored: %j", async (other, want) => {
    const { stdout } = await planDump(composition([step("ours", graph([thing("db")])), other]), LIVE);
    expect(stdout).toContain(`${want} bucket`);
  });
});

test.each(["v1", "v1beta1"])("a step runs at its function's address, over %s", async (version) => {
  const { address, requests } = await serve(() => bucket({ size: 2 }), version);
  const { code, stdout, stderr } = await planDump(MIXED, LIVE, `--function theirs=${address} --fail-on-delete`);
  expect(stdout).toContain("~ change bucket (Thing prod/a-bucket)\n    ~ spec.size: 1 -> 2");
  expect([code, stderr]).toEqual([0, ""]);
  expect(requests).toMatchObject([
    { input: INPUT, observed: { resources: { bucket: { resource: { spec: { size: 1 } } } } } },
  ]);
});

test("a Composition with no step of ours runs if its function has an address", async () => {
  const { address } = await serve(() => bucket({ size: 2 }));
  const theirs = composition([step("theirs", INPUT)]);
  const { stdout } = await planDump(theirs, LIVE, `--function theirs=${address}`);
  expect(stdout).toMatch(/~ change bucket[^]*- DELETE db/);
  expect((await planDump(theirs, LIVE)).stderr).toContain("No step of this Composition's pipeline");
});

test("a tls:// address is checked against the given authority, and gets our certificate", async () => {
  const ca = await issue({ use: "ca", subject: "CN=ca" });
  const server = await issue({ use: "server", issuer: ca, subject: "CN=server", hosts: ["localhost"] });
  const client = await issue({ use: "client", issuer: ca, subject: "CN=client" });
  const pair = { private_key: Buffer.from(server.key), cert_chain: Buffer.from(server.cert) };
  const security = ServerCredentials.createSsl(Buffer.from(ca.cert), [pair], true);
  const { address } = await serve(() => bucket({ size: 2 }), "v1", security);
  const flag = `--function theirs=tls://${address.replace("127.0.0.1", "localhost")}`;
  const files = { "tls/ca.crt": ca.cert, "tls/tls.crt": client.cert, "tls/tls.key": client.key };
  expect((await planDump(MIXED, LIVE, `${flag} --function-certs-dir @tls`, files)).stdout).toContain("~ change bucket");
  expect((await planDump(MIXED, LIVE, flag)).code).toBe(1);
});

describe("certificates as Crossplane issues them", () => {
  const planWith = async (order: object, host = "localhost") => {
    const ca = await issue({ use: "ca" });
    const server = await issue({ use: "server", issuer: ca, hosts: ["theirs"], ...order });
    const client = await issue({ use: "client", issuer: ca });
    const pair = { private_key: Buffer.from(server.key), cert_chain: Buffer.from(server.cert) };
    const { address, requests } = await serve(() => bucket({}), "v1", ServerCredentials.createSsl(null, [pair]));
    const flags = `--function theirs=tls://${address.replace("127.0.0.1", host)} --function-certs-dir @tls`;
    const files = { "tls/ca.crt": ca.cert, "tls/tls.crt": client.cert, "tls/tls.key": client.key };
    return [(await planDump(MIXED, LIVE, flags, files)).code, requests.length];
  };

  test.each([
    ["the function's name", {}, "127.0.0.1"],
    ["the host", { hosts: ["localhost"] }, "localhost"],
  ])("one for %s is accepted", async (_, order, host) => {
    expect(await planWith(order, host)).toEqual([0, 1]);
  });

  test.each([
    ["is for another function", { hosts: ["another"] }],
    ["signs itself", { issuer: undefined }],
    ["has expired", { years: [2000, 2001] }],
    ["is a client's", { use: "client" }],
  ])("one that %s gets no request", async (_, order) => {
    expect(await planWith(order)).toEqual([1, 0]);
  });
});

test.each([
  ["as Go escapes it", "sword&fish", 'bad {"key":"sword\\u0026fish"}', 'bad {"key":"***"}'],
  ["indented", "sword\nfish", "bad key: |\n  sword\n  fish is bad", "*** is bad"],
])("a secret in a function's error is masked %s", async (_, key, message, want) => {
  const { address } = await serve(() => ({ results: [{ severity: "SEVERITY_FATAL", message }] }));
  for (const more of [[], [app("b")]]) {
    const objects = [...LIVE, ...more, secret("token", { key })];
    const { code, stdout, stderr } = await planDump(MIXED, objects, `--function theirs=${address}`);
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(want)]);
    expect(stdout + stderr).not.toMatch(/sword|fish/);
  }
});

test("a step gets its own requirements and credentials, and those that it asks for", async () => {
  const settings = (name: string) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name, labels: { name } } });
  const selector = { apiVersion: "v1", kind: "ConfigMap" };
  const { address, requests } = await serve(({ requiredResources, extraResources }) => ({
    ...bucket({
      found: [requiredResources.own, extraResources?.asked].map((one) => one?.items[0].resource.metadata.name ?? ""),
    }),
    requirements: { extraResources: { asked: { ...selector, matchLabels: { labels: { name: "b" } } } } },
  }));
  const theirs = step("theirs", INPUT, {
    requirements: { requiredResources: [{ requirementName: "own", ...selector, name: "a" }] },
    credentials: [{ name: "api", source: "Secret", secretRef: { namespace: "prod", name: "token" } }],
  });
  const command = folder({
    "xr.json": xr(),
    "g.json": composition([theirs, step("ours", graph([])), step("second", INPUT)]),
    "e.json": list(settings("a"), settings("b")),
    "c.json": secret("token", { key: "swordfish" }),
  });
  const second = await serve(() => ({}));
  const line = `render @xr.json @g.json -e @e.json --function theirs=${address} --function second=${second.address}`;
  expect(await command(line)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Secret prod/token, which was not found"),
  });
  const { stdout } = await command(`${line} --function-credentials @c.json`);
  expect(documentsIn(stdout)[1].spec).toEqual({ found: ["a", "b"] });
  expect(requests.map(({ credentials }) => String(credentials.api.credentialData.data.key))).toEqual([
    "swordfish",
    "swordfish",
  ]);
  expect(Object.keys(second.requests[0])).toEqual(expect.not.arrayContaining(["credentials", "requiredResources"]));
});

test("--function wins over running in process, and the graph's secrets stay masked", async () => {
  const { address } = await serve(() => bucket({ pin: "1234", size: 7 }));
  const login = { id: "login", externalRef: { apiVersion: "v1", kind: "Secret", metadata: { name: "login" } } };
  const input = composition([step("ours", graph([login, thing("bucket", { pin: "${string(login.data.pin)}" })]))]);
  const { stdout } = await planDump(input, [...LIVE, secret("login", { pin: "1234" })], `--function ours=${address}`);
  expect(stdout).toContain("+ spec.pin: ***\n    ~ spec.size: 1 -> 7");
});

test.each([
  [
    "a fatal result",
    () => ({ results: [{ severity: "SEVERITY_FATAL", message: "bad key swordfish" }] }),
    "bad key ***",
  ],
  [
    "requirements that never settle",
    ({ context }: Message) => ({
      context: { n: (context.n ?? 0) + 1 },
      requirements: { resources: { a: { ...THING, matchName: `n${context.n}` } } },
    }),
    "still change after the 6 calls",
  ],
])("%s fails the XR, with secrets masked", async (_, answer, want) => {
  const { address } = await serve(answer);
  for (const more of [[], [app("b")]]) {
    const objects = [...LIVE, ...more, secret("token", { key: "swordfish" })];
    const { code, stdout, stderr } = await planDump(MIXED, objects, `--function theirs=${address}`);
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(want)]);
  }
});

test("a function that has stopped, a wrong address and an unused name are each reported", async () => {
  const { address, stop } = await serve(() => ({}));
  stop();
  expect((await planDump(MIXED, LIVE, `--function theirs=${address}`)).stderr).toContain(
    `failed at ${address}. UNAVAILABLE`,
  );
  expect(await planDump(MIXED, LIVE, "--function theirs=9443")).toMatchObject({ code: 2, stdout: "" });
  expect((await planDump(MIXED, LIVE, `--function typo=${address}`)).stderr).toContain('functionRef named "typo"');
});

describe("--against another function that copies a resource's status", () => {
  /** Its second resource comes only once the first has an id. */
  function copying({ observed }: Message) {
    const idOf = (key: string) => observed.resources?.[key]?.resource.status?.id;
    const made = (spec: object) => ({ resource: { ...THING, spec }, ready: "READY_TRUE" });
    const resources = { a: made({}), ...(idOf("a") && { b: made({ of: idOf("a") }) }) };
    return { desired: { resources, composite: { resource: { status: idOf("b") ? { id: idOf("b") } : {} } } } };
  }

  test("a made-up value that it fails on does not fail the XR", async () => {
    const fatal = { results: [{ severity: "SEVERITY_FATAL", message: "That is no id." }] };
    const { address } = await serve((request) =>
      request.observed.resources?.a?.resource.status?.id ? fatal : copying(request),
    );
    const { code, stdout } = await folder({
      "xr.json": xr(),
      "old.json": composition([step("theirs", INPUT)]),
      "g.json": composition([step("ours", graph([thing("a")], { status: { id: "${a.status.id}" } }))]),
    })(`plan @xr.json @g.json --against @old.json --function theirs=${address}`);
    expect([code, stdout]).toEqual([0, expect.stringContaining("+ status.id")]);
  });

  test.each([
    ["the same field is no change", "${b.status.id}", 0],
    ["another field is one", "${a.status.id}", 1],
  ])("%s", async (_, id, want) => {
    const { address } = await serve(copying);
    const ported = graph([thing("a"), thing("b", { of: "${a.status.id}" })], {
      status: { id },
      options: { autoReady: true },
    });
    const { code, stdout } = await folder({
      "xr.json": xr(),
      "old.json": composition([step("theirs", INPUT)]),
      "g.json": composition([step("ours", ported)]),
    })(`plan @xr.json @g.json --against @old.json --function theirs=${address} --fail-on-change`);
    expect(stdout).toContain("Plan: 0 to create, 0 to change, 0 to hold, 0 to delete, 2 unchanged.");
    expect([code, stdout.includes("status.id")]).toEqual([want, want === 1]);
  });
});

const reasonsToSkip = unsetAmong(["FUNCTION_PATCH_AND_TRANSFORM"]);
if (reasonsToSkip.length > 0) announceSkip("the plan with a real function-patch-and-transform", reasonsToSkip);

(reasonsToSkip.length > 0 ? test.skip : test)(
  "a resource moves over from function-patch-and-transform",
  async () => {
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const address = `127.0.0.1:${(probe.address() as AddressInfo).port}`;
    await once(probe.close(), "close");
    const child = spawn(String(process.env.FUNCTION_PATCH_AND_TRANSFORM), ["--insecure", `--address=${address}`], {
      stdio: "ignore",
    });
    const client = new Client(address, credentials.createInsecure(), { "grpc.enable_http_proxy": 0 });
    try {
      await new Promise((resolve) => client.waitForReady(Date.now() + 20_000, resolve));
      const patches = [{ fromFieldPath: "spec.size", toFieldPath: "spec.size" }];
      const resource = (name: string) => ({ name, base: { ...THING, spec: { dns: true } }, patches });
      const theirs = (...names: string[]) =>
        step("pt", { apiVersion: "pt.fn.crossplane.io/v1beta1", kind: "Resources", resources: names.map(resource) });
      const command = folder({
        "xr.json": xr({ size: 3 }),
        "old.json": composition([theirs("a", "b")]),
        "g.json": composition([theirs("a"), step("ours", graph([thing("b", { size: "${schema.spec.size}" })]))]),
      });
      const { stdout } = await command(`plan @xr.json @g.json --against @old.json --function pt=${address}`);
      expect(stdout).toMatch(
        /App app: ~ change b .*\n {4}- spec.dns: true\n\n[^]*\nPlan: 0 to create, 1 to change, .* 1 unchanged/,
      );
    } finally {
      client.close();
      child.kill();
    }
  },
  30_000,
);
