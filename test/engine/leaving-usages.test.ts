import { play, stepOf, WIDGET } from "../support/graphs";
import { replica, runStep, viewOf } from "../support/pipeline";
import { item, NEVER, saying, scene, SECRET_REF } from "./table";

const ORDERED = { options: { orderedDeletion: true } };
const end = (name: string) => ({ ...WIDGET, resourceRef: { name } });
const usage = (by: string, of: string, replayDeletion: boolean, rest = {}) => ({
  [`${by}-${of}-usage`]: {
    apiVersion: "protection.crossplane.io/v1beta1",
    kind: "Usage",
    spec: { by: end(by), of: end(of), replayDeletion, ...rest },
  },
});
const net = (rest = {}) => ({ id: "net", ...rest });
const db = (rest = {}) => saying("db", "${net.metadata.name}", rest);
const deleting = { cluster: [{ metadata: { name: "db", deletionTimestamp: "2030-01-01T00:00:00Z" } }] };
const LEAVING = { "kro.fn.crossplane.io/leaving": "true" };
const BOTH = { net: {}, db: {} };

/** What is sent: for a Usage its `replayDeletion`, and for anything else its key. */
function sent(...args: Parameters<typeof scene>) {
  const view = play(scene(...args));
  expect(view.fatal ? view.messages : view.conditions.ResourcesRendered).toBe("TRUE");
  return view.keys.map((key) => (key.endsWith("-usage") ? `replay ${view.resources[key].spec.replayDeletion}` : key));
}

describe("a Usage of a resource that is still wanted", () => {
  test.each([
    ["its user is excluded", [net(), db(NEVER)], ORDERED, ["replay false", "net"]],
    ["its user's node is gone", [net()], ORDERED, ["replay false", "net"]],
    ["its user no longer reads it", [net(), { id: "db" }], ORDERED, ["db", "replay false", "net"]],
    ["the option is turned off", [net(), db()], {}, ["db", "replay false", "net"]],
    ["a later step may have taken both over", [], ORDERED, ["replay false", "net"]],
  ])("has replay turned off before it leaves when %s", (_, nodes, options, want) => {
    expect(sent(nodes, options, { live: { ...BOTH, ...usage("db", "net", true) } })).toEqual(want);
  });

  test("leaves once replay is seen to be off", () => {
    expect(sent([net(), db(NEVER)], ORDERED, { live: { net: {}, ...usage("db", "net", false) } })).toEqual(["net"]);
  });

  test("is left alone if it is another function's", () => {
    const live = { ...BOTH, ...usage("db", "net", true, { reason: "dependency" }) };
    expect(sent([net(), { id: "db" }], ORDERED, { live })).toEqual(["db", "net"]);
  });
});

describe("a resource that is excluded with its user", () => {
  const nodes = [net(NEVER), db()];

  test("stays while the user is being deleted", () => {
    expect(sent(nodes, ORDERED, { live: { ...BOTH, ...usage("db", "net", true) } })).toEqual(["replay false", "net"]);
  });

  test("stays while the user exists, though Crossplane no longer lists it", () => {
    const rest = { live: { net: {}, ...usage("db", "net", false) }, ...deleting };
    expect(sent(nodes, ORDERED, rest)).toEqual(["replay false", "net"]);
    expect(sent([], ORDERED, rest)).toEqual(["replay false", "net"]);
    const { response } = runStep(stepOf(scene(nodes, ORDERED, rest)));
    expect([Number(response.meta.ttl.seconds), response.results[0].reason]).toEqual([10, "DeletionWaits"]);
  });

  const READS_MISSING_REF = "${has(s.data.p)}";
  const UNDECIDED = { ...ORDERED, validations: [{ expression: READS_MISSING_REF, message: "No password." }] };

  test.each([
    ["a Fatal validation waits", [SECRET_REF, ...nodes], UNDECIDED],
    ["its inclusion waits", [SECRET_REF, net({ includeWhen: [READS_MISSING_REF] }), db(NEVER)], ORDERED],
    ["a policy holds it", [net({ ...NEVER, lifecycle: { deletePolicy: "hold" } }), db(NEVER)], ORDERED],
  ])("keeps its Usage until the user is gone, even while %s", (_, nodes, options) => {
    const live = { net: {}, ...usage("db", "net", false) };
    expect(play(scene(nodes, options, { live, ...deleting })).keys).toEqual(["db-net-usage", "net"]);
    expect(play(scene(nodes, options, { live })).keys).toEqual(["net"]);
  });

  test("goes one reconcile after its Usage, which goes once the user is gone", () => {
    expect(sent(nodes, ORDERED, { live: { net: {}, ...usage("db", "net", false) } })).toEqual(["net"]);
    expect(sent(nodes, ORDERED, { live: { net: {} } })).toEqual([]);
  });

  test("loses its Usage if the user's kind has been uninstalled, which is not asked for", () => {
    const by = { ...end("db"), kind: "Gone" };
    const rest = { live: { net: {}, ...usage("db", "net", false, { by }) } };
    const { responses, response } = runStep(stepOf(scene([], ORDERED, rest)));
    const asked = responses.flatMap(({ requirements }) => Object.values<typeof WIDGET>(requirements.resources));
    expect(asked.filter(({ kind }) => kind === "Gone")).toEqual([]);
    expect(Object.keys(response.desired.resources)).toEqual(["net"]);
  });

  test("loses its Usage with no wait for the user, without the option", () => {
    expect(sent(nodes, {}, { live: { net: {}, ...usage("db", "net", false) }, ...deleting })).toEqual(["net"]);
  });

  test("loses its Usage if its user stays", () => {
    const live = { ...BOTH, ...usage("db", "net", false) };
    expect(sent([net(NEVER), { id: "db" }], ORDERED, { live })).toEqual(["db", "net"]);
  });

  test("loses its Usage if its user is held on a guess", () => {
    const guessing = { id: "keyed", key: "${schema.spec.text}" };
    const live = { db: {}, "net-a": item("a", 0), ...usage("db", "net-a", false, { of: end("a") }) };
    const unlisted = { id: "net", forEach: [{ n: "${[]}" }], metadata: { name: "${n}" } };
    expect(play(scene([unlisted, guessing], ORDERED, { live })).keys).toEqual(["db", "net-a"]);
  });

  test("in a chain whose nodes are all gone, a user that is held is marked as leaving", () => {
    const live = { ...BOTH, cache: {}, ...usage("db", "net", true), ...usage("cache", "db", true) };
    const { resources } = play(scene([], ORDERED, { live }));
    expect(resources.db.metadata.annotations).toEqual(LEAVING);
    expect(resources.net.metadata.annotations).toBeUndefined();
  });

  test("stays for a user that is marked as leaving, and not for one that a later step may have taken over", () => {
    const delayed = { ...usage("db", "net", false)["db-net-usage"], metadata: { annotations: LEAVING } };
    const live = { ...BOTH, "db-net-usage": delayed };
    expect(sent([], ORDERED, { live })).toEqual(["net"]);
    const marked = { ...live, db: { metadata: { name: "db", annotations: LEAVING } } };
    expect(sent([], ORDERED, { live: marked })).toEqual(["replay false", "net"]);
  });
});

test("a resource stays for as long as a policy holds its user", () => {
  const nodes = [net(NEVER), db({ lifecycle: { deletePolicy: "hold" } })];
  expect(sent(nodes, ORDERED, { live: { ...BOTH, ...usage("db", "net", false) } })).toEqual([
    "db",
    "replay false",
    "net",
  ]);
});

test("a Usage whose replay was off already stays one reconcile too, when both nodes are gone", () => {
  const former = usage("db", "net", false)["db-net-usage"];
  const first = play(scene([], ORDERED, { live: { ...BOTH, "db-net-usage": former } }));
  expect(first.keys).toEqual(["db-net-usage", "net"]);
  const { annotations } = first.resources["db-net-usage"].metadata;
  expect(sent([], ORDERED, { live: { ...BOTH, "db-net-usage": { ...former, metadata: { annotations } } } })).toEqual([
    "net",
  ]);
});

describe.each([
  ["2.3", 5],
  ["2.1", 5],
  ["1.16", 4],
] as const)("on %s, looking for the user takes no rounds from refs", (release, deepest) => {
  const depths = Array.from({ length: deepest + 1 }, (_, depth) => depth);
  test.each(depths)("chained %i deep", (depth) => {
    const refs = depths.slice(0, depth).map((at) => ({
      id: `r${at}`,
      ref: { selector: { matchLabels: { link: at === 0 ? "0" : `\${r${at - 1}[0].spec.text}` } } },
    }));
    const links = depths.map((at) => ({
      metadata: { name: `l${at}`, labels: { link: `${at}` } },
      spec: { text: `${at + 1}` },
    }));
    const excluded = net({ includeWhen: [depth === 0 ? "${false}" : `\${size(r${depth - 1}) == 0}`] });
    const by = { apiVersion: "test.dev/v1", kind: "Plain", resourceRef: { name: "db" } };
    const live = {
      net: { metadata: { namespace: "" } },
      "db-net-usage": { ...usage("db", "net", false, { by })["db-net-usage"], metadata: { namespace: "" } },
    };
    for (const exists of [true, false]) {
      const cluster = [...links, ...(exists ? [{ kind: "Plain", metadata: { name: "db", namespace: "" } }] : [])];
      const step = {
        ...stepOf(scene([...refs, excluded], ORDERED, { live, cluster, xr: { metadata: { name: "app" } } })),
        release,
      };
      const warm = replica({ schemaTtlMs: 60_000, inCluster: true });
      for (let reconcile = 0; reconcile < 2; reconcile++) {
        expect(viewOf(runStep(step, () => warm).response).keys).toEqual(exists ? ["db-net-usage", "net"] : ["net"]);
      }
    }
  });
});
