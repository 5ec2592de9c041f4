import { ServerCredentials, type Server as GrpcServer } from "@grpc/grpc-js";
import type { Server as HttpServer } from "node:http";
import { createServer, type ListenOptions, type Server, type Socket } from "node:net";
import type { Logger } from "pino";
import { createHandler, type HandlerOptions } from "../crossplane/handler";
import { listen } from "./addresses";
import { createGrpcServer } from "./grpc";
import { createMetrics, createMetricsServer, type Metrics } from "./metrics";
import { createMtlsListener } from "./mtls";
import { StartError } from "./start-error";

/** Kubernetes kills a pod 30 seconds after SIGTERM, unless it is told otherwise. */
const DRAIN_TIMEOUT_MS = 20_000;

export interface ServerOptions extends HandlerOptions {
  readonly address: ListenOptions;
  readonly security: "insecure" | { readonly certsDirectory: string };
  readonly metricsAddress: ListenOptions | undefined;
  readonly maxRequestBytes: number;
  /** 0 is no limit. */
  readonly maxConnectionAgeMs: number;
}

export interface RunningServer {
  /** Takes no more calls, and resolves once those under way are answered or out of time. */
  drain(): Promise<void>;
}

/** Resolves once calls are being served, or throws `StartError` and leaves nothing open. */
export async function startServer(options: ServerOptions, log: Logger): Promise<RunningServer> {
  const { security } = options;
  const metrics = createMetrics();
  const grpc = createGrpcServer({ ...options, handler: createHandler(options), metrics, log });

  // TLS ends in our listener, so to grpc-js every connection is plain.
  const injector = grpc.server.createConnectionInjector(ServerCredentials.createInsecure());
  const accept = (socket: Socket): void => {
    if (listener.listening) injector.injectConnection(socket);
    else socket.destroy();
  };
  const listener: Server =
    security === "insecure" ? createServer(accept) : createMtlsListener(security.certsDirectory, log, accept);
  const sockets = trackSockets(listener);

  const address = await listen(listener, options.address).catch((error: unknown) => {
    throw new StartError("Cannot listen for gRPC", error);
  });
  listener.on("error", (error) => log.error({ reason: error.message }, "Cannot accept a connection"));
  const http = await serveMetrics(metrics, options, log).catch((error: unknown) => {
    listener.close();
    grpc.server.forceShutdown();
    throw error;
  });
  log.info({ address, metricsAddress: http?.address, mtls: security !== "insecure" }, "Serving");

  return {
    async drain() {
      listener.close();
      grpc.markDraining();
      if (!(await finishCalls(grpc.server))) log.warn("Calls were still open when the time to drain ran out");
      for (const socket of sockets) socket.destroy();
      http?.server.close().closeAllConnections();
    },
  };
}

/** Every open connection, those in mid-handshake included, which grpc-js does not know of. */
function trackSockets(listener: Server): ReadonlySet<Socket> {
  const sockets = new Set<Socket>();
  listener.on("connection", (socket) => {
    sockets.add(socket);
    socket.once("close", () => sockets.delete(socket));
  });
  return sockets;
}

function finishCalls(server: GrpcServer): Promise<boolean> {
  return new Promise((resolve) => {
    const deadline = setTimeout(resolve, DRAIN_TIMEOUT_MS, false);
    server.tryShutdown(() => {
      clearTimeout(deadline);
      resolve(true);
    });
  });
}

async function serveMetrics(
  { registry }: Metrics,
  { metricsAddress, security }: ServerOptions,
  log: Logger,
): Promise<{ server: HttpServer; address: string } | undefined> {
  if (!metricsAddress) return undefined;
  const server = createMetricsServer(registry);
  try {
    return { server, address: await listen(server, metricsAddress) };
  } catch (error) {
    // On a laptop the port is often taken, by another function for one, and nobody there reads metrics.
    if (security !== "insecure") throw new StartError("Cannot listen for metrics", error);
    log.warn({ reason: (error as Error).message }, "Going on without metrics");
    return undefined;
  }
}
