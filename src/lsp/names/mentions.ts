// Finds the places where a subject names something, in its expressions and in its YAML.
import type { Range, Span } from "../../basics";
import { expressionPieces } from "../../graph";
import { isJsonList, isJsonObject, objectAt, type Json, type Path } from "../../json";
import { assertionSource, placeKey } from "../../offline";
import type { Project } from "../project/project";
import { textOf, type Subject } from "../subjects/subject";
import { subjectAround } from "../subjects/subjects";
import { unlessMistaken } from "../text/unfinished";
import type { Spot, YamlFile } from "../text/yaml-file";
import { Expression } from "./expression";
import { propertyOf } from "./fields";
import type { Meaning } from "./meaning";

export interface Mention {
  readonly meaning: Meaning;
  readonly span: Span;
  readonly subject: Subject;
  readonly spot: Spot;
  /** It is a whole key or value, and not part of an expression. */
  readonly isWhole: boolean;
}

/** What is named at an offset of a file. */
export async function mentionAt(file: YamlFile, offset: number, project: Project): Promise<Mention | undefined> {
  const found = file.scalarAt(offset);
  const around = found && (await subjectAround(found, project));
  const isHere = (_: string, span: () => Span): boolean => span().start <= offset && offset <= span().end;
  return around && mentionsIn(around.subject, around.spot, isHere)[0];
}

/** Every place where a subject, or a module that it imports, names this. Its declaration is one. */
export function mentionsOf({ name, declaration }: Meaning, subject: Subject): Mention[] {
  const declared = declaration?.();
  if (!declared) return [];
  return spotsWith(name, subject)
    .flatMap((spot) => mentionsIn(subject, spot, (word) => word === name))
    .filter(({ meaning }) => {
      const other = meaning.declaration?.();
      return other !== undefined && placeKey(other) === placeKey(declared);
    });
}

/** The keys and values that have this in their text. */
export function spotsWith(part: string, { root, ownPath }: Subject): Spot[] {
  const spots: Spot[] = [];
  const visit = (value: Json, path: Path): void => {
    if (typeof value === "string" && value.includes(part)) spots.push({ path, inKey: false });
    if (isJsonList(value)) value.forEach((item, index) => visit(item, [...path, index]));
    for (const [key, child] of isJsonObject(value) ? Object.entries(value) : []) {
      if (key.includes(part)) spots.push({ path: [...path, key], inKey: true });
      visit(child, [...path, key]);
    }
  };
  visit(root.at(...ownPath).value, ownPath);
  return spots;
}

/** The expressions of a text. One that does not parse is undefined. */
export function expressionsIn(
  subject: Subject,
  spot: Spot,
): { expression: Expression | undefined; spanOf: (range: Range) => Span }[] {
  const text = textOf(subject.root, spot) ?? "";
  const isAssertion = !spot.inKey && subject.isAssertion(spot.path);
  const names = isAssertion || text.includes("${") ? subject.namesAt(spot) : undefined;
  if (!names) return [];
  const pieces = isAssertion
    ? [{ source: assertionSource(subject.root.at(...spot.path)), start: 0 }]
    : expressionPieces(text);
  return pieces.map(({ source, start }) => {
    const spanOf = (range: Range): Span =>
      subject.root.span({ ...spot, range: { start: start + range.start, end: start + range.end } });
    return { expression: unlessMistaken(() => new Expression(source, names, spanOf)), spanOf };
  });
}

/** Working out a meaning takes time, so `isWanted` comes first. */
function mentionsIn(subject: Subject, spot: Spot, isWanted: (name: string, span: () => Span) => boolean): Mention[] {
  const expressions = expressionsIn(subject, spot);
  if (expressions.length > 0) {
    return expressions.flatMap(({ expression, spanOf }) =>
      (expression?.words ?? []).flatMap(({ name, range, expr }) => {
        const meaning = isWanted(name, () => spanOf(range)) ? expression?.meaningOf(expr) : undefined;
        return meaning ? { meaning, span: spanOf(range), subject, spot, isWhole: false } : [];
      }),
    );
  }
  const text = textOf(subject.root, spot) ?? "";
  const span = (): Span => subject.root.span({ ...spot, range: { start: 0, end: text.length } });
  const meaning = isWanted(text, span) ? (subject.meaningAt(spot) ?? propertyAt(subject, spot)) : undefined;
  return meaning ? [{ meaning, span: span(), subject, spot, isWhole: true }] : [];
}

function propertyAt(subject: Subject, { path, inKey }: Spot): Meaning | undefined {
  const key = String(path.at(-1));
  const parent = inKey ? subject.schemaAt(path.slice(0, -1)) : undefined;
  return parent && objectAt(parent, "properties", key) && propertyOf(parent, key, subject.placeOfSchema);
}
