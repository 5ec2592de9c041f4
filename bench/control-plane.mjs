// What a function costs Crossplane itself: CPU per steady reconcile, and peak memory when XRs meet a cold function.
// Each function gets a control plane of its own, since a process's peak memory never comes down.
import assert from "node:assert";
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { compositionOf } from "../test/e2e/harness/control-plane.js";
import { KRO, OURS } from "../test/e2e/harness/functions.js";
import { conditionOf, readObjects } from "../test/e2e/harness/kube.js";
import { inNamespace } from "../test/e2e/harness/namespace.js";
import { until } from "../test/e2e/harness/until.js";
import { withControlPlane } from "../test/e2e/harness/with-control-plane.js";
import { cpuMs, memoryMiB } from "./usage.mjs";

const GROUP = "ec2.aws.m.upbound.io";
const NETWORK = { apiVersion: "bench.example.org/v1", kind: "Network" };
const BURST = 20;
/** An overloaded Crossplane times out and starts over, so a burst is watched for this long at most. */
const BURST_SECONDS = 120;
const WARM_UP_RECONCILES = 3;
const STEADY = { seconds: 30, pokes: 10 };
const TARGET = { cpuRatio: 50, peakMiB: 300 };
/** Reading Crossplane's metrics takes some of its CPU and memory, so waits look seldom. */
const PATIENT = { timeoutMs: 300_000, everyMs: 1000 };
/** The Go settings that Crossplane's Helm chart derives from its default limits. */
const GO_LIMITS = { GOMAXPROCS: "1", GOMEMLIMIT: "1GiB" };

const beside = (name) => fileURLToPath(new URL(`control-plane/${name}`, import.meta.url));
const [xrd] = readObjects(beside("xrd.yaml"));
const [graph] = readObjects(beside("graph.yaml"));
const XRD = xrd.metadata.name;

const peakMiB = (pid) => memoryMiB(pid, "VmHWM");

function createNetwork({ kube }, name) {
  return kube.apply({ ...NETWORK, metadata: { name, namespace: "default" }, spec: { region: "eu-west-1" } });
}

/** Plays the provider, giving each new resource an id. Gives how many XRs report the id of their last resource. */
async function provide({ kube }) {
  for (const { template } of graph.resources) {
    for (const resource of await kube.list(template.apiVersion, template.kind, "default")) {
      if (!resource.status) await kube.patchStatus(resource, { atProvider: { id: resource.metadata.uid } });
    }
  }
  return (await kube.list(NETWORK.apiVersion, NETWORK.kind, "default")).filter((xr) => xr.status?.routeId).length;
}

async function untilIdle(pid) {
  for (let before; before !== cpuMs(pid); await sleep(100)) before = cpuMs(pid);
}

/** Reconciles one finished XR again and again. Crossplane's metrics are read only before and after. */
async function steadyCost(plane, name) {
  const pid = plane.crossplanePid;
  const xr = await createNetwork(plane, "steady");
  await until("the XR to be composed", async () => assert(await provide(plane), "It reports no route."), PATIENT);
  for (let round = 0; round < WARM_UP_RECONCILES; round++) await plane.reconcile(XRD, xr, PATIENT);

  const before = await plane.activity(XRD);
  const startMs = cpuMs(pid);
  const deadline = Date.now() + STEADY.seconds * 1000;
  for (let pokes = 0; pokes < STEADY.pokes || Date.now() < deadline; pokes++) {
    await plane.poke(xr);
    await untilIdle(pid);
  }
  await plane.reconcile(XRD, xr, PATIENT);
  const usedMs = cpuMs(pid) - startMs;
  const after = await plane.activity(XRD);

  assert.equal(conditionOf(await plane.kube.get(xr), "Synced").status, "True", "The reconciles were failing.");
  const reconciles = after.reconciles - before.reconciles;
  return { reconciles, cpuMs: usedMs / reconciles, calls: (after.calls[name] - before.calls[name]) / reconciles };
}

/**
 * The function starts only when every XR is waiting for it, so that none finds a plan that another has left.
 * Gives how many were composed in time.
 */
async function burst(plane, name) {
  await plane.killFunctions();
  await Promise.all(Array.from({ length: BURST }, (_, index) => createNetwork(plane, `burst-${index}`)));
  const allWait = async () => assert((await plane.activity(XRD)).active >= BURST, "Too few reconciles are running.");
  await until(`${BURST} XRs to wait for the function`, allWait, PATIENT);
  await plane.startFunction(name);
  const deadline = Date.now() + BURST_SECONDS * 1000;
  let composed = 0;
  while (composed < BURST && Date.now() < deadline) {
    await sleep(PATIENT.everyMs);
    composed = (await provide(plane)) - 1;
  }
  return composed;
}

function measure(name, crds) {
  console.error(`${name}: starting a control plane with ${crds.length} CRDs`);
  return withControlPlane({ crossplaneEnv: GO_LIMITS, definitions: [...crds, xrd] }, async (plane) => {
    await plane.kube.apply(compositionOf("network", NETWORK, [{ by: name, graph }]));
    await plane.startFunction(name);
    console.error(`${name}: steady reconciles`);
    const steady = await steadyCost(plane, name);
    const steadyPeakMiB = peakMiB(plane.crossplanePid);
    console.error(`${name}: ${BURST} XRs at once`);
    const composed = await burst(plane, name);
    return { ...steady, steadyPeakMiB, composed, burstPeakMiB: peakMiB(plane.crossplanePid) };
  });
}

function printTable(ours, kro, crdCount) {
  const row = (label, key, digits, target = "") => [label, ours[key].toFixed(digits), kro[key].toFixed(digits), target];
  const verdict = (isMet) => (isMet ? "met" : "MISSED");
  const ratio = kro.cpuMs / ours.cpuMs;
  const cpuTarget = `1/${TARGET.cpuRatio}: ${verdict(ratio >= TARGET.cpuRatio)}, at 1/${ratio.toFixed(0)}`;
  const peakTarget = `under ${TARGET.peakMiB}: ${verdict(ours.burstPeakMiB < TARGET.peakMiB && ours.composed === BURST)}`;
  const rows = [
    ["Crossplane's own cost", OURS, KRO, "Target"],
    ["---", "--:", "--:", "---"],
    row("CPU per steady reconcile, ms", "cpuMs", 1, cpuTarget),
    row("Function calls per reconcile", "calls", 2),
    row("Reconciles measured", "reconciles", 0),
    row("Peak RSS with one XR, MiB", "steadyPeakMiB", 0),
    row(`Peak RSS with ${BURST} more at once, MiB`, "burstPeakMiB", 0, peakTarget),
    row(`Of those, composed in ${BURST_SECONDS} s`, "composed", 0),
  ];
  const widthOf = (column) => Math.max(...rows.map((cells) => cells[column].length));
  console.log(`${crdCount} CRDs of ${GROUP}, ${graph.resources.length} kinds composed; GOMAXPROCS=1, GOMEMLIMIT=1GiB`);
  console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}\n`);
  for (const cells of rows) console.log(`| ${cells.map((cell, column) => cell.padEnd(widthOf(column))).join(" | ")} |`);
}

await inNamespace("the control plane benchmark", ["FUNCTION_KRO", "EC2_CRDS"], async () => {
  const folder = process.env.EC2_CRDS;
  const files = readdirSync(folder).filter((file) => file.startsWith(`${GROUP}_`));
  if (files.length === 0) {
    console.error(`EC2_CRDS is "${folder}", which holds no ${GROUP}_*.yaml.`);
    return 2;
  }
  const crds = files.flatMap((file) => readObjects(join(folder, file)));
  printTable(await measure(OURS, crds), await measure(KRO, crds), crds.length);
  return 0;
});
