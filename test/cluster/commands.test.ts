// `--cluster`, from the command line to a mock of the API server.
import { composedManagers } from "#kube";
import { serve } from "../offline/function-server";
import { documentsIn, folder, graph, KEY, object, pipeline, thing, THING } from "../offline/run";
import type { Message } from "../support/wire";
import { apiServer, type Override } from "./api-server";

const CROSSPLANE = "apiextensions.crossplane.io/v1";
const APP = { apiVersion: "example.org/v1", kind: "App" };

const xrdOf = (kind: string, rest = {}, size: object = { type: "integer" }) => ({
  apiVersion: CROSSPLANE,
  kind: "CompositeResourceDefinition",
  metadata: { name: `${kind.toLowerCase()}s.example.org` },
  spec: {
    group: "example.org",
    scope: "Namespaced",
    names: { kind, plural: `${kind.toLowerCase()}s`, shortNames: [kind.slice(0, 2).toLowerCase()] },
    versions: [{ name: "v1", referenceable: true, schema: { openAPIV3Schema: object({ spec: object({ size }) }) } }],
    ...rest,
  },
});

function compositionOf(nodes: object[], { name = "apps", kind = "App", labels = {} } = {}) {
  const { spec, ...rest } = pipeline({ compose: graph(nodes) });
  return { ...rest, metadata: { name, labels }, spec: { ...spec, compositeTypeRef: { ...APP, kind } } };
}

const revisionOf = ({ metadata: { name, labels }, spec }: Message, revision = 1) => ({
  apiVersion: CROSSPLANE,
  kind: "CompositionRevision",
  metadata: { name: `${name}-${revision}`, labels: { ...labels, "crossplane.io/composition-name": name } },
  spec: { ...spec, revision },
});

/** An XR, and a Thing of size 1 that it composes under the key `db`. */
function appOf(name: string, crossplane = {}, metadata: Message = {}, kind = "App"): Message[] {
  const { namespace = "prod" } = metadata;
  const refs = {
    compositionRef: { name: `${kind.toLowerCase()}s` },
    compositionRevisionRef: { name: `${kind.toLowerCase()}s-1` },
    resourceRefs: [{ ...THING, name: `${name}-db` }],
  };
  const owner = { ...APP, kind, name, uid: `uid-${name}`, controller: true, blockOwnerDeletion: true };
  const marks = { annotations: { [KEY]: "db" }, labels: { "crossplane.io/composite": name }, ownerReferences: [owner] };
  return [
    {
      ...APP,
      kind,
      metadata: { name, namespace, uid: owner.uid, ...metadata },
      spec: { crossplane: { ...refs, ...crossplane } },
    },
    { ...THING, metadata: { name: `${name}-db`, namespace, ...marks }, spec: { size: 1 } },
  ];
}

const db = (size: unknown) => thing("db", { size });
const LIVE = compositionOf([db("${schema.spec.?size.orValue(1)}")]);
const INSTALLED = [xrdOf("App"), LIVE, revisionOf(LIVE)];
const NEW = { "new.json": compositionOf([db(2)]) };
const secretOf = (name: string, password: string) => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name, namespace: "prod" },
  data: { password: btoa(password) },
});

async function clusterOf(objects: Message[], override?: Override) {
  const { env, asked } = await apiServer(objects, override);
  const run = (line: string, files = {}) => folder(files)(`${line} --cluster`, { env });
  const plan = async (line: string, files: object = NEW) => {
    const { code, stdout, stderr } = await run(`plan ${line} --format json`, files);
    if (!stdout) throw new Error(stderr);
    return { code, stdout, stderr, xrs: JSON.parse(stdout).xrs };
  };
  return { asked, run, plan };
}

const namesIn = ({ xrs }) => xrs.map(({ name }) => name);
const sizeIn = ({ resources }) => resources[0]?.changes.find(({ field }) => field === "spec.size").after;
/** Why it is listed, its error, or the size that its Thing gets. */
const fateOf = (xr) => (xr.why ? [xr.why, xr.detail].filter(Boolean).join(" ") : (xr.errors[0] ?? sizeIn(xr)));

describe("which XRs a Composition reaches", () => {
  const selecting = (channel: string) => ({ compositionRevisionSelector: { matchLabels: { channel } } });
  const UNBOUND = { compositionRef: undefined, compositionRevisionRef: undefined };
  const OTHER = compositionOf([db(3)], { name: "other", labels: { tier: "gold" } });
  const STABLE = revisionOf(compositionOf([db(1)], { labels: { channel: "stable" } }), 2);

  test.each<{ rule: string; xr?: object; metadata?: object; xrd?: object; want: unknown }>([
    { rule: "one that names it", want: 2 },
    { rule: "not a Manual one", xr: { compositionUpdatePolicy: "Manual" }, want: "pinned apps-1" },
    {
      rule: "not one that is Manual by default",
      xrd: { defaultCompositionUpdatePolicy: "Manual" },
      want: "pinned apps-1",
    },
    {
      rule: "a Manual one with no revision yet",
      xr: { compositionUpdatePolicy: "Manual", compositionRevisionRef: undefined },
      want: 2,
    },
    { rule: "one whose revision selector matches", xr: selecting("beta"), want: 2 },
    { rule: "not one whose revision selector misses", xr: selecting("stable"), want: "pinned apps-2" },
    { rule: "not a paused one", metadata: { annotations: { "crossplane.io/paused": "true" } }, want: "paused" },
    {
      rule: "not one that is being deleted",
      metadata: { deletionTimestamp: "2024-01-01T00:00:00Z" },
      want: "deleting",
    },
    { rule: "not one that names another", xr: { compositionRef: { name: "other" } }, want: "other-composition other" },
    {
      rule: "one that it is enforced on",
      xr: { compositionRef: { name: "other" } },
      xrd: { enforcedCompositionRef: { name: "apps" } },
      want: 2,
    },
    { rule: "one that takes the default", xr: UNBOUND, xrd: { defaultCompositionRef: { name: "apps" } }, want: 2 },
    {
      rule: "one that selects it",
      xr: { ...UNBOUND, compositionSelector: { matchLabels: { channel: "beta" } } },
      want: 2,
    },
    {
      rule: "not one that selects another",
      xr: { ...UNBOUND, compositionSelector: { matchLabels: { tier: "gold" } } },
      want: "other-composition other",
    },
    {
      rule: "one that could get either fails",
      xr: UNBOUND,
      want: expect.stringContaining("one of other, apps at random"),
    },
  ])("$rule", async ({ xr, metadata, xrd, want }) => {
    const { plan } = await clusterOf([
      xrdOf("App", xrd),
      LIVE,
      OTHER,
      revisionOf(LIVE),
      STABLE,
      ...appOf("shop", xr, metadata),
    ]);
    const files = { "new.json": compositionOf([db(2)], { labels: { channel: "beta" } }) };
    const { code, xrs } = await plan("@new.json --fail-on-change", files);
    expect(xrs.map(fateOf)).toEqual([want]);
    expect(code).toBe(typeof want === "string" ? 0 : 1);
  });

  test("a Composition that is also among --compositions is one candidate", async () => {
    const { plan } = await clusterOf([...INSTALLED, ...appOf("shop", UNBOUND)]);
    expect((await plan("@new.json --compositions @new.json")).xrs.map(fateOf)).toEqual([2]);
  });

  const FLEET = [...INSTALLED, ...appOf("a"), ...appOf("b"), ...appOf("c", {}, { namespace: "dev" })];

  test.each([
    ["", ["a", "b", "c"]],
    [" -n dev", ["c"]],
    [" app/b App/b", ["b"]],
    [" apps.example.org/a ap/b", ["a", "b"]],
    [" app/c --namespace dev", ["c"]],
  ])("plan new.json%s plans %j", async (words, names) => {
    expect(namesIn(await (await clusterOf(FLEET)).plan(`@new.json${words}`))).toEqual(names);
  });

  test.each([
    ["@new.json app/c", 1, "app/c: The cluster has no such App in the namespace prod."],
    ["@new.json appp/a", 1, "Did you mean App?"],
    ["apis/none.yaml", 1, "apis/none.yaml"],
    ["@new.json @twin.json", 1, 'This is a second Composition "apps".'],
    ["@bare.json", 1, "this names no kind of XR"],
    ["@store.json", 1, "If the XRD is new, give its file too."],
    ["@stray.json", 1, "This is no Composition or XRD"],
    ["@new.json -o @new.json", 2, "--observed-resources is for planning from files"],
    ["@new.json --context=", 2, "--context is empty."],
  ])("plan %s exits with %d", async (words, code, says) => {
    const files = {
      ...NEW,
      "twin.json": LIVE,
      "bare.json": graph([]),
      "store.json": compositionOf([], { kind: "Store" }),
      "stray.json": secretOf("a", "b"),
    };
    const { run } = await clusterOf(FLEET);
    expect(await run(`plan ${words}`, files)).toEqual({ code, stdout: "", stderr: expect.stringContaining(says) });
  });

  test.each(["-n prod", "--context a", "--no-dry-run"])("%s needs --cluster", async (flag) => {
    expect(await folder({})(`plan a b ${flag}`)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("is for --cluster"),
    });
  });
});

describe("changed XRs and XRDs", () => {
  const PINNED = [...INSTALLED, ...appOf("shop", { compositionUpdatePolicy: "Manual" })];
  const fileOf = (name: string) => ({ ...APP, metadata: { name }, spec: { size: 5 } });

  test("a pinned XR that changes is planned with the revision that it keeps", async () => {
    const { xrs } = await (await clusterOf(PINNED)).plan("@new.json @xr.json", { ...NEW, "xr.json": fileOf("shop") });
    expect(xrs.map(fateOf)).toEqual([5]);
  });

  test("a new XR is planned in the context's namespace, and reaches no other", async () => {
    const { xrs } = await (await clusterOf(PINNED)).plan("@xr.json", { "xr.json": fileOf("fresh") });
    expect(xrs).toMatchObject([{ name: "fresh", resources: [{ action: "create", namespace: "prod" }] }]);
  });

  test("an XRD's new default reaches every XR, and an XRD that is the same reaches none", async () => {
    const { plan } = await clusterOf(PINNED);
    const changed = xrdOf("App", {}, { type: "integer", default: 7 });
    expect((await plan("@xrd.json", { "xrd.json": changed })).xrs.map(fateOf)).toEqual([7]);
    expect((await plan("@xrd.json", { "xrd.json": xrdOf("App") })).xrs).toEqual([]);
  });

  test("a claim stands for its XR, by name, as a file and by namespace", async () => {
    const xrd = xrdOf("XLegacy", { scope: "LegacyCluster", claimNames: { kind: "Legacy", plural: "legacys" } });
    const names = { name: "xlegacys", kind: "XLegacy" };
    const composition = compositionOf([db("${schema.spec.?size.orValue(4)}")], names);
    const writeConnectionSecretToRef = { name: "uid", namespace: "prod" };
    const claim = { ...APP, kind: "Legacy", metadata: { name: "shop", namespace: "prod" } };
    const [xr, resource] = appOf("shop-x", {}, {}, "XLegacy");
    const resourceRefs = [{ ...THING, name: "shop-x-db", namespace: "prod" }];
    const { plan } = await clusterOf([
      xrd,
      composition,
      revisionOf(composition),
      resource,
      { ...claim, spec: { resourceRef: { name: "shop-x" } } },
      {
        ...xr,
        metadata: { ...xr.metadata, namespace: undefined },
        spec: { ...xr.spec.crossplane, resourceRefs, writeConnectionSecretToRef, claimRef: claim.metadata },
      },
    ]);
    const files = { "claim.json": { ...claim, spec: { size: 6 } }, "new.json": composition };
    expect((await plan("legacy/shop")).xrs.map(fateOf)).toEqual([4]);
    expect((await plan("@claim.json", files)).xrs.map(fateOf)).toEqual([6]);
    const reader = {
      ...files,
      "new.json": compositionOf([db("${schema.spec.writeConnectionSecretToRef.name}")], names),
    };
    expect((await plan("@claim.json @new.json", reader)).xrs.map(fateOf)).toEqual(["uid"]);
    expect(namesIn(await plan("@new.json -n prod", files))).toEqual(["shop-x"]);
    expect(namesIn(await plan("@new.json -n dev", files))).toEqual([]);
  });
});

describe("what is read", () => {
  const ref = (kind: string, metadata: object) => ({ id: "found", externalRef: { apiVersion: "v1", kind, metadata } });
  const settings = (name: string, size: string) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name, namespace: "prod", labels: { use: "yes" } },
    data: { size },
  });

  test("a resource is read at the version in resourceRefs", async () => {
    const resourceRefs = [{ apiVersion: "example.org/v2", kind: "Thing", name: "shop-db" }];
    const { plan, asked } = await clusterOf([...INSTALLED, ...appOf("shop", { resourceRefs })]);
    await plan("@new.json --no-dry-run");
    expect(asked.map(({ path }) => path).filter((path) => path.includes("/things/"))).toEqual([
      "/apis/example.org/v2/namespaces/prod/things/shop-db",
    ]);
  });

  test("a resource that is gone, or is another's, is created anew", async () => {
    const [taken, resource] = appOf("taken");
    resource.metadata.ownerReferences[0].uid = "another";
    const { xrs } = await (await clusterOf([...INSTALLED, appOf("gone")[0], taken, resource])).plan("@new.json");
    expect(xrs).toMatchObject([{ resources: [{ action: "create" }] }, { resources: [{ action: "create" }] }]);
  });

  test("a ref is read once for all XRs, and a file counts for more", async () => {
    const { plan, asked } = await clusterOf([...INSTALLED, ...appOf("a"), ...appOf("b"), settings("one", "8")]);
    const files = {
      "new.json": compositionOf([ref("ConfigMap", { name: "one" }), db("${found.data.size}")]),
      "mine.json": settings("one", "9"),
    };
    expect((await plan("@new.json", files)).xrs.map(fateOf)).toEqual(["8", "8"]);
    expect((await plan("@new.json -e @mine.json", files)).xrs.map(fateOf)).toEqual(["9", "9"]);
    expect(asked.filter(({ path }) => path.endsWith("/configmaps/one"))).toHaveLength(1);
  });

  test("a selector finds the cluster's objects and the files', in order", async () => {
    const { plan } = await clusterOf([...INSTALLED, ...appOf("shop"), settings("c", "3"), settings("b", "0")]);
    const all = ref("ConfigMap", { selector: { matchLabels: { use: "yes" } } });
    const files = {
      "new.json": compositionOf([all, db("${found.map(one, one.data.size).join('')}")]),
      "mine.json": [settings("b", "2"), settings("a", "1")],
    };
    expect((await plan("@new.json -e @mine.json", files)).xrs.map(fateOf)).toEqual(["123"]);
  });

  test("connection details are read, and masked in a refusal", async () => {
    const [xr, resource] = appOf("shop");
    resource.spec.writeConnectionSecretToRef = { name: "login" };
    const { run, plan } = await clusterOf([...INSTALLED, xr, resource, secretOf("login", "swordfish")], ({ method }) =>
      method === "PATCH" ? [400, { message: `A webhook says no to swordfish, or ${btoa("swordfish")}` }] : undefined,
    );
    expect((await plan("@new.json")).xrs.map(fateOf)).toEqual(["A webhook says no to ***, or ***"]);
    expect((await run("eval runtime.connectionDetails(db).password app/shop")).stdout).toContain("swordfish");
  });

  test("a step gets its requirements and credentials from the cluster", async () => {
    const { address, requests } = await serve(() => ({}));
    const wanted = { requirementName: "own", apiVersion: "v1", kind: "ConfigMap", namespace: "prod", name: "one" };
    const theirs = {
      step: "theirs",
      functionRef: { name: "theirs" },
      requirements: { requiredResources: [wanted] },
      credentials: [{ name: "api", source: "Secret", secretRef: { namespace: "prod", name: "token" } }],
    };
    const files = { "new.json": { ...LIVE, spec: { ...LIVE.spec, pipeline: [theirs, ...LIVE.spec.pipeline] } } };
    const { plan } = await clusterOf([
      ...INSTALLED,
      ...appOf("a"),
      settings("one", "8"),
      secretOf("token", "swordfish"),
    ]);
    expect(await plan(`@new.json --function theirs=${address}`, files)).toMatchObject({ code: 0 });
    expect(requests[0].requiredResources.own.items).toEqual([{ resource: settings("one", "8") }]);
    expect(String(requests[0].credentials.api.credentialData.data.password)).toBe("swordfish");
  });

  test("one XR's missing right hides no other XR", async () => {
    const { plan } = await clusterOf(
      [...INSTALLED, ...appOf("a", {}, { namespace: "dev" }), ...appOf("b")],
      ({ path }) => (path.includes("/dev/") ? [403, { message: "forbidden" }] : undefined),
    );
    const { code, xrs } = await plan("@new.json");
    expect(xrs.map(fateOf)).toEqual([expect.stringContaining("get things in the namespace dev"), 2]);
    expect(code).toBe(1);
  });

  test("a nested XR that is deleted takes its resources along, though its XRD pins it", async () => {
    const [shop, { metadata }] = appOf("shop", { resourceRefs: [{ ...APP, kind: "Store", name: "shop-db" }] });
    const pinning = xrdOf("Store", { defaultCompositionUpdatePolicy: "Manual" });
    const { plan } = await clusterOf([...INSTALLED, pinning, shop, ...appOf("shop-db", {}, metadata, "Store")]);
    expect((await plan("@new.json", { "new.json": compositionOf([]) })).xrs).toMatchObject([
      { resources: [{ action: "delete", name: "shop-db" }] },
      { resources: [{ action: "delete", name: "shop-db-db" }] },
    ]);
  });

  test("a nested XR runs a given Composition, and is reported once", async () => {
    const stores = (size: string) => compositionOf([db(size)], { name: "stores", kind: "Store" });
    const [shop, { metadata }] = appOf("shop", { resourceRefs: [{ ...APP, kind: "Store", name: "shop-db" }] });
    const nested = appOf("shop-db", {}, { ...metadata }, "Store");
    const { plan } = await clusterOf([
      ...INSTALLED,
      xrdOf("Store"),
      revisionOf(stores("${schema.spec.size}")),
      shop,
      ...nested,
    ]);
    const files = {
      "new.json": compositionOf([{ id: "db", template: { ...APP, kind: "Store", spec: { size: 3 } } }]),
      "stores.json": stores("${schema.spec.size * 10}"),
    };
    expect((await plan("@new.json", files)).xrs.map(fateOf)).toEqual([3, 3]);
    expect((await plan("@stores.json @new.json", files)).xrs.map(fateOf)).toEqual([3, 30]);
  });
});

describe("the dry run", () => {
  test("is made as Crossplane's field manager, and its answer is the change", async () => {
    const [xr, resource] = appOf("shop");
    const { plan, asked } = await clusterOf([...INSTALLED, xr, resource], ({ method }) =>
      method === "PATCH" ? [200, { ...resource, spec: { size: 99 } }] : undefined,
    );
    expect((await plan("@new.json")).xrs.map(fateOf)).toEqual([99]);
    expect((await plan("@new.json --no-dry-run")).xrs.map(fateOf)).toEqual([2]);
    expect(asked.filter(({ method }) => method !== "GET")).toMatchObject([
      { method: "PATCH", query: { dryRun: "All", force: "true", fieldManager: composedManagers(xr)[0] } },
    ]);
  });

  test("XRs that gain the same resource are one group, though its names differ", async () => {
    const { run } = await clusterOf([
      ...INSTALLED,
      ...appOf("a"),
      ...appOf("b"),
      ...appOf("c", {}, { namespace: "dev" }),
    ]);
    const { stdout } = await run("plan @new.json", { "new.json": compositionOf([db(1), thing("more", { size: 4 })]) });
    expect(stdout).toContain("3 XRs: + create more");
  });

  test("a folder that has Compositions only in its own folders says that those are not searched", async () => {
    const { run } = await clusterOf(INSTALLED);
    const { code, stderr } = await run("plan @apis", { "apis/app/new.json": compositionOf([db(1)]) });
    expect([code, stderr]).toEqual([1, expect.stringContaining("The folders in it are not searched")]);
  });

  test("a resource that moves to another version is compared in that version", async () => {
    const [xr, resource] = appOf("shop");
    const renamed = { ...resource, apiVersion: "example.org/v2", spec: { volume: 1 } };
    const { plan } = await clusterOf([...INSTALLED, xr, resource], ({ path }) =>
      path.includes("/v2/namespaces/") ? [200, renamed] : undefined,
    );
    const moved = { id: "db", template: { ...THING, apiVersion: "example.org/v2", spec: { volume: 1 } } };
    const { xrs } = await plan("@new.json", { "new.json": compositionOf([moved]) });
    expect(xrs).toMatchObject([{ resources: [{ changes: [{ field: "apiVersion" }] }], warnings: [] }]);
  });

  test("a missing namespace is a refusal, unless the same reconcile creates it", async () => {
    const xr = {
      ...APP,
      kind: "XLegacy",
      metadata: { name: "team", uid: "1" },
      spec: { compositionRef: { name: "apps" } },
    };
    const { plan } = await clusterOf([xrdOf("XLegacy", { scope: "LegacyCluster" }), xr], ({ path }) =>
      path.includes("/namespaces/team/") ? [404, { message: 'namespaces "team" not found' }] : undefined,
    );
    const inside = { id: "inside", template: { ...THING, metadata: { namespace: "team" } } };
    const space = { id: "space", template: { apiVersion: "v1", kind: "Namespace", metadata: { name: "team" } } };
    const actionsWith = async (...nodes: object[]) =>
      (await plan("@new.json", { "new.json": compositionOf(nodes, { kind: "XLegacy" }) })).xrs[0].resources.map(
        ({ action }) => action,
      );
    expect(await actionsWith(inside)).toEqual(["refused"]);
    expect(await actionsWith(inside, space)).toEqual(["create", "create"]);
  });
});

describe("one XR", () => {
  const PAUSED = [...INSTALLED, ...appOf("shop", {}, { annotations: { "crossplane.io/paused": "true" } })];

  test.each([
    ["render app/shop", 1],
    ["render app/shop @new.json", 2],
    ["render @bare.json app/shop", 3],
  ])("%s gives the size %d, even while it is paused", async (line, size) => {
    const { run, asked } = await clusterOf(PAUSED);
    const { stdout } = await run(line, { ...NEW, "bare.json": graph([db(3)]) });
    expect(documentsIn(stdout)[1]).toMatchObject({ metadata: { name: "shop-db" }, spec: { size } });
    expect(asked.filter(({ method }) => method !== "GET")).toEqual([]);
  });

  test("eval and graph see the live resources", async () => {
    const { run } = await clusterOf(PAUSED);
    expect((await run("eval db.metadata.name app/shop")).stdout).toContain("shop-db");
    expect(await run("graph app/shop")).toMatchObject({ code: 0, stdout: expect.stringContaining("db") });
  });

  test.each(["eval 1", "render app/a app/b", "graph @new.json"])("%s is a mistake", async (line) => {
    const { run } = await clusterOf(PAUSED);
    expect(await run(line, NEW)).toMatchObject({ code: 2, stderr: expect.stringContaining("give one KIND/NAME") });
  });
});
