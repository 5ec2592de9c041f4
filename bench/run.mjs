// npm run bench -- [--peer NAME=HOST:PORT[,PID]]... [--only PATTERN] [--seconds N] [--chart FILE]
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { chartOf } from "./chart.mjs";
import { measureKrm } from "./krm.mjs";
import { bursts, dearExpressions, denseRequests, runaways } from "./memory.mjs";
import { asModules } from "./modules.mjs";
import { abandoned, neighbours } from "./neighbours.mjs";
import { startBare, startFloor, startOurs } from "./processes.mjs";
import { range } from "./provider.mjs";
import { checkAnswers, costsOf, reconciler } from "./reconciles.mjs";
import { SCALES } from "./scales.mjs";
import { steady } from "./steady.mjs";
import { connect, encodeRequest, median, stateOf } from "./support.mjs";
import { printTable } from "./table.mjs";
import { memoryMiB } from "./usage.mjs";
import { stack, WORKLOADS } from "./workloads.mjs";

const { values: flags } = parseArgs({
  options: {
    peer: { type: "string", multiple: true, default: [] },
    only: { type: "string", default: "" },
    seconds: { type: "string", default: "3" },
    chart: { type: "string" },
  },
});
const seconds = Number(flags.seconds);
const STARTS = 7;

const peers = flags.peer.map((text) => {
  const [, name, address, pid] = /^([^=]+)=([^,]+:\d+)(?:,(\d+))?$/.exec(text) ?? [];
  if (!name) throw new Error(`--peer takes NAME=HOST:PORT or NAME=HOST:PORT,PID, not "${text}".`);
  return { name, pid, client: connect(address) };
});

/** Each row sets a figure of ours beside another, and the ratio is the other's over ours. */
const rows = [];
const add = (measure, unit, ours, other, theirs) => rows.push({ measure, unit, ours, other, theirs });

async function reconciles() {
  const ours = await startOurs();
  // Without every process id, all are timed by the clock, to keep like with like.
  const byCpu = peers.every(({ pid }) => pid);
  const servers = [ours, ...peers].map((server) => ({ ...server, pid: byCpu ? server.pid : undefined }));
  const compare = (measure, unit, [own, ...others]) => {
    if (peers.length === 0) add(measure, unit, own);
    others.forEach((theirs, index) => add(measure, unit, own, peers[index].name, theirs));
  };
  for (const [release, label] of Object.entries({ 2.3: "reconcile", 2.4: "on Crossplane 2.4:" })) {
    for (const [name, shape] of Object.entries(WORKLOADS)) {
      const step = { ...stack(shape), release };
      const jobs = servers.map((server) => [server, reconciler(step)]);
      await checkAnswers(jobs, step);
      compare(`${label} ${name}`, byCpu ? "CPU ms" : "ms", await costsOf(jobs, seconds));
    }
  }
  if (byCpu)
    compare(
      "peak memory",
      "MiB",
      servers.map(({ pid }) => memoryMiB(pid, "VmHWM")),
    );
  await ours.stop();
}

async function floor() {
  const [ours, alone] = [await startOurs(), await startFloor()];
  for (const name of ["small", "platform", "collection-500"]) {
    const reconcile = reconciler(stack(WORKLOADS[name]));
    await reconcile(ours.client);
    await alone.client.send(await reconcile(ours.client), "v1beta1");
    const [own, least] = await costsOf(
      [ours, alone].map((server) => [server, reconcile]),
      seconds,
    );
    add(`floor of ${name}`, "CPU ms", own, alone.name, least);
  }
  await Promise.all([ours.stop(), alone.stop()]);
}

async function modules() {
  const ours = await startOurs();
  for (const name of ["platform", "new-graph"]) {
    const steps = [undefined, asModules].map((change) => stack({ ...WORKLOADS[name], change }));
    const jobs = steps.map((step) => [ours, reconciler(step)]);
    await checkAnswers(jobs, steps[0]);
    const [flat, modular] = await costsOf(jobs, seconds);
    add(`flat ${name}`, "CPU ms", flat, "ours, as modules", modular);
  }
  await ours.stop();
}

async function scaling() {
  const ours = await startOurs();
  for (const [name, shapes] of Object.entries(SCALES)) {
    const [small, large] = await costsOf(
      shapes.map((shape) => [ours, reconciler(stack(shape))]),
      seconds,
    );
    add(name, "CPU ms", small, "ours, ten times the size", large);
  }
  await ours.stop();
}

async function startUp() {
  const request = encodeRequest(stateOf(stack({ singles: 1 })));
  const times = [[], []];
  for (const turn of range(2 * STARTS)) {
    const began = performance.now();
    const server = await (turn % 2 ? startBare() : startOurs());
    await server.client.send(request);
    times[turn % 2].push(performance.now() - began);
    await server.stop();
  }
  add("start to first answer", "ms", median(times[0]), "a bare grpc-js server", median(times[1]));
}

async function krm() {
  const [small, large] = (await measureKrm({ rounds: 3 })).runs;
  add("KRM function, 1,000 to 10,000 items", "ms", small.ms, "ours, ten times the size", large.ms);
}

async function cel() {
  const { engines, times, cases, passed } = (await import("./cel.mjs")).celRows();
  const compare = (measure, unit, [own, ...others]) =>
    others.forEach((theirs, index) => add(measure, unit, own, engines[index + 1], theirs));
  for (const { name, values } of times) compare(`CEL: ${name}`, "ns", values);
  compare(`CEL: conformance, of ${cases}`, "passed", passed);
}

async function schemas() {
  const [needed, ...more] = (await import("./schemas.mjs")).measureSchemas();
  for (const { schemas, cpuMs } of more) add(`check with ${needed.schemas}`, "CPU ms", needed.cpuMs, schemas, cpuMs);
}

async function editor() {
  for (const { name, checkMs, diagnosticsMs, completionMs } of await (await import("./editor.mjs")).measureEditor()) {
    add(`diagnostics of an edit to ${name}`, "ms", diagnosticsMs, "a cold check", checkMs);
    add(`a completion in ${name}`, "ms", completionMs, "a cold check", checkMs);
  }
}

async function fleet() {
  for (const format of ["yaml", "json"]) {
    const [small, large] = (await import("./fleet.mjs")).measureFleet(format);
    const measure = `plan of ${small.xrs} XRs from a ${format} dump`;
    add(measure, "CPU ms", small.cpuMs, "ours, ten times the XRs", large.cpuMs);
    add(`${measure}, peak memory`, "MiB", small.peakMiB, "ours, ten times the XRs", large.peakMiB);
  }
}

const SECTIONS = [
  reconciles,
  floor,
  steady,
  modules,
  scaling,
  neighbours,
  abandoned,
  bursts,
  runaways,
  dearExpressions,
  denseRequests,
  startUp,
  krm,
  cel,
  schemas,
  editor,
  fleet,
];
for (const section of SECTIONS) {
  if (new RegExp(flags.only, "i").test(section.name)) await section(add, seconds);
}
for (const { client } of peers) client.close();

const rounded = (value) =>
  value === undefined ? "" : String(value >= 100 ? Math.round(value) : Number(value.toPrecision(3)));
const lines = [
  ["Measure", "Unit", "Ours", "Beside", "Its figure", "Ratio"],
  ...rows.map(({ measure, unit, ours, other = "", theirs }) => [
    measure,
    unit,
    rounded(ours),
    other,
    rounded(theirs),
    rounded(theirs && theirs / ours),
  ]),
];
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0].model}\n`);
printTable(lines);
if (flags.chart)
  writeFileSync(
    flags.chart,
    chartOf(
      rows.filter(({ measure, other }) => measure.startsWith("reconcile") && other === peers[0]?.name),
      rounded,
    ),
  );
