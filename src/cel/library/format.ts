import { isUtf8 } from "node:buffer";
import type { Budget } from "../budget";
import { compareText } from "../compare";
import { Failure, valueTooDeep } from "../faults";
import { keysOf } from "../map-keys";
import { kindName } from "../type-of";
import { DYN, listOf, STRING, typeName, type Type } from "../types";
import {
  CelMap,
  Duration,
  InvalidData,
  isList,
  MAX_VALUE_DEPTH,
  Timestamp,
  TypeValue,
  Uint,
  type List,
  type Value,
} from "../values";
import { ELEMENT_COST, LIST_COST, spendOnNewText } from "./costs";
import { method, type Overload } from "./declare";
import { fixedDecimal, plainDecimal, scientificDecimal } from "./go/decimal";
import { formatSeconds, formatTimestamp } from "./time";

const DEFAULT_PRECISION = 6;
const MAX_PRECISION = 100;
/** Printing a value that is not a string, an int or a bool. */
const SCALAR_COST = 30;
/** Rounding a double exactly, which is done in bigints. */
const ROUNDING_COST = 200;
/** Keeping the text of one element of a list or map, and its separator, until they are joined. */
const PRINTED_ELEMENT_COST = 2 * ELEMENT_COST;

const INTEGERS = ["int", "uint"];
const NUMBERS = [...INTEGERS, "double"];
/** The kinds of value that each verb takes. */
const VERBS = new Map([
  ["s", [...NUMBERS, "string", "bytes", "bool", "null", "timestamp", "duration", "type", "list", "map"]],
  ["d", NUMBERS],
  ["f", NUMBERS],
  ["e", NUMBERS],
  ["b", [...INTEGERS, "bool"]],
  ["o", INTEGERS],
  ["x", [...INTEGERS, "string", "bytes"]],
  ["X", [...INTEGERS, "string", "bytes"]],
]);

interface Clause {
  /** The plain text that comes first. */
  readonly before: string;
  readonly verb: string;
  readonly precision: number;
}

interface Template {
  readonly clauses: readonly Clause[];
  readonly after: string;
}

const CLAUSE = /%(?:\.(\d+))?(.?)/sy;

function parseTemplate(text: string, argumentCount: number): Template | Failure {
  const clauses: Clause[] = [];
  let before = "";
  let start = 0;
  for (let at = text.indexOf("%"); at >= 0; at = text.indexOf("%", start)) {
    CLAUSE.lastIndex = at;
    const [clause = "", digits = DEFAULT_PRECISION, verb = ""] = CLAUSE.exec(text) ?? [];
    before += text.slice(start, clause === "%%" ? at + 1 : at);
    start = at + clause.length;
    if (clause === "%%") continue;
    if (!VERBS.has(verb)) {
      return new Failure("format() knows %s, %d, %f, %e, %b, %o, %x, %X and %%, and takes no width or flags");
    }
    if (Number(digits) > MAX_PRECISION) return new Failure(`format() takes a precision of at most ${MAX_PRECISION}`);
    if (clauses.length === argumentCount) return new Failure("format() has more clauses than values");
    clauses.push({ before, verb, precision: Number(digits) });
    before = "";
  }
  return { clauses, after: before + text.slice(start) };
}

function takes(verb: string, kind: string): boolean {
  return VERBS.get(verb)?.includes(kind) === true;
}

function cannotPrint(verb: string, kind: string): string {
  return `%${verb} in format() cannot print a value of type ${kind}`;
}

function format(budget: Budget, text: string, values: List): string | Failure {
  budget.spend(LIST_COST + text.length * ELEMENT_COST);
  const template = parseTemplate(text, values.length);
  if (template instanceof Failure) return template;
  let result = "";
  for (const [index, clause] of template.clauses.entries()) {
    const printed = printClause(budget, clause, values[index] ?? null);
    if (printed instanceof Failure) return printed;
    budget.spend(ELEMENT_COST);
    spendOnNewText(budget, printed.length);
    result += clause.before + printed;
  }
  return result + template.after;
}

function printClause(budget: Budget, { verb, precision }: Clause, value: Value): string | Failure {
  if (verb === "s" || value instanceof InvalidData) return print(budget, value, 0);
  if (!takes(verb, kindName(value))) return new Failure(cannotPrint(verb, kindName(value)));
  if (typeof value === "string" || value instanceof Uint8Array) {
    budget.spend(SCALAR_COST + value.length);
    const hex = Buffer.from(value).toString("hex");
    return verb === "X" ? hex.toUpperCase() : hex;
  }
  if (verb === "d" || (typeof value === "number" && !Number.isFinite(value))) return print(budget, value, 0);
  const number = value instanceof Uint ? value.value : (value as bigint | number | boolean);
  if (verb === "f" || verb === "e") {
    budget.spend(ROUNDING_COST);
    return (verb === "f" ? fixedDecimal : scientificDecimal)(Number(number), precision);
  }
  const digits = BigInt(number).toString(radixOf(verb));
  return verb === "X" ? digits.toUpperCase() : digits;
}

function radixOf(verb: string): number {
  if (verb === "b") return 2;
  return verb === "o" ? 8 : 16;
}

/** What `%s` gives. */
function print(budget: Budget, value: Value, depth: number): string | Failure {
  if (typeof value === "string") return value;
  if (typeof value === "bigint" || typeof value === "boolean" || value === null) return String(value);
  budget.spend(SCALAR_COST);
  if (typeof value === "number") return Number.isFinite(value) ? plainDecimal(value) : String(value);
  if (value instanceof Uint) return String(value.value);
  if (value instanceof Duration) return formatSeconds(value);
  if (value instanceof Timestamp) return formatTimestamp(new Timestamp(value.epochNanos));
  if (value instanceof TypeValue) return value.name;
  if (value instanceof Uint8Array) {
    spendOnNewText(budget, value.length);
    return isUtf8(value) ? Buffer.from(value).toString() : new Failure("%s needs bytes that are UTF-8; %x takes any");
  }
  if (depth > MAX_VALUE_DEPTH) return valueTooDeep();
  if (value instanceof CelMap) return printMap(budget, value, depth + 1);
  if (!isList(value)) {
    return new Failure(value instanceof InvalidData ? value.cause : cannotPrint("s", kindName(value)));
  }
  const elements = printAll(budget, value, depth + 1);
  return elements instanceof Failure ? elements : `[${elements.join(", ")}]`;
}

function printAll(budget: Budget, values: List, depth: number): string[] | Failure {
  const texts: string[] = [];
  for (const value of values) {
    const text = print(budget, value, depth);
    if (text instanceof Failure) return text;
    budget.spend(PRINTED_ELEMENT_COST);
    spendOnNewText(budget, text.length);
    texts.push(text);
  }
  return texts;
}

/** Entries go by the text of their keys, so 10 comes before 9. */
function printMap(budget: Budget, map: CelMap, depth: number): string | Failure {
  const entries: string[][] = [];
  for (const key of keysOf(map, budget)) {
    const entry = printAll(budget, [key, map.get(key) ?? null], depth);
    if (entry instanceof Failure) return entry;
    entries.push(entry);
  }
  entries.sort(([a = ""], [b = ""]) => compareText(a, b));
  return `{${entries.map((entry) => entry.join(": ")).join(", ")}}`;
}

/** Checks a call whose text and list are both literals. Only then is it a mistake to give more values than clauses. */
function checkLiteral(text: string, types: readonly Type[]): string | undefined {
  const template = parseTemplate(text, types.length);
  if (template instanceof Failure) return template.cause;
  for (const [index, type] of types.entries()) {
    const verb = template.clauses[index]?.verb;
    if (verb === undefined) return "format() has more values than clauses";
    const isKnown = type.kind !== "dyn" && type.kind !== "parameter";
    if (isKnown && !takes(verb, type.kind === "object" ? "map" : type.kind)) return cannotPrint(verb, typeName(type));
  }
  return undefined;
}

export const FORMAT: readonly Overload[] = [
  method("format", [STRING, listOf(DYN)], STRING, format, {
    validate: ([text], _, [, types]) => (typeof text === "string" && types ? checkLiteral(text, types) : undefined),
  }),
];
