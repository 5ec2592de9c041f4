// Turns offsets into the protocol's positions, and back. Both count UTF-16 units.
import type { Position, Range as LineRange, TextEdit } from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { lineStart, remembered, spliced, type Range, type Source, type Splice } from "../../basics";

const knownLines = new WeakMap<Source, TextDocument>();

function linesOf(source: Source): TextDocument {
  return remembered(knownLines, source, () => TextDocument.create(source.name, "yaml", 0, source.text));
}

export const offsetAt = (source: Source, position: Position): number => linesOf(source).offsetAt(position);

export function rangeIn(source: Source, { start, end }: Range): LineRange {
  return { start: linesOf(source).positionAt(start), end: linesOf(source).positionAt(end) };
}

/** The line that an offset is on, without its line break. */
export function lineAround(text: string, offset: number): Range {
  const end = text.indexOf("\n", offset);
  return { start: lineStart(text, offset), end: end < 0 ? text.length : end };
}

/** The offset of the first place in a message that is in this file. A message's columns count characters. */
export function offsetNamedIn(message: string, source: Source): number | undefined {
  const start = message.indexOf(`${source.name}:`);
  const [, line, column] = /^:(\d+):(\d+)/.exec(message.slice(start + source.name.length)) ?? [];
  if (start < 0 || line === undefined) return undefined;
  const own = lineAround(source.text, offsetAt(source, { line: Number(line) - 1, character: 0 }));
  return own.start + [...source.text.slice(own.start, own.end)].slice(0, Number(column) - 1).join("").length;
}

export function edited({ name, text }: Source, edits: readonly Splice[]): Source {
  return { name, text: spliced(text, edits) };
}

export const textEdit = (source: Source, edit: Splice): TextEdit => ({
  range: rangeIn(source, edit),
  newText: edit.text,
});
