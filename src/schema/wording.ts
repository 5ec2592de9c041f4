/** How messages describe what a field takes and what it was given. None of it quotes a value. */
import { typeName, type Type } from "../cel";
import { isJsonList, type Json } from "../json";
import { isInt64 } from "./numbers";
import type { SchemaKind } from "./shape";

export const KIND_WORDS: Readonly<Record<SchemaKind, string>> = {
  any: "any value",
  "int-or-string": "an integer or text",
  boolean: "true or false",
  integer: "an integer",
  number: "a number",
  string: "text",
  byte: "base64 text",
  date: "a date",
  "date-time": "a timestamp",
  duration: "a duration",
  list: "a list",
  map: "a map",
  object: "an object",
};

const TYPE_WORDS: Readonly<Partial<Record<Type["kind"], string>>> = {
  null: "null",
  bool: "a boolean",
  int: "an integer",
  uint: "an unsigned integer",
  double: "a decimal number",
  string: "text",
  bytes: "bytes",
  timestamp: "a timestamp",
  duration: "a duration",
  list: "a list",
  map: "a map",
  object: "an object",
  type: "a type",
};

export function describeType(type: Type): string {
  return TYPE_WORDS[type.kind] ?? `a value of type ${typeName(type)}`;
}

export function describeJson(value: Json): string {
  if (value === null) return "null";
  switch (typeof value) {
    case "string":
      return "text";
    case "boolean":
      return "a boolean";
    case "number":
      if (isInt64(value)) return "an integer";
      return Number.isInteger(value) ? "a number beyond 64 bits" : "a decimal number";
    default:
      return isJsonList(value) ? "a list" : "a map";
  }
}
