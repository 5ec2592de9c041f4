import { typeName } from "#cel";
import { isBuiltInGroup, kindKey } from "#kube";
import { hasBuiltInShape, shapeOfComposite, shapeOfKind, UNTYPED } from "#schema";
import {
  flag,
  formatted,
  integer,
  intOrString,
  list,
  map,
  number,
  object,
  preserved,
  quantity,
  specShape,
  text,
  WIDGET,
} from "./schemas";

function typeAt(shape, path) {
  const type = path.split(".").reduce((type, name) => type?.field(name), shape.type);
  return type && typeName(type);
}

test.each([
  ["text is a string", text, "string"],
  ["an unknown format is still a string", formatted("email"), "string"],
  ["an integer is an int", integer, "int"],
  ["a number is a double", number, "double"],
  ["a boolean is a bool", flag, "bool"],
  ["base64 is bytes", formatted("byte"), "bytes"],
  ["a date is a timestamp", formatted("date"), "timestamp"],
  ["a date-time is a timestamp", formatted("date-time"), "timestamp"],
  ["a duration is a duration", formatted("duration"), "duration"],
  ["int-or-string is dyn", intOrString, "dyn"],
  ["so is Kubernetes' own spelling of it", formatted("int-or-string"), "dyn"],
  ["a quantity is dyn", quantity, "dyn"],
  ["a list of untyped values is dyn", list(preserved), "dyn"],
  ["a map of quantities holds dyn", map(quantity), "map(string, dyn)"],
  ["a map of anything holds dyn", map(true), "map(string, dyn)"],
  ["objects are named by path", map(list(object({ a: text }))), "map(string, list(widget.spec[*][]))"],
  ["a malformed type is dyn", { type: 7 }, "dyn"],
  ["malformed items are dyn", list("text"), "dyn"],
  ["a malformed property is dyn", "text", "dyn"],
])("%s", (_rule, schema, want) => {
  expect(typeName(specShape(schema).type)).toBe(want);
});

describe("fields", () => {
  const closed = object({ "max-size": integer, namespace: text, "a.b/c": flag, x__y: number, constructor: text });
  const open = { ...closed, ...preserved };
  test.each([
    ["a dash is escaped", closed, "max__dash__size", "int"],
    ["dots and slashes are escaped", closed, "a__dot__b__slash__c", "bool"],
    ["two underscores are escaped", closed, "x__underscores__y", "double"],
    ["a keyword works plain", closed, "namespace", "string"],
    ["a keyword works escaped", closed, "__namespace__", "string"],
    ["constructor is an ordinary name", closed, "constructor", "string"],
    ["nothing is inherited", closed, "toString", undefined],
    ["an undeclared field is refused", closed, "size", undefined],
    ["preserve-unknown makes it dyn", open, "size", "dyn"],
    ["preserve-unknown keeps declared types", open, "namespace", "string"],
    ["malformed properties declare nothing", object([text]), "length", undefined],
  ])("%s", (_rule, schema, name, want) => {
    expect(typeAt(specShape(schema), name)).toBe(want);
  });

  test("suggestions are spelled as in CEL, and template keys as stored", () => {
    const shape = specShape(object({ "max-size": integer, namespace: text }));
    expect(shape.type.fieldNames()).toStrictEqual(["max__dash__size", "namespace"]);
    expect(shape.propertyNames()).toStrictEqual(["max-size", "namespace"]);
  });

  test("a field that is not asked for is not looked at", () => {
    const touched = jest.fn();
    const properties = Object.defineProperty({ used: text }, "unused", { get: touched, enumerable: true });
    expect(typeAt(specShape(object(properties)), "used")).toBe("string");
    expect(touched).not.toHaveBeenCalled();
  });
});

describe("keys in a template", () => {
  test.each([
    ["a property has its own shape", object({ a: integer }), "int", true],
    ["an undeclared key is refused", object({ b: integer }), undefined, false],
    ["a map takes any key", map(integer), "int", false],
    ["a map of anything takes any key", map(true), "dyn", false],
    ["additionalProperties: false takes none", map(false), undefined, false],
    ["preserve-unknown takes any key", { type: "object", ...preserved }, "dyn", false],
  ])("%s", (_rule, schema, want, declared) => {
    const shape = specShape(schema);
    const child = shape.child("a");
    expect([child && typeName(child.type), shape.declares("a")]).toStrictEqual([want, declared]);
  });

  test("below preserve-unknown even a declared object takes any key", () => {
    const shape = specShape({ ...object({ inner: object({ a: text }) }), ...preserved });
    expect(shape.child("inner").child("b")).toBe(UNTYPED);
  });

  test("a computed key has a shape only in a map", () => {
    expect(typeName(specShape(map(integer)).anyChild.type)).toBe("int");
    expect(specShape(object({ a: text })).anyChild).toBe(UNTYPED);
  });

  test("a CRD's own schema is not checked", () => {
    const kind = { apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition" };
    expect(
      shapeOfKind(kind, object({ spec: { type: "object" } }), "crd")
        .child("spec")
        .child("any"),
    ).toBe(UNTYPED);
  });
});

describe("kinds", () => {
  const secret = shapeOfKind({ apiVersion: "v1", kind: "Secret" }, undefined, "secret");
  const unknown = shapeOfKind(WIDGET, undefined, "widget");
  const embedding = specShape({ type: "object", "x-kubernetes-embedded-resource": true, ...preserved });
  test.each([
    ["a Secret is built in", secret, "data", "map(string, bytes)"],
    ["a built-in kind is closed", secret, "spec", undefined],
    ["a kind with no schema is open", unknown, "spec", "dyn"],
    ["its ObjectMeta is built in", unknown, "metadata.creationTimestamp", "timestamp"],
    ["and closed", unknown, "metadata.lables", undefined],
    [
      "bare metadata becomes ObjectMeta",
      shapeOfKind(WIDGET, object({ metadata: { type: "object" } }), "w"),
      "metadata.uid",
      "string",
    ],
    ["kind is always declared", shapeOfKind(WIDGET, object({ spec: text }), "w"), "kind", "string"],
    ["an embedded object has ObjectMeta too", embedding, "metadata.labels", "map(string, string)"],
    ["the XR has no status", shapeOfComposite(WIDGET, object({ status: text })), "status", undefined],
    ["nor has one with no schema", shapeOfComposite(WIDGET, undefined), "status", undefined],
    [
      "a deeper status stays",
      shapeOfComposite(WIDGET, object({ spec: object({ status: text }) })),
      "spec.status",
      "string",
    ],
  ])("%s", (_rule, shape, path, want) => {
    expect(typeAt(shape, path)).toBe(want);
  });

  test.each([
    ["v1", true],
    ["apps/v1", true],
    ["networking.k8s.io/v1", true],
    ["gateway.networking.k8s.io/v1", false],
    ["snapshot.storage.k8s.io/v1", false],
    ["example.org/v1", false],
  ])("%s is served by Kubernetes itself: %s", (apiVersion, want) => {
    expect(isBuiltInGroup(apiVersion)).toBe(want);
  });

  test("only the core group's Secret and ConfigMap are built in", () => {
    const kinds = ["v1", "example.org/v1"].flatMap((apiVersion) =>
      ["Secret", "ConfigMap", "Service"].map((kind) => ({ apiVersion, kind })),
    );
    expect(kinds.filter(hasBuiltInShape).map(kindKey)).toStrictEqual(["v1/Secret", "v1/ConfigMap"]);
  });
});
