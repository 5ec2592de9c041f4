// Makes a value meet a schema, as the API server does with a custom resource: it drops unknown fields and nulls, fills in
// defaults, and checks the rest. This is for a module's inputs, so its work is charged and no message quotes a value.
import { compilePattern, Failure, type Budget } from "../cel";
import {
  getOwn,
  isJsonList,
  isJsonObject,
  jsonEquals,
  listAt,
  objectAt,
  setOwn,
  type Json,
  type JsonDraft,
  type JsonObject,
  type Path,
} from "../json";
import { JSON_TYPES } from "./json-types";
import { countMistakes, enumMistake, numberMistakes } from "./limits";
import { preservesUnknown } from "./shape";
import { describeJson } from "./wording";

const VALUE_COST = 6;
const ENTRY_COST = 12;
const CHOICE_COST = 2;

/** How a value breaks its schema. */
export class Breach {
  /** The path with `[*]` for each key of a map, since that is data. */
  shownPath = "";
  path: Path = [];

  constructor(
    /** Completes a sentence that starts with the field. */
    readonly cause: string,
    /** The path leads to a required field that is not there. */
    readonly isAbsent = false,
  ) {}

  /** The same breach, seen from one level up. */
  below(step: string | number, shown: string): this {
    this.path = [step, ...this.path];
    this.shownPath = shown + this.shownPath;
    return this;
  }
}

/** `subject` is what the whole value is called. */
export function breachText({ shownPath, cause }: Breach, subject: string): string {
  return `${subject}${shownPath} ${cause}`;
}

/** Gives back the very same value, or part of it, where nothing changes. */
export function conformed(value: Json, schema: JsonObject, budget: Budget): Json | Breach {
  budget.spend(VALUE_COST);
  if (typeof value === "string" && isAnyText(schema)) return value;
  if (value === null && (schema.nullable === true || schema.type === undefined)) return null;
  const wrongType = typeMistake(value, schema);
  if (wrongType) return new Breach(`must be ${wrongType}, and it is ${describeJson(value)}`);
  const result = conformedParts(value, schema, budget);
  if (result instanceof Breach) return result;
  const mistake = choiceMistake(result, schema, budget) ?? limitMistakes(result, schema, budget).find(Boolean);
  return mistake ? new Breach(mistake) : result;
}

/** Most values are text of which nothing more is asked. */
function isAnyText({ type, enum: choices, pattern, minLength, maxLength }: JsonObject): boolean {
  return type === "string" && (choices ?? pattern ?? minLength ?? maxLength) === undefined;
}

function typeMistake(value: Json, schema: JsonObject): string | undefined {
  if (schema["x-kubernetes-int-or-string"] === true) {
    return typeof value === "string" || Number.isInteger(value) ? undefined : "an integer or text";
  }
  const type = JSON_TYPES.get(schema.type);
  return type && !type[1](value) ? type[0] : undefined;
}

function conformedParts(value: Json, schema: JsonObject, budget: Budget): Json | Breach {
  if (isJsonList(value)) return conformedList(value, objectAt(schema, "items"), budget);
  return isJsonObject(value) ? conformedMap(value, schema, budget) : value;
}

function conformedList(list: readonly Json[], items: JsonObject | undefined, budget: Budget): Json | Breach {
  if (items === undefined) return list;
  let changed: Json[] | undefined;
  for (const [index, item] of list.entries()) {
    const result = conformed(item ?? (items.nullable === true ? null : (items.default ?? null)), items, budget);
    if (result instanceof Breach) return result.below(index, `[${index}]`);
    if (result !== item) (changed ??= [...list])[index] = result;
  }
  return changed ?? list;
}

function conformedMap(map: JsonObject, schema: JsonObject, budget: Budget): Json | Breach {
  const properties = objectAt(schema, "properties") ?? {};
  const values = objectAt(schema, "additionalProperties");
  const keepsOthers = preservesUnknown(schema) || schema.additionalProperties === true || schema.type === undefined;
  const result: JsonDraft = {};
  let isChanged = false;
  // Sorted, so that which mistake is reported does not depend on the order in which keys arrive.
  const keys = Object.keys(properties);
  for (const key of Object.keys(map)) if (!Object.hasOwn(properties, key)) keys.push(key);
  budget.spend(ENTRY_COST * keys.length);
  for (const key of keys.sort()) {
    const declared = objectAt(properties, key);
    const field = declared ?? values;
    const given = getOwn(map, key);
    const undeclared = keepsOthers ? given : undefined;
    const entry = field ? conformedField(given, field, budget) : undeclared;
    if (entry instanceof Breach) return entry.below(key, declared ? `.${key}` : "[*]");
    if (entry !== undefined) setOwn(result, key, entry);
    isChanged ||= entry !== given;
  }
  const absent = (listAt(schema, "required") as string[]).find((key) => {
    budget.spend(1);
    return !Object.hasOwn(result, key);
  });
  if (absent !== undefined) return new Breach("is required", true).below(absent, `.${absent}`);
  return isChanged ? result : map;
}

/** A null counts as absent, unless the field is `nullable`. */
function conformedField(given: Json | undefined, field: JsonObject, budget: Budget): Json | undefined | Breach {
  if (given === null && field.nullable === true) return null;
  const value = given ?? field.default ?? undefined;
  return value === undefined ? undefined : conformed(value, field, budget);
}

function choiceMistake(value: Json, schema: JsonObject, budget: Budget): string | undefined {
  const choices = listAt(schema, "enum");
  if (choices.length === 0) return undefined;
  const size = typeof value === "object" ? JSON.stringify(value).length : 0;
  budget.spend(choices.length * (CHOICE_COST + size));
  if (typeof value === "string") budget.spendOnText(choices.length * value.length);
  return choices.some((choice) => jsonEquals(choice, value)) ? undefined : enumMistake(schema);
}

function limitMistakes(value: Json, schema: JsonObject, budget: Budget): (string | false)[] {
  if (typeof value === "number") return numberMistakes(value, schema);
  const counted = (noun: string, count: () => number, minimum?: Json, maximum?: Json): (string | false)[] => {
    const known = minimum === undefined && maximum === undefined ? undefined : count();
    return known === undefined ? [] : countMistakes(noun, [known, known], [minimum, maximum]);
  };
  if (isJsonList(value)) return counted("item", () => value.length, schema.minItems, schema.maxItems);
  if (isJsonObject(value)) {
    return counted("key", () => Object.keys(value).length, schema.minProperties, schema.maxProperties);
  }
  if (typeof value !== "string") return [];
  const countCharacters = (): number => {
    budget.spend(value.length);
    return [...value].length;
  };
  return [
    ...counted("character", countCharacters, schema.minLength, schema.maxLength),
    typeof schema.pattern === "string" && patternMistake(value, schema.pattern, budget),
  ];
}

function patternMistake(text: string, source: string, budget: Budget): string | false {
  const pattern = compilePattern(budget, source);
  if (pattern instanceof Failure) return `cannot be checked, because ${pattern.cause}`;
  return !pattern.test(budget, text) && `must match ${source}`;
}
