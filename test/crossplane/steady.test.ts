// What a reconcile costs once the replicas have their plans.
import { replica, runStep, viewOf, type Step } from "../support/pipeline";
import type { Message } from "../support/wire";
import { graph, liveItem, liveWidget, LOOPING, schemas, schemaWith, widget, WIDGET, xr } from "./fixtures";
import { chain, KINDS, TTL } from "./ref-chain";

const WARM_UP = 12;

/** Gives a function that runs one reconcile, in which Crossplane calls these replicas strictly in turn. */
function inTurn(handlers) {
  let turn = 0;
  let lastRequired: Message | undefined;
  return (step: Step) => {
    const run = runStep({ ...step, lastRequired }, () => handlers[turn++ % handlers.length]);
    lastRequired = run.response.requirements;
    return { ...run, calls: run.responses.length, view: viewOf(run.response) };
  };
}

const cluster = (replicas = 1) => inTurn(Array.from({ length: replicas }, () => replica({ ...TTL, inCluster: true })));

function warmedUp(step: Step, replicas = 1) {
  const reconcile = cluster(replicas);
  for (let done = 0; done < WARM_UP; done++) reconcile(step);
  return reconcile;
}

const callsOfSix = (reconcile, step: Step) => Array.from({ length: 6 }, () => reconcile(step).calls);
const six = (calls: number) => Array(6).fill(calls);

describe.each([1, 2, 3])("with %i replicas", (replicas) => {
  const rows = Object.keys(KINDS).flatMap((kinds) => [0, 1, 2, 3].map((depth) => ({ kinds, depth })));

  test.each(rows)("on 2.4, a graph with $kinds and refs $depth deep takes one call", ({ kinds, depth }) => {
    const step = chain(depth, "2.4", kinds);
    const reconcile = warmedUp(step, replicas);
    expect(callsOfSix(reconcile, step)).toEqual(six(1));
    expect(reconcile(step).view.resources.out.spec).toEqual({ value: `link${depth}` });
  });

  test.each([0, 1, 2])("on 2.3, refs %i deep take a call each, and one more", (depth) => {
    const step = chain(depth, "2.3");
    expect(callsOfSix(warmedUp(step, replicas), step)).toEqual(six(depth + 1));
  });
});

test("on 2.4, a restarted replica gets the plan of a graph with ordered deletion", () => {
  const step = chain(2, "2.4");
  step.input.options = { orderedDeletion: true };
  const handlers = [0, 1, 2].map(() => replica(TTL));
  const reconcile = inTurn(handlers);
  callsOfSix(reconcile, step);
  handlers[0] = replica(TTL);
  callsOfSix(reconcile, step);
  expect(callsOfSix(reconcile, step)).toEqual(six(1));
});

test("a deep chain whose first ref is excluded takes one call", () => {
  const step = chain(3, "2.3");
  step.input.resources[0].includeWhen = ["${false}"];
  step.observed = {};
  expect(callsOfSix(warmedUp(step), step)).toEqual(six(1));
});

describe("a loop that also looks for a Usage's user settles", () => {
  function stepWith(user: Message, release: Step["release"], kinds: string, nodes: Message[] = []): Step {
    const step = chain(2, release, kinds);
    const networks = { id: "networks", forEach: [{ it: "${[ref1.spec.next]}" }], key: "${it}", template: widget() };
    const usage = {
      apiVersion: "protection.crossplane.io/v1beta1",
      kind: "Usage",
      metadata: { name: "usage" },
      spec: { by: { ...user, resourceRef: { name: "db" } }, of: { ...WIDGET, resourceRef: { name: "live" } } },
    };
    return {
      ...step,
      input: graph([...step.input.resources.slice(0, 2), networks, ...nodes], { options: { orderedDeletion: true } }),
      observed: { link2: liveItem(0, {}), "db-link2-usage": usage },
      schemas: { ...step.schemas, "other.org/v1/Thing": schemaWith() },
    };
  }

  test.each(["2.3", "1.16"] as const)("on %s, while a wanted kind is not installed", (release) => {
    const missing = { id: "extra", template: { apiVersion: "example.org/v1", kind: "Gadget" } };
    const step = stepWith({ apiVersion: "other.org/v1", kind: "Thing" }, release, "found CRDs", [missing]);
    expect(warmedUp(step)(step).view.keys).toContain("link2");
  });

  test("when a cold replica gets its fourth call, and the XR has a namespace", () => {
    const step = stepWith(WIDGET, "2.3", "CRDs that are not found");
    step.xr.metadata.namespace = "team";
    const [warm, cold] = [0, 1].map(() => replica({ ...TTL, inCluster: true }));
    runStep(step, () => warm);
    expect(viewOf(runStep(step, (call) => (call < 3 ? warm : cold)).response).keys).toContain("link2");
  });
});

test("on 2.4, a ref that comes to name another object is fetched before it is used", () => {
  const step = chain(2, "2.4");
  const reconcile = warmedUp(step);
  const moved = [widget({ next: "other" }, { name: "link0" }), widget({ next: "new" }, { name: "other" })];
  const changed = { ...step, cluster: [...moved, step.cluster![1]] };
  expect(reconcile(changed).view.resources.out.spec).toEqual({ value: "new" });
  expect(reconcile(changed).calls).toBe(1);
});

describe("a ref by name from a namespaced XR", () => {
  function stepWith(kind: Message, metadata: Message, rest: Partial<Step> = {}): Step {
    const ref = { id: "ref", externalRef: { ...kind, metadata: { name: "shared" } } };
    return {
      release: "2.4",
      input: graph([ref, { id: "out", template: widget({ name: "${ref.metadata.name}" }) }]),
      xr: { ...xr(), metadata: { name: "app", namespace: "team" } },
      schemas: { ...schemas(), "v1/Namespace": schemaWith() },
      cluster: [{ ...kind, metadata: { name: "shared", ...metadata } }],
      ...rest,
    };
  }
  const namespacesIn = ({ response }) => Object.values(response.requirements.resources).map((s) => s.namespace);

  test.each([
    { rule: "has none for a cluster-scoped CRD", step: stepWith(WIDGET, {}, { clusterScoped: ["Widget"] }) },
    {
      rule: "has none for a built-in cluster-scoped kind",
      step: stepWith({ apiVersion: "v1", kind: "Namespace" }, {}),
    },
    { rule: "has the XR's for a namespaced kind", step: stepWith(WIDGET, { namespace: "team" }), want: "team" },
  ])("is required with a namespace that Crossplane can watch: it $rule", ({ step, want }) => {
    const reconcile = cluster();
    for (const run of [reconcile(step), reconcile(step)]) {
      expect(namespacesIn(run)).toEqual([want]);
      expect(run.view.resources.out.spec).toEqual({ name: "shared" });
    }
  });
});

describe.each(LOOPING)("on %s", (release) => {
  const GADGET = { apiVersion: "example.org/v1", kind: "Gadget" };
  const out = { id: "out", template: widget({ size: 1 }) };
  const base = { release, schemas: schemas(), observed: { out: liveWidget({ size: 1 }) } };

  describe.each([
    { unused: "an excluded template", node: { includeWhen: ["${schema.spec.on}"], template: GADGET } },
    {
      unused: "an empty collection",
      node: { forEach: [{ it: "${schema.spec.on ? ['extra'] : []}" }], key: "${it}", template: GADGET },
    },
  ])("$unused whose kind is not installed", ({ node }) => {
    const step = { ...base, input: graph([out, { id: "extra", ...node }]), xr: xr({ on: false }) };

    test("leaves a reconcile at one call", () => {
      expect(callsOfSix(warmedUp(step), step)).toEqual(six(1));
    });

    test("is typed and rendered as soon as it is installed and wanted", () => {
      const installed = { ...schemas(), "example.org/v1/Gadget": schemaWith() };
      const { view } = warmedUp(step)({ ...step, xr: xr({ on: true }), schemas: installed });
      expect([view.keys, view.messages]).toEqual([["extra", "out"], ""]);
    });
  });

  test("a ref whose kind was not installed is not asked for on the word of a cached plan", () => {
    const externalRef = { ...GADGET, metadata: { name: "one" } };
    const input = graph([out, { id: "extra", includeWhen: ["${schema.spec.on}"], externalRef }]);
    const step = { ...base, input, xr: xr({ on: false }) };
    const { responses } = warmedUp(step)({ ...step, xr: xr({ on: true }) });
    expect(JSON.stringify(responses[0].requirements)).toContain("gadgets.example.org");
  });

  describe("a keyed collection that leaves out a later step's resource of its kind", () => {
    const items = {
      id: "parts",
      forEach: [{ it: "${schema.spec.names}" }],
      key: "${it}",
      template: widget({ size: 1 }),
    };
    const item = liveItem(0, { size: 1 });
    const live = (uid: string) => ({ ...item, metadata: { ...item.metadata, name: uid, uid } });
    const names = { type: "array", items: { type: "string" } };
    const step = {
      ...base,
      schemas: schemas({ names }),
      input: graph([items]),
      xr: xr({ names: ["a"] }),
      observed: { a: live("1"), later: live("2") },
    };

    test("leaves a reconcile at one call", () => {
      const reconcile = warmedUp(step);
      expect(callsOfSix(reconcile, step)).toEqual(six(1));
      expect(reconcile(step).view.keys).toEqual(["a"]);
    });

    test.each([
      { change: "another resource", changed: { observed: { ...step.observed, b: live("3") } } },
      { change: "a new object under the same key", changed: { observed: { ...step.observed, later: live("3") } } },
      { change: "an edited XR", changed: { xr: xr({ names: ["a"], other: 1 }) } },
      { change: "another XR", changed: { xr: { ...step.xr, metadata: { name: "other" } } } },
    ])("fetches the schemas before it does so for $change", ({ changed }) => {
      expect(warmedUp(step)({ ...step, ...changed }).calls).toBe(2);
    });
  });

  test("a live kind whose plural is guessed wrong leaves a reconcile at one call", () => {
    const step = { ...base, input: graph([out]), xr: xr(), withoutCrds: true };
    expect(callsOfSix(warmedUp(step), step)).toEqual(six(1));
  });
});
