// What can happen to an XR. Each event changes the inputs and the cluster alike, and says what it did.
import assert from "node:assert";
import type { Random } from "../../model/random";
import type { Graph } from "./graph";
import type { Judge } from "./judge";
import { FINALIZER, IN_USE, isTerminating, keyIn, merged } from "./objects";
import { MINIMUM_SIZE, type Inputs } from "./oracle";
import type { Site } from "./site";

export interface Scene {
  plane;
  random: Random;
  site: Site;
  judge: Judge;
  restartFunction(): Promise<void>;
}

export type Event = (scene: Scene) => Promise<string>;

const ZONES = ["zone-a", "zone-b", "zone-c"];
const COLOURS = ["red", "blue"];

const randomSize = (random: Random) => random.between(MINIMUM_SIZE, 9);
const randomZones = (random: Random) => random.some(random.pick([ZONES, ZONES.toReversed()]), 0.6);
const randomTags = (random: Random) =>
  Object.fromEntries(random.some(["team", "stage"], 0.4).map((name) => [name, `tag-${random.between(1, 3)}`]));

export function firstInputs(random: Random): Inputs {
  const spec = { size: randomSize(random), name: "one", zones: randomZones(random), tags: randomTags(random) };
  return { spec: { ...spec, excluded: [] }, colour: COLOURS[0], lapses: {}, removed: [] };
}

/** Picks among the events that can happen now. Those that the state makes dangerous are more likely. */
export function nextEvent({ random, site, judge }: Scene): Event {
  const { graph, inputs } = site;
  const resources = site.resources();
  const hasFailed = judge.forecast.rule === "fails";
  const weights: [Event, number | false][] = [
    [editXr, 8],
    [breakRule, graph.rule !== undefined && !hasFailed && 2],
    [lapse, 3],
    [endLapses, Object.keys(inputs.lapses).length > 0 && 4],
    [togglePolicy, readsPolicy(graph) && (inputs.colour === undefined ? 5 : 3)],
    [tryToDelete, inUse(site).length > 0 && (hasFailed ? 16 : 2)],
    [lateInitialise, resources.some((object) => !isTerminating(object)) && 2],
    [addFinalizers, resources.some((object) => !isTerminating(object)) && 2],
    [finishDeletion, resources.some(isTerminating) && 6],
    [toggleNode, judge.forecast.rule === "passes" && removable(graph).length > 0 && 1],
  ];
  return random.pick(weights.flatMap(([event, weight]) => Array(weight || 0).fill(event)));
}

/** The events that end every lapse and every deletion, and then show that an edit lands. */
export function* lastEvents({ site }: Scene): Generator<Event> {
  if (site.inputs.colour === undefined) yield togglePolicy;
  if (Object.keys(site.inputs.lapses).length > 0) yield endLapses;
  yield (scene) => edit(scene, { size: 10 });
  while (site.resources().some(isTerminating)) yield finishDeletion;
}

function readsPolicy({ rule, nodes, patches }: Graph) {
  return rule !== undefined || [...nodes, ...patches].some(({ readsPolicy }) => readsPolicy);
}

function editXr(scene: Scene) {
  const { random, site } = scene;
  const { spec } = site.inputs;
  const optional = site.graph.nodes.filter(({ isOptional }) => isOptional).map(({ id }) => id);
  const changes: Partial<Inputs["spec"]> = {};
  if (random.chance(0.5) || spec.size < MINIMUM_SIZE) changes.size = randomSize(random);
  if (random.chance(0.6)) changes.excluded = random.some(optional, 0.35);
  if (random.chance(0.3)) changes.zones = randomZones(random);
  if (random.chance(0.3)) changes.tags = randomTags(random);
  if (random.chance(0.3)) changes.note = spec.note ? undefined : "note-1";
  if (random.chance(0.2)) changes.name = spec.name === "one" ? "two" : "one";
  return edit(scene, changes);
}

const breakRule: Event = (scene) => edit(scene, { size: MINIMUM_SIZE - 1 });

async function edit({ site }: Scene, changes: Partial<Inputs["spec"]>) {
  const spec = Object.assign(site.inputs.spec, changes);
  // A merge patch removes only what it sets to null.
  const tags = { team: null, stage: null, ...spec.tags };
  await site.kube.patch(site.xr, { spec: { ...spec, note: spec.note ?? null, tags } });
  return `Edit the XR: ${JSON.stringify(changes, (_, value) => value ?? null)}`;
}

async function lapse({ random, site }: Scene) {
  const read = site.graph.nodes.flatMap(({ reads }) => reads);
  const { id, hasReadyWhen } = random.pick(read.length > 0 ? read : [site.graph.nodes[0]]);
  site.inputs.lapses[id] = hasReadyWhen && random.chance(0.6) ? "readiness" : "id";
  await site.writeStatuses();
  return `The status of ${id} loses its ${site.inputs.lapses[id]}`;
}

async function endLapses({ site }: Scene) {
  site.inputs.lapses = {};
  await site.writeStatuses();
  return "Every status returns";
}

async function togglePolicy({ plane, random, site }: Scene) {
  const colour = site.inputs.colour === undefined ? random.pick(COLOURS) : undefined;
  site.inputs.colour = colour;
  await site.writePolicy();
  // Crossplane does not watch what a ref reads.
  await plane.poke(site.xr);
  return colour ? `The policy returns, ${colour}` : "Delete the policy";
}

function inUse(site: Site) {
  const used = site.usages().map((usage) => site.endOf(usage, "of"));
  return used.filter((object) => object?.metadata.labels[IN_USE] && !isTerminating(object));
}

async function tryToDelete({ random, site, judge }: Scene) {
  const object = random.pick(inUse(site));
  await assert.rejects(site.kube.delete(object), { code: 409 }, `The deletion of ${keyIn(object)} was not refused.`);
  judge.counts.refusals++;
  return `Try to delete ${keyIn(object)}`;
}

async function lateInitialise({ random, site, judge }: Scene) {
  const objects = site.resources().filter((object) => !isTerminating(object) && !judge.isLateInitialised(object));
  const done: string[] = [];
  for (const object of random.some(objects, 0.6)) {
    const { apiVersion, kind, metadata } = object;
    const fields = random.some(site.nodeOf(object).type.lateFields, 0.6).reduce(merged, {});
    const identity = { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace } };
    judge.noteLateFields(await site.kube.apply(merged(identity, fields)), fields);
    done.push(`${keyIn(object)} ${JSON.stringify(fields)}`);
  }
  return `Another manager sets: ${done.join(", ")}`;
}

export async function addFinalizers({ random, site }: Scene) {
  const lasting = site.resources().filter((object) => !isTerminating(object));
  const objects = random.some(lasting, 0.7);
  for (const object of objects) await site.kube.patch(object, { metadata: { finalizers: [FINALIZER] } });
  return `Add a finalizer to: ${objects.map(keyIn).join(", ")}`;
}

async function finishDeletion({ random, site }: Scene) {
  const object = random.pick(site.resources().filter(isTerminating));
  await site.kube.patch(object, { metadata: { finalizers: null } });
  return `Finish deleting ${keyIn(object)}`;
}

/** A graph that reads a missing node is invalid. The first node stays too, since the rule may target it. */
function removable({ nodes }: Graph) {
  return nodes.slice(1).filter((node) => !nodes.some(({ reads }) => reads.includes(node)));
}

async function toggleNode({ random, site }: Scene) {
  const { inputs, graph } = site;
  const [back] = inputs.removed;
  inputs.removed = back ? [] : [random.pick(removable(graph)).id];
  await site.writeComposition();
  return back ? `Put ${back} back in the graph` : `Remove ${inputs.removed} from the graph`;
}

export async function restart({ site, judge, restartFunction }: Scene) {
  await restartFunction();
  // No graph reads this field. Changing it makes the history wait for an answer from the new process.
  await site.kube.patch(site.xr, { spec: { restarts: ++judge.counts.restarts } });
  return "Restart the function";
}
