import { Server, status, type handleUnaryCall, type ServerInterceptor } from "@grpc/grpc-js";
import { HealthImplementation, protoPath as healthProto } from "grpc-health-check";
import type { Logger } from "pino";
import type { Service } from "../crossplane";
import { MAX_WAITING_CALLS, type Admission } from "./admission";
import { GrpcJob } from "./job";
import { createCallLog } from "./log";
import type { MethodMetrics, Metrics } from "./metrics";
import { receiveWhenAdmitted } from "./receiver";
import { createReflection } from "./reflection";
import type { Refusal } from "./refusals";
import type { Scheduler } from "./scheduler";

const VERSIONS: readonly Service[] = ["v1", "v1beta1"];

const METHOD = "RunFunction";
const serviceName = (version: Service): string => `apiextensions.fn.proto.${version}.FunctionRunnerService`;

/** Crossplane gives a whole reconcile two minutes, so it has given up on any call that is older. */
const CONNECTION_GRACE_MS = 120_000;

export interface GrpcOptions {
  readonly admission: Admission;
  readonly scheduler: Scheduler;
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
    // A client keeps further calls back itself, so one connection alone is never refused as busy.
    "grpc.max_concurrent_streams": MAX_WAITING_CALLS,
    ...(options.maxConnectionAgeMs > 0 && {
      "grpc.max_connection_age_ms": options.maxConnectionAgeMs,
      "grpc.max_connection_age_grace_ms": CONNECTION_GRACE_MS,
    }),
    interceptors: [watchCalls(new Map(methods.map(({ path, series }) => [path, series])), options)],
  });

  const logCall = createCallLog(options.log);
  const asIs = (bytes: Buffer): Buffer => bytes;
  for (const { version, path, series } of methods) {
    const method = { service: version, series, logCall, metrics: options.metrics, log: options.log };
    const runFunction: handleUnaryCall<Buffer, Buffer> = (call, respond) =>
      options.scheduler.add(new GrpcJob(call, respond, method));
    server.register(path, runFunction, asIs, asIs, "unary");
  }

  const services = ["", ...VERSIONS.map(serviceName)];
  const health = new HealthImplementation(Object.fromEntries(services.map((name) => [name, "SERVING"])));
  health.addToServer(server);
  createReflection([...VERSIONS.map((version) => `${version}/run_function.proto`), healthProto]).addToServer(server);
  return { server, markDraining: () => services.forEach((name) => health.setStatus(name, "NOT_SERVING")) };
}

/**
 * Counts calls, makes them wait for admission, and logs refused ones. grpc-js ends some calls beneath every interceptor,
 * such as one past its deadline, by calling `sendStatus` on the innermost call. So that method is the one place where every
 * status can be seen.
 *
 * Replacing the method relies on how grpc-js works inside, which is why package.json pins its version.
 */
function watchCalls(
  seriesByPath: ReadonlyMap<string, MethodMetrics>,
  { admission, maxRequestBytes, metrics, log }: GrpcOptions,
): ServerInterceptor {
  return ({ path }, call) => {
    const series = seriesByPath.get(path);
    if (series) {
      series.started();
      const began = performance.now();
      const { sendStatus } = call;
      call.sendStatus = (outcome) => {
        call.sendStatus = sendStatus;
        // This is how grpc-js ends a call whose client stopped in the middle of its request.
        if (outcome.code === status.UNIMPLEMENTED) return call.sendStatus(outcome);
        series.handled(outcome.code, (performance.now() - began) / 1000);
        if (outcome.code !== status.OK) {
          log.warn({ peer: call.getPeer(), code: status[outcome.code], reason: outcome.details }, "Refused a request");
        }
        call.sendStatus(outcome);
      };
      const refuse = (refusal: Refusal): void => {
        metrics.queue.refused(refusal);
        call.sendStatus(refusal);
      };
      receiveWhenAdmitted(call, { admission, maxRequestBytes, refuse, onAbandoned: metrics.queue.abandoned });
    }
    return call as ReturnType<ServerInterceptor>;
  };
}
