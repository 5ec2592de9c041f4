import { syntaxError } from "./parse-error";

export interface Quoting {
  readonly isRaw: boolean;
  readonly isBytes: boolean;
}

const BACKSLASH = 0x5c;

/** Reads the string or bytes literal whose opening quote is at `open`. */
export function readQuoted(
  source: string,
  open: number,
  quoting: Quoting,
): { value: string | Uint8Array; end: number } {
  const mark = source.charCodeAt(open);
  const width = isTriple(source, open, mark) ? 3 : 1;
  let isPlain = !quoting.isBytes;
  for (let index = open + width; index < source.length; index++) {
    const unit = source.charCodeAt(index);
    if (unit === mark && (width === 1 || isTriple(source, index, mark))) {
      const text = source.slice(open + width, index);
      return { value: isPlain ? text : decode(text, open + width, quoting), end: index + width };
    }
    if (unit === BACKSLASH && !quoting.isRaw) {
      isPlain = false;
      index++;
    } else if (unit === 0x0a || unit === 0x0d) {
      if (width === 1) break;
      isPlain = false;
    }
  }
  const hint = width === 1 ? "A string of several lines needs triple quotes." : undefined;
  throw syntaxError({ start: open, end: open + width }, "This string is never closed.", hint);
}

function isTriple(source: string, index: number, mark: number): boolean {
  return index + 2 < source.length && source.charCodeAt(index + 1) === mark && source.charCodeAt(index + 2) === mark;
}

const LINE_BREAK = /\r\n?/g;
const LINE_BREAK_OR_ESCAPE = /\r\n?|\\(?:[xX][\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2}|.)/gsu;

function decode(text: string, offset: number, { isRaw, isBytes }: Quoting): string | Uint8Array {
  // Bytes are gathered as Latin-1, one character for each.
  const literal = (part: string): string => (isBytes ? Buffer.from(part).toString("latin1") : part);
  let decoded = "";
  let done = 0;
  for (const { 0: written, index } of text.matchAll(isRaw ? LINE_BREAK : LINE_BREAK_OR_ESCAPE)) {
    const meant = written.startsWith("\r") ? "\n" : unescape(written, isBytes);
    if (meant === undefined) {
      throw syntaxError(
        { start: offset + index, end: offset + index + written.length },
        `${written} is not an escape that ${isBytes ? "bytes" : "a string"} can hold.`,
        'For a backslash, write two, or use a raw string such as r"\\d+".',
      );
    }
    decoded += literal(text.slice(done, index)) + meant;
    done = index + written.length;
  }
  decoded += literal(text.slice(done));
  return isBytes ? Buffer.from(decoded, "latin1") : decoded;
}

const ESCAPE_LETTERS = "abfnrtv\\'\"`?";
const ESCAPED = "\x07\b\f\n\r\t\v\\'\"`?";

function unescape(escape: string, isBytes: boolean): string | undefined {
  const letter = escape.charAt(1);
  if (escape.length < 4) return ESCAPED[ESCAPE_LETTERS.indexOf(letter)];
  if (isBytes && (letter === "u" || letter === "U")) return undefined;
  const code = letter <= "3" ? parseInt(escape.slice(1), 8) : parseInt(escape.slice(2), 16);
  return code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? undefined : String.fromCodePoint(code);
}
