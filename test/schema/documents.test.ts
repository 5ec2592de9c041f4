import { kindKey } from "#kube";
import { schemaFromCrd, schemasIn, shapeOfKind, withDefaults } from "#schema";
import { integer, list, map, object, preserved, text, WIDGET } from "./schemas";

const keysIn = (document) => schemasIn(document)?.map(({ kind }) => kindKey(kind));
const version = (name, spec) => ({ name, schema: { openAPIV3Schema: object({ metadata: { type: "object" }, spec }) } });
const definition = (apiVersion, kind, spec) => ({
  apiVersion,
  kind,
  spec: {
    group: "example.org",
    names: { kind: "Widget" },
    versions: [version("v1", object({ size: integer }))],
    ...spec,
  },
});
const crd = (spec = {}) => definition("apiextensions.k8s.io/v1", "CustomResourceDefinition", spec);
const xrd = (api, spec = {}) => definition(`apiextensions.crossplane.io/${api}`, "CompositeResourceDefinition", spec);

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const served = (...kinds) => ({
  "x-kubernetes-group-version-kind": kinds.map((kind) => ({ group: "", version: "v1", kind })),
});
const openApi = (schemas) => ({ openapi: "3.0.0", components: { schemas } });

test.each([
  [
    "a CRD describes each version",
    crd({ versions: [version("v1", text), version("v2", text)] }),
    ["example.org/v1/Widget", "example.org/v2/Widget"],
  ],
  [
    "an XRD describes its claim too",
    xrd("v1", { claimNames: { kind: "Claim" } }),
    ["example.org/v1/Widget", "example.org/v1/Claim"],
  ],
  [
    "OpenAPI describes the schemas that one kind owns",
    openApi({ a: served("Pod"), b: served("A", "B"), c: text }),
    ["v1/Pod"],
  ],
  ["an empty OpenAPI document describes nothing", { openapi: "3.0.0" }, []],
  ["nor does a malformed CRD", crd({ versions: [null, 1, {}] }), []],
  ["another object is no schema", { apiVersion: "v1", kind: "ConfigMap" }, undefined],
])("%s", (_rule, document, want) => {
  expect(keysIn(document)).toStrictEqual(want);
});

test.each([
  ["version", { ...WIDGET, apiVersion: "example.org/v2" }],
  ["group", { ...WIDGET, apiVersion: "example.com/v1" }],
  ["kind", { ...WIDGET, kind: "Gadget" }],
])("a CRD has no schema for another %s", (_part, kind) => {
  expect(schemaFromCrd(crd(), kind)).toBeUndefined();
});

test("a CRD's schema gains what the API server publishes", () => {
  const { properties } = schemaFromCrd(crd(), WIDGET);
  expect(properties).toMatchObject({
    apiVersion: text,
    kind: text,
    metadata: object({ labels: map(text) }),
    spec: object({ size: integer }),
  });
});

describe("references", () => {
  const inlined = (node, others = {}) =>
    JSON.parse(
      JSON.stringify(
        schemasIn(openApi({ Root: { ...object({ node }), ...served("Root") }, Name: text, ...others }))[0].schema(),
      ),
    ).properties.node;
  test.each([
    ["are inlined in properties", ref("Name"), text],
    ["in items and map values", list(map(ref("Name"))), list(map(text))],
    ["replace the whole node that wraps them", { allOf: [ref("Name")], default: "x" }, text],
    ["end in a bare object when they cycle", list(ref("Root")), list({ type: "object" })],
    ["may repeat without a cycle", object({ a: ref("Name"), b: ref("Name") }), object({ a: text, b: text })],
    ["leave a value untyped when they dangle", ref("constructor"), {}],
  ])("%s", (_rule, node, want) => {
    expect(inlined(node)).toStrictEqual(want);
  });

  test("are followed only where a graph looks", () => {
    const schemas = { S60: text };
    for (let n = 0; n < 60; n++) schemas[`S${n}`] = object({ a: ref(`S${n + 1}`), b: ref(`S${n + 1}`) });
    const [{ kind, schema }] = schemasIn(openApi({ ...schemas, S0: { ...schemas.S0, ...served("Root") } }));
    expect(shapeOfKind(kind, schema(), "root").child("a").child("b").propertyNames()).toStrictEqual(["a", "b"]);
  });
});

describe("what Crossplane adds to an XRD", () => {
  const claimed = xrd("v1", { claimNames: { kind: "Claim" } });
  test.each([
    ["the author's fields stay", xrd("v2"), 0, "spec.size", true],
    ["v2 is namespaced by default", xrd("v2"), 0, "spec.crossplane.compositionRef.name", true],
    ["and has no claim", xrd("v2"), 0, "spec.claimRef", false],
    ["v1 is legacy by default", xrd("v1"), 0, "spec.claimRef.namespace", true],
    ["and has no spec.crossplane", xrd("v1"), 0, "spec.crossplane", false],
    ["a scope overrides the default", xrd("v1", { scope: "Cluster" }), 0, "spec.crossplane", true],
    ["every XR has conditions", xrd("v2"), 0, "status.conditions", true],
    ["a legacy XR has connection details", xrd("v1"), 0, "status.connectionDetails", true],
    ["a modern one has none", xrd("v2"), 0, "status.connectionDetails", false],
    ["a claim points at its XR", claimed, 1, "spec.resourceRef.name", true],
    [
      "an open spec stays open",
      xrd("v2", { versions: [version("v1", { type: "object", ...preserved })] }),
      0,
      "spec.any",
      true,
    ],
  ])("%s", (_rule, document, index, path, want) => {
    const { kind, schema } = schemasIn(document)[index];
    const found = path.split(".").reduce((shape, key) => shape?.child(key), shapeOfKind(kind, schema(), "xr"));
    expect(found !== undefined).toBe(want);
  });

  test("the default update policy is a default", () => {
    const schema = schemasIn(xrd("v1", { defaultCompositionUpdatePolicy: "Manual" }))[0].schema();
    expect(withDefaults({ spec: {} }, schema)).toStrictEqual({ spec: { compositionUpdatePolicy: "Manual" } });
  });
});

describe("defaults", () => {
  const size = { ...integer, default: 3 };
  const sized = object({ size });
  test.each([
    ["fill an absent field", sized, {}, { size: 3 }],
    ["leave a zero alone", sized, { size: 0 }, { size: 0 }],
    ["replace a null", sized, { size: null }, { size: 3 }],
    ["keep a nullable one", object({ size: { ...size, nullable: true } }), { size: null }, { size: null }],
    ["may be false", object({ on: { default: false } }), {}, { on: false }],
    ["do not create a parent", object({ db: sized }), {}, {}],
    ["unless it has a default itself", object({ db: { ...sized, default: {} } }), {}, { db: { size: 3 } }],
    ["reach into lists", list(sized), [{}, { size: 1 }], [{ size: 3 }, { size: 1 }]],
    ["reach into maps", map(sized), { a: {} }, { a: { size: 3 } }],
    ["keep undeclared fields", sized, { other: null }, { other: null, size: 3 }],
    ["treat __proto__ as a key", object({ ["__proto__"]: size }), {}, { ["__proto__"]: 3 }],
    ["pass over a malformed schema", object({ a: 1, b: null }), { a: {} }, { a: {} }],
  ])("%s", (_rule, schema, spec, want) => {
    const before = JSON.stringify([schema, spec]);
    expect(JSON.stringify(withDefaults({ spec }, object({ spec: schema })))).toBe(JSON.stringify({ spec: want }));
    expect(JSON.stringify([schema, spec])).toBe(before);
  });
});
