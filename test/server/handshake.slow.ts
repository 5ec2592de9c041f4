// This waits for the server's real handshake timeout.
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createConnection } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { issue } from "../support/certificates";
import { startServer, type TestServer } from "./launch";

const directory = mkdtempSync(join(tmpdir(), "resourcegraph-handshake-"));
let server: TestServer;

beforeAll(async () => {
  const ca = await issue({ use: "ca" });
  const ours = await issue({ use: "server", issuer: ca });
  const files = { "ca.crt": ca.cert, "tls.crt": ours.cert, "tls.key": ours.key };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
  server = await startServer([], { TLS_SERVER_CERTS_DIR: directory });
});

afterAll(async () => {
  await server.stop();
  rmSync(directory, { recursive: true });
});

test("a stalled handshake is dropped", async () => {
  const socket = createConnection(Number(server.address.split(":")[1]), "127.0.0.1");
  await once(socket.resume(), "close");
  expect((await server.logged({ msg: "Refused a connection" })).reason).toContain("handshake took over");
});
