// Finds where the cursor is in a document, by writing a word there and reading the result as YAML.
import type { Source, Splice } from "../../basics";
import { mended } from "./mend";
import { edited, lineAround } from "./places";
import type { Found, YamlFile } from "./yaml-file";

/** It is a valid name in YAML and in CEL, and nobody writes it. */
export const MARK = "zzCursorzz";

export interface Cursor extends Found {
  /** With the mark in it. */
  readonly file: YamlFile;
  /** The scalar's text up to the cursor. */
  readonly before: string;
  /** The line has a word and no colon. It was read as a key, and may as well become a value. */
  readonly lacksColon: boolean;
}

/** Indentation, dashes and the start of a word. */
const START_OF_KEY = /^ *(- +)*(\w[\w./-]*)?$/;
const REST_OF_KEY = /^[\w./-]*\s*(#.*)?$/;

export function cursorAt(source: Source, offset: number): Cursor | undefined {
  const line = lineAround(source.text, offset);
  const left = source.text.slice(line.start, offset);
  const right = source.text.slice(offset, line.end);
  const inserted: Splice = { start: offset, end: offset, text: MARK };
  const asKey: Splice = { start: offset, end: line.end, text: `${MARK}:` };
  const closers = closersOf(left);
  const closed: Splice = { start: offset, end: line.end, text: MARK + closers };
  // A quote that is left open would take in the next lines, and could still be valid. So it is closed first.
  const isLeftOpen = closers !== "" && closersOf(left + right) !== "";
  const attempts = isLeftOpen ? [closed, inserted] : [inserted, closed];
  if (START_OF_KEY.test(left) && REST_OF_KEY.test(right)) attempts.unshift(asKey);
  for (const attempt of attempts) {
    const file = mended(edited(source, [attempt]), offset);
    if (!file) continue;
    const found = file.scalarAt(offset);
    // In a comment, the mark is in no scalar.
    if (!found?.scalar.text.includes(MARK)) return undefined;
    const before = found.scalar.text.slice(0, found.scalar.text.indexOf(MARK));
    return { ...found, file, before, lacksColon: attempt === asKey && found.inKey };
  }
  return undefined;
}

/** Indentation, dashes and a key, which may be in quotes. */
const BEFORE_VALUE = /^ *(?:- +)*(?:(?:"[^"]*"|'[^']*'|[^\s"'[{][^:]*): +)?/;
/** Text in quotes, which the line's end may cut off, or a bracket. */
const QUOTED_OR_BRACKET = /"(?:[^"\\]|\\.)*("?)|'(?:[^']|'')*('?)|[[\]{}]/g;

/** The quote and the brackets that this start of a line leaves open. */
function closersOf(line: string): string {
  const value = line.replace(BEFORE_VALUE, "");
  if (!/^["'[{]/.test(value)) return "";
  const open: string[] = [];
  for (const [token, doubleQuote, singleQuote] of value.matchAll(QUOTED_OR_BRACKET)) {
    if (token === "[" || token === "{") open.push(token === "[" ? "]" : "}");
    else if (token === "]" || token === "}") open.pop();
    else if ((doubleQuote ?? singleQuote) === "") open.push(token.charAt(0));
  }
  return open.reverse().join("");
}
