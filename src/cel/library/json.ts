import type { ExactJson, ExactObject } from "../../json";
import type { Budget } from "../budget";
import { compareText } from "../compare";
import { Failure, valueTooDeep } from "../faults";
import { keysOf } from "../map-keys";
import { kindName } from "../type-of";
import { DYN, STRING } from "../types";
import {
  CelMap,
  Duration,
  InvalidData,
  isList,
  MAX_VALUE_DEPTH,
  OpaqueWithText,
  Optional,
  Timestamp,
  Uint,
  type Value,
} from "../values";
import { marshalValue } from "../write";
import { ELEMENT_COST, ENTRY_COST, spendOnNewText } from "./costs";
import { fn, type Overload } from "./declare";
import { unmarshal } from "./json-read";
import { replaceCharacters } from "./pieces";
import { formatSeconds, formatTimestamp } from "./time";

/** One character of a text that has to be escaped for HTML. */
const HTML_ESCAPING_COST = 2 * ELEMENT_COST;
/** Printing a number, a bool or null. */
const SCALAR_COST = 2 * ELEMENT_COST;
/** Printing a value for which JSON has no type, such as a timestamp or bytes. */
const CONVERSION_COST = 40;

function quote(budget: Budget, text: string): string {
  budget.spend(ELEMENT_COST);
  spendOnNewText(budget, text.length);
  // An escape takes six characters.
  if (/[^ !#-[\]-\uffff]/.test(text)) budget.spend(text.length);
  return JSON.stringify(text);
}

/** Go escapes these so that JSON can stand inside HTML. */
const UNSAFE_IN_HTML = /[<>&\u2028\u2029]/g;

function quoteForHtml(budget: Budget, text: string): string {
  const quoted = quote(budget, text);
  if (quoted.search(UNSAFE_IN_HTML) < 0) return quoted;
  budget.spend(text.length * HTML_ESCAPING_COST);
  return replaceCharacters(quoted, UNSAFE_IN_HTML, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function scalar(budget: Budget, value: null | boolean | number | bigint): string {
  budget.spend(SCALAR_COST);
  return Object.is(value, -0) ? "-0" : String(value);
}

function enclose(budget: Budget, open: string, parts: readonly string[], close: string): string {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  budget.spend(ELEMENT_COST + parts.length);
  spendOnNewText(budget, length);
  return open + parts.join(",") + close;
}

/** As Go's `encoding/json` writes it. */
function marshal(budget: Budget, json: ExactJson): string {
  if (typeof json === "string") return quoteForHtml(budget, json);
  if (typeof json !== "object" || json === null) return scalar(budget, json);
  if (Array.isArray(json)) {
    const elements = json.map((element: ExactJson) => marshal(budget, element));
    return enclose(budget, "[", elements, "]");
  }
  const entries = Object.entries(json as ExactObject);
  budget.spend(entries.length * (ENTRY_COST + Math.log2(entries.length + 1)));
  entries.sort(([a], [b]) => compareText(a, b));
  const members = entries.map(([key, value]) => `${quoteForHtml(budget, key)}:${marshal(budget, value)}`);
  return enclose(budget, "{", members, "}");
}

/** As protobuf's JSON mapping writes it. */
function encode(budget: Budget, value: Value, depth: number): string | Failure {
  if (typeof value === "string") return quote(budget, value);
  if (typeof value === "number" && !Number.isFinite(value)) return new Failure("JSON has no NaN or infinity");
  if (typeof value === "bigint" && !Number.isSafeInteger(Number(value))) return quote(budget, String(value));
  if (typeof value !== "object" || value === null) return scalar(budget, value);
  if (depth > MAX_VALUE_DEPTH) return valueTooDeep();
  if (value instanceof Uint) return encode(budget, value.value, depth);
  if (isList(value) || value instanceof CelMap) return encodeContainer(budget, value, depth + 1);
  budget.spend(CONVERSION_COST);
  if (value instanceof Optional && value.value !== undefined) return encode(budget, value.value, depth + 1);
  if (value instanceof OpaqueWithText) return quote(budget, value.text);
  if (value instanceof Timestamp) return quote(budget, formatTimestamp(value));
  if (value instanceof Duration) return quote(budget, formatSeconds(value));
  if (value instanceof Uint8Array) return quote(budget, Buffer.from(value).toString("base64"));
  if (value instanceof InvalidData) return new Failure(value.cause);
  return new Failure(`json.encode() cannot write ${value instanceof Optional ? "an empty optional" : kindName(value)}`);
}

function encodeContainer(budget: Budget, container: readonly Value[] | CelMap, depth: number): string | Failure {
  const parts: string[] = [];
  if (!(container instanceof CelMap)) {
    for (const element of container) {
      const text = encode(budget, element, depth);
      if (text instanceof Failure) return text;
      parts.push(text);
    }
    return enclose(budget, "[", parts, "]");
  }
  for (const key of keysOf(container, budget)) {
    if (typeof key !== "string") return new Failure(`a key in JSON must be a string, not ${kindName(key)}`);
    const text = encode(budget, container.get(key) ?? null, depth);
    if (text instanceof Failure) return text;
    parts.push(`${quote(budget, key)}:${text}`);
  }
  return enclose(budget, "{", parts, "}");
}

export const JSON_FUNCTIONS: readonly Overload[] = [
  fn("json.unmarshal", [STRING], DYN, unmarshal),
  fn("json.marshal", [DYN], STRING, (budget, value) => {
    const json = marshalValue(value, budget);
    return json instanceof Failure ? json : marshal(budget, json);
  }),
  fn("json.encode", [DYN], STRING, (budget, value) => encode(budget, value, 0)),
];
