import type { Json, JsonObject } from "../../cel/json";
import type { Layout } from "./layouts";
import { Reader } from "./reader";
import { TAG } from "./tags";

/** Levels of objects and lists in one Struct. A CRD that embeds a pod template has about 40. */
const MAX_DEPTH = 256;

/** Reads a google.protobuf.Struct straight to plain values. */
export function readStruct(reader: Reader, end: number, layout?: Layout, depth = 1): JsonObject {
  checkDepth(reader, depth);
  const { fields } = reader;
  const first = fields.count;
  while (reader.at < end) {
    const tag = reader.tag(end);
    if (tag === TAG.structField) readField(reader, reader.enter(end), first, layout, depth);
    else reader.skip(tag, end);
  }
  return fields.takeObject(first);
}

function readField(reader: Reader, end: number, first: number, layout: Layout | undefined, depth: number): void {
  let key = "";
  let valueStart = end;
  let valueEnd = end;
  // How the value is read depends on the key, which may come after it.
  while (reader.at < end) {
    const tag = reader.tag(end);
    if (tag === TAG.key) {
      key = reader.commonText(reader.enter(end));
    } else if (tag === TAG.value) {
      valueEnd = reader.enter(end);
      valueStart = reader.at;
      reader.at = valueEnd;
    } else {
      reader.skip(tag, end);
    }
  }
  reader.at = valueStart;
  const inner = layout === undefined ? undefined : (layout.fields.get(key) ?? layout.others);
  if (typeof inner !== "string") {
    reader.fields.add(first, key, readValue(reader, valueEnd, inner, depth));
  } else if (inner === "lazy") {
    reader.fields.add(first, key, later(reader.bytes, valueStart, valueEnd, depth));
  } else if (valueStart === valueEnd || reader.bytes[valueStart] !== TAG.string) {
    reader.fields.add(first, key, readValue(reader, valueEnd, undefined, depth));
  }
  reader.at = end;
}

function later(bytes: Buffer, start: number, end: number, depth: number): () => Json {
  let value: Json | undefined;
  return () => (value === undefined ? (value = readValue(new Reader(bytes, start), end, undefined, depth)) : value);
}

function readValue(reader: Reader, end: number, layout: Layout | undefined, depth: number): Json {
  // Go reads a Value with no kind as null too.
  let value: Json = null;
  while (reader.at < end) {
    const tag = reader.tag(end);
    if (tag === TAG.string) value = reader.commonText(reader.enter(end));
    else if (tag === TAG.struct) value = readStruct(reader, reader.enter(end), layout, depth + 1);
    else if (tag === TAG.list) value = readList(reader, reader.enter(end), layout, depth + 1);
    else if (tag === TAG.number) value = reader.double(end);
    else if (tag === TAG.bool) value = reader.varint(end) !== 0;
    else {
      if (tag === TAG.null) value = null;
      reader.skip(tag, end);
    }
  }
  return value;
}

function readList(reader: Reader, end: number, layout: Layout | undefined, depth: number): Json[] {
  checkDepth(reader, depth);
  const items: Json[] = [];
  while (reader.at < end) {
    const tag = reader.tag(end);
    if (tag === TAG.listItem) items.push(readValue(reader, reader.enter(end), layout, depth));
    else reader.skip(tag, end);
  }
  return items;
}

function checkDepth(reader: Reader, depth: number): void {
  if (depth > MAX_DEPTH) throw reader.malformed(`objects and lists are nested more than ${MAX_DEPTH} deep`);
}
