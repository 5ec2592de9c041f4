// Random graphs and histories on the real control plane. HISTORIES says how many to play, and SEED is the first one's seed.
import { ControlPlane } from "./harness/control-plane";
import { OURS } from "./harness/functions";
import { playHistory } from "./histories/history";
import { noCounts } from "./histories/judge";
import { BUILT_IN, CUSTOM, SITE, USAGE } from "./histories/kinds";
import { Mirror } from "./histories/mirror";

const DEFAULT_HISTORIES = 12;
const HISTORIES = Number(process.env.HISTORIES ?? DEFAULT_HISTORIES);
const FIRST_SEED = Number(process.env.SEED ?? 1);
const AT_ONCE = 16;
const REPORT_EVERY = 25;
const TIMEOUT_MS = 300_000 + HISTORIES * 30_000;

const plane = new ControlPlane(process.env.CONTROL_PLANE_FOLDER);
const mirror = new Mirror();
let lastRestart: Promise<void> = Promise.resolve();

/** All the histories share one process, so their restarts take turns. */
function restartFunction() {
  lastRestart = lastRestart.then(async () => {
    await plane.killFunctions();
    await plane.startFunction(OURS);
  });
  return lastRestart;
}

beforeAll(async () => {
  await plane.startFunction(OURS);
  await mirror.start(plane.kube, [SITE, USAGE, ...CUSTOM, ...BUILT_IN]);
});

afterAll(async () => {
  mirror.stop();
  await plane.killFunctions();
});

test(
  `nothing live is deleted, changed or wedged by accident in ${HISTORIES} random histories`,
  async () => {
    const seeds = Array.from({ length: HISTORIES }, (_, index) => FIRST_SEED + index).values();
    const totals = noCounts();
    const failedSeeds: number[] = [];
    let played = 0;
    const playRemaining = async () => {
      for (const seed of seeds) {
        const { counts, failure } = await playHistory(seed, plane, mirror, restartFunction);
        for (const name of Object.keys(totals)) totals[name] += counts[name];
        if (failure !== undefined) {
          failedSeeds.push(seed);
          process.stderr.write(`${failure}\n`);
        }
        played++;
        if (played % REPORT_EVERY === 0 || played === HISTORIES) {
          process.stderr.write(`${played} histories from seed ${FIRST_SEED}: ${JSON.stringify(totals)}\n`);
        }
      }
    };
    await Promise.all(Array.from({ length: AT_ONCE }, playRemaining));

    expect(failedSeeds).toEqual([]);
    // A replay of a few histories need not meet everything.
    const neverMet = Object.keys(totals).filter((name) => totals[name] === 0);
    if (HISTORIES >= DEFAULT_HISTORIES) expect(neverMet).toEqual([]);
  },
  TIMEOUT_MS,
);
