// Plays one seed's history, and says what went wrong in it.
import { setTimeout as sleep } from "node:timers/promises";
import { stringify } from "yaml";
import { seeded } from "../../model/random";
import { stepsOf } from "./composition";
import { addFinalizers, firstInputs, lastEvents, nextEvent, restart, type Event, type Scene } from "./events";
import { randomGraph } from "./graph";
import { Judge } from "./judge";
import type { Mirror } from "./mirror";
import { Site } from "./site";

const RANDOM_EVENTS = 8;
/** A restart holds up every history that is running, and each of them meets the new process, so few need to ask for one. */
const SEEDS_PER_RESTART = 10;
const QUIET_MS = 1500;
/** An event has failed once the XR has been quiet and wrong this many times. Crossplane's longest backoff is shorter. */
const MAX_QUIET_SPELLS = 30;
const TIMEOUT_MS = 180_000;
/** Crossplane replays a refused deletion two seconds after the Usage has gone. */
const REPLAY_MS = 2500;

export async function playHistory(seed: number, plane, mirror: Mirror, restartFunction: () => Promise<void>) {
  const random = seeded(seed);
  const site = new Site(plane.kube, mirror, randomGraph(random), firstInputs(random));
  const judge = new Judge(site);
  const scene = { plane, random, site, judge, restartFunction };
  const log: string[] = [];
  try {
    for (const event of eventsOf(scene, seed)) {
      log.push(await event(scene));
      judge.beginEvent();
      await settle(scene);
      judge.endEvent();
    }
    return { counts: judge.counts };
  } catch (error) {
    return { counts: judge.counts, failure: reportOf(seed, site, log, error) };
  } finally {
    await site.delete();
  }
}

/** Each event is chosen once the one before has settled. */
function* eventsOf(scene: Scene, seed: number): Generator<Event> {
  const { site, random } = scene;
  yield () => site.create().then(() => `Create the XR: ${JSON.stringify(site.inputs.spec)}`);
  if (site.graph.orderedDeletion && random.chance(0.5)) yield addFinalizers;
  const restartAt = seed % SEEDS_PER_RESTART === 0 ? random.between(1, RANDOM_EVENTS - 1) : undefined;
  for (let index = 0; index < RANDOM_EVENTS; index++) {
    if (index === restartAt) yield restart;
    yield nextEvent(scene);
  }
  yield* lastEvents(scene);
  if (site.graph.orderedDeletion) yield () => sleep(REPLAY_MS, "Wait for any replayed deletion");
}

/** Waits until the XR is at rest and as the oracle says. Throws at once on a harm that waiting cannot mend. */
async function settle({ plane, site, judge }: Scene) {
  const deadline = Date.now() + TIMEOUT_MS;
  let quietSpells = 0;
  for (;;) {
    const harms = [...judge.harms()];
    if (harms.length > 0) throw new Error(harms.join("\n"));
    if (await site.writeStatuses()) continue;
    const unsettled = site.whyUnsettled(judge.forecast.rule);
    const problems = [...(unsettled ? [unsettled] : []), ...judge.differences()];
    if (problems.length === 0) {
      if (await site.isMirrorCurrent()) return;
      continue;
    }
    if (quietSpells >= MAX_QUIET_SPELLS || Date.now() > deadline) throw new Error(problems.join("\n"));
    if (await site.mirror.changesWithin(site.namespace, QUIET_MS)) continue;
    // Nothing tells Crossplane that a ref has changed, or that a resource which it has deleted is gone.
    await plane.poke(site.xr);
    quietSpells++;
  }
}

function reportOf(seed: number, site: Site, log: string[], error: Error) {
  return [
    `Seed ${seed}: ${error.message}`,
    `To replay it: SEED=${seed} HISTORIES=1 npm run test:e2e -- histories.e2e`,
    "Events:",
    ...log.map((line, index) => `  ${index}. ${line}`),
    `Conditions of the XR in ${site.namespace}:`,
    ...site.conditions().map(({ type, status, message = "" }) => `  ${type}=${status} ${message}`),
    "Steps:",
    stringify(stepsOf(site.graph, []), { lineWidth: 0 }),
  ].join("\n");
}
