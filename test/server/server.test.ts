import { credentials, loadPackageDefinition, makeGenericClientConstructor, status } from "@grpc/grpc-js";
import { loadSync } from "@grpc/proto-loader";
import { service as healthService } from "grpc-health-check";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect as connectHttp2 } from "node:http2";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { FileDescriptorProto } from "protobufjs/ext/descriptor";
import { describeCrash } from "#server";
import { connect } from "../support/client";
import { decodeResponse, encodeRequest } from "../support/wire";
import { launch, startServer, type TestServer } from "./launch";

const SERVICE = "apiextensions.fn.proto.v1.FunctionRunnerService";
const LABELS = `grpc_type="unary",grpc_service="${SERVICE}",grpc_method="RunFunction"`;
const XR = { apiVersion: "example.org/v1", kind: "App", name: "shop", namespace: "web" };

const configMap = (id: string, value: string) => ({
  id,
  template: { apiVersion: "v1", kind: "ConfigMap", metadata: { name: id }, data: { value } },
});
const RENDERS = [configMap("first", "${schema.metadata.name}")];
const WAITS = [...RENDERS, configMap("second", "${first.metadata.uid}")];
const FAILS = [configMap("first", "${nowhere.name}")];

let server: TestServer;
let client: ReturnType<typeof connect>;

async function serve(...flags: string[]) {
  server = await startServer(["--insecure", ...flags]);
  client = connect(server.address.startsWith("/") ? `unix:${server.address}` : server.address);
}

afterEach(async () => {
  client?.close();
  await server?.stop();
});

/** Runs a step as a Crossplane that finds nothing of what it is asked for, and gives the last response. */
async function reconcile(resources: object[], version = "v1") {
  const { apiVersion, kind, ...metadata } = XR;
  const request = {
    observed: { composite: { resource: { apiVersion, kind, metadata } } },
    input: { apiVersion: "kro.fn.crossplane.io/v1beta1", kind: "ResourceGraph", resources },
  };
  const nothing = (asked = {}) => Object.fromEntries(Object.keys(asked).map((key) => [key, {}]));
  for (let asked; ;) {
    const answers = { extraResources: nothing(asked?.extraResources), requiredResources: nothing(asked?.resources) };
    const response = await client.run({ ...request, ...answers }, version);
    const fatal = response.results?.some(({ severity }) => severity === "SEVERITY_FATAL");
    if (fatal || JSON.stringify(response.requirements) === JSON.stringify(asked)) return response;
    asked = response.requirements;
  }
}

const get = (path: string) => fetch(`http://${server.metricsAddress}${path}`);
const scrape = async () => (await (await get("/metrics")).text()).split("\n");

describe("RunFunction", () => {
  test.each(["v1", "v1beta1"])("is served under %s", async (version) => {
    await serve();
    expect((await reconcile(RENDERS, version)).desired.resources.first.resource.data).toEqual({ value: "shop" });
  });

  test("is served on a Unix socket", async () => {
    const directory = mkdtempSync(join(tmpdir(), "resourcegraph-"));
    await serve("--network", "unix", "--address", join(directory, "socket"));
    expect(Object.keys((await reconcile(RENDERS)).desired.resources)).toEqual(["first"]);
    rmSync(directory, { recursive: true });
  });

  const padded = (mebibytes: number) =>
    encodeRequest({
      meta: { tag: "big" },
      observed: { composite: { resource: { a: "x".repeat(mebibytes * 2 ** 20) } } },
    });

  test("takes a request of 31 MiB", async () => {
    await serve();
    expect(decodeResponse(await client.send(padded(31))).meta.tag).toBe("big");
  });

  test.each([
    {
      what: "an oversized",
      bytes: () => padded(33),
      code: "RESOURCE_EXHAUSTED",
      go: "ResourceExhausted",
      says: "larger than max",
    },
    {
      what: "a malformed",
      bytes: () => Buffer.of(0x22, 9),
      code: "INVALID_ARGUMENT",
      go: "InvalidArgument",
      says: "at byte 2",
    },
  ])("refuses $what request, logs and counts it, and goes on", async ({ bytes, code, go, says }) => {
    await serve();
    await expect(client.send(bytes())).rejects.toMatchObject({
      code: status[code],
      details: expect.stringContaining(says),
    });
    expect(await server.logged({ msg: "Refused a request" })).toMatchObject({ level: "warn", code });
    expect(await scrape()).toContain(`grpc_server_handled_total{${LABELS},grpc_code="${go}"} 1`);
    expect(Object.keys((await reconcile(RENDERS)).desired.resources)).toEqual(["first"]);
  });
});

describe("logs", () => {
  const thrice = async (resources: object[]) => {
    for (let i = 0; i < 3; i++) await reconcile(resources);
    return server.logs().slice(1);
  };

  test.each([
    { rule: "a graph that renders logs nothing", graph: RENDERS, want: [] },
    { rule: "a wait is logged once", graph: WAITS, want: [{ level: "info", xr: XR, held: 0, waiting: 1 }] },
    {
      rule: "a fatal result is logged once",
      graph: FAILS,
      want: [{ level: "warn", xr: XR, reason: expect.stringContaining("nowhere") }],
    },
  ])("$rule", async ({ graph, want }) => {
    await serve();
    expect(await thrice(graph)).toMatchObject(want);
  });

  test("--debug logs every call", async () => {
    await serve("-d");
    const last = (await thrice(RENDERS)).filter(({ final }) => final);
    expect(last).toMatchObject(Array(3).fill({ level: "debug", xr: XR, milliseconds: expect.any(Number) }));
  });

  test("an internal error shows its frames and no line of its message", () => {
    const described = describeCrash(new TypeError("hunter2\n    at hunter2"));
    expect(described.stack[0]).toContain("server.test.ts");
    expect(JSON.stringify(described)).not.toContain("hunter2");
  });
});

describe("metrics", () => {
  test("a bug that leaves a call with no response counts as an internal error", async () => {
    await serve();
    const request = encodeRequest({ context: { size: 1.5 } });
    const broken = jest.spyOn(Buffer.prototype, "readDoubleLE").mockImplementation(() => {
      throw new TypeError("a bug in the decoder");
    });
    const sent = client.send(request).finally(() => broken.mockRestore());
    await expect(sent).rejects.toMatchObject({ code: status.INTERNAL });
    expect(await server.logged({ msg: "Internal error" })).toMatchObject({ error: "TypeError" });
    expect(await scrape()).toContain("resourcegraph_internal_errors_total 1");
  });

  test("a call is counted under the Go SDK's names", async () => {
    await serve();
    await client.run({});
    const names = ["started_total", "msg_received_total", "msg_sent_total", "handling_seconds_count"];
    expect(await scrape()).toEqual(
      expect.arrayContaining([
        ...names.map((name) => `grpc_server_${name}{${LABELS}} 1`),
        `grpc_server_handled_total{${LABELS},grpc_code="OK"} 1`,
      ]),
    );
  });

  test("a step is counted once, however many calls it takes", async () => {
    await serve("--schema-ttl", "5m");
    for (const graph of [RENDERS, RENDERS, WAITS, FAILS]) await reconcile(graph);
    expect(await scrape()).toEqual(
      expect.arrayContaining([
        'resourcegraph_runs_total{outcome="rendered"} 2',
        'resourcegraph_runs_total{outcome="waiting"} 1',
        'resourcegraph_runs_total{outcome="fatal"} 1',
        "resourcegraph_waiting_resources_total 1",
        "resourcegraph_held_resources_total 0",
        expect.stringMatching(/^resourcegraph_plan_cache_lookups_total\{result="miss"\} [1-9]/),
      ]),
    );
  });

  test("the same port answers probes", async () => {
    await serve();
    expect([(await get("/healthz")).status, (await get("/other")).status]).toEqual([200, 404]);
  });

  test("an empty address turns them off", async () => {
    await serve("--metrics-address", "");
    expect(server.metricsAddress).toBeUndefined();
  });

  test("a taken port is only a warning under --insecure", async () => {
    await serve();
    const second = await startServer(["--insecure", "--metrics-address", server.metricsAddress!]);
    expect(second.logs()[0]).toMatchObject({ level: "warn", reason: expect.stringContaining("EADDRINUSE") });
    expect(await second.stop()).toBe(0);
  });
});

test("health is reported for the server and each service", async () => {
  await serve();
  const health = new (makeGenericClientConstructor(healthService, "Health"))(
    server.address,
    credentials.createInsecure(),
  );
  const check = promisify(health.Check!.bind(health));
  expect([await check({ service: "" }), await check({ service: SERVICE })]).toEqual(
    Array(2).fill({ status: "SERVING" }),
  );
  health.close();
});

describe("reflection", () => {
  async function ask(question: object) {
    await serve();
    const proto = require.resolve("@grpc/reflection/build/proto/grpc/reflection/v1/reflection.proto");
    const { ServerReflection } = loadPackageDefinition(loadSync(proto)).grpc.reflection.v1;
    const reflection = new ServerReflection(server.address, credentials.createInsecure());
    const [answer] = await reflection.ServerReflectionInfo().end(question).toArray();
    reflection.close();
    return answer;
  }

  test("lists the services", async () => {
    const { service } = (await ask({ listServices: "*" })).listServicesResponse;
    expect(service.map(({ name }) => name).sort()).toEqual([
      SERVICE,
      SERVICE.replace("v1", "v1beta1"),
      "grpc.health.v1.Health",
    ]);
  });

  test("names imports and map entries as clients in Go demand", async () => {
    const answer = await ask({ fileContainingSymbol: SERVICE.replace("v1", "v1beta1") });
    const [beta, v1, google] = answer.fileDescriptorResponse.fileDescriptorProto.map((bytes) =>
      FileDescriptorProto.decode(bytes),
    );
    expect([beta.dependency, v1.dependency, google.dependency]).toEqual([[v1.name], [google.name], []]);
    expect(v1.messageType[0].nestedType.map(({ name }) => name)).toEqual([
      "ExtraResourcesEntry",
      "CredentialsEntry",
      "RequiredResourcesEntry",
      "RequiredSchemasEntry",
    ]);
  });
});

describe("a call under way is still answered", () => {
  test.each([
    { when: "after SIGTERM", flags: [], interrupt: () => server.stop() },
    { when: "when its connection grows too old", flags: ["--max-connection-age", "1s"], interrupt: () => undefined },
  ])("$when", async ({ flags, interrupt }) => {
    await serve(...flags);
    const request = encodeRequest({ meta: { tag: "slow" } });
    const session = connectHttp2(`http://${server.address}`);
    const call = session.request({
      ":method": "POST",
      ":path": `/${SERVICE}/RunFunction`,
      "content-type": "application/grpc",
    });
    call.write(Buffer.of(0, 0, 0, 0, request.length));
    const toldToLeave = once(session, "goaway");
    while (!(await scrape()).includes(`grpc_server_started_total{${LABELS}} 1`));
    interrupt();
    await toldToLeave;
    const frames = await call.end(request).toArray();
    expect(decodeResponse(Buffer.concat(frames).subarray(5)).meta.tag).toBe("slow");
    expect(await server.stop()).toBe(0);
    await expect(client.run({})).rejects.toMatchObject({ code: status.UNAVAILABLE });
  });
});

test("a taken gRPC port stops it from starting", async () => {
  await serve();
  const second = launch(["--insecure", "--address", server.address]);
  expect(await second.exitCode).toBe(1);
  expect(second.printed.stderr).toContain("Cannot listen for gRPC: listen EADDRINUSE");
});
