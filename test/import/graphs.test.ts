// What an imported graph looks like, and what it does with more than one resource.
import { crd, live, object, pipeline, THING } from "../offline/run";
import { imported, native, patchStep, withFunction, XRD } from "./compositions";
import { combine, copy, format, FULL_SPEC, through } from "./patch-rules";

const thing = (name: string | undefined, patches: object[] = [], rest = {}) => ({
  name,
  base: THING,
  patches,
  ...rest,
});
const REQUIRED = { policy: { fromFieldPath: "Required" } };
const toStatus = (toFieldPath = "status.id", fromFieldPath = "status.id") => ({
  type: "ToCompositeFieldPath",
  fromFieldPath,
  toFieldPath,
});
const fromStatus = (rest = {}, fromFieldPath = "status.id") => ({ fromFieldPath, toFieldPath: "spec.x", ...rest });
const withId = (key: string, id = `${key}-1`) => live(key, { status: { id } });
const ENVIRONMENT = "apiextensions.crossplane.io/environment";

test("ids come from the names, and keys stay", async () => {
  const names = ["DB-subnet_group", "dbSubnetGroup", "namespace", "json", "7", "a-${b}"];
  const { graph, render } = await imported(withFunction(names.map((name) => thing(name))));
  expect(graph.resources.map(({ id }) => id)).toEqual([
    "dbSubnetGroupThing",
    "dbSubnetGroup",
    "namespaceThing",
    "jsonThing",
    "thing",
    "aB",
  ]);
  expect(Object.keys((await render({})).resources).sort()).toEqual(names.toSorted());
});

test("a read is plain where the field is always set or is required", async () => {
  const patches = [
    copy("tier", "a"),
    copy("name", "b"),
    copy("other", "c", REQUIRED),
    combine("%s-%s", ["tier", "name"]),
  ];
  const { node } = await imported(withFunction([thing("a", patches)]));
  expect(node("a").template.spec).toEqual({
    a: "${schema.spec.tier}",
    b: "${schema.spec.?name}",
    c: "${schema.spec.other}",
    x: "${schema.spec.tier}-${schema.spec.?name}",
  });
});

test.each([withFunction, native])("an optional patch writes to a base's empty metadata (%#)", async (composition) => {
  const patches = [{ fromFieldPath: "spec.name", toFieldPath: "metadata.labels.app" }];
  const { render } = await imported(composition([thing("a", patches, { base: { ...THING, metadata: null } })]));
  expect((await render({ name: "shop" })).resources.a.metadata.labels.app).toBe("shop");
});

test("a base whose metadata is no map is refused", async () => {
  const result = await imported(withFunction([thing("a", [], { base: { ...THING, metadata: "shop" } })]));
  expect(result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("metadata") });
});

test("a required patch that a later one overwrites still holds its resource back", async () => {
  const { render } = await imported(withFunction([thing("a", [copy("name", "x", REQUIRED), copy("tier")])]));
  expect((await render({})).resources).toEqual({});
  expect((await render({}, [live("a")])).resources.a).toBeDefined();
  expect((await render(FULL_SPEC)).resources.a.spec).toEqual({ x: "gold" });
});

test("a table and a repeated computation each become one def", async () => {
  const patches = [
    through("tier", { type: "map", map: { gold: "large" } }, format("a-prefix-that-is-long-enough-to-name-%s")),
  ];
  const { graph, render } = await imported(withFunction(["a", "b", "c"].map((name) => thing(name, patches))));
  expect(graph.resources.slice(0, 3)).toEqual([
    { id: "xByTier", def: { gold: "large" } },
    { id: "common", def: { x: "a-prefix-that-is-long-enough-to-name-${xByTier[schema.spec.tier]}" } },
    { id: "a", template: { ...THING, spec: { x: "${common.x}" } } },
  ]);
  expect((await render({})).resources.c.spec.x).toBe("a-prefix-that-is-long-enough-to-name-large");
});

test("a patch set stays in one place, but for a resource that has its own say", async () => {
  const use = { type: "PatchSet", patchSetName: "usual" };
  const resources = [
    ...["a", "b", "c"].map((name) => thing(name, [use])),
    thing("d", [use, copy("other", "ref.name")]),
  ];
  const { graph, render } = await imported(
    withFunction(resources, { patchSets: [{ name: "usual", patches: [copy("name", "ref.name")] }] }),
  );
  expect(graph.patches).toEqual([
    { target: { ids: ["a", "b", "c"] }, body: { spec: { ref: { name: "${schema.spec.?name}" } } } },
  ]);
  const specsFor = async (spec: object) =>
    Object.values((await render(spec)).resources).map(({ spec }) => spec?.ref.name);
  expect(await specsFor(FULL_SPEC)).toEqual(["Café-db", "Café-db", "Café-db", "web"]);
  expect(await specsFor({})).toEqual([undefined, undefined, undefined, undefined]);
});

describe("a value that passes through the XR's status", () => {
  const writer = (rest = {}) => thing("db", [toStatus()], rest);
  const checked = { readinessChecks: [{ type: "MatchTrue", fieldPath: "status.up" }] };
  const THROUGH = "${runtime.observed.composite.status.id}";
  test.each([
    [
      "is read directly if it is required",
      withFunction([writer(), thing("app", [fromStatus(REQUIRED)])]),
      "${db.status.id}",
      [],
    ],
    [
      "is read without a wait if it is optional",
      withFunction([writer(), thing("app", [fromStatus()])]),
      "${runtime.optional(db).status.id}",
      [],
    ],
    [
      "stays if Crossplane kept it there",
      native([writer(), thing("app", [fromStatus()])]),
      "${runtime.observed.composite.?status.id}",
      ["better-form"],
    ],
    [
      "stays if the reader would wait for readiness",
      withFunction([writer(checked), thing("app", [fromStatus(REQUIRED)])]),
      THROUGH,
      ["better-form"],
    ],
    ["stays in a cycle", withFunction([thing("app", [toStatus(), fromStatus(REQUIRED)])]), THROUGH, ["better-form"]],
    [
      "stays if two write it",
      withFunction([writer(), thing("b", [toStatus()]), thing("app", [fromStatus(REQUIRED)])]),
      THROUGH,
      [],
    ],
    [
      "stays if another step may write it",
      pipeline({ a: patchStep([writer(), thing("app", [fromStatus(REQUIRED)])]), b: {} }),
      THROUGH,
      ["better-form"],
    ],
  ])("%s", async (_, composition, read, notes) => {
    const { node, codes } = await imported(composition);
    expect([node("app").template.spec.x, codes]).toEqual([read, notes]);
  });
});

test("of two writers of the status, the later that has a value wins", async () => {
  const { render } = await imported(withFunction([thing("a", [toStatus()]), thing("b", [toStatus()])]));
  expect((await render({}, [withId("a")])).xr.status.id).toBe("a-1");
  expect((await render({}, [withId("a"), withId("b")])).xr.status.id).toBe("b-1");
});

test("no element of a list in the status moves up", async () => {
  const { render } = await imported(
    withFunction(["a", "b"].map((name, i) => thing(name, [toStatus(`status.ids[${i}]`)]))),
  );
  expect((await render({}, [withId("b")])).xr.status.ids).toBeUndefined();
  expect((await render({}, [withId("a"), withId("b")])).xr.status.ids).toEqual(["a-1", "b-1"]);
});

test("a status that is copied whole is written field by field", async () => {
  const { render } = await imported(withFunction([thing("a", [toStatus("status", "status")])]));
  expect((await render({}, [withId("a")])).xr.status.id).toBe("a-1");
});

test.each([
  [[], undefined],
  [[{ type: "MatchCondition", matchCondition: { type: "Ready", status: "True" } }], undefined],
  [[{ type: "None" }], ["${true}"]],
  [
    [
      { type: "NonEmpty", fieldPath: "status.id" },
      { type: "MatchFalse", fieldPath: "status.down" },
    ],
    ["${a.?status.id.hasValue()}", "${!a.status.down}"],
  ],
  [[{ type: "MatchString", fieldPath: "status.state", matchString: "up" }], ['${a.status.state == "up"}']],
  [[{ type: "MatchInteger", fieldPath: "status.code", matchInteger: 2 }], ["${a.status.code == 2}"]],
  [
    [{ type: "MatchCondition", matchCondition: { type: "Up", status: "Unknown" } }],
    ['${runtime.condition(a, "Up").status in ["", "Unknown"]}'],
  ],
])("the readiness checks %j become %j", async (readinessChecks, readyWhen) => {
  const { graph, node } = await imported(native([thing("a", [], { readinessChecks })]));
  expect([node("a").readyWhen, graph.options]).toEqual([readyWhen, readyWhen ? undefined : { autoReady: true }]);
});

test("a kind with a health rule of its own keeps the default check", async () => {
  const { node } = await imported(native([{ name: "a", base: { apiVersion: "v1", kind: "ConfigMap" } }]));
  expect(node("a").readyWhen).toEqual(['${runtime.condition(a, "Ready").status == "True"}']);
});

test("MatchInteger never passes in the function, and a note says so", async () => {
  const readinessChecks = [{ type: "MatchInteger", fieldPath: "status.code", matchInteger: 2 }];
  const { node, codes } = await imported(withFunction([thing("a", [], { readinessChecks })]));
  expect([node("a").readyWhen, codes]).toEqual([["${false}"], ["kept-mistake"]]);
});

test("mode: Resources infers a connection detail's type and name", async () => {
  const connectionDetails = [
    { fromConnectionSecretKey: "a.b" },
    { name: "port", value: "1" },
    { name: "uid", fromFieldPath: "metadata.uid" },
  ];
  const { graph } = await imported(native([thing("db", [], { connectionDetails })]));
  expect(graph.connectionDetails).toEqual({
    "a.b": '${runtime.connectionDetails(db)["a.b"]}',
    port: "1",
    uid: "${db.metadata.uid}",
  });
  expect(graph.writeConnectionSecretToRef).toBeUndefined();
});

test("an XR of Crossplane 2 keeps its Secret, with the key and all the details that there are", async () => {
  const detail = (name: string) => ({ name, type: "FromFieldPath", fromFieldPath: `status.${name}` });
  const composition = withFunction([thing("db", [], { connectionDetails: ["id", "hosts", "absent"].map(detail) })], {
    writeConnectionSecretToRef: {
      name: "usual",
      namespace: "prod",
      patches: [{ fromFieldPath: "spec.other", toFieldPath: "name" }],
    },
  });
  const xrd = { ...XRD, apiVersion: "apiextensions.crossplane.io/v2", spec: { ...XRD.spec, scope: "Cluster" } };
  const { render } = await imported(composition, "", { "xrd.yaml": xrd });
  const { resources } = await render(FULL_SPEC, [live("db", { status: { id: "a", hosts: ["b"] } })]);
  expect(resources["app-connection-secret"]).toMatchObject({ metadata: { name: "web", namespace: "prod" } });
  expect(resources["app-connection-secret"].data).toEqual({ id: btoa("a"), hosts: btoa('["b"]') });
});

describe("the environment", () => {
  const write = (fromFieldPath: string) => ({ type: "ToEnvironmentFieldPath", fromFieldPath, toFieldPath: "db.id" });
  const read = (rest = {}) => ({
    type: "FromEnvironmentFieldPath",
    fromFieldPath: "db.id",
    toFieldPath: "spec.x",
    ...rest,
  });

  test("is seen as written only below its writer, and by later steps", async () => {
    const first = patchStep([
      thing("above", [read()]),
      thing("db", [write("status.id")]),
      thing("below", [read(REQUIRED)]),
    ]);
    const { render } = await imported(pipeline({ first, second: patchStep([thing("later", [read()])]) }));
    expect(Object.keys((await render({})).resources)).toEqual(["above", "db", "later"]);
    const { resources } = await render({}, [withId("db")], `--context-values ${ENVIRONMENT}={"db":{"id":"given"}}`);
    expect(["above", "below", "later"].map((key) => resources[key].spec.x)).toEqual(["given", "db-1", "db-1"]);
  });

  test("gets what has been rendered so far, with mode: Resources", async () => {
    const { node } = await imported(
      native([thing("db", [copy("tier"), write("spec.x")]), thing("app", [read(REQUIRED)])]),
    );
    expect(node("app").template.spec.x).toBe("${schema.spec.tier}");
  });

  test("fails the step if it lacks what it requires", async () => {
    const environment = { patches: [{ fromFieldPath: "spec.name", toFieldPath: "db.id", ...REQUIRED }] };
    const { render } = await imported(withFunction([thing("app", [read()])], { environment }));
    expect(await render({})).toMatchObject({ code: 1, stderr: expect.stringContaining("The XR needs spec.name.") });
    expect((await render(FULL_SPEC)).resources.app.spec.x).toBe("Café-db");
  });
});

describe("a resource with no base", () => {
  const patches = [
    copy("other", "a.b"),
    copy("zones", "zones", { policy: { toFieldPath: "AppendArray" } }),
    copy("name", "rules[1].host"),
    toStatus(),
  ];

  test("patches what an earlier step composes", async () => {
    const base = { ...THING, spec: { zones: ["c"], rules: [{ host: "x" }, { port: 1 }] } };
    const { render } = await imported(
      pipeline({ first: patchStep([{ name: "a", base }]), second: patchStep([{ name: "a", patches }]) }),
    );
    expect((await render({})).resources.a.spec).toEqual(base.spec);
    const { resources, xr } = await render(FULL_SPEC, [withId("a")]);
    expect(resources.a.spec).toEqual({
      a: { b: "web" },
      zones: ["c", "a", "b"],
      rules: [{ host: "x" }, { port: 1, host: "Café-db" }],
    });
    expect(xr.status.id).toBe("a-1");
  });

  test("is left to an auto-ready step, if another function composes it", async () => {
    const { steps, codes } = await imported(pipeline({ first: {}, second: patchStep([{ name: "a", patches }]) }));
    expect([steps.at(-1).functionRef.name, codes]).toEqual(["function-auto-ready", ["before-switch"]]);
  });

  test("cannot have checks of its own", async () => {
    const second = patchStep([{ name: "a", readinessChecks: [{ type: "None" }] }]);
    expect(await imported(pipeline({ first: {}, second }))).toMatchObject({
      code: 1,
      stdout: "",
      codes: ["cannot-import"],
    });
  });
});

describe("with the kind's schema", () => {
  const schemas = { "crd.yaml": crd({ spec: object({ x: { type: "integer" } }) }) };

  test("a type that only the API server would accept is left to it", async () => {
    const { node } = await imported(native([thing("a", [copy("ratio")])]), "-s @crd.yaml", schemas);
    expect(node("a").template.spec.x).toBe("${dyn(schema.spec.?ratio)}");
  });

  test("a field that it lacks is an error", async () => {
    const result = await imported(native([thing("a", [copy("name", "y")])]), "-s @crd.yaml", schemas);
    expect(result).toMatchObject({ code: 1, stdout: "", codes: ["cannot-import"] });
  });
});

test("an XR of Crossplane 2 has no Secret until there is a detail", async () => {
  const connectionDetails = [{ name: "id", type: "FromFieldPath", fromFieldPath: "status.id" }];
  const xrd = { ...XRD, apiVersion: "apiextensions.crossplane.io/v2", spec: { ...XRD.spec, scope: "Cluster" } };
  const composition = withFunction([thing("db", [], { connectionDetails })], {
    writeConnectionSecretToRef: { name: "usual", namespace: "prod" },
  });
  const { render } = await imported(composition, "", { "xrd.yaml": xrd });
  expect(Object.keys((await render({}, [live("db")])).resources)).toEqual(["db"]);
  expect((await render({}, [withId("db")])).resources["app-connection-secret"]).toMatchObject({
    metadata: { name: "usual" },
    data: { id: btoa("db-1") },
  });
});

test("a status list does not wait for a writer that may never be created", async () => {
  const optional = thing("b", [copy("name", "x", REQUIRED), toStatus("status.ids[1]")]);
  const { render } = await imported(withFunction([thing("a", [toStatus("status.ids[0]")]), optional]));
  expect((await render({})).xr.status.ids).toBeUndefined();
  expect((await render({}, [withId("a")])).xr.status.ids).toEqual(["a-1"]);
  expect((await render(FULL_SPEC, [withId("a"), withId("b")])).xr.status.ids).toEqual(["a-1", "b-1"]);
});

test("a status field may be copied whole and then have a part written", async () => {
  const patches = [toStatus("status.detail", "status.detail"), toStatus("status.detail.id")];
  const { render } = await imported(withFunction([thing("a", patches)]));
  expect((await render({}, [withId("a")])).xr.status.detail).toEqual({ id: "a-1" });
});

test("a required patch does not hold back what an earlier step composes", async () => {
  const second = patchStep([{ name: "a", patches: [copy("name", "x", REQUIRED), copy("tier", "y")] }]);
  const { render } = await imported(pipeline({ first: patchStep([thing("a")]), second }));
  expect((await render({})).resources.a.spec).toEqual({ y: "gold" });
});

test("a repeated computation may read text that has a def", async () => {
  const team = combine("%s-%s", ["name", "other"], { toFieldPath: "spec.x.team" });
  const base = { ...THING, spec: { x: { team: "none" } } };
  const merging = [team, copy("moreTags", "x", { policy: { toFieldPath: "ForceMergeObjects" } })];
  const { render } = await imported(withFunction(["a", "b", "c"].map((name) => thing(name, merging, { base }))));
  expect((await render({ name: "a", other: "b" })).resources.c.spec.x).toEqual({ team: "a-b" });
});

test("two values of the environment merge, though their types are not known", async () => {
  const from = (fromFieldPath: string) => ({
    type: "FromEnvironmentFieldPath",
    fromFieldPath,
    toFieldPath: "spec.x",
    policy: { toFieldPath: "ForceMergeObjects" },
  });
  const { render } = await imported(withFunction([thing("a", [from("first"), from("second")])]));
  const xFor = async (environment: object) =>
    (await render({}, [], `--context-values ${ENVIRONMENT}=${JSON.stringify(environment)}`)).resources.a.spec?.x;
  expect(await xFor({ first: { a: 1, b: 1 }, second: { b: 2 } })).toEqual({ a: 1, b: 2 });
  expect(await xFor({ first: [1], second: [2] })).toEqual([2]);
  expect(await xFor({ first: "one" })).toBe("one");
  expect(await xFor({})).toBeUndefined();
});
