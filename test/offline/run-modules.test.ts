// The commands that run a graph, with the graph's nodes in modules.
import { around, importing, moduleOf, text, use } from "./modules";
import { crd, documentsIn, folder, graph, KEY, list, live, object, thing, xr, xrd } from "./run";

const OVER = { forEach: [{ team: ["a", "b"] }], keyPrefix: "${team}-" };
const when = (condition: string) => ({ includeWhen: [`\${${condition}}`] });

async function simulated(input: object, files = {}) {
  const flags = "crd.json" in files ? " -s @crd.json --xrd @xrd.json --strict" : "";
  const command = folder({ "g.json": input, "xr.json": xr(), "xrd.json": xrd(object({})), ...files });
  const { code, stdout, stderr } = await command(`render @xr.json @g.json --simulate${flags}`);
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/^note: Simulated[^\n]*\n$/) });
  const composed = documentsIn(stdout).slice(1);
  return Object.fromEntries(composed.map(({ metadata, spec }) => [metadata.annotations[KEY], spec]));
}

describe("--simulate", () => {
  const db = { id: "db", template: { ...thing("db").template, metadata: { name: "db" } } };
  const MADE_UP = expect.stringMatching(/^simulated-/);

  test("gives the nodes of each instance what is read through their outputs", async () => {
    const inner = {
      inputs: object({}),
      resources: [thing("db", {}, { readyWhen: ["${db.status.state == 'up'}"] })],
      outputs: { status: "${db.status}", password: "${runtime.connectionDetails(db).password}" },
    };
    const reader = thing("app", { hosts: "${m.map(one, one.status.host)}", passwords: "${m.map(one, one.password)}" });
    const { app } = await simulated(importing(around(inner), [reader, use("m", {}, OVER)]));
    expect(app).toEqual({ hosts: [MADE_UP, MADE_UP], passwords: [MADE_UP, MADE_UP] });
  });

  test("follows runtime.optional of a use that is written later", async () => {
    const module = { resources: [db], outputs: { db: "${db}" } };
    const reader = thing("app", { host: "${runtime.optional(m).?db.?status.?host}" });
    expect((await simulated(importing(module, [reader, use("m")]))).app).toEqual({ host: "simulated-db-host" });
  });

  test.each<[string, object, string, string, unknown]>([
    [
      "a field of it",
      { "x-kubernetes-preserve-unknown-fields": true },
      "db.status.net",
      "inputs.x.id",
      "simulated-db-id",
    ],
    ["its type", { type: "integer", minimum: 3 }, "db.status.size", "inputs.x", 3],
    ["its enum", { ...text, enum: ["gold"] }, "db.status.tier", "inputs.x", "gold"],
    ["its example", { ...text, pattern: "^vpc-", example: "vpc-1" }, "db.status.id", "inputs.x", "vpc-1"],
    [
      "a required field",
      object({ id: text, zone: text }, { required: ["zone"] }),
      "db.status.net",
      "inputs.x.id",
      "simulated-db-id",
    ],
  ])("makes up what an input takes: %s", async (_, x, given, read, want) => {
    const module = { inputs: object({ x }), resources: [thing("app", { v: `\${${read}}` })] };
    const specs = await simulated(importing(around(module), [db, use("m", { x: `\${${given}}` })]));
    expect(specs["m-inner-app"]).toEqual({ v: want });
  });

  test.each([
    [{}, "Up"],
    [{ phase: "Bound" }, "Bound"],
  ])("satisfies a comparison with an input: %j", async (given, want) => {
    const inputs = object({ phase: { ...text, default: "Up" } });
    const app = thing("app", { phase: "${db.status.phase}" }, when("db.status.phase == inputs.phase"));
    const specs = await simulated(importing({ inputs, resources: [db, app] }, [use("m", given)]));
    expect(specs["m-app"]).toEqual({ phase: want });
  });

  test.each(["m.id", "runtime.optional(m).?id"])("does not judge what is made up: %s", async (read) => {
    const files = { "crd.json": crd({ spec: object({ v: { ...text, maxLength: 3 } }), status: object({ id: text }) }) };
    const module = { resources: [db], outputs: { id: "${db.status.id}" } };
    const { app } = await simulated(importing(module, [use("m"), thing("app", { v: `\${${read}}` })]), files);
    expect(app).toEqual({ v: "simulated-db-id" });
  });
});

describe("secrets", () => {
  const SECRET = { apiVersion: "v1", kind: "Secret" };
  const login = { id: "login", externalRef: { ...SECRET, metadata: { name: "login" } } };
  const READ = "${string(login.data.password)}";
  // Too short to be known by its value, so only its origin can hide it.
  const given = { ...SECRET, metadata: { name: "login" }, data: { password: btoa("fish") } };
  const inner = {
    inputs: object({ x: text, y: { ...text, default: "plain" } }),
    resources: [thing("db", { x: "${inputs.x}", y: "${inputs.y}" })],
    outputs: { x: "${inputs.x}", y: "${inputs.y}" },
  };
  const passing = { ...around(inner), resources: [use("inner", { x: "${inputs.x}" })] };
  const reader = thing("app", { x: "${m[0].x}", y: "${m[0].y}" });
  const input = importing(passing, [login, use("m", { x: READ }, OVER), reader]);
  const files = { "g.json": input, "given.json": given };

  test("plan masks one that passes through inputs and outputs, and nothing else", async () => {
    const before = ["a-inner-db", "b-inner-db", "app"].map((key) => live(key, { spec: { x: "old", y: "old" } }));
    const command = folder({ ...files, "live.json": list(xr(), ...before) });
    const { stdout } = await command("plan @live.json @g.json -e @given.json");
    const changes = ["spec.x: *** -> ***", 'spec.y: "old" -> "plain"'];
    expect(stdout.match(/spec\.[xy].*/g)).toEqual([...changes, ...changes, ...changes]);
  });

  test("a verdict does not quote one, and is given once for all instances", async () => {
    const schema = crd({ spec: object({ x: { ...text, enum: ["a"] }, y: text }) });
    const command = folder({ ...files, "xr.json": xr(), "crd.json": schema });
    const { stderr } = await command("render @xr.json @g.json -e @given.json -s @crd.json");
    expect(stderr.match(/Thing "[\w-]+"/g)).toEqual(['Thing "app"', 'Thing "a-inner-db"']);
    expect(stderr).not.toContain("fish");
  });
});

test.each(["render @xr.json @g.json", "eval 1 @xr.json @g.json", "graph @g.json"])(
  "a mistake in a module that is imported twice is printed once: %s",
  async (line) => {
    const imports = ["lib", "again"].map((name) => ({ name, from: "lib.json" }));
    const module = moduleOf({ functions: [{ name: "f", body: "${nope}" }] });
    const { stderr } = await folder({ "g.json": graph([], { imports }), "lib.json": module, "xr.json": xr() })(line);
    expect(stderr.match(/\[[a-z-]+\]$/gm)).toEqual(["[unknown-name]"]);
  },
);

test("plan says why a module's resources go", async () => {
  const input = importing({ resources: [thing("db")] }, [use("m", {}, OVER), use("off", {}, when("false"))]);
  const command = folder({
    "g.json": input,
    "live.json": list(xr(), ...["a-db", "b-db", "c-db", "off-db"].map((key) => live(key))),
  });
  const { stdout } = await command("plan @live.json @g.json");
  expect(stdout).toMatch(/DELETE c-db .*\n +because it is no longer an item of "m\/db"/);
  expect(stdout).toMatch(/DELETE off-db .*\n +because .*"off", whose includeWhen \$\{false\} is false/);
});

test.each([
  ["one.name", "x!"],
  ["many.map(m, m.name).join()", "a!b!"],
  ["lib.shout('y')", "y!"],
  ["string(runtime.optional(off).hasValue())", '"false"'],
])("eval %s", async (expression, want) => {
  const module = {
    inputs: object({ name: { ...text, default: "x" } }),
    functions: [{ name: "shout", params: ["p"], body: "${p}!" }],
    outputs: { name: "${shout(inputs.name)}" },
  };
  const input = importing(module, [use("one"), use("many", { name: "${team}" }, OVER), use("off", {}, when("false"))]);
  const { stdout } = await folder({ "g.json": input, "xr.json": xr() })(["eval", expression, "@xr.json", "@g.json"]);
  expect(stdout).toBe(`# string\n${want}\n`);
});

describe("graph", () => {
  const inner = {
    inputs: object({ early: text, late: text }),
    resources: [thing("first", { v: "${inputs.early}" }), thing("last", { v: "${inputs.late}" })],
    outputs: { id: "${first.status.id}" },
  };
  const nesting = { ...around(inner), resources: [use("inner", { early: "${inputs.early}", late: "${inputs.late}" })] };
  const input = importing(nesting, [
    thing("vpc"),
    use("m", { early: "${vpc.status.id}", late: "${mid.status.id}" }, OVER),
    thing("mid", { v: "${m.map(one, one.id)}" }),
  ]);
  const draw = async (drawn: object, flags = "") =>
    (await folder({ "g.json": drawn, "xr.json": xr() })(`graph ${flags}@g.json`)).stdout;

  test("nests the uses, and goes from node to node with no circle", async () => {
    expect(await draw(input)).toBe(
      [
        "flowchart LR",
        '  s1_vpc["vpc<br/>Thing"]',
        '  s1_mid["mid<br/>Thing"]',
        '  subgraph s1_m["m: module lib[]"]',
        '    subgraph s1_m_inner["m/inner: module lib"]',
        '      s1_m_inner_first["m/inner/first<br/>Thing"]',
        '      s1_m_inner_last["m/inner/last<br/>Thing"]',
        "    end",
        "  end",
        "  s1_vpc --> s1_m_inner_first",
        "  s1_m_inner_first --> s1_mid",
        "  s1_mid --> s1_m_inner_last",
        "",
      ].join("\n"),
    );
  });

  test("draws clusters in DOT", async () => {
    expect(await draw(input, "--format dot ")).toMatch(
      /cluster_s1_m \{\n +label="m: module lib\[\]";\n +subgraph cluster_s1_m_inner \{\n[^}]*s1_m_inner_last /,
    );
  });

  test("shows a use that is excluded, and one that has no nodes", async () => {
    const drawing = await draw(importing({}, [use("m", {}, when("false"))]), "--format dot @xr.json ");
    expect(drawing).toMatch(/label="m: module lib, excluded";\n +s1_m \[shape=point, style=invis\]/);
  });

  test.each(["", "@xr.json "])("titles a module in place of a graph by its own name: graph %s", async (flags) => {
    const module = { ...graph([thing("vpc")]), kind: "ResourceGraphModule", metadata: { name: "network" } };
    expect(await draw(module, flags)).toContain('subgraph s1_module["module network"]');
  });

  test("splits a def that a module would close a circle with", async () => {
    const def = { id: "d", def: { early: "a", late: "${m.id}" } };
    const drawing = await draw(importing(inner, [def, use("m", { early: "${d.early}", late: "${d.late}" })]));
    expect(drawing.match(/(?<=\{\{")[\w.]+/g)).toEqual(["d.early", "d.late"]);
  });
});
