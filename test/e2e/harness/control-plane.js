const assert = require("node:assert");
const { execFile, spawn } = require("node:child_process");
const { once } = require("node:events");
const { closeSync, mkdtempSync, openSync, readFileSync, rmSync } = require("node:fs");
const { connect } = require("node:net");
const { tmpdir } = require("node:os");
const { join } = require("node:path");
const { promisify } = require("node:util");
const { Kube } = require("./kube");
const { mainScript } = require("./namespace");
const { until } = require("./until");

const OURS = "function-resourcegraph";
const KRO = "function-kro";
const METRICS_URL = "http://127.0.0.1:31004/metrics";

/** Both run with their defaults, so with mutual TLS and, for ours, the plan cache. */
const FUNCTIONS = {
  [OURS]: { port: 31100, command: [process.execPath, mainScript, "--metrics-address", ""] },
  [KRO]: { port: 31101, command: [process.env.FUNCTION_KRO] },
};

function script(args, env) {
  return promisify(execFile)(process.env.CONTROL_PLANE, args, { env: { ...process.env, ...env } });
}

/** A running control plane, known by its folder. */
class ControlPlane {
  #running = new Map();

  constructor(folder) {
    this.folder = folder;
    this.kube = new Kube(join(folder, "kubeconfig"));
  }

  get crossplanePid() {
    return Number(/^crossplane (\d+)/m.exec(readFileSync(join(this.folder, "pids"), "utf8"))[1]);
  }

  /** Starts a new process, whose plan cache is empty, and gives it once it listens. */
  async startFunction(name) {
    const { port, command } = FUNCTIONS[name];
    const flags = ["--address", `127.0.0.1:${port}`, "--tls-certs-dir", join(this.folder, "certs/server")];
    const logPath = join(this.folder, "logs", `${name}.log`);
    const log = openSync(logPath, "a");
    const child = spawn(command[0], [...command.slice(1), ...flags], { stdio: ["ignore", log, log] });
    closeSync(log);
    this.#running.set(name, child);
    child.once("exit", () => this.#running.delete(name));
    await until(`${name} to listen (see ${logPath})`, async () => {
      const socket = connect(port, "127.0.0.1");
      await once(socket, "connect");
      socket.destroy();
    });
    return child;
  }

  async killFunctions() {
    for (const child of [...this.#running.values()]) {
      child.kill("SIGKILL");
      if (child.exitCode === null && child.signalCode === null) await once(child, "exit");
    }
  }

  /** Crossplane's own account of its work on one kind of XR, named as its XRD is. */
  async activity(xrd) {
    const lines = (await (await fetch(METRICS_URL)).text()).split("\n");
    const sum = (metric, label) =>
      lines
        .filter((line) => line.startsWith(`${metric}{`) && line.includes(label))
        .reduce((total, line) => total + Number(line.slice(line.lastIndexOf(" "))), 0);
    const controller = `"composite/${xrd}"`;
    const byFunction = (metric) =>
      Object.fromEntries(Object.keys(FUNCTIONS).map((name) => [name, sum(metric, `function_name="${name}"`)]));
    return {
      reconciles: sum("controller_runtime_reconcile_total", controller),
      active: sum("controller_runtime_active_workers", controller),
      queued: sum("workqueue_depth", controller),
      calls: byFunction("function_run_function_request_total"),
      answers: byFunction("function_run_function_response_total"),
    };
  }

  /** Makes Crossplane reconcile an XR once more. */
  poke(xr) {
    return this.kube.patch(xr, { metadata: { annotations: { "example.org/poked": String(process.hrtime.bigint()) } } });
  }

  /** Pokes an XR, and waits until Crossplane has reconciled and has nothing left to do. */
  async reconcile(xrd, xr, options) {
    const before = await this.activity(xrd);
    await this.poke(xr);
    const isDone = async () => {
      const { reconciles, active, queued } = await this.activity(xrd);
      assert(reconciles > before.reconciles + before.active, "No new reconcile has ended.");
      assert(active + queued === 0, `${active} reconciles are running and ${queued} are queued.`);
    };
    await until(`a reconcile of ${xr.metadata.name}`, isDone, options);
  }
}

/** Brings a control plane up for `use`, and down again however that ends. Its folder is kept unless all went well. */
async function withControlPlane(env, use) {
  const folder = mkdtempSync(join(tmpdir(), "control-plane-"));
  let interrupt, plane;
  const interrupted = new Promise((resolve) => (interrupt = resolve));
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, interrupt);
  try {
    // Forced reconciles come faster than the circuit breaker allows by default.
    await script(["up", folder], { CROSSPLANE_ARGS: "--circuit-breaker-burst 100000", ...env });
    for (const [name, { port }] of Object.entries(FUNCTIONS)) await script(["function", folder, name, String(port)]);
    plane = new ControlPlane(folder);
    const outcome = await Promise.race([use(plane).then((value) => ({ value })), interrupted]);
    if (typeof outcome === "string") throw new Error(`Stopped by ${outcome}.`);
    await stop(plane, folder);
    rmSync(folder, { recursive: true });
    return outcome.value;
  } catch (error) {
    await stop(plane, folder);
    console.error(`${error.message}\nThe control plane's logs are in ${join(folder, "logs")}.`);
    process.exit(1);
  }
}

async function stop(plane, folder) {
  await plane?.killFunctions();
  await script(["down", folder]);
}

function compositionOf(name, { apiVersion, kind }, steps) {
  const pipeline = steps.map(({ by, graph }, index) => ({
    step: `step-${index}`,
    functionRef: { name: by },
    input: { apiVersion: "kro.fn.crossplane.io/v1beta1", kind: "ResourceGraph", ...graph },
  }));
  return {
    apiVersion: "apiextensions.crossplane.io/v1",
    kind: "Composition",
    metadata: { name },
    spec: { compositeTypeRef: { apiVersion, kind }, mode: "Pipeline", pipeline },
  };
}

module.exports = { compositionOf, ControlPlane, KRO, OURS, withControlPlane };
