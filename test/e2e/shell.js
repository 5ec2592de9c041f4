// Opens a shell on a real control plane that runs this function, to try things by hand. Leaving the shell stops it all.
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { OURS, PATCH_AND_TRANSFORM } = require("./harness/functions");
const { kubeconfigIn } = require("./harness/kube");
const { inNamespace } = require("./harness/namespace");
const { withControlPlane } = require("./harness/with-control-plane");

async function runShell(plane) {
  await plane.startFunction(OURS);
  if (process.env.FUNCTION_PATCH_AND_TRANSFORM) await plane.startFunction(PATCH_AND_TRANSFORM);
  console.error("The control plane is up, and KUBECONFIG names it. Leave this shell to stop it.");
  const env = { ...process.env, KUBECONFIG: kubeconfigIn(plane.folder) };
  const [code] = await once(spawn(process.env.SHELL ?? "sh", { stdio: "inherit", env }), "exit");
  return code ?? 1;
}

inNamespace("the shell on a control plane", [], () => withControlPlane({}, runShell));
