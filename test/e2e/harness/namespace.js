const { spawn, spawnSync } = require("node:child_process");
const { once } = require("node:events");
const { accessSync, constants, existsSync } = require("node:fs");
const { delimiter, join, resolve } = require("node:path");

const ON_PATH = ["etcd", "kube-apiserver", "kube-controller-manager", "kubectl", "openssl", "curl", "ip", "unshare"];
const UNSHARE = ["--map-root-user", "--net"];
const INSIDE = "CONTROL_PLANE_IN_NAMESPACE";

const VARIABLES = {
  CONTROL_PLANE: { means: "the script that starts and stops a control plane", isUsable: isProgram },
  CROSSPLANE_CORE: { means: "Crossplane's server program, not its CLI", isUsable: isProgram },
  CROSSPLANE_CRDS: { means: "the cluster/crds folder of the same Crossplane", isUsable: existsSync },
  FUNCTION_KRO: { means: "the function-kro program", isUsable: isProgram },
  EC2_CRDS: { means: "the package/crds folder of provider-upjet-aws", isUsable: existsSync },
};

const mainScript = resolve(process.env.RESOURCEGRAPH_MAIN || join(__dirname, "../../../dist/cli/main.js"));

function isProgram(name) {
  const paths = name.includes("/") ? [name] : process.env.PATH.split(delimiter).map((folder) => join(folder, name));
  return paths.some((path) => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

/** A variable that is not set is a reason to skip. One that is set wrongly is a mistake, and must not pass for a skip. */
function unsetAmong(names) {
  return names.flatMap((name) => {
    const { means, isUsable } = VARIABLES[name];
    const value = process.env[name];
    if (!value) return `${name} is not set. It names ${means}.`;
    if (isUsable(value)) return [];
    console.error(`${name} is "${value}", which cannot be used. It must name ${means}.`);
    process.exit(2);
  });
}

function announceSkip(what, reasons) {
  const rule = "!".repeat(100);
  console.error([rule, `SKIPPED: ${what}`, ...reasons.map((reason) => `  - ${reason}`), rule].join("\n"));
}

/** Runs a program to its end, passing on the signals that would stop us, so that whoever is inside can clean up. */
async function runToEnd(program, args, env) {
  const child = spawn(program, args, { stdio: "inherit", env: { ...process.env, ...env } });
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => child.kill(signal));
  const [code] = await once(child, "exit");
  return code ?? 1;
}

/**
 * Starts this script again in a network namespace with only loopback, and calls `main` there for the exit code.
 * No flag keeps Crossplane's or function-kro's metrics ports off the other interfaces.
 */
async function inNamespace(what, variables, main) {
  if (process.env[INSIDE]) {
    process.exitCode = await main();
    return;
  }
  const missing = [
    ...unsetAmong(["CONTROL_PLANE", "CROSSPLANE_CORE", "CROSSPLANE_CRDS", ...variables]),
    ...ON_PATH.filter((program) => !isProgram(program)).map((program) => `${program} is not on PATH.`),
  ];
  if (missing.length === 0) {
    const { status, stderr } = spawnSync("unshare", [...UNSHARE, "true"], { encoding: "utf8" });
    if (status !== 0) missing.push(`This user cannot make a network namespace: ${stderr.trim()}`);
  }
  if (missing.length > 0) return announceSkip(what, missing);
  if (!existsSync(mainScript)) {
    console.error(`There is no ${mainScript}. Run "npm run build", or set RESOURCEGRAPH_MAIN to a built main.js.`);
    process.exit(2);
  }
  const again = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...process.argv];
  process.exitCode = await runToEnd("unshare", [...UNSHARE, ...again], { [INSIDE]: "1" });
}

module.exports = { announceSkip, inNamespace, mainScript, unsetAmong };
