// Other tools' ways to write a patch. Taken at their word here, they would write fields that nobody meant.
import { isJsonList, isJsonObject, type Json, type JsonObject } from "../../json";
import { fieldPathText, parseFieldPath, type PathStep } from "../../kube";
import { excerpt, within, type Diagnostic, type Place } from "../diagnostic";

type Mistake = Pick<Diagnostic, "message" | "hint">;

/** The steps of a `set` entry's path, or why it is refused. */
export function readSetPath(text: string): PathStep[] | Mistake {
  if (text.startsWith("/")) return pointerMistake(text);
  const steps = text.includes("${") ? undefined : parseFieldPath(text);
  if (steps !== undefined) return dottedKeyMistake(steps, text) ?? directiveMistake(text) ?? steps;
  const hint = "Write it as in spec.containers.[name=app].image, with no expression.";
  return { message: "This is not a field path.", hint };
}

function pointerMistake(pointer: string): Mistake {
  const tokens = pointer.slice(1).split("/");
  const appends = tokens.at(-1) === "-";
  const steps = (appends ? tokens.slice(0, -1) : tokens).map((token): PathStep => {
    if (token === "*") return { kind: "every" };
    if (/^\d+$/.test(token)) return { kind: "index", index: Number(token) };
    return { kind: "key", key: token.replaceAll("~1", "/").replaceAll("~0", "~") };
  });
  const path = excerpt(fieldPathText(steps));
  const hint = appends ? `To add to a list, write ${path}, with the value \${each + [...]}.` : `Write ${path}.`;
  return { message: "This is a JSON pointer, and a path is written with dots.", hint };
}

/** Maps that often hold labels, but that some kinds give an inner structure. */
const MAY_HOLD_LABELS = /^(selector|nodeSelector|(\w+L|l)abels|(\w+A|a)nnotations)$/;

/** Labels and annotations are text, so two steps into their map are one key with a dot in it. */
function dottedKeyMistake(steps: readonly PathStep[], text: string): Mistake | undefined {
  const keys = steps.map(keyOf);
  const holder = keys.findIndex((key, at) => holdsOnlyText(key, keys[at - 1]));
  // Elsewhere, it takes the slash of a prefix such as `example.org/` to tell.
  const hasPrefix = /(?<!\\)\.[a-z0-9-]+\/[\w.-]+$/.test(text);
  const start = 1 + (holder < 0 && hasPrefix ? keys.findLastIndex((key) => MAY_HOLD_LABELS.test(key ?? "")) : holder);
  const parts = keys.slice(start);
  if (start === 0 || parts.length < 2 || parts.includes(undefined)) return undefined;
  const right = fieldPathText([...steps.slice(0, start), { kind: "key", key: parts.join(".") }]);
  return {
    message: `Each dot starts a new map, and ${keys[start - 1]} can hold only text.`,
    hint: `Write ${excerpt(right)}.`,
  };
}

function holdsOnlyText(key: string | undefined, parent: string | undefined): boolean {
  // Under `properties` lies the schema of such a map, as in a CRD.
  if (key === "matchLabels") return parent !== "properties";
  return (key === "labels" || key === "annotations") && parent === "metadata";
}

function keyOf(step: PathStep): string | undefined {
  if (step.kind === "index") return String(step.index);
  return step.kind === "key" ? step.key : undefined;
}

/** Those of a strategic merge patch, which kubectl and kustomize take. */
const DIRECTIVE = /^\$(patch$|retainKeys$|setElementOrder\/|deleteFromPrimitiveList\/)/;

function directiveMessage(directive: string): string {
  return `${excerpt(directive)} is a directive of strategic merge patches, and here it would be written out as a field.`;
}

function directiveMistake(path: string): Mistake | undefined {
  if (!/(^|\.)\$patch$/.test(path)) return undefined;
  return {
    message: directiveMessage("$patch"),
    hint: 'To delete an element, set its list to ${each.filter(...)}. If it is meant as data, write ["$patch"].',
  };
}

/** A diagnostic for each directive in a patch's body, or in a value of its `set`. */
export function directivesIn(json: Json, place: Place): Diagnostic[] {
  const inside = (inner: Json, step: string | number): Diagnostic[] =>
    typeof inner === "object" ? directivesIn(inner, within(place, step)) : [];
  if (isJsonList(json)) return json.flatMap(inside);
  if (!isJsonObject(json)) return [];
  return Object.entries(json).flatMap(([key, value]): Diagnostic[] => {
    if (!DIRECTIVE.test(key)) return inside(value, key);
    return [
      {
        code: "unknown-key",
        place: { ...within(place, key), inKey: true },
        message: directiveMessage(key),
        hint: `${cureFor(json, place)} If it is meant as data, write the key as \${${JSON.stringify(excerpt(key))}}.`,
      },
    ];
  });
}

/** `holder` is the map with the directive. */
function cureFor(holder: JsonObject, { path }: Place): string {
  const isElement = typeof path.at(-1) === "number";
  if (holder.$patch === "merge") return "Leave it out: maps merge, and set reaches one element, as in [name=app].";
  if (holder.$patch === "replace") return "Leave it out, and use set, which replaces what is at its path.";
  if (holder.$patch !== "delete") return "Use set, with the whole new value.";
  if (path.at(-1) === "body") return "A patch cannot delete a whole resource.";
  if (!isElement && path[2] === "body") return "To delete a field, give it the value null.";
  const [key = "name", value = "app"] = Object.entries(holder).find(([name]) => /^[a-zA-Z]\w*$/.test(name)) ?? [];
  const filter = excerpt(`each.filter(x, x.${key} != ${JSON.stringify(value)})`);
  return `To delete an element, use set with the path of its list and the value \${${filter}}.`;
}
