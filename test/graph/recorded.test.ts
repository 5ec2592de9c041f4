// Each row's `recorded` is the answer of function-kro 519fd9b with omit() on. Where we differ, it has `ours` and `why`.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { play } from "../support/graphs";

const rows = readFileSync(join(__dirname, "fixtures/recorded.jsonl"), "utf8")
  .trimEnd()
  .split("\n")
  .map((line) => JSON.parse(line));

test.each(rows)("$rule", ({ graph, spec, xr, live, cluster, desired, recorded, ours }) => {
  const { fatal, resources, ready, status } = play({ graph, spec, xr, live, cluster, desired });
  const want = ours ?? recorded;
  expect(fatal ? { fatal } : { resources, ready, status }).toEqual(want.fatal ? want : { ready: {}, ...want });
});
