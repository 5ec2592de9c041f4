import { BYTES, DOUBLE, DYN, INT, listOf, mapOf, NULL, objectOf, optionalOf, STRING, TIMESTAMP } from "#cel";
import { literalMismatch, textMismatch, typeMismatch } from "#schema";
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
} from "./schemas";

const FITS = undefined;
const saying = (words) => expect.stringContaining(words);

test.each([
  ["text is no integer", "3", integer, "the field takes an integer, but this is text"],
  ["nor is a fraction", 1.5, integer, saying("a decimal number")],
  ["nor is a number that is too large", 1e30, integer, saying("beyond 64 bits")],
  ["an integer is a number", 3, number, FITS],
  ["a number is not text", 3, text, saying("takes text")],
  ["text is no boolean", "true", flag, saying("true or false")],
  ["null fits anywhere", null, integer, FITS],
  ["a format takes text", "1h", formatted("duration"), FITS],
  ["int-or-string takes text", "25%", intOrString, FITS],
  ["int-or-string takes no boolean", true, intOrString, saying("an integer or text")],
  ["a quantity takes a fraction", 0.5, quantity, FITS],
  ["a quantity takes no list", [], quantity, saying("text or a number")],
  ["a map is no list", {}, list(text), saying("takes a list")],
  ["a list is no object", [], object({ a: text }), saying("takes an object")],
  ["what a list holds is not judged", [1], list(text), FITS],
  ["preserve-unknown takes anything", 1, { type: "object", ...preserved }, FITS],
])("a literal: %s", (_rule, value, schema, want) => {
  expect(literalMismatch(value, specShape(schema))).toEqual(want);
});

test.each([
  ["fits text", text, FITS],
  ["fits a quantity", quantity, FITS],
  ["fits a duration", formatted("duration"), FITS],
  ["is no integer", integer, saying("takes an integer")],
  ["is no object", object({ a: text }), saying("takes an object")],
  ["is not base64", formatted("byte"), saying("bytes(...)")],
])("text with expressions %s", (_rule, schema, want) => {
  expect(textMismatch(specShape(schema))).toEqual(want);
});

test("below preserve-unknown a declared type binds expressions but not literals", () => {
  const size = specShape({ ...object({ size: integer }), ...preserved }).child("size");
  expect([literalMismatch("x", size), textMismatch(size), typeMismatch(STRING, size)]).toEqual([
    FITS,
    saying("integer"),
    saying("integer"),
  ]);
});

const backup = object({ schedule: text, keep: integer });
const typeOf = (schema, inCollection = false) => specShape(schema, "source", inCollection).type;
const defined = (fields) => objectOf("def", new Map(Object.entries(fields)));

test.each([
  ["dyn fits anything", DYN, list(text), FITS],
  ["anything fits int-or-string", listOf(INT), intOrString, FITS],
  ["an int fits a number", INT, number, FITS],
  ["also within a list", listOf(INT), list(number), FITS],
  ["a double is no integer", DOUBLE, integer, saying("convert it with int(...)")],
  ["text is not bytes", STRING, formatted("byte"), saying("bytes(...)")],
  ["bytes are", BYTES, formatted("byte"), FITS],
  ["a timestamp is not text", TIMESTAMP, text, saying("a timestamp")],
  ["null fits no scalar", NULL, text, saying("null")],
  ["an optional is unwrapped", optionalOf(STRING), text, FITS],
  ["and then judged", optionalOf(STRING), integer, saying("takes an integer")],
  ["text is no list", STRING, list(text), saying("takes a list")],
  ["elements are judged", listOf(INT), list(text), "at [], the field takes text, but this is an integer"],
  ["a map passes for a list of its keys", mapOf(STRING, INT), list(text), FITS],
  ["but for no other list", mapOf(STRING, INT), list(integer), saying("takes a list")],
  ["a list is no map", listOf(STRING), map(text), saying("takes a map")],
  ["a map's values are judged", mapOf(STRING, INT), map(text), saying("at [*]")],
  ["and its keys", mapOf(INT, STRING), map(text), saying("text as keys")],
  ["an object fits a map if each field does", typeOf(object({ a: text })), map(text), FITS],
  ["and not otherwise", typeOf(backup), map(text), saying("at .keep")],
  ["an object may have fewer fields", typeOf(object({ keep: integer })), backup, FITS],
  [
    "but no others",
    typeOf(object({ kep: integer })),
    backup,
    saying('"kep", which this object has (the nearest is "keep")'),
  ],
  ["unless the target preserves them", typeOf(object({ other: text })), { ...backup, ...preserved }, FITS],
  ["or they have no type", typeOf(object({ other: quantity })), backup, FITS],
  ["its fields are judged in depth", listOf(typeOf(object({ keep: text }))), list(backup), saying("at [].keep")],
  ["a def's object is judged alike", defined({ keep: STRING }), backup, saying("at .keep")],
  [
    "its names are as stored, and its nulls fit",
    defined({ "a-b": INT, c: NULL }),
    object({ "a-b": integer, c: text }),
    FITS,
  ],
  ["a map's values must fit every field", mapOf(STRING, STRING), backup, saying("dyn(...)")],
  ["which mixed values do", mapOf(STRING, DYN), backup, FITS],
  ["an empty map fits an object", mapOf(DYN, DYN), backup, FITS],
  ["a scalar passes for an object", STRING, backup, FITS],
  ["the fields of a collection's item are not compared", typeOf(object({ other: text }), true), backup, FITS],
])("an expression: %s", (_rule, type, schema, want) => {
  expect(typeMismatch(type, specShape(schema))).toEqual(want);
});

test.each([
  ["in a collection", (schema) => specShape(schema, "items", true)],
  ["under a map's key", (schema) => specShape(map(schema)).child("key")],
  ["under a name that needs an escape", (schema) => specShape(object({ "a-b": schema })).child("a-b")],
])("%s any map fits an object, but scalars are still judged", (_place, shapeOf) => {
  expect(typeMismatch(mapOf(STRING, STRING), shapeOf(backup))).toBe(FITS);
  expect(typeMismatch(STRING, shapeOf(backup).child("keep"))).toEqual(saying("takes an integer"));
});

test("a type that shares its parts is walked once, not once for each path", () => {
  let [type, schema] = [STRING, text];
  for (let depth = 0; depth < 60; depth++) [type, schema] = [defined({ a: type, b: type }), map(schema)];
  expect(typeMismatch(type, specShape(schema))).toBe(FITS);
});
