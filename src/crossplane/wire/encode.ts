import type { JsonObject } from "../../json";
import type {
  Condition,
  Requirements,
  Resource,
  ResourceSelector,
  Response,
  SchemaSelector,
  State,
  StepResult,
} from "../messages";
import { bytesTag, TAG, varintTag } from "./tags";
import { structSize, writeStruct } from "./write-struct";
import { Writer } from "./writer";

const SEVERITY = { fatal: 1, warning: 2, normal: 3 } as const;
const STATUS = { Unknown: 1, True: 2, False: 3 } as const;
const TARGET = { composite: 1, compositeAndClaim: 2 } as const;
const READY = { true: 1, false: 2 } as const;

/** Room for nearly any response. Encoding is synchronous, so every call can start here. */
const scratch = Buffer.allocUnsafeSlow(1024 * 1024);

/** Writes one whole field. As `Writer` goes backwards, each of these names its message's fields from last to first. */
type Write<T> = (writer: Writer, tag: number, value: T) => void;

/** Writes a RunFunctionResponse. Every map is sorted, so equal responses have equal bytes. */
export function encodeResponse(response: Response): Buffer {
  const writer = new Writer(scratch);
  for (const condition of response.conditions.toReversed()) writeCondition(writer, bytesTag(6), condition);
  if (response.requirements) writeRequirements(writer, bytesTag(5), response.requirements);
  if (response.context) writeStruct(writer, bytesTag(4), response.context);
  for (const result of response.results.toReversed()) writeResult(writer, bytesTag(3), result);
  writeState(writer, bytesTag(2), response.desired);
  writeMeta(writer, bytesTag(1), response);
  return writer.finish();
}

/** The bytes that an object takes in a response, less the tag and length of the field that holds it. */
export function encodedSize(object: JsonObject): number {
  return structSize(object);
}

function message<T>(writeFields: (writer: Writer, value: T) => void): Write<T> {
  return (writer, tag, value) => {
    const mark = writer.size;
    writeFields(writer, value);
    writer.close(tag, mark);
  };
}

function writeMap<T>(writer: Writer, tag: number, map: ReadonlyMap<string, T>, writeValue: Write<T>): void {
  for (const key of [...map.keys()].sort().reverse()) {
    const mark = writer.size;
    writeValue(writer, TAG.value, map.get(key)!);
    writer.text(TAG.key, key);
    writer.close(tag, mark);
  }
}

const writeText: Write<string> = (writer, tag, text) => writer.text(tag, text);
const writeBytes: Write<Uint8Array> = (writer, tag, bytes) => writer.bytes(tag, bytes);

const writeDuration = message<number>((writer, seconds) => {
  const nanos = Math.floor((seconds % 1) * 1e9);
  if (nanos > 0) writer.varint(varintTag(2), nanos);
  writer.varint(varintTag(1), Math.floor(seconds));
});

const writeMeta = message<Response>((writer, { tag, ttlSeconds }) => {
  if (ttlSeconds !== undefined) writeDuration(writer, bytesTag(2), ttlSeconds);
  if (tag !== "") writer.text(bytesTag(1), tag);
});

const writeResource = message<Resource>((writer, { resource, connectionDetails, ready }) => {
  if (ready !== undefined) writer.varint(varintTag(3), ready ? READY.true : READY.false);
  if (connectionDetails) writeMap(writer, bytesTag(2), connectionDetails, writeBytes);
  if (resource) writeStruct(writer, bytesTag(1), resource);
});

const writeState = message<State>((writer, { composite, resources }) => {
  writeMap(writer, bytesTag(2), resources, writeResource);
  if (composite) writeResource(writer, bytesTag(1), composite);
});

const writeResult = message<StepResult>((writer, result) => {
  if (result.target) writer.varint(varintTag(4), TARGET[result.target]);
  if (result.reason !== undefined) writer.text(bytesTag(3), result.reason);
  writer.text(bytesTag(2), result.message);
  writer.varint(varintTag(1), SEVERITY[result.severity]);
});

const writeCondition = message<Condition>((writer, condition) => {
  if (condition.target) writer.varint(varintTag(5), TARGET[condition.target]);
  if (condition.message !== undefined) writer.text(bytesTag(4), condition.message);
  writer.text(bytesTag(3), condition.reason);
  writer.varint(varintTag(2), STATUS[condition.status]);
  writer.text(bytesTag(1), condition.type);
});

const writeLabels = message<ReadonlyMap<string, string>>((writer, labels) => {
  writeMap(writer, bytesTag(1), labels, writeText);
});

function writeKind(writer: Writer, { apiVersion, kind }: SchemaSelector): void {
  writer.text(bytesTag(2), kind);
  writer.text(bytesTag(1), apiVersion);
}

const writeSchemaSelector = message(writeKind);

const writeResourceSelector = message<ResourceSelector>((writer, selector) => {
  if (selector.namespace !== undefined) writer.text(bytesTag(5), selector.namespace);
  if ("name" in selector.match) writer.text(bytesTag(3), selector.match.name);
  else writeLabels(writer, bytesTag(4), selector.match.labels);
  writeKind(writer, selector);
});

const writeRequirements = message<Requirements>((writer, { extraResources, resources, schemas }) => {
  writeMap(writer, bytesTag(3), schemas, writeSchemaSelector);
  writeMap(writer, bytesTag(2), resources, writeResourceSelector);
  writeMap(writer, bytesTag(1), extraResources, writeResourceSelector);
});
