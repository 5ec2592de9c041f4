import { cli, folder, graph, list, live, object, pipeline, thing, xr, xrd } from "./run";

const GRAPH = graph(
  [
    { id: "names", def: { one: "${schema.metadata.name}", two: "${names.one}-2" } },
    thing("a", { name: "${names.two}" }),
    thing("end", { id: "${a.status.id}" }),
    thing("off", {}, { includeWhen: ["${false}"], dependsOn: ["a"] }),
  ],
  { functions: [{ name: "twice", params: ["v"], body: "${v + v}" }] },
);
const command = folder({
  "xr.json": xr(),
  "g.json": GRAPH,
  "o.json": live("a", { status: { port: 80 } }),
  "broken.json": graph([{ id: "d", def: { zero: 0 } }, thing("a", { n: "${1 / d.zero}" })]),
  "two.json": pipeline({ 'say "hi"': GRAPH, last: graph([]) }),
});

test.each([
  ["names.two", "@g.json", 0, "# string\napp-2\n", /^$/],
  ["${[twice(1)]}", "@g.json", 0, "# list(dyn)\n- 2\n", /^$/],
  ["a.status.port", "@g.json -o @o.json", 0, "# dyn (int)\n80\n", /^$/],
  ["a.status.id != ''", "@g.json --simulate", 0, "# bool\ntrue\n", /Simulated/],
  ["a.status.port", "@g.json", 1, "# dyn\n", /waits for "a" to exist/],
  ["off.spec", "@g.json", 1, "# dyn\n", /"off" is excluded/],
  ["1 + nams.one", "@g.json", 1, "", /^<expression>:1:5: error: .*Did you mean "names"/],
  ["'open", "@g.json", 1, "", /^<expression>:1:1: error: .*\[syntax\]/],
  ["d.zero", "@broken.json", 0, "# int\n0\n", /^$/],
  ["1", "@two.json --step none", 2, "", /--step must be one of/],
])("eval %s in %s", async (expression, rest, code, stdout, stderr) => {
  expect(await command(["eval", expression, "@xr.json", ...rest.split(" ")])).toEqual({
    code,
    stdout,
    stderr: expect.stringMatching(stderr),
  });
});

test("eval needs no files", async () => {
  expect((await cli(["eval", "7 / 2"])).stdout).toBe("# int\n3\n");
});

test("graph draws a def as one box, and dependsOn dashed", async () => {
  expect((await command("graph @g.json")).stdout.split("\n")).toEqual([
    "flowchart LR",
    '  s1_names{{"names<br/>def"}}',
    '  s1_a["a<br/>Thing"]',
    '  s1_end["end<br/>Thing"]',
    '  s1_off["off<br/>Thing"]',
    "  s1_names --> s1_a",
    "  s1_a --> s1_end",
    "  s1_a -.-> s1_off",
    "",
  ]);
});

test("graph shows states when it has an XR", async () => {
  const { stdout } = await command("graph @xr.json @g.json -o @o.json --format dot");
  expect(stdout.match(/\w+(?=", shape)/g)).toEqual(["nrendered", "nrendered", "nwaiting", "nexcluded"]);
});

test.each([
  ["mermaid", 'subgraph step1["say #34;hi#34;"]'],
  ["dot", 'label="say \\"hi\\"";'],
])("a step's name stays text in %s", async (format, want) => {
  expect((await command(`graph @two.json --format ${format}`)).stdout).toContain(want);
});

test.each(["render", "check", "plan", "test", "eval", "graph", "fn"])(
  "%s --help has an example, and takes schemas",
  async (name) => {
    const { code, stdout } = await cli([name, "--help"]);
    expect([
      code,
      stdout.includes(`Example:\n  resourcegraph ${name} `),
      stdout.includes("--required-schemas"),
    ]).toEqual([0, true, true]);
  },
);

test.each([
  ["help", "[options] [command]"],
  ["help plan", "plan [options]"],
])("%s prints the usage", async (line, usage) => {
  expect(await cli(line.split(" "))).toMatchObject({ code: 0, stdout: expect.stringContaining(usage) });
});

test.each([
  ["named by --xrd", "@g.json --xrd @xrd.json"],
  ["among the schemas", "@g.json -s @xrd.json"],
  ["in the graph's file", "@both.json"],
])("graph with no XR takes the types of an XRD %s", async (_, args) => {
  const [typo, definition] = [graph([thing("a", { size: "${schema.spec.sise}" })]), xrd(object({ size: {} }))];
  const files = { "g.json": typo, "xrd.json": definition, "both.json": list(definition, typo) };
  expect(await folder(files)(`graph ${args}`)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("[unknown-field]"),
  });
});

test("graph with no XR does not take it for the kind of another XRD among the schemas", async () => {
  const own = xrd(object({ size: {} }));
  const other = xrd(object({ colour: {} }));
  other.spec.names = { kind: "Other", plural: "others" };
  const files = { "both.json": list(own, graph([thing("a", { size: "${schema.spec.size}" })])), "other.json": other };
  expect(await folder(files)("graph @both.json -s @other.json")).toMatchObject({ code: 0, stderr: "" });
});
