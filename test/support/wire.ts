// RunFunction's messages by way of protobufjs and proto/, sharing no code with the codec under test.
// Messages are plain objects with camelCase fields. A Struct is plain JSON, an enum is its name, and bytes are a Buffer.
/* eslint-disable @typescript-eslint/no-explicit-any -- the shape of a message is known only to the .proto file */
import { join } from "node:path";
import { Enum, loadSync, Type } from "protobufjs";

export type Message = Record<string, any>;

const root = loadSync(join(__dirname, "../../proto/v1/run_function.proto")).resolveAll();
const REQUEST = root.lookupType("RunFunctionRequest");
const RESPONSE = root.lookupType("RunFunctionResponse");
const STRUCT = root.lookupType("google.protobuf.Struct");

export const encodeRequest = (request: Message) => encode(REQUEST, request);
export const encodeResponse = (response: Message) => encode(RESPONSE, response);
export const encodeStruct = (object: Message) => encode(STRUCT, object);

/** Absent fields, empty maps and empty lists are left out. */
export const decodeResponse = (bytes: Uint8Array): Message => fromWire(RESPONSE, RESPONSE.decode(bytes));
export const decodeRequest = (bytes: Uint8Array): Message => fromWire(REQUEST, REQUEST.decode(bytes));

function encode(type: Type, message: Message) {
  return Buffer.from(type.encode(toWire(type, message)).finish());
}

function mapValues(object: Message, change: (value: any) => unknown): Message {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}

function mapFields(type: Type, message: Message, change: (type: unknown, value: any) => unknown): Message {
  const present = Object.entries(message).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    present.flatMap(([name, value]) => {
      const field = type.fields[name];
      if (!field) throw new Error(`${type.name} has no field ${name}`);
      const one = (item: unknown) => change(field.resolvedType ?? field.type, item);
      if (!field.map && !field.repeated) return [[name, one(value)]];
      return Object.keys(value).length === 0 ? [] : [[name, field.map ? mapValues(value, one) : value.map(one)]];
    }),
  );
}

function toWire(type: unknown, value: any): any {
  if (type === STRUCT) return { fields: mapValues(value, toValue) };
  if (type instanceof Enum) return typeof value === "string" ? type.values[value] : value;
  return type instanceof Type ? mapFields(type, value, toWire) : value;
}

function fromWire(type: unknown, value: any): any {
  if (type === STRUCT) return mapValues(value.fields, fromValue);
  if (type instanceof Enum) return type.valuesById[value];
  if (type === "int64") return Number(value);
  return type instanceof Type ? mapFields(type, value, fromWire) : value;
}

function toValue(value: any): Message {
  if (value === null) return { nullValue: 0 };
  if (Array.isArray(value)) return { listValue: { values: value.map(toValue) } };
  if (typeof value === "object") return { structValue: toWire(STRUCT, value) };
  return { [typeof value === "boolean" ? "boolValue" : `${typeof value}Value`]: value };
}

function fromValue(value: Message): unknown {
  if (value.kind === undefined) throw new Error("a Value has no kind, which Crossplane refuses");
  if (value.kind === "nullValue") return null;
  if (value.kind === "listValue") return value.listValue.values.map(fromValue);
  return value.kind === "structValue" ? fromWire(STRUCT, value.structValue) : value[value.kind];
}
