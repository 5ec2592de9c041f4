import { play } from "../support/graphs";
import { RUNAWAYS } from "./large-graphs";

// A smaller budget shows as well that each kind of work is charged. The benchmark runs these with the real one.
const OPTIONS = { budget: 2_000_000 };

const pastOnlyTheResponseSize = ([, mention]) => mention.includes("4 MiB");

test.each(RUNAWAYS.filter((row) => !pastOnlyTheResponseSize(row)))("refuses %s: %s", (_, mention, scene) => {
  expect(play(scene(), OPTIONS)).toMatchObject({ fatal: true, messages: expect.stringContaining(mention) });
});
