import { LRUCache } from "lru-cache";
import type { Json, JsonObject } from "../../json";
import { Fingerprint } from "./fingerprint";
import type { Layout } from "./layouts";
import { Reader } from "./reader";
import { TAG } from "./tags";

/** Schemas are counted by their encoded size. That includes descriptions, so it is more than they take when decoded. */
const MAX_SHARED_BYTES = 24 * 1024 * 1024;
/** What an entry takes besides its schema, so that the cache also bounds the number of tiny ones. */
const CACHE_ENTRY_BYTES = 256;

/** Decoded schemas by fingerprint. Many requests carry the same ones, and plans keep them, so they share one copy. */
const shared = new LRUCache<string, JsonObject>({ maxSize: MAX_SHARED_BYTES });

/** Reads a google.protobuf.Struct straight to plain values. */
export function readStruct(reader: Reader, end: number, layout?: Layout, depth = 1): JsonObject {
  if (!layout?.shared) return readFields(reader, end, layout, depth);
  const start = reader.at;
  const key = new Fingerprint(reader).struct(end, depth).toString();
  let object = shared.get(key);
  if (object === undefined) {
    reader.at = start;
    object = readFields(reader, end, layout, depth);
    shared.set(key, object, { size: CACHE_ENTRY_BYTES + end - start });
  }
  return object;
}

function readFields(reader: Reader, end: number, layout: Layout | undefined, depth: number): JsonObject {
  reader.checkDepth(depth);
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
  if (inner !== "skip-text") {
    const value = inner?.lazy ? lazyValue(reader, valueEnd, inner, depth) : readValue(reader, valueEnd, inner, depth);
    reader.fields.add(first, key, value);
  } else if (valueStart === valueEnd || reader.bytes[valueStart] !== TAG.string) {
    reader.fields.add(first, key, readValue(reader, valueEnd, undefined, depth));
  }
  reader.at = end;
}

function lazyValue({ bytes, at }: Reader, end: number, layout: Layout, depth: number): () => Json {
  let value: Json | undefined;
  return () => {
    if (value === undefined) value = readValue(new Reader(bytes, at), end, layout, depth);
    return value;
  };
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
  reader.checkDepth(depth);
  const items: Json[] = [];
  while (reader.at < end) {
    const tag = reader.tag(end);
    if (tag === TAG.listItem) items.push(readValue(reader, reader.enter(end), layout, depth));
    else reader.skip(tag, end);
  }
  return items;
}
