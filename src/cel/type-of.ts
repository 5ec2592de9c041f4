import { CelMap, Duration, isList, Omitted, Opaque, Optional, Timestamp, TypeValue, Uint, type Value } from "./values";

/** A value's type as messages spell it: the `kind` of its static type, or the name of a library's own type. */
export function kindName(value: Value): string {
  if (typeof value === "string") return "string";
  if (typeof value === "bigint") return "int";
  if (typeof value === "boolean") return "bool";
  if (typeof value === "number") return "double";
  if (value === null) return "null";
  if (isList(value)) return "list";
  if (value instanceof CelMap) return "map";
  if (value instanceof Optional) return "optional";
  if (value instanceof Uint) return "uint";
  if (value instanceof Timestamp) return "timestamp";
  if (value instanceof Duration) return "duration";
  if (value instanceof Uint8Array) return "bytes";
  if (value instanceof Opaque) return value.typeName;
  if (value instanceof TypeValue) return "type";
  return value instanceof Omitted ? "omit()" : "invalid data";
}

const SPELLED_ALIKE = ["bool", "int", "uint", "double", "string", "bytes", "list", "map", "type"];

const TYPES_BY_KIND: ReadonlyMap<string, TypeValue> = new Map([
  ...SPELLED_ALIKE.map((kind) => [kind, new TypeValue(kind)] as const),
  ["null", new TypeValue("null_type")],
  ["optional", new TypeValue("optional_type")],
  ["timestamp", new TypeValue("google.protobuf.Timestamp")],
  ["duration", new TypeValue("google.protobuf.Duration")],
]);

/** The types that an expression can name. */
export const NAMED_TYPES: ReadonlyMap<string, TypeValue> = new Map(
  [...TYPES_BY_KIND.values()].map((type) => [type.name, type]),
);

/** What `type(value)` gives. */
export function typeOf(value: Value): TypeValue {
  const kind = kindName(value);
  return TYPES_BY_KIND.get(kind) ?? new TypeValue(kind);
}
