import { play } from "../support/graphs";
import { LARGE, RUNAWAYS } from "./large-graphs";

test.each(RUNAWAYS)("refuses %s: %s", (_, mention, scene) => {
  expect(play(scene())).toMatchObject({ fatal: true, messages: expect.stringContaining(mention) });
});

test.each(LARGE)("renders %s", (_, count, scene) => {
  const { keys, messages } = play(scene());
  expect([keys.length, messages]).toStrictEqual([count, ""]);
});
