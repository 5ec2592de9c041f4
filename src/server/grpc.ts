import { Server, status, type handleUnaryCall, type ServerInterceptor } from "@grpc/grpc-js";
import { HealthImplementation, protoPath as healthProto } from "grpc-health-check";
import type { Logger } from "pino";
import { MalformedMessage, type createHandler } from "../crossplane";
import { createCallLog, describeCrash } from "./log";
import type { MethodMetrics, Metrics } from "./metrics";
import { createReflection } from "./reflection";

const VERSIONS = ["v1", "v1beta1"] as const;
type Version = (typeof VERSIONS)[number];

const METHOD = "RunFunction";
const serviceName = (version: Version): string => `apiextensions.fn.proto.${version}.FunctionRunnerService`;

/** Crossplane gives a whole reconcile two minutes, so it has given up on any call that is older. */
const CONNECTION_GRACE_MS = 120_000;

export interface GrpcOptions {
  readonly handler: ReturnType<typeof createHandler>;
  readonly maxRequestBytes: number;
  /** 0 is no limit. */
  readonly maxConnectionAgeMs: number;
  readonly metrics: Metrics;
  readonly log: Logger;
}

/** Serves both versions of RunFunction, health and reflection. It opens no port: the caller hands it connections. */
export function createGrpcServer(options: GrpcOptions): { server: Server; markDraining(): void } {
  const methods = VERSIONS.map((version) => ({
    version,
    path: `/${serviceName(version)}/${METHOD}`,
    series: options.metrics.forMethod(serviceName(version), METHOD),
  }));
  const server = new Server({
    "grpc.enable_channelz": 0,
    "grpc.max_receive_message_length": options.maxRequestBytes,
    ...(options.maxConnectionAgeMs > 0 && {
      "grpc.max_connection_age_ms": options.maxConnectionAgeMs,
      "grpc.max_connection_age_grace_ms": CONNECTION_GRACE_MS,
    }),
    interceptors: [watchCalls(new Map(methods.map(({ path, series }) => [path, series])), options.log)],
  });

  const logCall = createCallLog(options.log);
  const asIs = (bytes: Buffer): Buffer => bytes;
  for (const { version, path, series } of methods) {
    server.register(path, runFunction(version, series, logCall, options), asIs, asIs, "unary");
  }

  const services = ["", ...VERSIONS.map(serviceName)];
  const health = new HealthImplementation(Object.fromEntries(services.map((name) => [name, "SERVING"])));
  health.addToServer(server);
  createReflection([...VERSIONS.map((version) => `${version}/run_function.proto`), healthProto]).addToServer(server);
  return { server, markDraining: () => services.forEach((name) => health.setStatus(name, "NOT_SERVING")) };
}

function runFunction(
  version: Version,
  series: MethodMetrics,
  logCall: ReturnType<typeof createCallLog>,
  { handler, metrics, log }: GrpcOptions,
): handleUnaryCall<Buffer, Buffer> {
  return ({ request }, respond) => {
    series.received();
    const began = performance.now();
    let answer;
    try {
      answer = handler(request, version);
    } catch (error) {
      if (error instanceof MalformedMessage) return respond({ code: status.INVALID_ARGUMENT, details: error.message });
      log.error(describeCrash(error as Error), "Internal error");
      return respond({ code: status.INTERNAL, details: "The function met an internal error. Its log says where." });
    }
    metrics.record(answer.summary);
    logCall(answer.summary, Math.round((performance.now() - began) * 100) / 100);
    series.sent();
    respond(null, answer.response);
  };
}

/**
 * Counts calls and logs refused ones. grpc-js refuses an oversized request beneath every interceptor, by calling
 * `sendStatus` on the innermost call, so that method is the one place where every status can be seen.
 *
 * Replacing the method relies on how grpc-js works inside, which is why package.json pins its version.
 */
function watchCalls(seriesByPath: ReadonlyMap<string, MethodMetrics>, log: Logger): ServerInterceptor {
  return ({ path }, call) => {
    const series = seriesByPath.get(path);
    if (series) {
      series.started();
      const began = performance.now();
      const { sendStatus } = call;
      call.sendStatus = (outcome) => {
        call.sendStatus = sendStatus;
        series.handled(outcome.code, (performance.now() - began) / 1000);
        if (outcome.code !== status.OK) {
          log.warn({ peer: call.getPeer(), code: status[outcome.code], reason: outcome.details }, "Refused a request");
        }
        call.sendStatus(outcome);
      };
    }
    return call as ReturnType<ServerInterceptor>;
  };
}
