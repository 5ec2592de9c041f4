import { runStep, viewOf, type Step } from "../support/pipeline";
import type { Message } from "../support/wire";
import { applied, fieldsOf, graph, liveItem, liveWidget, schemas, widget, WIDGET, xr } from "./fixtures";

const run = (input: Message, rest: Partial<Step>) =>
  viewOf(runStep({ input, xr: xr(), schemas: schemas(), ...rest }).response);

const other = (fieldsV1: Message) => ({ manager: "provider", operation: "Update", fieldsV1 });
const inSpec = (fields: Message) => ({ "f:spec": fields });
const SECRET = { apiVersion: "v1", kind: "Secret" };

const records = [
  {
    rule: "fields that a provider filled in are not claimed",
    live: { spec: { size: 1, region: "late" }, status: { id: "x" } },
    entries: [other(inSpec({ "f:region": {} })), applied(inSpec({ "f:size": {} }))],
    want: { spec: { size: 1 } },
  },
  {
    rule: "a field that the template no longer has is kept",
    live: { spec: { size: 1, old: 2 } },
    template: { spec: { size: 5, added: 6 } },
    entries: [applied(fieldsOf({ spec: { size: 1, old: 2 } }))],
    want: { spec: { size: 1, old: 2 } },
  },
  {
    rule: "an atomic list or map is copied whole",
    live: { spec: { args: ["b", "a"], selector: { app: "x", tier: "y" } } },
    entries: [applied(inSpec({ "f:args": {}, "f:selector": {} }))],
    want: { spec: { args: ["b", "a"], selector: { app: "x", tier: "y" } } },
  },
  {
    rule: "with no schema for it, a map that may be atomic is sent whole, whatever the template writes",
    live: { spec: { strategy: { type: "Default" } } },
    template: { spec: { strategy: {} } },
    entries: [applied(inSpec({ "f:strategy": {} }))],
    want: { spec: { strategy: { type: "Default" } } },
  },
  {
    rule: "an object in which only another manager owns something is sent empty",
    live: { spec: { tags: { theirs: "x" } } },
    entries: [applied(inSpec({ "f:tags": {} })), other(inSpec({ "f:tags": { "f:theirs": {} } }))],
    want: { spec: { tags: {} } },
  },
  {
    rule: "keyed items come in observed order, without other managers' items",
    live: { spec: { env: [{ name: "b", value: "2" }, { name: "theirs" }, { name: "a", value: "1" }] } },
    entries: [
      applied(
        inSpec({
          "f:env": {
            'k:{"name":"a"}': { ".": {}, "f:name": {}, "f:value": {} },
            'k:{"name":"b"}': { ".": {}, "f:name": {} },
          },
        }),
      ),
    ],
    want: { spec: { env: [{ name: "b" }, { name: "a", value: "1" }] } },
  },
  {
    rule: "a defaulted key of an item is matched but not sent",
    live: { spec: { ports: ["UDP", "TCP"].map((protocol) => ({ port: 80, protocol, name: protocol })) } },
    entries: [
      applied(inSpec({ "f:ports": { 'k:{"port":80,"protocol":"TCP"}': { ".": {}, "f:port": {}, "f:name": {} } } })),
    ],
    want: { spec: { ports: [{ port: 80, name: "TCP" }] } },
  },
  {
    rule: "an atomic item, which is recorded by its key alone, is copied whole",
    live: { spec: { owners: [{ uid: "1", kind: "XApp", controller: true }, { uid: "theirs" }] } },
    entries: [applied(inSpec({ "f:owners": { 'k:{"uid":"1"}': {} } }))],
    want: { spec: { owners: [{ uid: "1", kind: "XApp", controller: true }] } },
  },
  {
    rule: "a set keeps our members only",
    live: { spec: { zones: ["theirs", "b", "a"] } },
    entries: [applied(inSpec({ "f:zones": { 'v:"a"': {}, 'v:"b"': {} } }))],
    want: { spec: { zones: ["b", "a"] } },
  },
  {
    rule: "a field that is owned but absent is skipped, and a stored zero value is kept",
    live: { spec: { count: 0, text: "", on: false, nothing: null } },
    entries: [applied(fieldsOf({ spec: { paused: 0, count: 0, text: 0, on: 0, nothing: 0 } }))],
    want: { spec: { count: 0, text: "", on: false, nothing: null } },
  },
  {
    rule: "stringData is rebuilt from data",
    live: { ...SECRET, data: { ours: "YQ==", theirs: "Yg==" } },
    template: SECRET,
    entries: [applied(fieldsOf({ stringData: { ours: "" } }))],
    want: { ...SECRET, stringData: { ours: "a" } },
  },
  {
    rule: "the observed API version is used, not the template's new one",
    live: { apiVersion: "example.org/v1beta1", spec: { size: 1 } },
    entries: [applied(inSpec({ "f:size": {} }))],
    want: { apiVersion: "example.org/v1beta1", spec: { size: 1 } },
  },
  {
    rule: "a field that someone has edited is theirs now",
    live: { spec: { size: 9, kept: 1 } },
    template: { spec: { size: 1, kept: 1 } },
    entries: [applied(inSpec({ "f:kept": {} })), other(inSpec({ "f:size": {} }))],
    want: { spec: { kept: 1 } },
  },
  {
    rule: "another XR's manager is not taken for ours",
    live: { spec: { ours: 1, theirs: 2 } },
    entries: [
      applied(inSpec({ "f:theirs": {} }), `apiextensions.crossplane.io/composed/${"0".repeat(64)}`),
      applied(inSpec({ "f:ours": {} })),
    ],
    want: { spec: { ours: 1 } },
  },
  {
    rule: "the bare manager of 1.14.0 is ours",
    live: { spec: { ours: 1, late: 2 } },
    entries: [applied(inSpec({ "f:ours": {} }), "apiextensions.crossplane.io/composed")],
    want: { spec: { ours: 1 } },
  },
  {
    rule: "with no record, it is the observed values at the template's paths, lists whole",
    live: { spec: { size: 2, late: 3, list: [{ a: 1, b: 2 }] }, status: { id: "x" } },
    template: { spec: { size: 1, unset: 1, list: [{ a: 0 }] } },
    entries: [],
    want: { spec: { size: 2, list: [{ a: 1, b: 2 }] } },
  },
];

test.each(records)("when held, $rule", ({ live, template, entries, want }) => {
  const input = graph([{ id: "out", includeWhen: ["${context.absent == 1}"], template: { ...WIDGET, ...template } }]);
  const observed = { out: { ...WIDGET, ...live, metadata: { name: "live", uid: "u", managedFields: entries } } };
  expect(run(input, { observed }).resources).toEqual({ out: { ...WIDGET, ...want } });
});

test("with no record, a held item keeps its collection's label", () => {
  const labels = { "kro.run/collection-index": "3" };
  const node = { id: "out", forEach: [{ it: "${context.absent.map(x, x)}" }], template: widget({}, { name: "${it}" }) };
  const observed = { "out-a": widget({}, { name: "a", labels: { ...labels, theirs: "x" } }) };
  expect(run(graph([node]), { observed }).resources).toEqual({ "out-a": widget({}, { name: "a", labels }) });
});

const EMPTY = "${schema.spec.?absent}";

test.each([
  { rule: "is sent empty on creation", spec: { a: { b: EMPTY } }, live: undefined, want: { a: {} } },
  { rule: "is dropped while we own a field in it", spec: { a: { b: EMPTY } }, live: { a: { b: 1 } }, want: {} },
  { rule: "is dropped after omit() too", spec: { a: { b: "${omit()}" } }, live: { a: { b: 1 } }, want: {} },
  { rule: "takes its emptied parent along", spec: { a: { b: { c: EMPTY } } }, live: { a: { b: { c: 1 } } }, want: {} },
  { rule: "may be built by CEL", spec: { a: "${{'b': schema.spec.?absent}}" }, live: { a: { b: 1 } }, want: {} },
  { rule: "is sent again once it is gone", spec: { a: { b: EMPTY } }, live: {}, want: { a: {} } },
  { rule: "stays when it was applied empty", spec: { a: { b: EMPTY } }, live: { a: {} }, want: { a: {} } },
  { rule: "may be written empty", spec: { a: {} }, live: { a: { b: 1 } }, want: {} },
  { rule: "may be copied empty", spec: { a: "${schema.spec}" }, live: { a: { b: 1 } }, want: {} },
])("an emptied object $rule", ({ spec, live, want }) => {
  const observed = live && { out: liveWidget({ size: 1, ...live }) };
  const { resources } = run(graph([{ id: "out", template: widget({ size: 1, ...spec }) }]), { observed });
  expect(resources.out.spec).toEqual({ size: 1, ...want });
});

test("in one of Kubernetes' own kinds, an object that is written empty stays", () => {
  const pod = { apiVersion: "v1", kind: "Pod", spec: { securityContext: {} } };
  const observed = { out: { ...liveWidget({ securityContext: { runAsUser: 1 } }), apiVersion: "v1", kind: "Pod" } };
  expect(run(graph([{ id: "out", template: pod }]), { observed }).resources.out).toEqual(pod);
});

test("an emptied object is dropped even after a patch has been applied beside it", () => {
  const input = graph([{ id: "out", template: widget({ a: { b: EMPTY } }) }], {
    patches: [{ body: { spec: { c: 1 } } }],
  });
  expect(run(input, { observed: { out: liveWidget({ a: { b: 1 } }) } }).resources.out.spec).toEqual({ c: 1 });
});

test("an emptied object of the XR's status is dropped while Crossplane owns a field in it", () => {
  const entry = applied(fieldsOf({ status: { a: { b: 1 }, c: 1 } }), "apiextensions.crossplane.io/composite");
  const metadata = { name: "app", managedFields: [{ ...entry, subresource: "status" }] };
  const input = graph([], { status: { a: { b: EMPTY }, c: "${1}" } });
  expect(run(input, { xr: { ...xr(), metadata, status: { a: { b: 1 }, c: 1 } } }).status).toEqual({ c: 1 });
});

test.each([
  { rule: "an excluded resource", node: { includeWhen: ["${false}"] }, observed: { out: liveWidget({ a: 1 }) } },
  { rule: "a resource whose key has changed", node: { key: "new" }, observed: { old: liveWidget({ a: 1 }) } },
  {
    rule: "an excluded resource whose key has changed",
    node: { key: "new", includeWhen: ["${false}"] },
    observed: { old: liveWidget({ a: 1 }) },
  },
  {
    rule: "an item that is gone",
    node: { forEach: [{ it: "${[]}" }], template: widget({}, { name: "${it}" }) },
    observed: { "out-a": liveItem(0, { a: 1 }) },
  },
])("$rule is deleted only once no Fatal rule waits", ({ node, observed }) => {
  const validations = [{ expression: "${context.allowed == true}", message: "refused" }];
  const input = graph([{ id: "out", template: widget(), ...node }], { validations });
  const [key] = Object.keys(observed);
  expect(run(input, { observed }).keys).toEqual([key]);
  expect(run(input, { observed, context: { allowed: true } }).keys).not.toContain(key);
});
