import { resolve } from "node:path";
import { groupBy, lineStart, positionOf, spanText, type Span } from "../../basics";
import type { Diagnostic } from "../../graph";
import type { Json } from "../../json";
import type { PipelineStep } from "../files/composition";
import type { Located } from "../files/documents";

/** Something to tell an author about a place in a file. */
export interface Finding {
  readonly severity: "error" | "warning";
  readonly code: string;
  readonly span: Span;
  readonly message: string;
  readonly hint?: string;
}

export function findingOf(
  input: Located<Json>,
  problem: Omit<Diagnostic, "code"> & { readonly code: string },
  severity: Finding["severity"] = "error",
): Finding {
  const { code, place, range, resource, message, hint } = problem;
  const span = input.span({ path: place.path, inKey: place.inKey, range });
  return { severity, code, span, message: resource ? `On ${resource.shown}: ${message}` : message, hint };
}

/** Why a step failed. */
export function causesOf({ step, diagnostics }: { step: PipelineStep; diagnostics: readonly Diagnostic[] }): Finding[] {
  return onceForEachModule(diagnostics.map((diagnostic) => findingOf(step.input, diagnostic)));
}

/** A mistake in a module is found in its own file, and again along each way to it. The first import is named. */
export function onceForEachModule(findings: readonly Finding[]): Finding[] {
  return [...groupBy(findings, mistakeKey).values()].flatMap(
    (group) => group.find(({ span }) => span.importedAt) ?? group,
  );
}

/** The same in each use of a module, though a message calls its node `net/vpc` in one and `edge/vpc` in another. */
export const mistakeKey = ({ span, message }: Finding): string =>
  `${placeKey(span)} ${message.replace(/(?<=")(\w+\/)+/g, "")}`;

export const placeKey = ({ source, start }: Span): string => `${resolve(source.name)} ${start}`;

/** The cause, and the cure if there is one. */
export function sentencesOf({ message, hint }: Pick<Finding, "message" | "hint">): string {
  return [message, hint].filter(Boolean).join(" ");
}

export const asError = (finding: Finding): Finding => ({ ...finding, severity: "error" });

export type Colour = "red" | "green" | "yellow" | "cyan" | "bold" | "dim";
export type Paint = (colour: Colour, text: string) => string;

/** Replaces control characters, so that a file's text cannot move the cursor. The length stays the same. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "\ufffd");
}

const CONTEXT_WIDTH = 60;

const COLOURS = { error: "red", warning: "yellow", note: "cyan" } as const;

export function findingText(
  { severity, code, span, message, hint }: Omit<Finding, "severity"> & { readonly severity: keyof typeof COLOURS },
  paint: Paint,
): string {
  const colour = COLOURS[severity];
  const said = printable(sentencesOf({ message, hint }));
  const [line, indent, width] = excerptOf(span);
  const number = String(positionOf(span.source, span.start).line);
  return [
    `${paint("bold", `${printable(spanText(span))}:`)} ${paint(colour, `${severity}:`)} ${said} ${paint("dim", `[${code}]`)}`,
    `  ${paint("dim", `${number} |`)} ${line}`,
    `  ${paint("dim", `${" ".repeat(number.length)} |`)} ${" ".repeat(indent)}${paint(colour, "^".repeat(width))}`,
    ...importsOf(span).map((place) => `  ${paint("dim", `imported at ${printable(place)}`)}`),
    "",
  ].join("\n");
}

/** The same on one line, with no excerpt. */
export function findingLine({ code, span, message, hint }: Finding): string {
  return `${placeOf(span)}: ${sentencesOf({ message, hint })} [${code}]`;
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** `file:line:column`, or just the file if its text is not at hand. */
export const placeOf = (span: Span): string => (span.source.text === "" ? span.source.name : spanText(span));

/** The places of the imports that led to a span in a module's file. */
export const importsOf = ({ importedAt = [] }: Span): string[] => importedAt.map(placeOf);

/** A graph's own findings come first, and then those of each module's file. */
export function inWrittenOrder<F extends Finding>(findings: readonly F[]): F[] {
  const fileOf = ({ span }: Finding): string => (span.importedAt ? span.source.name : "");
  return findings.toSorted((a, b) => fileOf(a).localeCompare(fileOf(b), "en") || a.span.start - b.span.start);
}

/** The span's line, shortened if it is long, and the terminal columns that come before the span and that it covers. */
function excerptOf({ source: { text }, start, end }: Span): [line: string, indent: number, width: number] {
  const first = lineStart(text, start);
  const lineEnd = text.includes("\n", start) ? text.indexOf("\n", start) : text.length;
  const stop = Math.min(end, lineEnd, start + 2 * CONTEXT_WIDTH);
  const from = start - first > 2 * CONTEXT_WIDTH ? start - CONTEXT_WIDTH : first;
  const to = Math.min(lineEnd, stop + CONTEXT_WIDTH);
  const shown = (a: number, b: number): string => printable(text.slice(a, b).toWellFormed()).replaceAll("\t", " ");
  const before = (from > first ? "..." : "") + shown(from, start);
  return [
    before + shown(start, to) + (to < lineEnd ? "..." : ""),
    cells(before),
    Math.max(1, cells(shown(start, stop))),
  ];
}

/** How many terminal columns a text takes: two for a wide character, and none for a combining mark. */
function cells(text: string): number {
  const wide = text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu) ?? [];
  return [...text.replace(/\p{M}/gu, "")].length + wide.length;
}
