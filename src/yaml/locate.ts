import { isAlias, isScalar, isSeq, type Scalar } from "yaml";
import type { Range, Source, Span } from "../basics";
import { isJsonList, valueAt, type Json, type Path } from "../json";
import type { ParsedDocument, YamlNode } from "./read";

export interface Pointer {
  readonly path: Path;
  /** The path's last key, and not its value. */
  readonly inKey?: boolean;
  /** Within the text that is there. */
  readonly range?: Range;
}

/** Where a value is written. For a path that leads nowhere, it is the last place on the way. */
export function locate(source: Source, tree: ParsedDocument, { path, inKey, range }: Pointer): Span {
  const resolved = (node: YamlNode | undefined): YamlNode => (isAlias(node) ? tree.targets.get(node) : node) ?? null;
  let node: YamlNode = tree.root;
  let key: YamlNode = null;
  let value: Json | undefined = tree.value;
  let arrived = true;
  for (const step of path) {
    const pair = tree.pairs.get(value)?.get(String(step));
    const item: YamlNode = isSeq(node) && typeof step === "number" ? resolved(node.items[step] as YamlNode) : null;
    arrived = pair !== undefined || item !== null;
    if (!arrived) break;
    value = isJsonList(value) ? value[step as number] : valueAt(value, String(step));
    node = pair ? resolved(pair.value) : item;
    key = pair ? resolved(pair.key) : null;
  }
  // A map or a list is shown by its key, which is one line.
  const isWritten = isScalar(node) && node.range[0] < node.range[1];
  const shown = (arrived && inKey) || !isWritten ? (key ?? node) : node;
  if (arrived && range && isScalar(shown)) return withinScalar(source, shown, range);
  const [start = 0, end = 0] = shown?.range ?? [];
  const lineEnd = source.text.indexOf("\n", start);
  return { source, start, end: lineEnd < 0 ? end : Math.min(end, lineEnd) };
}

function withinScalar(source: Source, scalar: Scalar.Parsed, range: Range): Span {
  const { starts, ends } = offsetsOf(source.text, scalar);
  const start = starts[range.start] ?? ends.at(-1) ?? scalar.range[0];
  return { source, start, end: Math.max(start, ends[Math.min(range.end, ends.length) - 1] ?? start) };
}

const isBlank = (character: string | undefined): boolean => character !== undefined && " \t\r\n".includes(character);
const ESCAPE_LENGTHS: Partial<Record<string, number>> = { x: 4, u: 6, U: 10 };

/**
 * Where each unit of a scalar's value is written. Folding and indentation only ever change white space, so the other
 * characters come in the same order in the value and in the file, but for quotes and escapes.
 */
function offsetsOf(text: string, { source: value, type, range }: Scalar.Parsed): { starts: number[]; ends: number[] } {
  const starts: number[] = [];
  const ends: number[] = [];
  const isEscape = (at: number): boolean => type === "QUOTE_DOUBLE" && text[at] === "\\";
  const isFolded = (at: number): boolean => isBlank(text[at]) || (isEscape(at) && /[\r\n]/.test(text[at + 1] ?? ""));
  let at = type?.startsWith("BLOCK") ? text.indexOf("\n", range[0]) + 1 : range[0] + (type === "PLAIN" ? 0 : 1);
  while (starts.length < value.length) {
    const character = value[starts.length];
    let next = at;
    while (next < range[1] && isFolded(next)) next += isEscape(next) ? 2 : 1;
    const escape = isEscape(next) ? text.slice(next + 1, next + (ESCAPE_LENGTHS[text[next + 1] ?? ""] ?? 2)) : "";
    const escapesBlank = /^([ \tnrt]|[xuU]0*(09|0[aAdD]|20))$/.test(escape);
    if (isBlank(character) && (isBlank(text[at]) || !escapesBlank)) {
      starts.push(at);
      if (isBlank(text[at])) at++;
      ends.push(at);
      continue;
    }
    const isDoubledQuote = type === "QUOTE_SINGLE" && character === "'";
    at = next + 1 + (isDoubledQuote ? 1 : escape.length);
    const units = escape.startsWith("U") && parseInt(escape.slice(1), 16) > 0xffff ? 2 : 1;
    starts.push(...Array<number>(units).fill(next));
    ends.push(...Array<number>(units).fill(at));
  }
  return { starts, ends };
}
