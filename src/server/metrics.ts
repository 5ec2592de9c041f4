import { status } from "@grpc/grpc-js";
import { createServer, type Server } from "node:http";
import { collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";
import type { Summary } from "../crossplane";
import type { Admission } from "./admission";
import { REASONS, type Refusal } from "./refusals";
import type { Lane, Scheduler } from "./scheduler";
import { Tally } from "./tally";

const METHOD_LABELS = ["grpc_type", "grpc_service", "grpc_method"];

/** These are Prometheus' usual buckets and two smaller ones, because most calls take under five milliseconds. */
const BUCKET_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10];

/** The series of one gRPC method. */
export interface MethodMetrics {
  started(): void;
  received(): void;
  sent(): void;
  handled(code: status, seconds: number): void;
}

/** The series of what happens to a call before it runs. */
export interface QueueMetrics {
  waited(lane: Lane, seconds: number): void;
  abandoned(): void;
  refused(refusal: Refusal): void;
}

export interface Metrics {
  readonly registry: Registry;
  readonly queue: QueueMetrics;
  forMethod(service: string, method: string): MethodMetrics;
  record(summary: Summary): void;
  /** Counts a call that met a bug of ours. */
  crashed(): void;
}

/** No label takes its value from a request, so the number of series is fixed. */
export function createMetrics(admission: Admission, scheduler: Scheduler): Metrics {
  const registry = new Registry();
  const queue = queueMetrics(registry, admission, scheduler);
  return { registry, queue, forMethod: grpcMetrics(registry), ...graphMetrics(registry) };
}

/** These have the same names and labels as in Crossplane's Go SDK, so that dashboards made for other functions work. */
function grpcMetrics(registry: Registry): Metrics["forMethod"] {
  const started = new Tally(registry, "grpc_server_started_total", "Calls begun.", METHOD_LABELS);
  const received = new Tally(registry, "grpc_server_msg_received_total", "Requests received.", METHOD_LABELS);
  const sent = new Tally(registry, "grpc_server_msg_sent_total", "Responses sent.", METHOD_LABELS);
  const handled = new Tally(registry, "grpc_server_handled_total", "Calls ended.", [...METHOD_LABELS, "grpc_code"]);
  const duration = new Histogram({
    name: "grpc_server_handling_seconds",
    help: "Time from a call's headers to its status.",
    labelNames: METHOD_LABELS,
    buckets: BUCKET_SECONDS,
    registers: [registry],
  });
  return (service, method) => {
    const labels = { grpc_type: "unary", grpc_service: service, grpc_method: method };
    const handledOk = handled.series({ ...labels, grpc_code: "OK" });
    return {
      started: started.series(labels),
      received: received.series(labels),
      sent: sent.series(labels),
      handled(code, seconds) {
        if (code === status.OK) handledOk();
        else handled.counter.inc({ ...labels, grpc_code: goName(code) });
        duration.observe(labels, seconds);
      },
    };
  };
}

/** Spells a status code as Go does: RESOURCE_EXHAUSTED becomes ResourceExhausted. */
function goName(code: status): string {
  return status[code].toLowerCase().replace(/(?:^|_)(.)/g, (_, initial: string) => initial.toUpperCase());
}

function queueMetrics(registry: Registry, admission: Admission, scheduler: Scheduler): QueueMetrics {
  new Gauge({
    name: "resourcegraph_queued_calls",
    help: "Calls that wait for admission, or for their turn.",
    labelNames: ["for"],
    registers: [registry],
    collect() {
      this.set({ for: "admission" }, admission.waitingCalls);
      this.set({ for: "turn" }, scheduler.queuedCalls);
    },
  });
  new Gauge({
    name: "resourcegraph_admitted_bytes",
    help: "Memory that is set aside for the calls in flight.",
    registers: [registry],
    collect() {
      this.set(admission.admittedBytes);
    },
  });
  const waits = new Histogram({
    name: "resourcegraph_queue_wait_seconds",
    help: "Time from a request's last byte to its turn.",
    labelNames: ["lane"],
    buckets: BUCKET_SECONDS,
    registers: [registry],
  });
  const abandoned = new Tally(registry, "resourcegraph_abandoned_calls_total", "Calls given up before their turn.");
  const refused = new Tally(registry, "resourcegraph_refused_calls_total", "Calls refused.", ["reason"]);
  for (const lane of ["main", "slow"] satisfies Lane[]) waits.zero({ lane });
  const countRefusal = seriesBy(refused, "reason", REASONS);
  return {
    waited: (lane, seconds) => waits.observe({ lane }, seconds),
    abandoned: abandoned.series(),
    refused({ reason }) {
      if (reason) countRefusal(reason);
    },
  };
}

function graphMetrics(registry: Registry): Pick<Metrics, "record" | "crashed"> {
  const lookups = new Tally(registry, "resourcegraph_plan_cache_lookups_total", "Plan cache lookups.", ["result"]);
  const runs = new Tally(registry, "resourcegraph_runs_total", "Pipeline steps run to their last call.", ["outcome"]);
  const held = new Tally(registry, "resourcegraph_held_resources_total", "Resources held, summed over runs.");
  const waiting = new Tally(registry, "resourcegraph_waiting_resources_total", "Resources waiting, summed over runs.");
  const crashes = new Tally(registry, "resourcegraph_internal_errors_total", "Calls that met a bug in the function.");
  const countLookup = seriesBy(lookups, "result", ["hit", "miss"]);
  const countRun = seriesBy(runs, "outcome", ["rendered", "waiting", "fatal"]);
  const countHeld = held.series();
  const countWaiting = waiting.series();
  const crashed = crashes.series();
  const record = (summary: Summary): void => {
    if (summary.planCache) countLookup(summary.planCache);
    if (summary.crash) crashed();
    if (!summary.final) return;
    countRun(outcomeLabel(summary));
    countHeld(summary.held);
    countWaiting(summary.waiting);
  };
  return { record, crashed };
}

/** Gives the function that counts the series of one value of the label. */
function seriesBy(tally: Tally, label: string, values: readonly string[]): (value: string) => void {
  const series = new Map(values.map((value) => [value, tally.series({ [label]: value })]));
  return (value) => series.get(value)?.();
}

function outcomeLabel({ fatal, waiting }: Summary): string {
  if (fatal !== undefined) return "fatal";
  return waiting > 0 ? "waiting" : "rendered";
}

/** Serves `/metrics`, and `/healthz` for the kubelet, whose gRPC probe cannot present a client certificate. */
export function createMetricsServer(registry: Registry): Server {
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 100 });
  return createServer((request, response) => {
    const path = request.url?.split("?")[0];
    if (path === "/healthz") response.end("ok\n");
    else if (path !== "/metrics") response.writeHead(404).end("Try /metrics or /healthz.\n");
    else {
      registry.metrics().then(
        (text) => response.writeHead(200, { "content-type": registry.contentType }).end(text),
        () => response.writeHead(500).end(),
      );
    }
  });
}
