import { replica, RELEASES, runStep, viewOf, type Step } from "../support/pipeline";
import { LOOPING } from "./fixtures";
import { chain, KINDS, TTL, warmedBy } from "./ref-chain";

/** Every way to share the calls of a loop among a warm replica, one that starts cold, and ones that are always cold. */
function* schedules(step: Step) {
  const { calls } = RELEASES[step.release!];
  const warm = warmedBy(step);
  const lastRequired = runStep(step).response.requirements;
  for (const staysCold of [true, false]) {
    const played = new Set<string>();
    for (let bits = 0; bits < 2 ** calls; bits++) {
      const order = bits.toString(2).padStart(calls, "0");
      if ([...played].some((prefix) => order.startsWith(prefix))) continue;
      const cold = replica(TTL);
      // Its answer has gone to another replica once, so the next time that it asks, it starts a relay.
      if (!staysCold) runStep(step, (call) => (call === 0 ? cold : replica(TTL)));
      const run = runStep({ ...step, lastRequired }, (call) =>
        order[call] === "1" ? warm : staysCold ? replica(TTL) : cold,
      );
      played.add(order.slice(0, run.responses.length));
      yield run;
    }
  }
}

const chains = LOOPING.flatMap((release) =>
  Object.keys(KINDS).flatMap((kinds) => [0, 1, 2, 3, 4].map((depth) => ({ release, kinds, depth }))),
);

test.each(chains)("on $release, with $kinds and refs $depth deep, any order of replicas gives one result", (row) => {
  const step = chain(row.depth, row.release, row.kinds);
  const cold = viewOf(runStep(step).response);
  expect(cold.resources.out.spec).toEqual({ value: `link${row.depth}` });
  expect(cold.context).toEqual({ given: true, seen: 1 });
  for (const { response, responses } of schedules(step)) {
    expect(viewOf(response)).toEqual(cold);
    expect(response.meta.ttl.seconds).toBe(60);
    for (const each of responses) expect(viewOf(each).keys).toEqual(["out"]);
  }
});
