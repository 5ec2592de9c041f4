import { remembered, type Range, type Source, type Span } from "../basics";
import { valueAt, type Path } from "../json";
import { mergedBy, resolved, type CollectionEntry, type YamlNode, type Scalar } from "./tree";

export interface Pointer {
  readonly path: Path;
  /** Points at the path's last key, and not at its value. */
  readonly inKey?: boolean;
  /** Points at a part of the text that the path leads to. */
  readonly range?: Range;
}

/**
 * Where a value is written, in a document that `readDocuments` gave. For a path that leads nowhere, it is the last
 * place on the way.
 */
export function locate(source: Source, root: YamlNode, { path, inKey, range }: Pointer): Span {
  let node = resolved(root);
  let key: YamlNode | undefined;
  let arrived = true;
  for (const step of path) {
    const entry = entryAt(node, step);
    arrived = entry !== undefined;
    if (!entry) break;
    node = resolved(entry.node);
    key = entry.key && resolved(entry.key);
  }
  // A map, a list or an empty value is shown by its key, which fits on one line.
  const isWrittenScalar = node.kind === "scalar" && node.start < node.end;
  const shown = (arrived && inKey) || !isWrittenScalar ? (key ?? node) : node;
  if (arrived && range && shown.kind === "scalar") return withinScalar(source, shown, range);
  const { start, end } = shown;
  const lineEnd = source.text.indexOf("\n", start);
  return { source, start, end: lineEnd < 0 ? end : Math.min(end, lineEnd) };
}

/** What is written at a path. It may be an alias. */
export function nodeAt(root: YamlNode | undefined, path: Path): YamlNode | undefined {
  return path.reduce((parent: YamlNode | undefined, step) => parent && entryAt(parent, step)?.node, root);
}

/** The entry that gives an index or a key its value. For a key, it may be in a merged map. */
export function entryAt(node: YamlNode, step: Path[number]): CollectionEntry | undefined {
  const parent = resolved(node);
  if (parent.kind === "scalar") return undefined;
  if (parent.kind === "list") return typeof step === "number" ? parent.entries[step] : undefined;
  const name = String(step);
  // In Kubernetes the last entry to give a key wins, even when it is a merge.
  for (const entry of parent.entries.toReversed()) {
    if (entry.name === name) return entry;
    if (entry.name !== undefined) continue;
    const merged = mergedBy(entry).find(({ value }) => valueAt(value, name) !== undefined);
    if (merged) return entryAt(merged, name);
  }
  return undefined;
}

type Offsets = { readonly starts: readonly number[]; readonly ends: readonly number[] };

/** A long text may have thousands of places in it. */
const knownOffsets = new WeakMap<Scalar, Offsets>();

function withinScalar(source: Source, scalar: Scalar, range: Range): Span {
  const { starts, ends } = remembered(knownOffsets, scalar, () => offsetsOf(source.text, scalar));
  const start = starts[range.start] ?? ends.at(-1) ?? scalar.start;
  return { source, start, end: Math.max(start, ends[Math.min(range.end, ends.length) - 1] ?? start) };
}

const isBlank = (character: string | undefined): boolean => character !== undefined && " \t\r\n".includes(character);
const ESCAPE_LENGTHS: Partial<Record<string, number>> = { x: 4, u: 6, U: 10 };
const ESCAPED_BLANK = /^([ \tnrt]|[xuU]0*(09|0[aAdD]|20))$/;

/**
 * Where each UTF-16 unit of a scalar's text starts and ends in the file. Folding and indentation change only white
 * space, so apart from quotes and escapes the other characters come in the same order in both.
 */
function offsetsOf(file: string, scalar: Scalar): Offsets {
  const starts: number[] = [];
  const ends: number[] = [];
  const isEscape = (at: number): boolean => scalar.style === "double-quoted" && file[at] === "\\";
  const isFolded = (at: number): boolean => isBlank(file[at]) || (isEscape(at) && /[\r\n]/.test(file[at + 1] ?? ""));
  const escapeAt = (at: number): string =>
    isEscape(at) ? file.slice(at + 1, at + (ESCAPE_LENGTHS[file[at + 1] ?? ""] ?? 2)) : "";
  let at = contentStart(file, scalar);
  while (starts.length < scalar.text.length) {
    const character = scalar.text[starts.length];
    // Indentation may have been taken for an escaped blank. That one is then passed over too.
    const isPassed = (at: number): boolean => isFolded(at) || (!isBlank(character) && ESCAPED_BLANK.test(escapeAt(at)));
    let next = at;
    while (next < scalar.end && isPassed(next)) next += 1 + escapeAt(next).length;
    const escape = escapeAt(next);
    if (isBlank(character) && (isBlank(file[at]) || !ESCAPED_BLANK.test(escape))) {
      starts.push(at);
      if (isBlank(file[at])) at++;
      ends.push(at);
      continue;
    }
    const isDoubledQuote = scalar.style === "single-quoted" && character === "'";
    at = next + 1 + (isDoubledQuote ? 1 : escape.length);
    const units = escape.startsWith("U") && parseInt(escape.slice(1), 16) > 0xffff ? 2 : 1;
    starts.push(...Array<number>(units).fill(next));
    ends.push(...Array<number>(units).fill(at));
  }
  return { starts, ends };
}

/** The offset after a scalar's opening quote, or after the header line of a block. */
function contentStart(file: string, { style, start }: Scalar): number {
  if (style === "block") return file.indexOf("\n", start) + 1;
  return style === "plain" ? start : start + 1;
}
