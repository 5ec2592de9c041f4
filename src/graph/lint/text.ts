// Warnings about a `${` in text that is read otherwise than its author thinks.
import { isJsonList, isJsonObject, type Json } from "../../json";
import { within, type Place } from "../diagnostic";
import { escaped } from "../expressions/escaping";
import { localId } from "../ids";
import type { Expression, Plan, TextPart, ValueTemplate } from "../plan";
import { allFunctions, dimensionsOf, writtenValues } from "../plan-expressions";
import { placeIn, type LintWarning } from "./warning";

interface Text {
  readonly place: Place;
  readonly parts: readonly TextPart[];
}

export function mistakesInText(plan: Plan): LintWarning[] {
  const names = new Set([
    ...["schema", "context", "runtime", "self", "each"],
    ...plan.nodes.flatMap((node) => [localId(node.id), ...dimensionsOf(node).map(({ name }) => name)]),
    ...allFunctions(plan).flatMap(({ params }) => params),
  ]);
  return writtenValues(plan)
    .flatMap(textsIn)
    .flatMap(({ place, parts }) =>
      parts.flatMap((part, at) => {
        if (typeof part !== "string") return embeddedNumber(part);
        const before = parts[at - 1] as Expression | undefined;
        return unclosedIn(part, place, before ? before.start + before.source.length + "}".length : 0, names);
      }),
    );
}

function textsIn(template: ValueTemplate): Text[] {
  switch (template.kind) {
    case "literal":
      return textsInJson(template.value, template.place);
    case "expression":
      return [];
    case "text":
      return [template];
    case "list":
      return template.items.flatMap(textsIn);
    case "map":
      return template.entries.flatMap(({ key, value }) => [textOfKey(key, value.place), ...textsIn(value)]);
  }
}

function textsInJson(json: Json, place: Place): Text[] {
  if (isJsonList(json)) return json.flatMap((item, index) => textsInJson(item, within(place, index)));
  if (!isJsonObject(json)) return typeof json === "string" ? [{ place, parts: [json] }] : [];
  return Object.entries(json).flatMap(([key, value]) => {
    const inner = within(place, key);
    return [textOfKey(key, inner), ...textsInJson(value, inner)];
  });
}

function textOfKey(key: string | readonly TextPart[], place: Place): Text {
  return { place: { ...place, inKey: true }, parts: typeof key === "string" ? [key] : key };
}

/** Prometheus, nginx and the shell all write a regular expression's group, or an argument, this way. */
function embeddedNumber(expression: Expression): LintWarning[] {
  const { source } = expression;
  if (!/^\d+$/.test(source)) return [];
  return [
    {
      code: "embedded-number",
      ...placeIn(expression),
      message: `\${${source}} is an expression, so the text gets the number ${source} in its place.`,
      hint: `To keep it as text, write ${escaped(source)}.`,
    },
  ];
}

/** What may come before an expression's first name: signs, and constants with an operator or a dot after them. */
const LEAD = String.raw`(?:[\s!([{-]|(?:"[^"\n]*"|'[^'\n]*'|\d+|true|false)\s*(?:[-+*/%:,.?]|[=!]=|[<>]=?|&&|\|\||in\b)){0,200}`;

/** A `${` and the first name after it, with the selection or call that follows. */
const OPENING = new RegExp(String.raw`\$\{${LEAD}([a-z]\w*)(\(|\.\??[a-zA-Z])?`, "g");

/** Any `${` in a plain part of a text is unclosed. `offset` is where the part starts, and `names` are the graph's. */
function unclosedIn(part: string, place: Place, offset: number, names: ReadonlySet<string>): LintWarning[] {
  return [...part.matchAll(OPENING)].flatMap(({ index, 1: name = "", 2: selectionOrCall }): LintWarning[] => {
    if (!names.has(name) && selectionOrCall === undefined) return [];
    return [
      {
        code: "unclosed-expression",
        place,
        range: { start: offset + index, end: offset + index + "${".length },
        message: "This ${ is never closed, so what follows it stays text.",
        hint: 'Close it with }, and quote the value if it holds " #". For a literal ${, write ${"${"}.',
      },
    ];
  });
}
