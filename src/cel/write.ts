import { isJsonList, setOwn, sparseObject, type ExactJson, type Json, type JsonDraft, type JsonObject } from "../json";
import type { Budget } from "./budget";
import { withTimesRespelled, writeTimestamp, type Destination } from "./destination";
import { Failure, valueTooDeep } from "./faults";
import { formatDouble } from "./library/conversions";
import { formatGoDuration } from "./library/time";
import { keysOf } from "./map-keys";
import { kindName } from "./type-of";
import {
  CelMap,
  Duration,
  InvalidData,
  isList,
  MAX_VALUE_DEPTH,
  Omitted,
  OpaqueWithText,
  Optional,
  Timestamp,
  Uint,
  type List,
  type MapKey,
  type Value,
} from "./values";

/** Printing bytes, a time, an address or a quantity as text. */
const TEXT_CONVERSION_COST = 48;
/** Building a JSON list or object, and each element or entry of it. */
const JSON_LIST_COST = 20;
const JSON_ELEMENT_COST = 2;
const JSON_OBJECT_COST = 8;
const JSON_ENTRY_COST = 4;
/** Encoding one value, and one key, of JSON that is passed on as it came. */
const ENCODED_VALUE_COST = 2;
const ENCODED_KEY_COST = 12;

/**
 * A result as JSON. `omit()` and an empty optional are left out at any depth, and give undefined at the top. An object
 * that lost all its entries that way is added to `emptied`. Times are spelled as the fields of `destination` take them.
 */
export function writeValue(
  value: Value,
  budget: Budget,
  emptied?: Set<JsonObject>,
  destination?: Destination,
): Json | undefined | Failure {
  return write(value, { budget, emptied, target: "field" }, 0, destination) as Json | undefined | Failure;
}

/** A value as `json.marshal` sees it: ints are `bigint`s, an empty optional is null and `omit()` is left out. */
export function marshalValue(value: Value, budget: Budget): ExactJson | Failure {
  return write(value, { budget, emptied: undefined, target: "json" }, 0, undefined) ?? null;
}

/** The same for `yaml.marshal`, which leaves out an empty optional too. */
export function marshalForYaml(value: Value, budget: Budget): ExactJson | Failure {
  return write(value, { budget, emptied: undefined, target: "yaml" }, 0, undefined) ?? null;
}

/** The text of an expression that is one part of a longer string. */
export function embedText(value: Value): string | Failure {
  if (typeof value === "string") return value;
  if (typeof value === "bigint" || typeof value === "boolean") return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) return formatDouble(value);
  if (typeof value === "number") return String(Number.isInteger(value) ? BigInt(value) : value);
  if (value instanceof Uint) return String(value.value);
  if (value instanceof OpaqueWithText) return value.text;
  if ((value instanceof Timestamp || value instanceof Duration) && value.verbatim) return value.verbatim;
  return new Failure(`only a string, a number or a bool can be embedded in text, not ${kindName(value)}`);
}

interface WriteOptions {
  readonly budget: Budget;
  readonly emptied: Set<JsonObject> | undefined;
  readonly target: "field" | "json" | "yaml";
}

type WriteResult = ExactJson | undefined | Failure;

function write(value: Value, options: WriteOptions, depth: number, destination: Destination | undefined): WriteResult {
  if (typeof value === "string") {
    options.budget.spendOnOutput(value.length);
    return destination ? withTimesRespelled(value, destination, options.budget) : value;
  }
  if (typeof value === "bigint") return options.target === "field" ? Number(value) : value;
  if (typeof value === "boolean" || value === null) return value;
  // Protobuf can carry NaN and the infinities, so function-kro sends them on. Only JSON text cannot hold them.
  if (typeof value === "number") {
    return options.target !== "field" && !Number.isFinite(value) ? new Failure("JSON has no NaN or infinity") : value;
  }
  if (depth > MAX_VALUE_DEPTH) return valueTooDeep();
  if (isList(value)) return writeList(value, options, depth + 1, destination);
  if (value instanceof CelMap) return writeMap(value, options, depth + 1, destination);
  if (value instanceof Optional) {
    options.budget.spend(1);
    if (value.value !== undefined) return write(value.value, options, depth + 1, destination);
    return options.target === "json" ? null : undefined;
  }
  if (value instanceof Omitted) return undefined;
  if (value instanceof Uint) return write(value.value, options, depth, undefined);
  return writeAsText(value, options.budget, destination);
}

function writeAsText(value: Value, budget: Budget, destination: Destination | undefined): WriteResult {
  budget.spend(TEXT_CONVERSION_COST);
  if (value instanceof Uint8Array) {
    budget.spendOnOutput(value.length);
    return Buffer.from(value.buffer, value.byteOffset, value.length).toString("base64");
  }
  if ((value instanceof Timestamp || value instanceof Duration) && value.verbatim) {
    return withTimesRespelled(value.verbatim, destination, budget);
  }
  if (value instanceof OpaqueWithText) {
    budget.spendOnOutput(value.text.length);
    return value.text;
  }
  if (value instanceof Timestamp) return writeTimestamp(value, destination?.timeFormat);
  if (value instanceof Duration) return formatGoDuration(value);
  return new Failure(value instanceof InvalidData ? value.cause : `a ${kindName(value)} cannot be written as JSON`);
}

function writeList(
  list: List,
  options: WriteOptions,
  depth: number,
  destination: Destination | undefined,
): WriteResult {
  options.budget.spend(JSON_LIST_COST + JSON_ELEMENT_COST * list.length);
  const elements: ExactJson[] = [];
  for (const element of list) {
    const written = write(element, options, depth, destination?.element);
    if (written instanceof Failure) return written;
    if (written !== undefined) elements.push(written);
  }
  return elements;
}

function writeMap(
  map: CelMap,
  options: WriteOptions,
  depth: number,
  destination: Destination | undefined,
): WriteResult {
  if (map.raw) {
    spendOnJson(map.raw, options.budget);
    return withTimesRespelled(map.raw, destination, options.budget);
  }
  const keys = keysOf(map, options.budget);
  options.budget.spend(JSON_OBJECT_COST + JSON_ENTRY_COST * keys.length);
  const object: JsonDraft = keys.some(startsWithDigit) ? sparseObject() : {};
  let isEmptied = keys.length > 0;
  for (const key of keys) {
    if (typeof key !== "string") return new Failure(`a key in JSON must be a string, not ${kindName(key)}`);
    options.budget.spendOnOutput(key.length);
    const written = write(map.get(key) ?? null, options, depth, destination?.field(key));
    if (written instanceof Failure) return written;
    if (written === undefined) continue;
    setOwn(object, key, written as Json);
    isEmptied = false;
  }
  if (isEmptied) options.emptied?.add(object);
  return object;
}

function startsWithDigit(key: MapKey): boolean {
  return typeof key === "string" && key.charCodeAt(0) >= 0x30 && key.charCodeAt(0) <= 0x39;
}

/** JSON that is passed on is not copied here, but the host has to encode it each time that it appears in a result. */
function spendOnJson(json: Json, budget: Budget): void {
  budget.spend(ENCODED_VALUE_COST);
  if (typeof json === "string") {
    budget.spendOnOutput(json.length);
  } else if (isJsonList(json)) {
    for (const element of json) spendOnJson(element, budget);
  } else if (typeof json === "object") {
    for (const key in json) {
      budget.spend(ENCODED_KEY_COST);
      budget.spendOnOutput(key.length);
      spendOnJson(json[key] as Json, budget);
    }
  }
}
