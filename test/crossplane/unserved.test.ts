import { replica, runStep, viewOf, type Step } from "../support/pipeline";
import type { Message } from "../support/wire";
import { graph, LOOPING, liveWidget, schemas, schemaWith, widget, WIDGET, xr } from "./fixtures";

const GADGET = { apiVersion: "example.org/v1", kind: "Gadget" };
const mistyped = graph([
  { id: "out", template: { ...GADGET, spec: { size: 2 } } },
  { id: "other", template: widget() },
]);

const run = (input: Message, rest: Partial<Step> = {}, inCluster = true) =>
  runStep({ input, xr: xr(), schemas: schemas(), ...rest }, () => replica({ inCluster }));
const view = (...args: Parameters<typeof run>) => viewOf(run(...args).response);

function crd(served: boolean, conditions: Message[]) {
  const versions = [{ name: "v1", served, schema: { openAPIV3Schema: schemaWith() } }];
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "gadgets.example.org" },
    spec: { group: "example.org", names: { kind: "Gadget" }, versions },
    status: { conditions },
  };
}
const ESTABLISHED = [{ type: "Established", status: "True" }];

describe("a template whose kind is not served", () => {
  test("waits and says why, while the others render", () => {
    expect(view(mistyped)).toMatchObject({
      keys: ["other"],
      xrReady: false,
      messages: expect.stringContaining('"out" waits for the API server to serve Gadget (example.org/v1).'),
    });
  });

  test("does not wait if it has no items", () => {
    const empty = { id: "out", forEach: [{ n: "${[]}" }], template: { ...GADGET, metadata: { name: "${n}" } } };
    expect(view(graph([empty])).conditions).toEqual({ ResourcesRendered: "TRUE" });
  });

  test("holds what is live under its key", () => {
    const { resources } = view(mistyped, { observed: { out: liveWidget({ size: 1 }) } });
    expect(resources.out).toEqual({ ...WIDGET, spec: { size: 1 } });
  });

  test.each([
    ["waits while its CRD is not established", crd(true, []), ["other"]],
    ["waits while its version is off", crd(false, ESTABLISHED), ["other"]],
    ["renders once its CRD is established", crd(true, ESTABLISHED), ["other", "out"]],
  ])("%s", (_, definition, keys) => expect(view(mistyped, { cluster: [definition] }).keys).toEqual(keys));

  test.each<[string, Partial<Step>, boolean]>([
    ["before Crossplane 2.2", { release: "2.1" }, true],
    ["under crossplane render", {}, false],
    ["if an object of that kind is live", { observed: { out: { ...GADGET, metadata: { name: "a" } } } }, true],
  ])("renders with a warning %s", (_, rest, inCluster) => {
    expect(view(mistyped, rest, inCluster)).toMatchObject({
      keys: ["other", "out"],
      messages: expect.stringContaining("No schema was found for Gadget"),
    });
  });
});

describe("a ref whose kind is not served", () => {
  const flag = { id: "flag", externalRef: { ...WIDGET, metadata: { name: "flag" } } };
  const gadget = { id: "gadget", externalRef: { ...GADGET, metadata: { name: "g" } } };
  const asksForGadget = ({ responses }: ReturnType<typeof run>) =>
    responses.some(({ requirements: { resources = {}, extraResources = {} } }) =>
      Object.values<Message>({ ...resources, ...extraResources }).some(({ kind }) => kind === "Gadget"),
    );

  test.each(LOOPING)("is not fetched while its includeWhen is undecided on %s", (release) => {
    const input = graph([flag, { ...gadget, includeWhen: ["${flag.spec.on}"] }]);
    const cluster = [widget({ on: false }, { name: "flag" })];
    expect(asksForGadget(run(input, { release, cluster }))).toBe(false);
  });

  test("is not fetched when it is included either, and its readers wait", () => {
    const result = run(graph([gadget, { id: "out", template: widget({ a: "${gadget.spec.a}" }) }]));
    expect([asksForGadget(result), viewOf(result.response).messages]).toEqual([
      false,
      expect.stringContaining("is of a kind that the API server does not serve"),
    ]);
  });
});
