import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import type { Server, Socket } from "node:net";
import { join } from "node:path";
import { createServer } from "node:tls";
import type { Logger } from "pino";
import { whyRefused } from "./client-certificate";
import { StartError } from "./start-error";

const HANDSHAKE_TIMEOUT_MS = 10_000;

/** A TLS listener that passes on the connections of trusted clients, and says why it drops any other. */
export function createMtlsListener(directory: string, log: Logger, accept: (socket: Socket) => void): Server {
  const { listener, authorities } = loadCertificates(directory);
  const refuse = (socket: Socket, reason: string): void => {
    log.warn({ peer: socket.remoteAddress, reason }, "Refused a connection");
    socket.destroy();
  };
  listener.on("secureConnection", (socket) => {
    const reason = whyRefused(socket, authorities);
    if (reason === undefined) accept(socket);
    else refuse(socket, reason);
  });
  listener.on("tlsClientError", (error: NodeJS.ErrnoException, socket) => {
    // A TCP probe connects and hangs up every few seconds, which is not worth logging.
    if (error.code === "ECONNRESET") socket.destroy();
    else refuse(socket, describeFailure(error));
  });
  return listener;
}

function describeFailure({ code, message }: NodeJS.ErrnoException): string {
  if (code === "ERR_TLS_HANDSHAKE_TIMEOUT") return `the TLS handshake took over ${HANDSHAKE_TIMEOUT_MS / 1000} seconds`;
  if (code === "ERR_SSL_WRONG_VERSION_NUMBER") return "the client does not speak TLS";
  return `the TLS handshake failed: ${code ?? message}`;
}

function loadCertificates(directory: string): {
  listener: ReturnType<typeof createServer>;
  authorities: X509Certificate[];
} {
  const read = (name: string): string => readFileSync(join(directory, name), "utf8");
  const attempt = <T>(files: string, load: () => T): T => {
    try {
      return load();
    } catch (error) {
      throw new StartError(`Cannot use ${files} in ${directory}`, error);
    }
  };
  const authorities = attempt("ca.crt", () => parseBundle(read("ca.crt")));
  const listener = attempt("tls.crt and tls.key", () => {
    const cert = read("tls.crt");
    const key = read("tls.key");
    // Node treats an empty certificate or key as not given. It would start, and then fail every handshake.
    if (cert === "" || key === "") throw new Error("one of them is empty");
    return createServer({
      cert,
      key,
      ca: authorities.map(String),
      minVersion: "TLSv1.2",
      ALPNProtocols: ["h2"],
      handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
      requestCert: true,
      // Node's own check would refuse Crossplane's certificate, so `whyRefused` checks each client instead.
      rejectUnauthorized: false,
    });
  });
  return { listener, authorities };
}

function parseBundle(pem: string): X509Certificate[] {
  const blocks = pem.match(/-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----/g);
  if (!blocks) throw new Error("it holds no PEM certificate");
  return blocks.map((block) => new X509Certificate(block));
}
