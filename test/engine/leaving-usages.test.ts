import { play, stepOf, WIDGET } from "../support/graphs";
import { runStep } from "../support/pipeline";
import { item, NEVER, saying, scene } from "./table";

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

  test("goes once the user is gone", () => {
    expect(sent(nodes, ORDERED, { live: { net: {}, ...usage("db", "net", false) } })).toEqual([]);
  });

  test("goes if the user's kind has been uninstalled, which is not asked for", () => {
    const rest = { live: { net: {}, ...usage("db", "net", false) }, schemas: { "test.dev/v1/Widget": undefined } };
    const { responses, response } = runStep(stepOf(scene([], ORDERED, rest)));
    const asked = responses.flatMap(({ requirements }) => Object.values<typeof WIDGET>(requirements.resources));
    expect([asked.some(({ kind }) => kind === "Widget"), response.desired.resources]).toEqual([false, undefined]);
  });

  test("goes at once without the option", () => {
    expect(sent(nodes, {}, { live: { ...BOTH, ...usage("db", "net", true) } })).toEqual([]);
  });

  test("goes at once if its user stays", () => {
    const live = { ...BOTH, ...usage("db", "net", true) };
    expect(sent([net(NEVER), { id: "db" }], ORDERED, { live })).toEqual(["db"]);
  });

  test("goes with its Usage if its user is held on a guess", () => {
    const guessing = { id: "keyed", key: "${schema.spec.text}" };
    const live = { db: {}, "net-a": item("a", 0), ...usage("db", "net-a", true, { of: end("a") }) };
    const unlisted = { id: "net", forEach: [{ n: "${[]}" }], metadata: { name: "${n}" } };
    expect(play(scene([unlisted, guessing], ORDERED, { live })).keys).toEqual(["db"]);
  });

  test("in a chain whose nodes are all gone, only the next in line goes", () => {
    const live = { ...BOTH, ...usage("db", "net", false), ...usage("cache", "db", false) };
    expect(sent([], ORDERED, { live })).toEqual(["replay false", "net"]);
  });
});
