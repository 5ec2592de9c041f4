import type { sendUnaryData, ServerUnaryCall } from "@grpc/grpc-js";
import type { Logger } from "pino";
import type { Service } from "../crossplane";
import type { Attempt } from "./attempt";
import { describeCrash, type createCallLog } from "./log";
import type { MethodMetrics, Metrics } from "./metrics";
import { REFUSALS, type Refusal } from "./refusals";
import type { Job, Lane } from "./scheduler";

/** One version of RunFunction, and where its calls are counted and logged. */
export interface Method {
  readonly service: Service;
  readonly series: MethodMetrics;
  readonly metrics: Metrics;
  readonly log: Logger;
  readonly logCall: ReturnType<typeof createCallLog>;
}

/** A gRPC call, from when its request has been read. */
export class GrpcJob implements Job {
  readonly request: Buffer;
  readonly service: Service;
  readonly client: string;
  private readonly arrived = performance.now();

  constructor(
    private readonly call: ServerUnaryCall<Buffer, Buffer>,
    private readonly respond: sendUnaryData<Buffer>,
    private readonly method: Method,
  ) {
    this.request = call.request;
    this.service = method.service;
    this.client = call.getPeer();
    method.series.received();
  }

  /** A deadline's own timer cannot run while another call does. */
  isAbandoned(): boolean {
    return this.call.cancelled || Number(this.call.getDeadline()) <= Date.now();
  }

  drop(): void {
    this.method.metrics.queue.abandoned();
  }

  refuse(refusal: Refusal): void {
    this.method.metrics.queue.refused(refusal);
    this.respond(refusal);
  }

  start(lane: Lane): void {
    this.method.metrics.queue.waited(lane, (performance.now() - this.arrived) / 1000);
  }

  finish(outcome: Attempt, onSent: () => void): void {
    const { series, metrics, log, logCall } = this.method;
    // grpc-js calls every call cancelled once it has ended, even one that was answered.
    if (this.call.cancelled) onSent();
    else this.call.once("cancelled", onSent);
    switch (outcome.kind) {
      case "answered":
        metrics.record(outcome.summary);
        logCall(outcome.summary, Math.round(outcome.ms * 100) / 100);
        series.sent();
        return this.respond(null, outcome.response);
      case "malformed":
        return this.refuse(REFUSALS.malformed(outcome.message));
      case "too-many-values":
        return this.refuse(REFUSALS.tooManyValues(outcome.message));
      case "out-of-memory":
        return this.refuse(REFUSALS.outOfMemory);
      case "crashed":
        metrics.crashed();
        log.error(describeCrash(outcome.error), "Internal error");
        return this.refuse(REFUSALS.internal);
    }
  }
}
