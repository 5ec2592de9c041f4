import { KINDS } from "../engine/health-cases";
import { documentsIn, folder, graph, KEY, live, thing, xr } from "./run";

const cases = KINDS.flatMap(([type, , unhealthy]) =>
  [undefined, ...unhealthy].map((before) => [type, before] as const),
);

test.each(cases)("--simulate makes %s healthy, starting from %j", async (type, before) => {
  const [apiVersion, kind] = type.split(" ");
  const template = { apiVersion, kind, ...(before && "spec" in before && { spec: before.spec }) };
  const command = folder({
    "xr.json": xr(),
    "g.json": graph([{ id: "a", template }, thing("b", {}, { dependsOn: ["a"] })]),
    "live.json": live("a", { ...before, apiVersion, kind }),
  });
  const { stdout } = await command(`render @xr.json @g.json --simulate${before ? " -o @live.json" : ""}`);
  expect(documentsIn(stdout).map(({ metadata }) => metadata.annotations?.[KEY])).toContain("b");
});
