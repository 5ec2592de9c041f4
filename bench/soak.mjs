// Sends many good and bad requests at once, checks every answer, and shows the server's memory along the way.
// npm run bench:soak -- [--requests N]
import assert from "node:assert";
import { parseArgs } from "node:util";
import { status } from "@grpc/grpc-js";
import { startOurs } from "./processes.mjs";
import { range } from "./provider.mjs";
import { answersTo, decodeResponse, encodeRequest, median, RELEASES, stateOf, viewOf } from "./support.mjs";
import { memoryMiB } from "./usage.mjs";
import { stack } from "./workloads.mjs";

const requests = Number(parseArgs({ options: { requests: { type: "string", default: "100000" } } }).values.requests);
const AT_ONCE = 100;
const GRAPHS = 10_000;
const SAMPLES = 20;

const base = stack({ singles: 1 });
const [node] = base.input.resources;
const { meta } = RELEASES["2.3"];
const server = await startOurs();

const stateWith = (zone) => {
  const template = { ...node.template, spec: { forProvider: { zone } } };
  return encodeRequest({ ...stateOf({ ...base, input: { ...base.input, resources: [{ ...node, template }] } }), meta });
};
const { requirements } = decodeResponse(await server.client.send(stateWith("")));
const schemas = encodeRequest(answersTo(base, requirements));

let sent = 0;
const send = (bytes) => (sent++, server.client.send(bytes));

async function reconcile(zone) {
  const state = stateWith(zone);
  const first = decodeResponse(await send(state));
  return viewOf(first.requirements ? decodeResponse(await send(Buffer.concat([state, schemas]))) : first);
}

async function rendered(name) {
  assert.equal(
    (await reconcile(`\${schema.spec.region}-${name}`)).resources.node0.spec.forProvider.zone,
    `eu-west-1-${name}`,
  );
}

async function refused(zone, code) {
  const { fatal, messages } = await reconcile(zone);
  assert(fatal && messages.includes(`[${code}]`), messages);
}

let graphs = 0;
const KINDS = [
  ...range(3).map((n) => () => rendered(`known${n}`)),
  ...range(2).map(() => () => rendered(`new${graphs++ % GRAPHS}`)),
  async () => {
    const { keys, conditions } = await reconcile("${schema.spec.tags.absent}");
    assert.deepEqual([keys, conditions], [["node0"], { ResourcesRendered: "FALSE" }]);
  },
  () => refused("${schema.spec.regoin}", "unknown-field"),
  () => refused("${string(int(schema.spec.region))}", "evaluation-failed"),
  () => assert.rejects(send(stateWith("cut short").subarray(0, 300)), { code: status.INVALID_ARGUMENT }),
];

const memory = [];
let turn = 0;
async function work() {
  while (sent < requests) {
    await KINDS[turn++ % KINDS.length]();
    if (sent >= ((memory.length + 1) * requests) / SAMPLES) memory.push(Math.round(memoryMiB(server.pid, "VmRSS")));
  }
}
await Promise.all(range(AT_ONCE).map(work));
await server.stop();

const quarter = (n) => median(memory.slice((n * SAMPLES) / 4, ((n + 1) * SAMPLES) / 4));
console.log(
  `${sent} requests, ${AT_ONCE} at a time, with ${Math.min(graphs, GRAPHS)} distinct graphs: every answer was right.`,
);
console.log(`Memory in MiB along the way: ${memory.join(" ")}`);
console.log(`Last quarter over second quarter: ${(quarter(3) / quarter(1)).toFixed(2)}`);
