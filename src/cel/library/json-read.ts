import { LONGEST_HASHED_KEY } from "../../basics";
import { getOwn, isJsonList, type Json, type JsonObject } from "../../json";
import type { Budget } from "../budget";
import { BuiltMap } from "../built-map";
import { Failure, valueTooDeep, type Result } from "../faults";
import { MAX_VALUE_DEPTH, type Value } from "../values";
import { ENTRY_COST, MAP_COST } from "./costs";

const CALL_COST = 20;
const CHARACTERS_PARSED_PER_UNIT = 2;
/** Each container and each entry is built twice: by `JSON.parse`, and then as a CEL value. */
const PARSED_CONTAINER_COST = 2 * MAP_COST;
const PARSED_ENTRY_COST = 2 * ENTRY_COST;
/** `JSON.parse` compares each key that is too long to hash with all the others. */
const LONG_KEY_PAIR_COST = 3;
/** The error that `JSON.parse` throws, which has to capture a stack trace. */
const PARSE_ERROR_COST = 400;

/** Up to here, a double holds every whole number. */
const LARGEST_EXACT = 2n ** 53n;
/** It may also match within a string, which costs only time. */
const LONG_NUMBER = /(?:^|[\s,:[-])\d{16}/;
/** For each character of a text that is searched for large numbers. */
const QUOTING_COST = 2;

/** What `json.unmarshal` gives. */
export function unmarshal(budget: Budget, text: string): Result {
  const json = parse(budget, text);
  if (json instanceof Failure) return json;
  // A double may have lost the digits of a large number, so the text is read again with those numbers in quotes.
  const quoted = LONG_NUMBER.test(text) ? parse(budget, withLargeIntsQuoted(budget, text)) : json;
  return quoted instanceof Failure ? quoted : fromJson(json, quoted, 0);
}

function parse(budget: Budget, text: string): Json | Failure {
  budget.spend(CALL_COST + text.length / CHARACTERS_PARSED_PER_UNIT);
  // Containers and entries are paid for before parsing, because they take far more memory than their text does.
  for (let index = 0; index < text.length; index++) {
    const char = text[index];
    if (char === "{" || char === "[") budget.spend(PARSED_CONTAINER_COST);
    else if (char === "," || char === ":") budget.spend(PARSED_ENTRY_COST);
  }
  const longKeys = text.length > LONGEST_HASHED_KEY ? countLongKeys(text) : 0;
  budget.spend(longKeys * longKeys * LONG_KEY_PAIR_COST);
  try {
    return JSON.parse(text) as Json;
  } catch {
    // The parser's own message is not passed on, because it quotes the text.
    budget.spend(PARSE_ERROR_COST);
    return new Failure("the text given to json.unmarshal() is not valid JSON");
  }
}

/** An escape, a quote, or a number that is written with digits only and is long enough to be large. */
const LARGE_INT_OR_QUOTE = /\\.|"|(?<![\d.eE+-])-?\d{16,19}(?![\d.eE])/g;

/** `json` is valid. */
function withLargeIntsQuoted(budget: Budget, json: string): string {
  budget.spend(json.length * QUOTING_COST);
  let isInText = false;
  return json.replace(LARGE_INT_OR_QUOTE, (token) => {
    if (token === '"') isInText = !isInText;
    if (isInText || token === '"') return token;
    const int = BigInt(token);
    const isLarge = int > LARGEST_EXACT || int < -LARGEST_EXACT;
    return isLarge && BigInt.asIntN(64, int) === int ? `"${token}"` : token;
  });
}

function countLongKeys(json: string): number {
  let count = 0;
  let start: number | undefined;
  let lastLength = 0;
  for (let index = 0; index < json.length; index++) {
    const char = json[index];
    if (start === undefined) {
      if (char === '"') start = index + 1;
      else if (char === ":" && lastLength > LONGEST_HASHED_KEY) count++;
    } else if (char === "\\") {
      index++;
    } else if (char === '"') {
      lastLength = index - start;
      start = undefined;
    }
  }
  return count;
}

/** `quoted` is the same JSON, but has text for each number that is to be an int. */
function fromJson(json: Json, quoted: Json | undefined, depth: number): Value | Failure {
  if (typeof json === "number" && typeof quoted === "string") return BigInt(quoted);
  // An escape such as `\ud83d` may stand for half a character, which Go reads as U+FFFD.
  if (typeof json === "string") return json.toWellFormed();
  if (typeof json === "number" && !Number.isFinite(json)) return new Failure("a number in the JSON is too large");
  if (typeof json !== "object" || json === null) return json;
  if (depth > MAX_VALUE_DEPTH) return valueTooDeep();
  if (isJsonList(json)) {
    const elements = json.map((element, index) => fromJson(element, (quoted as readonly Json[])[index], depth + 1));
    return elements.find((element) => element instanceof Failure) ?? (elements as Value[]);
  }
  const map = new BuiltMap();
  for (const [key, entry] of Object.entries(json)) {
    const value = fromJson(entry, quoted === json ? entry : getOwn(quoted as JsonObject, key), depth + 1);
    if (value instanceof Failure) return value;
    map.set(key.toWellFormed(), value);
  }
  return map;
}
