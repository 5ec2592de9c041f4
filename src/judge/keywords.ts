// The keywords of OpenAPI that limit a value, as the API server applies them to a custom kind.
import { didYouMean } from "../basics";
import {
  getOwn,
  isJsonList,
  isJsonObject,
  jsonEquals,
  listAt,
  objectAt,
  textAt,
  type Json,
  type JsonObject,
  type Path,
} from "../json";
import { countMistakes, enumMistake, numberMistakes } from "../schema";
import { matches } from "./expressions";
import { formatMistake } from "./formats";
import { refusals, type Objection } from "./objection";
import { hasUnknownKeys, holdsUnknown, isUnknown, UNKNOWN } from "./unknown";

/** The objections of one node's keywords. The nodes below it are left to the caller. */
export function ownKeywordObjections(value: Json, node: JsonObject, path: Path): Objection[] {
  if (value === null || isUnknown(value)) return [];
  return [
    ...enumObjections(value, node, path),
    ...refusals(path, value, limitMistakes(value, node)),
    ...(isJsonObject(value) ? missingFields(value, listAt(node, "required").map(String), path) : []),
    ...combinationObjections(value, node, path),
  ];
}

/** Also goes down, for a schema that only adds limits to fields that are declared elsewhere. */
export function keywordObjections(value: Json, node: JsonObject, path: Path): Objection[] {
  const below = (child: Json, childNode: JsonObject | undefined, step: string | number): Objection[] =>
    childNode ? keywordObjections(child, childNode, [...path, step]) : [];
  return [
    ...ownKeywordObjections(value, node, path),
    ...listAt(value).flatMap((item, index) => below(item, objectAt(node, "items"), index)),
    ...Object.entries(objectAt(value) ?? {}).flatMap(([key, entry]) =>
      below(entry, objectAt(node, "properties", key), key),
    ),
  ];
}

export function missingFields(map: JsonObject, required: readonly string[], path: Path): Objection[] {
  if (hasUnknownKeys(map)) return [];
  return required
    .filter((key) => getOwn(map, key) === undefined)
    .map((key) => ({ code: "missing-field", path: [...path, key], cause: "is required", wantsField: true }));
}

export function enumObjections(value: Json, node: JsonObject, path: Path): Objection[] {
  const choices = listAt(node, "enum");
  if (choices.length === 0 || holdsUnknown(value) || choices.some((choice) => jsonEquals(choice, value))) return [];
  const hint = typeof value === "string" ? didYouMean(value, choices.map(String)) : undefined;
  return [{ code: "refused-value", path, cause: enumMistake(node), value, hint }];
}

function limitMistakes(value: Json, node: JsonObject): (string | false | undefined)[] {
  if (typeof value === "number") return numberMistakes(value, node);
  if (typeof value === "string") return textMistakes(value, node);
  // An unknown item or entry may turn out to be left out.
  if (isJsonList(value)) {
    const fewest = value.filter((item) => item !== UNKNOWN).length;
    return countMistakes("item", [fewest, value.length], [node.minItems, node.maxItems]);
  }
  if (!isJsonObject(value)) return [];
  const entries = Object.entries(value);
  const fewest = entries.filter(([key, entry]) => !isUnknown(key) && entry !== UNKNOWN).length;
  const most = hasUnknownKeys(value) ? Infinity : entries.length;
  return countMistakes("key", [fewest, most], [node.minProperties, node.maxProperties]);
}

function textMistakes(text: string, node: JsonObject): (string | false | undefined)[] {
  const pattern = textAt(node, "pattern");
  const length = node.minLength === undefined && node.maxLength === undefined ? 0 : [...text].length;
  return [
    ...countMistakes("character", [length, length], [node.minLength, node.maxLength]),
    pattern !== undefined && matches(text, pattern) === false && `must match ${pattern}`,
    formatMistake(text, textAt(node, "format")),
  ];
}

/** `allOf`, `anyOf`, `oneOf` and `not`. A value with unknown parts only seems to fit, so its fitting proves nothing. */
function combinationObjections(value: Json, node: JsonObject, path: Path): Objection[] {
  const objectionsOf = (choice: Json): Objection[] => keywordObjections(value, objectAt(choice) ?? {}, path);
  const fitting = (keyword: string): number | undefined => {
    const choices = keyword === "not" && node.not ? [node.not] : listAt(node, keyword);
    return choices.length > 0 ? choices.filter((choice) => objectionsOf(choice).length === 0).length : undefined;
  };
  const ofOne = fitting("oneOf");
  const fitsSeveral = ofOne !== undefined && ofOne > 1 && !holdsUnknown(value);
  const fitsNone = refusals(path, value, [
    fitting("anyOf") === 0 && `must ${choiceText(node, "anyOf", "at least one")}`,
    ofOne === 0 && `must ${choiceText(node, "oneOf", "exactly one")}`,
  ]);
  return [
    ...listAt(node, "allOf").flatMap(objectionsOf),
    ...fitsNone.map((objection) => ({ ...objection, wantsField: isJsonObject(value) })),
    ...refusals(path, value, [
      fitsSeveral && `must ${choiceText(node, "oneOf", "exactly one")}`,
      fitting("not") === 1 && !holdsUnknown(value) && `must not fit the schema ${JSON.stringify(node.not)}`,
    ]),
  ];
}

/** Most choices do nothing but require a field, and are then best named by it. */
function choiceText(node: JsonObject, keyword: string, howMany: string): string {
  const choices = listAt(node, keyword);
  const onlyRequires = (choice: Json): boolean => Object.keys(objectAt(choice) ?? {}).join() === "required";
  if (!choices.every(onlyRequires)) return `fit ${howMany} of the schemas in its ${keyword}`;
  return `have ${howMany} of: ${choices.map((choice) => listAt(choice, "required").join(" and ")).join(", ")}`;
}
