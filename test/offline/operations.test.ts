import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crd, documentsIn, folder, graph, KEY, list, object, pipeline, thing, THING, xr } from "./run";

const OPS = "ops.crossplane.io/v1alpha1";
const specOf = (inputs: object[], step = {}) => ({
  mode: "Pipeline",
  pipeline: inputs.map((input, at) => ({ step: `s${at + 1}`, functionRef: { name: "any" }, input, ...step })),
});
const operation = (input: object | object[], step = {}) => ({
  apiVersion: OPS,
  kind: "Operation",
  metadata: { name: "op" },
  spec: specOf([input].flat(), step),
});
const templated = (kind: string, input: object | object[], spec: object) => ({
  ...operation(input),
  kind,
  spec: { ...spec, operationTemplate: { spec: specOf([input].flat()) } },
});
const cron = (input: object) => templated("CronOperation", input, { schedule: "* * * * *" });
const watch = (input: object | object[]) => templated("WatchOperation", input, { watch: THING });

const configMap = (data: object, name = "note") => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace: "prod" },
  data,
});
const noting = (data: object, rest = {}) => graph([{ id: "note", template: configMap(data) }], rest);
const patching = (patch: object) => graph([], { patches: [{ target: { ids: ["schema"] }, ...patch }] });
const testFile = (composition: string, ...tests: object[]) => ({
  apiVersion: "kro.fn.crossplane.io/v1alpha1",
  kind: "ResourceGraphTest",
  composition,
  tests: tests.map((test) => ({ name: "it", ...test })),
});

const IDENTITY = { ...THING, metadata: { name: "a", namespace: "prod", uid: "uid-a" } };
const WATCHED = {
  ...IDENTITY,
  spec: {
    size: 1,
    tier: "low",
    users: [
      { name: "ana", quota: 1 },
      { name: "bo", quota: 1 },
    ],
    rules: [{ port: 1, cidr: "x" }],
  },
  status: { phase: "Up" },
};
const INTEGER = { type: "integer" };
const STRING = { type: "string" };
const CRD = crd({
  spec: object(
    {
      size: { ...INTEGER, maximum: 10 },
      tier: STRING,
      users: {
        type: "array",
        items: object({ name: STRING, quota: INTEGER }),
        "x-kubernetes-list-type": "map",
        "x-kubernetes-list-map-keys": ["name"],
      },
      rules: { type: "array", items: object({ port: INTEGER, cidr: STRING }) },
    },
    { required: ["tier"] },
  ),
  status: object({ phase: STRING }),
});
const watching = (input: object | object[]) =>
  folder({ "op.yaml": watch(input), "a.yaml": WATCHED, "crd.yaml": CRD, "empty.yaml": "" });
const WATCH_ARGS = "@op.yaml -w @a.yaml -s @crd.yaml";
const sentIn = ({ stdout }) => documentsIn(stdout).slice(1);
const outputIn = ({ stdout }) => documentsIn(stdout)[0].status.pipeline[0].output;

describe("render", () => {
  test.each([operation, cron, watch])(
    "takes each kind, and prints the Operation and what it sends (%#)",
    async (make) => {
      const result = await folder({ "op.yaml": make(noting({ a: "b" }, { output: { n: "${1 + 1}" } })) })(
        "render @op.yaml",
      );
      expect(documentsIn(result.stdout)).toMatchObject([
        {
          kind: "Operation",
          metadata: { name: "op" },
          status: {
            appliedResourceRefs: [{ kind: "ConfigMap", name: "note", namespace: "prod" }],
            pipeline: [{ step: "s1", output: { n: 2 } }],
          },
        },
        configMap({ a: "b" }),
      ]);
    },
  );

  test("takes standard input, a file of Functions, and a file with a BOM and CRLF", async () => {
    const text = JSON.stringify(operation(noting({ a: "b" })), null, 1);
    const run = folder({
      "op.yaml": `\uFEFF${text.replaceAll("\n", "\r\n")}`,
      "fn.yaml": { apiVersion: "pkg.crossplane.io/v1", kind: "Function" },
    });
    expect(sentIn(await run("render -", { stdin: text }))).toEqual([configMap({ a: "b" })]);
    expect(sentIn(await run("render @op.yaml @fn.yaml"))).toEqual([configMap({ a: "b" })]);
  });

  test("leaves out what the cluster has already", async () => {
    const run = folder({ "op.yaml": operation(noting({ a: "b" })), "live.yaml": configMap({ a: "b", c: "d" }) });
    expect(sentIn(await run("render @op.yaml -e @live.yaml"))).toEqual([]);
  });

  test("sends one fragment for the patches of two steps", async () => {
    const run = watching([
      patching({ body: { spec: { size: 2 } } }),
      patching({ body: { spec: { tier: "${schema.status.phase}" } } }),
    ]);
    const result = await run(`render ${WATCH_ARGS} --strict`);
    expect([result.stderr, sentIn(result)]).toEqual(["", [{ ...IDENTITY, spec: { size: 2, tier: "Up" } }]]);
  });

  test("warns that a CronOperation has no watched object", async () => {
    const run = folder({ "op.yaml": cron(noting({ a: "${schema.metadata.name}" })), "it.yaml": WATCHED });
    expect((await run("render @op.yaml -w @it.yaml")).stderr).toContain("gives a CronOperation no watched object");
  });

  test("an empty file is a watched object that is gone", async () => {
    const result = await watching(noting({ a: "b" }))("render @op.yaml -w @empty.yaml");
    expect([result.code, sentIn(result)]).toEqual([0, []]);
    expect(result.stderr).toMatch(/^note: Step "s1": /);
  });

  test("runtime.now is --now, or else the clock", async () => {
    const run = folder({ "op.yaml": operation(graph([], { output: { at: "${runtime.now}" } })) });
    expect(outputIn(await run("render @op.yaml --now 2030-01-31T14:00:00.7+02:00"))).toEqual({
      at: "2030-01-31T12:00:00Z",
    });
    const before = Date.now() - 1000;
    expect(Date.parse(outputIn(await run("render @op.yaml")).at)).toBeGreaterThan(before);
  });

  test("says what the API server would refuse in the patched object, at the patch", async () => {
    const result = await watching(patching({ body: { spec: { size: "${schema.spec.size + 10}" } } }))(
      `render ${WATCH_ARGS} --strict`,
    );
    expect(result).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/op.yaml:1:\d+: error: Thing prod\/a: spec.size .*10/),
    });
  });

  test.each([
    ["render @op.yaml", "Give the watched object with --watched-resource."],
    ["render @op.yaml -w @two.yaml", "This is a second object"],
    ["render @op.yaml -w @xr.yaml", "The WatchOperation watches Thing of example.org/v1."],
    ["render @op.yaml --now tomorrow", '"tomorrow" is not a time'],
    ["render @op.yaml --now 2030-02-30T00:00:00Z", "is not a time"],
    ["render @op.yaml --simulate", "--simulate is for XRs"],
    ["plan @op.yaml --format json", "--format json is for XRs"],
    ["plan @op.yaml @two.yaml", "give other objects with --required-resources"],
    ["render @op.yaml @absent.yaml --now 2030-01-01T00:00:00Z", "absent.yaml"],
    ["render @ops.yaml", "This is a second Operation"],
    ["render @other.yaml", "No step of this Operation's pipeline"],
    ["render @xr.yaml @graph.yaml --now 2030-01-01T00:00:00Z", "are for an Operation"],
  ])("%s fails with: %s", async (line, message) => {
    const op = watch(noting({ a: "${schema.metadata.name}" }));
    const run = folder({
      "op.yaml": op,
      "ops.yaml": list(op, op),
      "other.yaml": operation({ kind: "Other" }),
      "two.yaml": list(WATCHED, WATCHED),
      "xr.yaml": xr(),
      "graph.yaml": graph([]),
    });
    const { code, stdout, stderr } = await run(line);
    expect([code > 0, stdout, stderr]).toEqual([true, "", expect.stringContaining(message)]);
  });

  test("an Operation that an XR composes is still one of its live resources", async () => {
    const composed = { ...operation(graph([])), metadata: { name: "op", annotations: { [KEY]: "job" } } };
    const run = folder({ "xr.yaml": list(xr(), composed), "composition.yaml": pipeline({ only: graph([]) }) });
    expect((await run("plan @xr.yaml @composition.yaml")).stdout).toContain("DELETE job (Operation op)");
  });
});

describe("plan", () => {
  test("masks a Secret's data where a patch or a template copies it, and the value that it replaces", async () => {
    const login = { apiVersion: "v1", kind: "Secret", metadata: { name: "login", namespace: "prod" } };
    const read = "${string(login.data.pin)}";
    const input = graph(
      [
        { id: "login", externalRef: login },
        { id: "note", template: configMap({ pin: read }) },
      ],
      {
        patches: [{ target: { ids: ["schema"] }, body: { spec: { tier: read } } }],
      },
    );
    const { stdout } = await watching(input)(`plan ${WATCH_ARGS} -e -`, {
      stdin: JSON.stringify({ ...login, stringData: { pin: "471" } }),
    });
    expect(stdout.match(/(pin|tier): .*/g)).toEqual(["pin: ***", "tier: *** -> ***"]);
  });

  test("shows the output, what is created, and the fields that change", async () => {
    const set = [
      { path: "spec.users[name=bo].quota", value: 5 },
      { path: "spec.rules", value: [{ port: 1 }] },
    ];
    const run = watching(noting({ a: "b" }, { patches: [{ target: { ids: ["schema"] }, set }], output: { n: 1 } }));
    expect(await run(`plan ${WATCH_ARGS} --fail-on-change`)).toEqual({
      code: 1,
      stderr: "error: 2 resources would be created, changed or deleted.\n",
      stdout: `? output s1
    "n": 1

+ create ConfigMap prod/note
    data:
      a: b
    metadata:
      name: note
      namespace: prod

~ change Thing prod/a
    - spec.rules[0].cidr: "x"
    ~ spec.users[1].quota: 1 -> 5

Plan: 1 to create, 1 to change.
`,
    });
  });

  const port = object({ name: STRING, port: INTEGER, protocol: { ...STRING, default: "TCP" } });
  const ports = {
    type: "array",
    items: port,
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["port", "protocol"],
  };
  const dns = (fields: object) => ({ ...IDENTITY, spec: fields });
  const deployment = (replicas: number, container: object, pod = {}) => ({
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web", namespace: "prod" },
    spec: { replicas, template: { spec: { ...pod, containers: [{ name: "web", ...container }] } } },
  });
  const UDP = { name: "udp", port: 53, protocol: "UDP" };
  const TCP = { name: "tcp", port: 53 };

  test.each([
    {
      rule: "an item that leaves a key to its default is not taken for one that names another",
      live: dns({ size: 1, ports: [UDP, { ...TCP, protocol: "TCP" }] }),
      template: dns({ size: 2, ports: [TCP, UDP] }),
      lines: ["~ spec.size: 1 -> 2"],
    },
    {
      rule: "such an item lands on the one that has the default",
      live: dns({ ports: [UDP, { ...TCP, protocol: "TCP" }] }),
      template: dns({ ports: [{ ...TCP, name: "new" }] }),
      lines: ['~ spec.ports[1].name: "tcp" -> "new"'],
    },
    {
      rule: "a default comes back in a list that is sent whole",
      live: dns({ size: 1, rules: [{ port: 1, protocol: "TCP" }] }),
      template: dns({ size: 2, rules: [{ port: 1 }] }),
      lines: ["~ spec.size: 1 -> 2"],
    },
    {
      rule: "what Kubernetes fills in, respells or drops is no change",
      live: deployment(1, { ports: [{ containerPort: 80, protocol: "TCP" }], resources: { limits: { cpu: "500m" } } }),
      template: deployment(
        2,
        { ports: [{ containerPort: 80 }], resources: { limits: { cpu: "0.5" } } },
        { hostNetwork: false },
      ),
      lines: ["~ spec.replicas: 1 -> 2"],
    },
    {
      rule: "an object that is given with no namespace is the one that its name finds",
      live: { ...configMap({ a: "old" }), metadata: { name: "note" } },
      template: configMap({ a: "new" }),
      lines: ['~ data.a: "old" -> "new"'],
    },
  ])("$rule, and a second run sends nothing", async ({ live, template, lines }) => {
    const steps = [{ assert: ["size(cluster) == 1"] }, { assert: ["size(resources) == 0"] }];
    const run = folder({
      "op.yaml": operation(graph([{ id: "it", template }])),
      "live.yaml": live,
      "crd.yaml": crd({ spec: object({ size: INTEGER, ports, rules: { type: "array", items: port } }) }),
      "tests.yaml": testFile("op.yaml", { requiredResources: ["live.yaml"], steps }),
    });
    expect((await run("plan @op.yaml -e @live.yaml -s @crd.yaml")).stdout.match(/(?<=^ {4}).*/gm)).toEqual(lines);
    expect((await run("test @tests.yaml -s @crd.yaml")).stdout).toContain("1 passed, 0 failed.");
  });
});

describe("check", () => {
  test("accepts a module that patches its ref, as only an Operation may", async () => {
    const ref = { id: "things", externalRef: { ...THING, metadata: { selector: {} } } };
    const patches = [{ target: { ids: ["things"] }, body: { spec: { size: 2 } } }];
    const module = {
      ...graph([ref], { patches, outputs: { count: "${size(things)}" } }),
      kind: "ResourceGraphModule",
      metadata: { name: "resize" },
    };
    expect(await folder({ "resize.yaml": module })("check --strict @resize.yaml")).toMatchObject({
      code: 0,
      stdout: "",
    });
  });

  test("warns of an optional field of the watched object, in an Operation's words", async () => {
    const { stdout } = await watching(noting({ a: "${string(schema.spec.size)}" }))("check @op.yaml @crd.yaml");
    expect(stdout).toContain("for an object without it the Operation fails");
  });

  test("types schema by the watched kind, status included", async () => {
    const { code, stdout } = await watching(noting({ a: "${schema.status.phase}", b: "${schema.spec.teir}" }))(
      "check @op.yaml @crd.yaml",
    );
    expect([code, stdout.match(/error: .*/g)]).toEqual([1, [expect.stringContaining("teir")]]);
  });

  test.each([
    ["a key that reads the spec", graph([{ id: "note", key: "${schema.spec.tier}", template: configMap({}) }])],
    ["a def that only the output reads", graph([{ id: "d", def: { n: 1 } }], { output: { n: "${d.n}" } })],
    ["a patch that sets one field of several required", patching({ body: { spec: { size: 2 } } })],
    [
      "a policy in a later step",
      [graph([]), graph([{ id: "note", lifecycle: { deletePolicy: "protect" }, template: configMap({}) }])],
    ],
    ["another function's step at the end", [noting({ a: "${schema.status.phase}" }), { kind: "Other" }]],
    [
      "a template with only some fields of an object",
      graph([{ id: "part", template: { ...IDENTITY, spec: { size: 2 } } }]),
    ],
    ["the time", noting({ at: "${string(runtime.now)}" })],
  ])("raises no alarm for %s", async (_, input) => {
    expect(await watching(input)("check --strict @op.yaml @crd.yaml")).toMatchObject({
      code: 0,
      stdout: "",
      stderr: expect.stringContaining("no mistakes"),
    });
  });

  test.each([
    ["a status", operation(graph([], { status: { a: 1 } })), "wrong-pipeline"],
    ["schema with no watch", cron(noting({ a: "${schema.metadata.name}" })), "schema"],
    ["a template with no name", operation(graph([thing("nameless")])), "name"],
    [
      "a template with no namespace",
      operation(graph([{ id: "note", template: { ...configMap({}), metadata: { name: "a" } } }])),
      "namespace",
    ],
    ["a patch that the watched kind refuses", watch(patching({ body: { spec: { size: 11 } } })), "spec.size"],
    ["the time in a Composition", pipeline({ only: noting({ at: "${string(runtime.now)}" }) }), "runtime.now"],
  ])("finds %s", async (_, document, word) => {
    const { code, stdout } = await folder({ "op.yaml": document, "crd.yaml": CRD })(
      "check --strict @op.yaml @crd.yaml",
    );
    expect([code, stdout.split("\n")[0]]).toEqual([1, expect.stringContaining(word)]);
  });
});

test("eval reads the watched object, the time and a template as it is rendered", async () => {
  const run = watching(noting({ a: "${schema.spec.tier}" }));
  const result = await run([
    "eval",
    "[schema.status.phase, note.data.a, string(runtime.now)]",
    ...WATCH_ARGS.split(" "),
    "--now",
    "2030-01-31T12:00:00Z",
  ]);
  expect(documentsIn(result.stdout)).toEqual([["Up", "low", "2030-01-31T12:00:00Z"]]);
});

test("graph draws an Operation, with states once it has objects", async () => {
  const run = watching(noting({ a: "${schema.status.phase}" }));
  expect((await run("graph @op.yaml -s @crd.yaml")).stdout).toMatch(/^flowchart LR\n.*note.*\]\n$/);
  expect((await run(`graph ${WATCH_ARGS}`)).stdout).toContain(":::rendered");
  expect(await run("graph @op.yaml -w @empty.yaml -s @crd.yaml")).toEqual(await run("graph @op.yaml -s @crd.yaml"));
});

test("bundle writes a module into a CronOperation, which then runs without the file", async () => {
  const module = {
    ...graph([{ id: "note", template: configMap({ a: "b" }) }]),
    kind: "ResourceGraphModule",
    metadata: { name: "notes" },
  };
  const run = folder({
    "op.yaml": cron(graph([{ id: "use", module: "notes" }], { imports: [{ name: "notes", from: "./notes.yaml" }] })),
    "notes.yaml": module,
  });
  const [bundled] = documentsIn((await run("bundle @op.yaml")).stdout);
  const [imported] = bundled.spec.operationTemplate.spec.pipeline[0].input.imports;
  delete imported.from;
  expect(sentIn(await folder({ "op.yaml": bundled })("render @op.yaml"))).toEqual([configMap({ a: "b" })]);
});

describe("test", () => {
  test("the Operation and the test in operations.md pass", async () => {
    const page = readFileSync(join(__dirname, "../../docs/operations.md"), "utf8");
    const [op, tests] = [...page.matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => text);
    expect((await folder({ "operation.yaml": op, "tests.yaml": tests })("test @")).stdout).toContain(
      "1 passed, 0 failed.",
    );
  });

  test("a step sees a keyed list as the step before it left it, and a snapshot holds what render prints", async () => {
    const steps = [
      { assert: ["cluster['Thing/prod/a'].spec.users.map(u, u.quota) == [1, 5]"], snapshot: "first.yaml" },
      { assert: ["size(resources) == 0"] },
    ];
    const run = folder({
      "op.yaml": watch(patching({ set: [{ path: "spec.users[name=bo].quota", value: 5 }] })),
      "a.yaml": WATCHED,
      "crd.yaml": CRD,
      "tests.yaml": testFile("op.yaml", { watchedResource: "a.yaml", steps }),
    });
    expect((await run("test @tests.yaml -s @crd.yaml --update")).stdout).toContain("1 passed, 0 failed.");
    expect(documentsIn(readFileSync(join(run.root, "first.yaml"), "utf8"))).toEqual(
      documentsIn((await run(`render ${WATCH_ARGS}`)).stdout),
    );
  });

  test.each([
    ["op.yaml", { now: "soon" }, {}, '"soon" is not a time'],
    ["op.yaml", {}, { simulate: true }, "This needs a test with an xr."],
    ["op.yaml", { xr: xr() }, {}, "A test of an Operation has no xr"],
    ["op.yaml", {}, { resources: { "Thing/b": null } }, "The cluster has no Thing/b."],
    ["graph.yaml", { xr: xr(), now: "2030-01-01T00:00:00Z" }, {}, "This needs a test with an Operation."],
    ["graph.yaml", {}, {}, "A test needs either an xr"],
    ["watch.yaml", {}, {}, "Give the watched object with watchedResource."],
  ])("%s with %j and %j fails with: %s", async (path, given, step, message) => {
    const run = folder({
      "op.yaml": operation(graph([])),
      "watch.yaml": watch(noting({ a: "${schema.metadata.name}" })),
      "graph.yaml": graph([]),
      "tests.yaml": testFile(path, { ...given, steps: [{ assert: ["true"], ...step }] }),
    });
    expect(await run("test @tests.yaml")).toMatchObject({ code: 1, stdout: expect.stringContaining(message) });
  });
});

describe.each(["Composition", "Operation"])("what a step of a %s is given", (kind) => {
  const step = {
    credentials: [{ name: "db", source: "Secret", secretRef: { namespace: "prod", name: "login" } }],
    requirements: {
      requiredResources: [{ requirementName: "peers", apiVersion: "v1", kind: "ConfigMap", matchLabels: {} }],
    },
  };
  const input = noting({
    password: "${runtime.credentials.db.password}",
    peers: "${runtime.required.peers.map(p, p.metadata.name).join()}",
  });
  const isXr = kind === "Composition";
  const composition = pipeline({});
  const run = folder({
    "xr.yaml": xr(),
    "it.yaml": isXr
      ? { ...composition, spec: { ...composition.spec, ...specOf([input], step) } }
      : operation(input, step),
    "login.yaml": {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "login", namespace: "prod" },
      stringData: { password: "abc" },
    },
    "plain.yaml": isXr
      ? { ...composition, spec: { ...composition.spec, ...specOf([noting({})], step) } }
      : operation(noting({}), step),
    "old.yaml": configMap({}),
    "failing.yaml": testFile("it.yaml", {
      xr: isXr ? "xr.yaml" : undefined,
      functionCredentials: ["login.yaml"],
      requiredResources: ["peers.yaml"],
      steps: [{ assert: ["resources.map(key, resources[key].data.password) == ['other']"], snapshot: "old.yaml" }],
    }),
    "peers.yaml": list(configMap({}, "y"), configMap({}, "x")),
    "tests.yaml": testFile("it.yaml", {
      xr: isXr ? "xr.yaml" : undefined,
      functionCredentials: ["login.yaml"],
      requiredResources: ["peers.yaml"],
      steps: [{ assert: ["resources.map(key, resources[key].data) == [{'password': 'abc', 'peers': 'xy'}]"] }],
    }),
  });
  const files = isXr ? "@xr.yaml @it.yaml" : "@it.yaml";
  const args = `${files} --function-credentials @login.yaml -e @peers.yaml`;

  test("is read by render, eval and test", async () => {
    expect(sentIn(await run(`render ${args}`))[0].data).toEqual({ password: "abc", peers: "xy" });
    expect(
      (await run(`eval runtime.credentials.db.password+string(size(runtime.required.peers)) ${args}`)).stdout,
    ).toBe("# string\nabc2\n");
    expect((await run("test @tests.yaml")).stdout).toContain("1 passed, 0 failed.");
  });

  test("is read by eval when the graph itself reads no credentials", async () => {
    const { stdout } = await run(`eval runtime.credentials.db.password ${args.replace("@it.yaml", "@plain.yaml")}`);
    expect(stdout).toBe("# string\nabc\n");
  });

  test("is masked in a false assertion and in a snapshot's diff", async () => {
    const { stdout } = await run("test @failing.yaml");
    expect(stdout).toContain('is ["***"]');
    expect(stdout).toContain("password: ***");
    expect(stdout).not.toMatch(/\babc\b/);
  });

  test("is masked by plan, however short the credential", async () => {
    expect((await run(`plan ${args}`)).stdout).toContain("password: ***");
  });

  test("is asked for by name when its Secret is missing", async () => {
    expect((await run(`render ${files}`)).stderr).toContain(
      "the Secret prod/login, which was not found. Give it with --function-credentials.",
    );
  });
});
