import { play } from "../support/graphs";
import { LARGE } from "./large-graphs";

test.each(LARGE)("renders %s", (_, count, scene) => {
  const { keys, messages } = play(scene());
  expect([keys.length, messages]).toStrictEqual([count, ""]);
});
