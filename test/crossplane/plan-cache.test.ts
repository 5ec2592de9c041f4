import { replica, runStep, viewOf, type Step } from "../support/pipeline";
import { graph, liveItem, liveWidget, LOOPING, schemas, widget, xr } from "./fixtures";

const TTL_MS = 300_000;
const [TEXT, FLAG, INT] = [{ type: "string" }, { type: "boolean" }, { type: "integer" }];

describe.each(LOOPING)("on %s", (release) => {
  const input = graph([{ id: "out", template: widget({ value: "${schema.spec.value}" }) }]);
  const plain: Step = { release, input, xr: xr({ value: "x" }), schemas: schemas({ value: TEXT }) };

  /** A replica whose clock the test sets, and which has just served `first`. */
  function warmed(first: Step, schemaTtlMs = TTL_MS) {
    const clock = { now: 0 };
    const handler = replica({ schemaTtlMs, now: () => clock.now });
    const run = (step: Step) => runStep(step, () => handler);
    /** The first call reaches this replica, and the answer to its request another. */
    const losesAnswer = (step: Step) => runStep(step, (call) => (call === 0 ? handler : replica()));
    run(first);
    return { clock, run, losesAnswer };
  }

  const asks = ({ responses }: ReturnType<typeof runStep>) => responses[0].requirements !== undefined;

  test("a fresh plan answers in one call and requires nothing", () => {
    const { clock, run } = warmed(plain);
    clock.now = TTL_MS - 1;
    expect(run(plain).responses.map(({ requirements }) => requirements)).toEqual([undefined]);
  });

  test("with a TTL of 0 every reconcile asks", () => {
    expect(asks(warmed(plain, 0).run(plain))).toBe(true);
  });

  test("a refresh makes the plan fresh again", () => {
    const { clock, run } = warmed(plain);
    const askedAt = [1, 1.9, 2].map((age) => ((clock.now = age * TTL_MS), asks(run(plain))));
    expect(askedAt).toEqual([true, false, true]);
  });

  test("one reconcile refreshes a stale plan while the others go on using it", () => {
    const { clock, losesAnswer } = warmed(plain);
    clock.now = TTL_MS;
    expect([1, 2, 3].map(() => asks(losesAnswer(plain)))).toEqual([true, false, false]);
  });

  test("a replica that never gets its answer stops using the plan at twice the age", () => {
    const { clock, losesAnswer } = warmed(plain);
    const askedAt = [1, 1.99, 2, 2, 9].map((age) => ((clock.now = age * TTL_MS), asks(losesAnswer(plain))));
    expect(askedAt).toEqual([true, false, true, true, true]);
  });

  test("another input, or another kind of XR, has a plan of its own", () => {
    const { run } = warmed(plain);
    expect(asks(run({ ...plain, input: { ...input, status: { a: "b" } } }))).toBe(true);
    expect(asks(run({ ...plain, xr: { ...plain.xr, apiVersion: "example.org/v2" } }))).toBe(true);
  });

  test.each([
    { rule: "includeWhen", node: { includeWhen: ["${schema.spec.on}"] } },
    { rule: "has()", node: { includeWhen: ["${has(schema.spec.on)}"] } },
    { rule: "an optional list", node: { forEach: [{ it: "${schema.spec.?names.orValue([])}" }] } },
  ])("an XRD that drops a field read by $rule under a cached plan deletes nothing", ({ node }) => {
    const template = widget({ size: 1 }, "forEach" in node ? { name: "${it}" } : {});
    const observed = "forEach" in node ? { "out-a": liveItem(0, { size: 1 }) } : { out: liveWidget({ size: 1 }) };
    const step = { release, input: graph([{ id: "out", template, ...node }]), observed };
    const fields = { on: FLAG, names: { type: "array", items: TEXT } };
    const before = { ...step, xr: xr({ on: true, names: ["a"] }), schemas: schemas(fields) };
    const { responses } = warmed(before).run({ ...step, xr: xr(), schemas: schemas({ renamed: FLAG }) });
    expect(viewOf(responses.at(-1)!).fatal).toBe(true);
    for (const response of responses.slice(0, -1)) expect(viewOf(response).keys).toEqual(Object.keys(observed));

    const unset = warmed(before).run({ ...before, xr: xr() });
    expect([asks(unset), viewOf(unset.response).keys]).toEqual([true, []]);
  });

  test("an error under a cached plan is not fatal until the schemas have been fetched again", () => {
    const step = {
      release,
      input: graph([{ id: "out", template: widget({ value: "${string(schema.spec.value)}" }) }]),
    };
    const { run } = warmed({ ...step, xr: xr({ value: 1 }), schemas: schemas({ value: INT }) });
    const { responses } = run({ ...step, xr: xr({ value: "one" }), schemas: schemas({ value: TEXT }) });
    expect(responses.map((response) => viewOf(response).fatal)).toEqual([false, false]);
    expect(viewOf(responses[1]).resources.out.spec).toEqual({ value: "one" });
  });

  test("a failed compilation is not cached", () => {
    const broken = { ...plain, schemas: schemas({ other: TEXT }) };
    const { run } = warmed(broken);
    expect(viewOf(run(broken).response).fatal).toBe(true);
    expect(viewOf(run(plain).response).resources.out.spec).toEqual({ value: "x" });
  });

  test("a refresh that fails to compile takes the old plan with it", () => {
    const { clock, run } = warmed(plain);
    const broken = { ...plain, schemas: schemas({ other: TEXT }) };
    clock.now = TTL_MS;
    expect([1, 2].map(() => viewOf(run(broken).response).fatal)).toEqual([true, true]);
  });

  test("a plan that lacks a schema is not cached", () => {
    const lacking = { ...plain, schemas: { ...plain.schemas, "example.org/v1/Widget": undefined } };
    const { run } = warmed(lacking);
    expect(viewOf(run(lacking).response).messages).toContain("Widget");
    expect([1, 2].map(() => asks(run(plain)))).toEqual([true, false]);
  });
});
