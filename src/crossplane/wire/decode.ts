import type { JsonObject } from "../../json";
import type { Request, Resource, State } from "../messages";
import { CRD, LIVE_OBJECT, SCHEMA, type Layout } from "./layouts";
import { readStruct } from "./read-struct";
import { Reader } from "./reader";
import { bytesTag, TAG, varintTag } from "./tags";

const CAPABILITY_REQUIRED_SCHEMAS = 5;
const READY = [undefined, true, false];

/** A CRD required under such a key is wanted for its types alone. One that a graph refers to is kept whole. */
const CRD_KEY_PREFIX = "crd:";

interface Meta {
  tag: string;
  answersSchemas: boolean;
}

interface StateDraft extends State {
  composite: Resource | undefined;
  readonly resources: Map<string, Resource>;
}

/**
 * Reads a RunFunctionRequest, or throws `MalformedMessage`. Credentials and schemas' descriptions are left out.
 * `spec` and `metadata` of observed and required objects are read from `bytes` on first use, and can throw then.
 */
export function decodeRequest(bytes: Buffer): Request {
  const reader = new Reader(bytes);
  const end = bytes.length;
  const meta: Meta = { tag: "", answersSchemas: false };
  const observed: StateDraft = { composite: undefined, resources: new Map() };
  const desired: StateDraft = { composite: undefined, resources: new Map() };
  const extraResources = new Map<string, JsonObject[]>();
  const requiredResources = new Map<string, JsonObject[]>();
  const requiredSchemas = new Map<string, JsonObject | undefined>();
  let input: JsonObject | undefined;
  let context: JsonObject | undefined;
  while (reader.at < end) {
    const tag = reader.tag(end);
    if (tag === bytesTag(1)) readMeta(reader, reader.enter(end), meta);
    else if (tag === bytesTag(2)) readState(reader, reader.enter(end), observed, LIVE_OBJECT);
    else if (tag === bytesTag(3)) readState(reader, reader.enter(end), desired, undefined);
    else if (tag === bytesTag(4)) input = readStruct(reader, reader.enter(end));
    else if (tag === bytesTag(5)) context = readStruct(reader, reader.enter(end));
    else if (tag === bytesTag(6)) readEntry(reader, reader.enter(end), extraResources, readRequired);
    else if (tag === bytesTag(8)) readEntry(reader, reader.enter(end), requiredResources, readRequired);
    else if (tag === bytesTag(9)) readEntry(reader, reader.enter(end), requiredSchemas, readSchema);
    else reader.skip(tag, end);
  }
  const { tag, answersSchemas } = meta;
  return { tag, answersSchemas, observed, desired, input, context, extraResources, requiredResources, requiredSchemas };
}

function readMeta(reader: Reader, end: number, meta: Meta): void {
  const readCapability = (limit: number): void => {
    if (reader.varint(limit) === CAPABILITY_REQUIRED_SCHEMAS) meta.answersSchemas = true;
  };
  while (reader.at < end) {
    const tag = reader.tag(end);
    if (tag === bytesTag(1)) meta.tag = reader.text(reader.enter(end));
    else if (tag === bytesTag(2)) for (const packed = reader.enter(end); reader.at < packed;) readCapability(packed);
    else if (tag === varintTag(2)) readCapability(end);
    else reader.skip(tag, end);
  }
}

function readState(reader: Reader, end: number, state: StateDraft, layout: Layout | undefined): void {
  const readMember = (_: Reader, memberEnd: number): Resource => readResource(reader, memberEnd, layout);
  while (reader.at < end) {
    const tag = reader.tag(end);
    if (tag === bytesTag(1)) state.composite = readMember(reader, reader.enter(end));
    else if (tag === bytesTag(2)) readEntry(reader, reader.enter(end), state.resources, readMember);
    else reader.skip(tag, end);
  }
}

function readResource(reader: Reader, end: number, layout: Layout | undefined): Resource {
  let resource: JsonObject | undefined;
  let connectionDetails: Map<string, Uint8Array> | undefined;
  let ready: boolean | undefined;
  while (reader.at < end) {
    const tag = reader.tag(end);
    if (tag === bytesTag(1)) resource = readStruct(reader, reader.enter(end), layout);
    else if (tag === bytesTag(2)) readEntry(reader, reader.enter(end), (connectionDetails ??= new Map()), readBytes);
    else if (tag === varintTag(3)) ready = READY[reader.varint(end)];
    else reader.skip(tag, end);
  }
  return { resource, connectionDetails, ready };
}

function readBytes(reader: Reader, end: number): Uint8Array {
  return reader.copy(end);
}

function readRequired(reader: Reader, end: number, key: string): JsonObject[] {
  const layout = key.startsWith(CRD_KEY_PREFIX) ? CRD : LIVE_OBJECT;
  const items: JsonObject[] = [];
  while (reader.at < end) {
    const tag = reader.tag(end);
    if (tag === bytesTag(1)) items.push(readResource(reader, reader.enter(end), layout).resource ?? {});
    else reader.skip(tag, end);
  }
  return items;
}

function readSchema(reader: Reader, end: number): JsonObject | undefined {
  let schema: JsonObject | undefined;
  while (reader.at < end) {
    const tag = reader.tag(end);
    if (tag === bytesTag(1)) schema = readStruct(reader, reader.enter(end), SCHEMA);
    else reader.skip(tag, end);
  }
  return schema;
}

/** Reads one entry of a map. Its key and its value may come in either order, and an absent one counts as empty. */
function readEntry<T>(
  reader: Reader,
  end: number,
  map: Map<string, T>,
  readValue: (reader: Reader, end: number, key: string) => T,
): void {
  let key = "";
  let valueStart = end;
  let valueEnd = end;
  while (reader.at < end) {
    const tag = reader.tag(end);
    if (tag === TAG.key) {
      key = reader.text(reader.enter(end));
    } else if (tag === TAG.value) {
      valueEnd = reader.enter(end);
      valueStart = reader.at;
      reader.at = valueEnd;
    } else {
      reader.skip(tag, end);
    }
  }
  reader.at = valueStart;
  map.set(key, readValue(reader, valueEnd, key));
  reader.at = end;
}
