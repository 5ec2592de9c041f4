// What a reconcile costs once the replicas have their plans.
import { replica, runStep, viewOf, type Step } from "../support/pipeline";
import type { Message } from "../support/wire";
import { graph, liveItem, liveWidget, LOOPING, schemas, schemaWith, widget, WIDGET, xr } from "./fixtures";
import { chain, KINDS, TTL } from "./ref-chain";

const WARM_UP = 12;

/** Replicas that Crossplane calls strictly in turn. The function that it gives runs one reconcile. */
function cluster(replicas = 1, options = {}) {
  const handlers = Array.from({ length: replicas }, () => replica({ ...TTL, inCluster: true, ...options }));
  let turn = 0;
  let lastRequired: Message | undefined;
  return (step: Step) => {
    const run = runStep({ ...step, lastRequired }, () => handlers[turn++ % replicas]);
    lastRequired = run.response.requirements;
    return { ...run, calls: run.responses.length, view: viewOf(run.response) };
  };
}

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

  test("costs a replica that starts later no extra call", () => {
    const step = stepWith(WIDGET, {}, { clusterScoped: ["Widget"] });
    const lastRequired = cluster()(step).response.requirements;
    const cold = replica({ ...TTL, inCluster: true });
    expect(runStep({ ...step, lastRequired }, () => cold).responses).toHaveLength(2);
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
