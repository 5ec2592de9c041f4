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
import {
  CONDITION,
  DURATION,
  MATCH_LABELS,
  REQUIREMENTS,
  RESOURCE,
  RESOURCE_SELECTOR,
  RESPONSE,
  RESPONSE_META,
  RESULT,
  SCHEMA_SELECTOR,
  STATE,
  TAG,
} from "./tags";
import { writeStruct } from "./write-struct";
import { Writer } from "./writer";

const SEVERITY = { fatal: 1, warning: 2, normal: 3 } as const;
const STATUS = { Unknown: 1, True: 2, False: 3 } as const;
const TARGET = { composite: 1, compositeAndClaim: 2 } as const;
const READY = { true: 1, false: 2 } as const;

/** Room for nearly any response. Encoding is synchronous, so all calls can share this buffer. */
const scratch = Buffer.allocUnsafeSlow(1024 * 1024);

/**
 * Writes one whole field. `Writer` writes backwards, so each of these writes its message's fields from last to first.
 */
type Write<T> = (writer: Writer, tag: number, value: T) => void;

/** Writes a RunFunctionResponse. Every map is sorted, so equal responses have equal bytes. */
export function encodeResponse(response: Response): Buffer {
  const writer = new Writer(scratch);
  writeResponse(writer, response);
  return writer.finish();
}

/** As `encodeResponse`. Of a response that passes `maxBytes` it gives only the size, and never holds it all. */
export function encodeIfAtMost(maxBytes: number, response: Response): Buffer | number {
  const writer = new Writer(scratch, maxBytes);
  writeResponse(writer, response);
  return writer.size <= maxBytes ? writer.finish() : writer.size;
}

function writeResponse(writer: Writer, response: Response): void {
  if (response.output) writeStruct(writer, RESPONSE.output, response.output);
  for (const condition of response.conditions.toReversed()) writeCondition(writer, RESPONSE.conditions, condition);
  if (response.requirements) writeRequirements(writer, RESPONSE.requirements, response.requirements);
  if (response.context) writeStruct(writer, RESPONSE.context, response.context);
  for (const result of response.results.toReversed()) writeResult(writer, RESPONSE.results, result);
  writeState(writer, RESPONSE.desired, response.desired);
  writeMeta(writer, RESPONSE.meta, response);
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
  if (nanos > 0) writer.varint(DURATION.nanos, nanos);
  writer.varint(DURATION.seconds, Math.floor(seconds));
});

const writeMeta = message<Response>((writer, { tag, ttlSeconds }) => {
  if (ttlSeconds !== undefined) writeDuration(writer, RESPONSE_META.ttl, ttlSeconds);
  if (tag !== "") writer.text(RESPONSE_META.tag, tag);
});

const writeResource = message<Resource>((writer, { resource, connectionDetails, ready }) => {
  if (ready !== undefined) writer.varint(RESOURCE.ready, ready ? READY.true : READY.false);
  if (connectionDetails) writeMap(writer, RESOURCE.connectionDetails, connectionDetails, writeBytes);
  if (resource) writeStruct(writer, RESOURCE.resource, resource);
});

const writeState = message<State>((writer, { composite, resources }) => {
  writeMap(writer, STATE.resources, resources, writeResource);
  if (composite) writeResource(writer, STATE.composite, composite);
});

const writeResult = message<StepResult>((writer, result) => {
  if (result.target) writer.varint(RESULT.target, TARGET[result.target]);
  if (result.reason !== undefined) writer.text(RESULT.reason, result.reason);
  writer.text(RESULT.message, result.message);
  writer.varint(RESULT.severity, SEVERITY[result.severity]);
});

const writeCondition = message<Condition>((writer, condition) => {
  if (condition.target) writer.varint(CONDITION.target, TARGET[condition.target]);
  if (condition.message !== undefined) writer.text(CONDITION.message, condition.message);
  writer.text(CONDITION.reason, condition.reason);
  writer.varint(CONDITION.status, STATUS[condition.status]);
  writer.text(CONDITION.type, condition.type);
});

const writeLabels = message<ReadonlyMap<string, string>>((writer, labels) => {
  writeMap(writer, MATCH_LABELS.labels, labels, writeText);
});

const writeSchemaSelector = message<SchemaSelector>((writer, { apiVersion, kind }) => {
  writer.text(SCHEMA_SELECTOR.kind, kind);
  writer.text(SCHEMA_SELECTOR.apiVersion, apiVersion);
});

const writeResourceSelector = message<ResourceSelector>((writer, selector) => {
  if (selector.namespace !== undefined) writer.text(RESOURCE_SELECTOR.namespace, selector.namespace);
  if ("name" in selector.match) writer.text(RESOURCE_SELECTOR.matchName, selector.match.name);
  else writeLabels(writer, RESOURCE_SELECTOR.matchLabels, selector.match.labels);
  writer.text(RESOURCE_SELECTOR.kind, selector.kind);
  writer.text(RESOURCE_SELECTOR.apiVersion, selector.apiVersion);
});

const writeRequirements = message<Requirements>((writer, { extraResources, resources, schemas }) => {
  writeMap(writer, REQUIREMENTS.schemas, schemas, writeSchemaSelector);
  writeMap(writer, REQUIREMENTS.resources, resources, writeResourceSelector);
  writeMap(writer, REQUIREMENTS.extraResources, extraResources, writeResourceSelector);
});
