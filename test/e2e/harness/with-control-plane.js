const assert = require("node:assert");
const { mkdirSync, mkdtempSync, rmSync } = require("node:fs");
const { networkInterfaces, tmpdir } = require("node:os");
const { join } = require("node:path");
const { ControlPlane, logsIn } = require("./control-plane");
const { startCrossplane } = require("./crossplane");
const { startApiServer, startEtcd, startGarbageCollector } = require("./kubernetes");
const { Programs } = require("./programs");

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/**
 * Starts a control plane, calls `use` with it, and stops it however that ends. A failure ends this process, and leaves
 * the control plane's folder for its logs. Call this inside `inNamespace`.
 *
 * @param {object} options
 * @param {string[]} [options.crossplaneFlags] More flags for `crossplane core start`. CROSSPLANE_FLAGS adds to them.
 * @param {Record<string, string>} [options.crossplaneEnv] Variables that only Crossplane gets.
 * @param {object[]} [options.definitions] CRDs and XRDs to install.
 */
async function withControlPlane(options, use) {
  const addresses = Object.values(networkInterfaces()).flat();
  assert(
    addresses.every(({ internal }) => internal),
    "Crossplane listens on every interface, so it may only run in a network namespace with nothing but loopback.",
  );
  const folder = mkdtempSync(join(tmpdir(), "control-plane-"));
  mkdirSync(logsIn(folder));
  const programs = new Programs(logsIn(folder));
  let plane;
  const startAndUse = async () => {
    plane = await start(programs, folder, options);
    return use(plane);
  };
  const stop = () => Promise.all([plane?.killFunctions(), programs.killAll()]);

  try {
    const result = await unlessInterrupted(startAndUse());
    await stop();
    rmSync(folder, { recursive: true });
    return result;
  } catch (error) {
    await stop();
    console.error(`${error.message}\nThe control plane's logs are in ${logsIn(folder)}.`);
    // Interrupted work may have started another program meanwhile. This sends it the signal before we exit.
    void stop();
    process.exit(1);
  }
}

async function start(programs, folder, { crossplaneFlags = [], crossplaneEnv = {}, definitions = [] }) {
  await startEtcd(programs, folder);
  const kube = await startApiServer(programs, folder);
  const flags = [...crossplaneFlags, ...(process.env.CROSSPLANE_FLAGS?.match(/\S+/g) ?? [])];
  const crossplane = await startCrossplane(programs, folder, kube, { flags, env: crossplaneEnv });
  await kube.install(definitions);
  // The collector looks for new kinds only every 30 seconds, so it starts when the definitions are there.
  await startGarbageCollector(programs, folder);
  return new ControlPlane(folder, crossplane.pid);
}

/**
 * Rejects when this process is told to stop. The handlers stay, because Ctrl-C arrives twice: from the terminal, and
 * from the process outside the namespace. The second signal must not cut the cleaning up short.
 */
function unlessInterrupted(work) {
  return new Promise((resolve, reject) => {
    for (const signal of STOP_SIGNALS) process.on(signal, () => reject(new Error(`Stopped by ${signal}.`)));
    work.then(resolve, reject);
  });
}

module.exports = { withControlPlane };
