// Hover, go to definition and find references.
import { MarkupKind, type Hover, type Location } from "vscode-languageserver";
import type { Span } from "../../basics";
import { placeKey } from "../../offline";
import { codeBlock, paragraphs } from "../names/markdown";
import { mentionsOf, type Mention } from "../names/mentions";
import type { Project } from "../project/project";
import type { Subject } from "../subjects/subject";
import { subjectsIn } from "../subjects/subjects";
import { rangeIn } from "../text/places";

export function hoverOf({ meaning: { kind, name, detail, docs }, span }: Mention): Hover {
  // The detail of these is how they are called, with their name in it.
  const isCalled = kind === "function" || kind === "method" || detail.endsWith(`.${name}`);
  const value = paragraphs(codeBlock(isCalled ? detail : `${name}: ${detail}`), docs);
  return { contents: { kind: MarkupKind.Markdown, value }, range: rangeIn(span.source, span) };
}

export function definitionOf({ meaning }: Mention, project: Project): Location[] {
  const span = meaning.definition?.() ?? meaning.declaration?.();
  // A module from Git or a registry has no file to open, so the import stands for it.
  const shown = span && [span, ...(span.importedAt ?? [])].find(({ source }) => project.uriOf(source));
  return shown ? locationsOf([shown], project) : [];
}

export async function referencesOf(
  { meaning, subject }: Mention,
  withDeclaration: boolean,
  project: Project,
): Promise<Location[]> {
  const declaration = meaning.declaration?.();
  if (!declaration) return [];
  const others = meaning.isPrivate ? [] : await subjectsNaming(meaning.name, project);
  const spans = [subject, ...others].flatMap((each) => mentionsOf(meaning, each)).map(({ span }) => span);
  const isDeclaration = ({ source, start, end }: Span): boolean =>
    source.name === declaration.source.name && start <= declaration.end && declaration.start <= end;
  const uses = spans.filter((span) => !isDeclaration(span));
  return locationsOf(withDeclaration ? [declaration, ...uses] : uses, project);
}

/** Any graph of the project may use a module's inputs, outputs and functions, and an XRD's fields. */
async function subjectsNaming(name: string, project: Project): Promise<Subject[]> {
  const files = project.graphFiles.flatMap((file) => project.read(file) ?? []);
  const naming = files.filter(({ source }) => source.text.includes(name));
  return (await Promise.all(naming.map((file) => subjectsIn(file, project)))).flat();
}

function locationsOf(spans: readonly Span[], project: Project): Location[] {
  return [...new Map(spans.map((span) => [placeKey(span), span])).values()].flatMap((span) => {
    const uri = project.uriOf(span.source);
    return uri === undefined ? [] : { uri, range: rangeIn(span.source, span) };
  });
}
