import { credentials, status } from "@grpc/grpc-js";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createConnection } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect as connectTls, createServer } from "node:tls";
import { issue } from "../support/certificates";
import { connect } from "../support/client";
import { launch, startServer, type TestServer } from "./launch";

const scratch = mkdtempSync(join(tmpdir(), "resourcegraph-mtls-"));
afterAll(() => rmSync(scratch, { recursive: true }));

interface Identity {
  key: string;
  cert: string;
}

let ca: Identity;
let secondCa: Identity;
let lapsedCa: Identity;
let ours: Identity;
let crossplane: Identity;
const client = (order = {}) => issue({ use: "client", issuer: ca, ...order });

beforeAll(async () => {
  ca = await issue({ use: "ca" });
  secondCa = await issue({ use: "ca", subject: "CN=Second" });
  lapsedCa = await issue({ use: "ca", years: [2020, 2021] });
  ours = await issue({ use: "server", issuer: ca });
  crossplane = await client();
});

function certsDirectory(changes: Record<string, string | undefined> = {}) {
  const directory = mkdtempSync(join(scratch, "certs-"));
  const files = { "ca.crt": secondCa.cert + lapsedCa.cert + ca.cert, "tls.crt": ours.cert, "tls.key": ours.key };
  for (const [name, content] of Object.entries({ ...files, ...changes })) {
    if (content !== undefined) writeFileSync(join(directory, name), content);
  }
  return directory;
}

/** Node as a client cannot verify a server certificate of this shape either. */
function presenting(identity?: Identity) {
  const [key, cert] = identity ? [Buffer.from(identity.key), Buffer.from(identity.cert)] : [];
  return credentials.createSsl(Buffer.from(ca.cert), key, cert, { rejectUnauthorized: false });
}

async function call(address: string, security) {
  const caller = connect(address.replace("127.0.0.1", "localhost"), security);
  try {
    return (await caller.run({ meta: { tag: "hello" } })).meta.tag;
  } finally {
    caller.close();
  }
}

test("the test certificates have the shape that Node's own check refuses", async () => {
  const stock = createServer({ ...ours, ca: ca.cert, requestCert: true, rejectUnauthorized: false });
  await once(stock.listen(0, "127.0.0.1"), "listening");
  const caller = connectTls({
    ...crossplane,
    host: "127.0.0.1",
    port: stock.address().port,
    rejectUnauthorized: false,
  });
  const [socket] = await once(stock, "secureConnection");
  caller.destroy();
  socket.destroy();
  stock.close();
  expect(socket.authorizationError).toBe("DEPTH_ZERO_SELF_SIGNED_CERT");
});

describe("with certificates", () => {
  let server: TestServer;
  beforeEach(async () => (server = await startServer([], { TLS_SERVER_CERTS_DIR: certsDirectory() })));
  afterEach(() => server.stop());
  const dial = () => createConnection(Number(server.address.split(":")[1]), "127.0.0.1");

  test.each([
    { who: "Crossplane", identity: () => crossplane },
    { who: "a client with a subject of its own", identity: () => client({ subject: "CN=Tool" }) },
    { who: "a client of another CA in ca.crt", identity: () => client({ issuer: secondCa, subject: "CN=Second" }) },
    {
      who: "a client of an intermediate CA",
      async identity() {
        const issuer = await issue({ use: "ca", issuer: secondCa, subject: "CN=Intermediate" });
        const leaf = await client({ issuer, subject: "CN=Tool" });
        return { key: leaf.key, cert: leaf.cert + issuer.cert };
      },
    },
  ])("$who is served", async ({ identity }) => {
    expect(await call(server.address, presenting(await identity()))).toBe("hello");
  });

  test.each([
    { who: "plaintext", security: () => credentials.createInsecure(), reason: "does not speak TLS" },
    { who: "no certificate", security: () => presenting(), reason: "sent no certificate" },
    {
      who: "another cluster's Crossplane",
      security: async () => presenting(await client({ issuer: await issue({ use: "ca" }) })),
      reason: "not signed by a CA in ca.crt",
    },
    {
      who: "a self-signed look-alike",
      security: async () => presenting(await client({ issuer: undefined })),
      reason: "not signed",
    },
    {
      who: "an expired certificate",
      security: async () => presenting(await client({ years: [2020, 2021] })),
      reason: "expired",
    },
    {
      who: "one from the future",
      security: async () => presenting(await client({ years: [2110, 2120] })),
      reason: "not valid before",
    },
    {
      who: "one from an expired CA",
      security: async () => presenting(await client({ issuer: lapsedCa })),
      reason: "the CA of",
    },
    {
      who: "another function's server certificate",
      security: async () => presenting(await issue({ use: "server", issuer: ca })),
      reason: "not for client authentication",
    },
  ])("$who is refused, and the log says why", async ({ security, reason }) => {
    await expect(call(server.address, await security())).rejects.toMatchObject({ code: status.UNAVAILABLE });
    expect(await server.logged({ msg: "Refused a connection" })).toMatchObject({
      reason: expect.stringContaining(reason),
    });
    expect(await call(server.address, presenting(crossplane))).toBe("hello");
  });

  test("a TCP probe is not logged", async () => {
    await once(dial().end().resume(), "close");
    await call(server.address, presenting(crossplane));
    expect(server.logs().filter(({ msg }) => msg === "Refused a connection")).toEqual([]);
  });

  test("a drain does not wait for a handshake", async () => {
    const closed = once(dial().resume(), "close");
    await call(server.address, presenting(crossplane));
    expect(await server.stop()).toBe(0);
    await closed;
    expect(server.logs().at(-1).msg).toBe("Draining");
  });

  test("a second server does not start on a metrics port that is taken", async () => {
    const second = launch(["--tls-certs-dir", certsDirectory(), "--metrics-address", server.metricsAddress!]);
    expect(await second.exitCode).toBe(1);
    expect(second.printed.stderr).toContain("Cannot listen for metrics");
  });
});

test("--insecure wins over a directory", async () => {
  const server = await startServer(["--insecure", "--tls-certs-dir", certsDirectory()]);
  expect(await call(server.address, credentials.createInsecure())).toBe("hello");
  await server.stop();
});

test.each([
  { fault: "no ca.crt", changes: () => ({ "ca.crt": undefined }), says: "Cannot use ca.crt" },
  { fault: "an empty ca.crt", changes: () => ({ "ca.crt": "" }), says: "no PEM certificate" },
  { fault: "no tls.key", changes: () => ({ "tls.key": undefined }), says: "no such file" },
  { fault: "an empty tls.crt", changes: () => ({ "tls.crt": "" }), says: "is empty" },
  { fault: "a key of another certificate", changes: () => ({ "tls.key": crossplane.key }), says: "mismatch" },
])("with $fault it does not start", async ({ changes, says }) => {
  const { exitCode, printed } = launch(["--tls-certs-dir", certsDirectory(changes())]);
  expect(await exitCode).toBe(1);
  expect(printed.stderr).toContain(says);
});
