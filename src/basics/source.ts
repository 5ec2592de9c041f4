/** A file's text, under the name that messages give it. */
export interface Source {
  readonly name: string;
  readonly text: string;
}

/** A stretch of a file, in UTF-16 offsets. */
export interface Span {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  /** In a module's file, the imports that led there, from the nearest to the graph's own. */
  readonly importedAt?: readonly Span[];
}

/** Both count from 1, and columns count characters. */
export function positionOf({ text }: Source, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split("\n");
  return { line: lines.length, column: [...(lines.at(-1) ?? "")].length + 1 };
}

/** The offset at which the line around an offset starts. */
export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** `file:line:column` */
export function spanText({ source, start }: Omit<Span, "end">): string {
  const { line, column } = positionOf(source, start);
  return `${source.name}:${line}:${column}`;
}

/** Offsets into a text, in UTF-16 code units; `end` is exclusive. */
export interface Range {
  readonly start: number;
  readonly end: number;
}
