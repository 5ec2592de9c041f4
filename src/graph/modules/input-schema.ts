// A module's `inputs` never meets an API server, so nothing else would notice a mistake in it.
import { checkPattern } from "../../cel";
import { isJsonList, isJsonObject, listAt, objectAt, textAt, type Json, type JsonObject } from "../../json";
import { conformed, Breach, breachText } from "../../schema";
import type { Compilation } from "../compilation";
import { COMPILE_COST } from "../costs";
import { excerpt, sentence, within, type Place } from "../diagnostic";

export const TYPES = ["object", "array", "string", "integer", "number", "boolean"];

type Form = readonly [words: string, fits: (value: Json) => boolean];

const TEXT: Form = ["text", (value) => typeof value === "string"];
const NUMBER: Form = ["a number", (value) => typeof value === "number"];
const FLAG: Form = ["true or false", (value) => typeof value === "boolean"];
const MAP: Form = ["a map", isJsonObject];
const LIST: Form = ["a list", isJsonList];
const ANY: Form = ["", () => true];

const keywords = (form: Form, names: string): [string, Form][] => names.split(" ").map((name) => [name, form]);

/** The keywords that an XRD's schema may have, besides those that start with `x-`. */
export const KEYWORDS = new Map([
  ...keywords([`one of: ${TYPES.join(", ")}`, (value) => TYPES.includes(value as string)], "type"),
  ...keywords(["a list of names", (value) => isJsonList(value) && value.every(TEXT[1])], "required"),
  ...keywords(["a map, true or false", (value) => isJsonObject(value) || FLAG[1](value)], "additionalProperties"),
  ...keywords(TEXT, "description title format pattern"),
  ...keywords(NUMBER, "minimum maximum multipleOf minLength maxLength minItems maxItems minProperties maxProperties"),
  ...keywords(FLAG, "nullable exclusiveMinimum exclusiveMaximum uniqueItems"),
  ...keywords(MAP, "properties items not externalDocs"),
  ...keywords(LIST, "enum allOf anyOf oneOf"),
  ...keywords(ANY, "default example"),
]);

/** Reports the mistakes in the schema of a module's inputs, and tells whether it has none. */
export function checkInputSchema(compilation: Compilation, schema: JsonObject, place: Place): boolean {
  const before = compilation.mistakesFound;
  if ((schema.type ?? "object") === "object") checkNode(compilation, schema, place);
  else compilation.report({ code: "wrong-shape", place: within(place, "type"), message: "This must be: object." });
  return compilation.mistakesFound === before;
}

function checkNode(compilation: Compilation, node: Json, place: Place): void {
  compilation.budget.spend(COMPILE_COST.value + COMPILE_COST.stepOfPath * place.path.length);
  if (!isJsonObject(node)) {
    return compilation.report({
      code: "wrong-shape",
      place,
      message: "This must be a schema, such as {type: string}.",
    });
  }
  const before = compilation.mistakesFound;
  for (const [keyword, value] of Object.entries(node)) checkKeyword(compilation, keyword, value, place);
  checkOwnPattern(compilation, node, place);
  checkRequired(compilation, node, place);
  for (const [name, property] of Object.entries(objectAt(node, "properties") ?? {})) {
    checkNode(compilation, property, within(place, "properties", name));
  }
  for (const keyword of ["items", "additionalProperties"]) {
    const inner = objectAt(node, keyword);
    if (inner) checkNode(compilation, inner, within(place, keyword));
  }
  if (compilation.mistakesFound === before) checkDefault(compilation, node, place);
}

function checkKeyword(compilation: Compilation, keyword: string, value: Json, node: Place): void {
  const form = KEYWORDS.get(keyword);
  if (form === undefined && !keyword.startsWith("x-")) {
    const hint = compilation.didYouMean(keyword, KEYWORDS.keys()) ?? "The inputs themselves go under properties.";
    const place = { ...within(node, keyword), inKey: true };
    compilation.report({ code: "unknown-key", place, message: "This is no keyword of a schema.", hint });
  } else if (form && value !== null && !form[1](value)) {
    compilation.report({ code: "wrong-shape", place: within(node, keyword), message: `This must be ${form[0]}.` });
  }
}

function checkOwnPattern(compilation: Compilation, node: JsonObject, place: Place): void {
  const pattern = textAt(node, "pattern");
  const failure = pattern === undefined ? undefined : checkPattern(pattern, compilation.checkBudget);
  if (!failure) return;
  compilation.report({ code: "wrong-shape", place: within(place, "pattern"), message: sentence(failure.cause) });
}

/** No use could ever give a required field that the schema does not declare. */
function checkRequired(compilation: Compilation, node: JsonObject, place: Place): void {
  const properties = objectAt(node, "properties") ?? {};
  if (node.additionalProperties || node["x-kubernetes-preserve-unknown-fields"] === true) return;
  listAt(node, "required").forEach((name, position) => {
    if (typeof name !== "string" || Object.hasOwn(properties, name)) return;
    const message = `"${excerpt(name)}" is not among the properties.`;
    const hint = compilation.didYouMean(name, Object.keys(properties));
    compilation.report({ code: "unknown-field", place: within(place, "required", position), message, hint });
  });
}

function checkDefault(compilation: Compilation, node: JsonObject, place: Place): void {
  const result = (node.default ?? null) === null ? null : conformed(node.default as Json, node, compilation.budget);
  if (!(result instanceof Breach)) return;
  const message = sentence(breachText(result, "the default"));
  compilation.report({ code: "invalid-input", place: within(place, "default"), message });
}
