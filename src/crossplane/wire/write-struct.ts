import { isJsonList, type Json, type JsonObject } from "../../json";
import { DOUBLE_BYTES, TAG, TAG_BYTES } from "./tags";
import { varintSize, type Writer } from "./writer";

const MAX_INSERTION_SORTED = 16;

/** Writes a google.protobuf.Struct as one field, with its keys sorted. */
export function writeStruct(writer: Writer, tag: number, object: JsonObject): void {
  const mark = writer.size;
  const keys = sortKeys(Object.keys(object));
  for (let i = keys.length - 1; i >= 0; i--) {
    const key = keys[i]!;
    const entryMark = writer.size;
    writeValue(writer, TAG.value, object[key]!);
    writer.text(TAG.key, key);
    writer.close(TAG.structField, entryMark);
  }
  writer.close(tag, mark);
}

function writeValue(writer: Writer, tag: number, value: Json): void {
  const mark = writer.size;
  if (typeof value === "string") writer.text(TAG.string, value);
  else if (typeof value === "number") writer.double(TAG.number, value);
  else if (typeof value === "boolean") writer.varint(TAG.bool, value ? 1 : 0);
  else if (value === null) writer.varint(TAG.null, 0);
  else if (isJsonList(value)) writeList(writer, value);
  else writeStruct(writer, TAG.struct, value);
  writer.close(tag, mark);
}

function writeList(writer: Writer, items: readonly Json[]): void {
  const mark = writer.size;
  for (let i = items.length - 1; i >= 0; i--) writeValue(writer, TAG.listItem, items[i]!);
  writer.close(TAG.list, mark);
}

/** Most objects have a handful of keys, and for so few the built-in sort spends more on setting up than on sorting. */
function sortKeys(keys: string[]): string[] {
  if (keys.length > MAX_INSERTION_SORTED) return keys.sort();
  for (let i = 1; i < keys.length; i++) {
    const key = keys[i]!;
    let at = i;
    for (; at > 0 && keys[at - 1]! > key; at--) keys[at] = keys[at - 1]!;
    keys[at] = key;
  }
  return keys;
}

/** The bytes that an object takes in a message, less the tag and length of the field that holds it. */
export function encodedSize(object: JsonObject): number {
  let size = 0;
  for (const key of Object.keys(object)) {
    size += fieldSize(fieldSize(Buffer.byteLength(key)) + fieldSize(valueSize(object[key]!)));
  }
  return size;
}

function valueSize(value: Json): number {
  if (typeof value === "string") return fieldSize(Buffer.byteLength(value));
  if (typeof value === "number") return TAG_BYTES + DOUBLE_BYTES;
  if (typeof value === "boolean" || value === null) return TAG_BYTES + varintSize(Number(value));
  if (!isJsonList(value)) return fieldSize(encodedSize(value));
  return fieldSize(value.reduce((size: number, item) => size + fieldSize(valueSize(item)), 0));
}

function fieldSize(contentSize: number): number {
  return TAG_BYTES + varintSize(contentSize) + contentSize;
}
