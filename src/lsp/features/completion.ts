import { CompletionItemKind, MarkupKind, type CompletionItem } from "vscode-languageserver";
import { groupBy, type Source } from "../../basics";
import { isJsonObject, listAt, objectAt, type JsonObject, type Path } from "../../json";
import { writeScalar } from "../../yaml";
import { Expression } from "../names/expression";
import { choicesOf, jsonTypeOf, propertyOf } from "../names/fields";
import type { Meaning } from "../names/meaning";
import type { Project } from "../project/project";
import type { Subject } from "../subjects/subject";
import { subjectAround } from "../subjects/subjects";
import { cursorAt, MARK, type Cursor } from "../text/cursor";
import { textEdit } from "../text/places";
import { finished, openExpressionIn, unlessMistaken } from "../text/unfinished";
import type { Spot } from "../text/yaml-file";

/** What could be written at the cursor, the likeliest first. */
interface Offer {
  /** The start of the word, which a choice replaces. */
  readonly typed: string;
  readonly choices: readonly (Meaning & { readonly text?: string })[];
}

const ITEM_KINDS: Record<Meaning["kind"], CompletionItemKind> = {
  node: CompletionItemKind.Variable,
  variable: CompletionItemKind.Variable,
  import: CompletionItemKind.Module,
  library: CompletionItemKind.Module,
  function: CompletionItemKind.Function,
  method: CompletionItemKind.Method,
  field: CompletionItemKind.Field,
  value: CompletionItemKind.EnumMember,
};

export async function completionsAt(source: Source, offset: number, project: Project): Promise<CompletionItem[]> {
  const cursor = cursorAt(source, offset);
  const around = cursor && (await subjectAround(cursor, project));
  const offer = around && offerAt(cursor, around.subject, around.spot);
  if (!offer || !source.text.endsWith(offer.typed, offset)) return [];
  // Of two choices with one name, the first hides the other. A node that is being named has the mark in its id.
  const byName = groupBy(offer.choices, ({ name }) => name);
  const distinct = [...byName.values()].flatMap(([first]) => (first && !first.name.includes(MARK) ? first : []));
  return distinct.map(({ kind, name, detail, docs, text = name }, position) => ({
    label: name,
    kind: ITEM_KINDS[kind],
    detail: detail || undefined,
    documentation: docs ? { kind: MarkupKind.Markdown, value: docs } : undefined,
    sortText: String(position).padStart(5, "0"),
    textEdit: textEdit(source, { start: offset - offer.typed.length, end: offset, text }),
  }));
}

function offerAt(cursor: Cursor, subject: Subject, spot: Spot): Offer | undefined {
  const { before, lacksColon, scalar } = cursor;
  const holder = spot.path.slice(0, -1);
  // A word that is alone in `{ }` has no colon either.
  const isBareKey = lacksColon || (spot.inKey && !/^\s*:/.test(cursor.file.source.text.slice(scalar.end)));
  // A line with no colon may as well become the value of what holds it.
  const valueSpot = lacksColon ? { path: holder, inKey: false } : spot;
  const isAssertion = !valueSpot.inKey && subject.isAssertion(valueSpot.path);
  const expression = openExpressionIn(before) ?? (isAssertion ? before : undefined);
  if (expression !== undefined) return inExpression(expression, subject, valueSpot);
  if (!spot.inKey) return { typed: before, choices: valuesAt(subject, spot.path, cursor) };
  const keys = keysAt(subject, holder).map((key) => ({
    ...key,
    text: writeScalar(key.name, true) + (isBareKey ? ": " : ""),
  }));
  return { typed: before, choices: lacksColon ? [...keys, ...valuesAt(subject, holder, cursor)] : keys };
}

function inExpression(typed: string, subject: Subject, spot: Spot): Offer | undefined {
  const source = finished(typed);
  const names = subject.namesAt(spot);
  if (source === undefined || !names) return undefined;
  const expression = unlessMistaken(() => new Expression(source, names, () => subject.root.span(spot)));
  const word = expression?.words.find(({ name }) => name.endsWith(MARK));
  if (!expression || !word || word.expr.kind === "call") return undefined;
  return { typed: word.name.slice(0, -MARK.length), choices: expression.choicesFor(word.expr) };
}

/** The keys that the map does not have yet, the required ones first. */
function keysAt(subject: Subject, path: Path): Meaning[] {
  const schema = subject.schemaAt(path) ?? {};
  const { value } = subject.root.at(...path);
  const isFree = (key: string): boolean => !isJsonObject(value) || !Object.hasOwn(value, key);
  const isRequired = (key: string): number => Number(listAt(schema, "required").includes(key));
  const keys = Object.keys(objectAt(schema, "properties") ?? {}).filter(isFree);
  return keys
    .sort((a, b) => isRequired(b) - isRequired(a))
    .map((key) => propertyOf(schema, key, subject.placeOfSchema));
}

function valuesAt(subject: Subject, path: Path, { before, scalar }: Cursor): Offer["choices"] {
  const schema: JsonObject = subject.schemaAt(path) ?? {};
  const listed = jsonTypeOf(schema) === "boolean" ? [true, false] : choicesOf(schema);
  const values = listed.flatMap((value) => {
    if (typeof value === "object") return [];
    // Such a choice as "on" or "1.0" needs quotes, unless it has them.
    const text = scalar.style === "plain" ? writeScalar(value, true) : String(value);
    return { kind: "value", name: String(value), detail: "", text } as const;
  });
  return [...subject.choicesAt(path, before), ...values];
}
