import fc from "fast-check";
import { Duration, InvalidData, Timestamp } from "#cel";
import { readValue, shapeOfComposite, shapeOfKind, UNTYPED } from "#schema";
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

const read = (json, schema, origin?) => readValue(json, specShape(schema), origin);
const FLAWED = expect.any(InvalidData);
const seconds = (count) => BigInt(count) * 1_000_000_000n;
const [bytes, date, dateTime, duration] = ["byte", "date", "date-time", "duration"].map(formatted);

test.each([
  ["an integer is an int", 3, integer, 3n],
  ["a large one keeps the digits it was written with", 1234567890123456800, integer, 1234567890123456800n],
  ["a fraction is no integer", 1.5, integer, FLAWED],
  ["a whole number is a double", 3, number, 3],
  ["text is no number", "3", number, FLAWED],
  ["false is a value", false, flag, false],
  ["a number is not text", 3, text, FLAWED],
  ["int-or-string is read as stored", [80, "80", true], list(intOrString), [80n, "80", FLAWED]],
  ["untyped whole numbers are ints while they fit", [2, 0.5, 1e19, null], preserved, [2n, 0.5, 1e19, null]],
  ["a quantity is read by shape", 2, quantity, 2n],
  ["standard base64 decodes", "Pz8/Pj4+", bytes, new Uint8Array([63, 63, 63, 62, 62, 62])],
  ["URL-safe base64 decodes", "Pz8_Pj4-", bytes, new Uint8Array([63, 63, 63, 62, 62, 62])],
  ["line breaks in base64 are skipped", "YQ==\n", bytes, new Uint8Array([97])],
  ["other text is not base64", "not base64!!", bytes, FLAWED],
  ["a date is midnight UTC", "1970-01-02", date, new Timestamp(seconds(86400))],
  ["a date must exist", "2031-02-30", date, FLAWED],
  ["a time keeps its offset", "1970-01-01T02:00:01+02:00", dateTime, new Timestamp(seconds(1), 7200)],
  ["a time with no zone is UTC", "1970-01-01T00:01:00", dateTime, new Timestamp(seconds(60))],
  ["an empty time is the epoch", "", dateTime, new Timestamp(0n)],
  ["a duration may be Go's", "1.5m", duration, new Duration(seconds(90))],
  ["or count days", "1d12h", duration, new Duration(seconds(129600))],
  ["or use words", "2 Weeks", duration, new Duration(seconds(1209600))],
  ["but needs a unit", "2 moons", duration, FLAWED],
  ["and has to fit 64 bits", "99999999d", duration, FLAWED],
  ["a null element is flawed, and its siblings are not", ["a", null], list(text), ["a", FLAWED]],
  ["unless it is nullable", [null], list({ ...text, nullable: true }), [null]],
  ["a list is no map", [], map(text), FLAWED],
  ["a map is no list", {}, list(text), FLAWED],
])("%s", (_rule, json, schema, want) => {
  expect(read(json, schema)).toEqual(want);
});

test("a flaw names the field, but neither its value nor a map's key", () => {
  expect(read({ hunter1: "hunter2!" }, map(bytes)).get("hunter1").cause).toBe(
    "the schema says that widget.spec[*] is base64 text, but it holds text in another format",
  );
});

test.each([
  ["a set", { "x-kubernetes-list-type": "set" }, { kind: "set" }],
  [
    "a map",
    { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] },
    { kind: "map", keys: ["name"] },
  ],
  ["atomic", { "x-kubernetes-list-type": "atomic" }, undefined],
])("a list knows that it is %s", (_type, markers, want) => {
  expect(read([], { ...list(text), ...markers }).listType).toStrictEqual(want);
});

describe("maps and objects", () => {
  const json = JSON.parse('{"b-c": 1, "if": 2, "gone": null, "__proto__": 3, "7": 4}');
  const declared = object({ "b-c": number, if: number, gone: text, unset: text });
  test.each([
    ["an object's names are unescaped", declared, "b__dash__c", 1],
    ["its stored names work too", declared, "b-c", 1],
    ["a keyword may be escaped", declared, "__if__", 2],
    ["its null is absent", declared, "gone", undefined],
    ["its undeclared fields are read by shape", declared, "__proto__", 3n],
    ["nothing is inherited", declared, "constructor", undefined],
    ["a map's keys are as stored", map(number), "b__dash__c", undefined],
    ["its null is flawed", map(number), "gone", FLAWED],
    ["a typed map finds digits by a number", map(number), 7n, 4],
    ["an untyped one does not", preserved, 7n, undefined],
    ["an untyped null is present", preserved, "gone", null],
    ["empty properties count as none", { ...object({}), ...preserved }, "gone", null],
  ])("%s", (_rule, schema, key, want) => {
    expect(read(json, schema).get(key)).toEqual(want);
  });

  test("keys are sorted, and an object's are escaped", () => {
    expect(read(json, map(number)).keys()).toStrictEqual(["7", "__proto__", "b-c", "gone", "if"]);
    const view = read(json, declared);
    expect(view.keys()).toStrictEqual(["7", "__if__", "__underscores__proto__underscores__", "b__dash__c", "gone"]);
    expect([view.size, view.raw]).toStrictEqual([5, json]);
  });

  test("any name can be read back as an object lists it", () => {
    const name = fc
      .array(fc.constantFrom("_", "__", "-", ".", "/", "dash", "dot", "if", "1", " "))
      .map((parts) => parts.join(""));
    const readsBack = (key) => {
      const view = read({ [key]: "found" }, object({ other: text }));
      return view.get(view.keys()[0]) === "found";
    };
    fc.assert(fc.property(name, readsBack), { seed: 1, numRuns: 2000 });
  });

  test("a view knows which absent fields are declared", () => {
    const view = read({}, declared);
    expect(["unset", "b__dash__c", "other", 1n].map((key) => view.declares(key))).toStrictEqual([
      true,
      true,
      false,
      false,
    ]);
  });

  test("origin is inherited through maps and lists", () => {
    expect(
      readValue({ a: [{ b: {} }] }, UNTYPED, "db")
        .get("a")[0]
        .get("b").origin,
    ).toBe("db");
  });

  test("a list is read once", () => {
    const view = read({ a: [1] }, map(list(integer)));
    expect(view.get("a")).toBe(view.get("a"));
  });

  test("the XR's status can be neither read nor passed on", () => {
    const view = readValue({ spec: { status: 1 }, status: { a: 1 } }, shapeOfComposite(WIDGET, undefined));
    expect([view.get("status"), view.keys(), view.raw]).toStrictEqual([undefined, ["spec"], { spec: { status: 1 } }]);
  });

  test("managedFields is left alone until it is read", () => {
    const get = jest.fn(() => []);
    const metadata = Object.defineProperty({ name: "a" }, "managedFields", { get, enumerable: true });
    const view = readValue({ metadata }, shapeOfKind(WIDGET, undefined, "widget")).get("metadata");
    expect([view.get("name"), view.size, get.mock.calls.length]).toStrictEqual(["a", 2, 0]);
    expect(view.get("managedFields")).toStrictEqual([]);
  });
});
