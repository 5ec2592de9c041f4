import { RELEASES, runStep, viewOf } from "../support/pipeline";
import { decodeResponse, encodeRequest } from "../support/wire";
import { graph, LINES, liveWidget, LOOPING, schemas, widget, WIDGET, xr } from "./fixtures";
import { chain, link, warmedBy } from "./ref-chain";

describe.each(LOOPING)("on %s, a call whose requirements are open", (release) => {
  const observed = { out: liveWidget({ value: "before" }), stray: liveWidget({ value: "stray" }) };
  const step = { ...chain(2, release), observed, desired: { resources: { theirs: { resource: widget() } } } };
  const open = () => runStep(step).responses.slice(0, -1);

  test("sends no TTL", () => {
    expect(open().map(({ meta }) => meta?.ttl)).toEqual([undefined, undefined]);
  });

  test("holds what is live, passes on what earlier steps want, and keeps the XR unready", () => {
    for (const { resources, xrReady } of open().map(viewOf)) {
      expect(resources).toMatchObject({ out: { ...WIDGET, spec: { value: "before" } }, theirs: widget() });
      expect(xrReady).toBe(false);
    }
  });
});

test.each(["2.3", "2.1", "1.20"] as const)("on %s, a call that waits for schemas deletes nothing at all", (release) => {
  const step = { ...chain(0, release), observed: { stray: liveWidget({ value: "stray" }) } };
  const [first, last] = runStep(step).responses.map(viewOf);
  expect(first.resources).toEqual({ stray: { ...WIDGET, spec: { value: "stray" } } });
  expect(last.keys).toEqual(["out"]);
});

test.each([
  { rule: "a cold replica asks for CRDs, not for schemas", kinds: "found CRDs", want: [] },
  { rule: "a built-in kind needs a schema requirement", kinds: "a built-in kind", want: ["Service"] },
  { rule: "so does a CRD that is not found", kinds: "CRDs that are not found", want: ["Widget", "XApp"] },
])("$rule", ({ kinds, want }) => {
  const asked = runStep(chain(0, "2.3", kinds)).response.requirements.schemas ?? {};
  expect(
    Object.values<{ kind: string }>(asked)
      .map(({ kind }) => kind)
      .sort(),
  ).toEqual(want);
});

test.each(LOOPING)("on %s, a fatal result keeps the context, which 1.15 and 1.16 send to the next call", (release) => {
  const input = graph([{ id: "out", template: widget({ value: "${1 / context.zero}" }) }]);
  const view = viewOf(runStep({ release, input, xr: xr(), schemas: schemas(), context: { zero: 0 } }).response);
  expect(view).toMatchObject({ fatal: true, context: { zero: 0 } });
});

describe("with what Crossplane prefetched for the last reconcile", () => {
  const input = graph([
    { id: "source", externalRef: { ...WIDGET, metadata: { name: "${schema.spec.name}" } } },
    { id: "out", template: widget({ value: "${source.spec.next}" }) },
  ]);
  const stepFor = (name: string) => ({ input, xr: xr({ name }), schemas: schemas(), cluster: [link(0), link(1)] });

  function firstCall(name: string) {
    const handler = warmedBy(stepFor("link0"));
    const { requirements } = runStep(stepFor("link0"), () => handler).response;
    const request = encodeRequest({
      meta: RELEASES["2.3"].meta,
      input,
      observed: {
        composite: { resource: xr({ name }) },
        resources: { out: { resource: liveWidget({ value: "old" }) } },
      },
      requiredResources: { [Object.keys(requirements.resources)[0]]: { items: [{ resource: link(0) }] } },
    });
    return { before: requirements, response: decodeResponse(handler(request, "v1").response) };
  }

  test("one call is enough while the selector is the same", () => {
    const { before, response } = firstCall("link0");
    expect(response.requirements).toEqual(before);
    expect(viewOf(response).resources.out.spec).toEqual({ value: "link1" });
  });

  test("the answer to an older selector is not taken for the new one", () => {
    const { before, response } = firstCall("link1");
    expect(Object.values(response.requirements.resources)).toEqual([{ ...WIDGET, matchName: "link1" }]);
    expect(Object.keys(response.requirements.resources)).not.toEqual(Object.keys(before.resources));
    expect(viewOf(response).resources.out.spec).toEqual({ value: "old" });
    expect(response.meta.ttl).toBeUndefined();
  });
});

describe("what a release can fetch", () => {
  test("1.14's only call renders, and writes the context", () => {
    const view = viewOf(runStep(chain(0, "1.14")).response);
    expect(view.resources.out.spec).toEqual({ value: "link0" });
    expect(view.context).toMatchObject({ given: true, seen: 1 });
  });

  test("on 1.14 a ref waits, its reader is held, and the message says why", () => {
    const view = viewOf(runStep(chain(1, "1.14")).response);
    expect(view.resources.out).toEqual({ ...WIDGET, spec: { value: "before" } });
    expect(view.messages).toMatch(/"out" \(held\) waits for "ref0".*Crossplane 1\.15 or later/);
  });

  test.each(LINES)("on %s, a namespaced ref by name is read from 2.0, and waits with a reason before", (release) => {
    const metadata = { name: "settings", namespace: "team" };
    const input = graph([
      { id: "source", externalRef: { ...WIDGET, metadata } },
      { id: "out", template: widget({ value: "${source.spec.value}" }) },
    ]);
    const cluster = [widget({ value: "found" }, metadata)];
    const view = viewOf(runStep({ release, input, xr: xr(), schemas: schemas(), cluster }).response);
    expect(view.resources.out?.spec.value).toBe(release.startsWith("2") ? "found" : undefined);
    expect(/Crossplane (2\.0|1\.15)/.test(view.messages)).toBe(release.startsWith("1"));
  });
});
