import type { Binary } from "../ast";
import { intOf, MAX_UINT, Uint, type Value } from "../values";
import { syntaxError } from "./parse-error";
import { readQuoted, type Quoting } from "./quoted";

type Punctuation = "(" | ")" | "[" | "]" | "{" | "}" | "." | "," | ":" | "?" | "!" | "&&" | "||";

/** A `number` is an int or a double without its sign, which the parser adds. A `literal` is any other constant. */
export type Token = Punctuation | Binary["operator"] | "name" | "quoted-name" | "number" | "literal" | "other" | "end";

const SINGLES: readonly Token[] = ["(", ")", "[", "]", "{", "}", ".", ",", ":", "?", "+", "-", "*", "/", "%"];
const SINGLE_BY_UNIT = Array.from({ length: 128 }, (_, unit) => SINGLES.find((token) => token.charCodeAt(0) === unit));

const PLAIN: Quoting = { isRaw: false, isBytes: false };
const NUMBER = /0x[\da-fA-F]+[uU]?|\d*\.\d+(?:[eE][+-]?\d+)?|\d+(?:[eE][+-]?\d+|[uU])?/y;
const QUOTED_NAME = /`[\w./ -]+`/y;

const DOT = ".".charCodeAt(0);
const SLASH = "/".charCodeAt(0);
const EQUALS = "=".charCodeAt(0);
const EXCLAMATION = "!".charCodeAt(0);
const LESS = "<".charCodeAt(0);
const GREATER = ">".charCodeAt(0);
const AMPERSAND = "&".charCodeAt(0);
const BAR = "|".charCodeAt(0);

/** A double holds any integer of this many digits exactly. */
const MAX_EXACT_DIGITS = 15;

const isDigit = (unit: number): boolean => unit >= 0x30 && unit <= 0x39;
const isLetter = (unit: number): boolean => ((unit | 0x20) >= 0x61 && (unit | 0x20) <= 0x7a) || unit === 0x5f;
const isQuote = (unit: number): boolean => unit === 0x22 || unit === 0x27;
const isSpace = (unit: number): boolean => unit === 0x20 || (unit >= 0x09 && unit <= 0x0d && unit !== 0x0b);

const asciiTable = (test: (unit: number) => boolean): Uint8Array => new Uint8Array(128).map((_, unit) => +test(unit));
const IN_WORD = asciiTable((unit) => isLetter(unit) || isDigit(unit));
const STARTS_KEYWORD = asciiTable((unit) => "itfn".includes(String.fromCharCode(unit)));

/** The operators that take a second character to tell apart. */
function operatorOf(unit: number, next: number): Token | undefined {
  const isEqualsNext = next === EQUALS;
  if (unit === EQUALS) return isEqualsNext ? "==" : undefined;
  if (unit === EXCLAMATION) return isEqualsNext ? "!=" : "!";
  if (unit === LESS) return isEqualsNext ? "<=" : "<";
  if (unit === GREATER) return isEqualsNext ? ">=" : ">";
  if (unit !== next) return undefined;
  if (unit === AMPERSAND) return "&&";
  return unit === BAR ? "||" : undefined;
}

/** A cursor over the tokens of a source. It holds the current token itself, so reading one allocates nothing. */
export class Lexer {
  token: Token = "end";
  start = 0;
  end = 0;
  previousEnd = 0;
  /** The text of a name. */
  name = "";
  /** The value of a number or a literal. */
  value: Value = null;

  constructor(readonly source: string) {
    this.advance();
  }

  advance(): void {
    this.previousEnd = this.end;
    const start = this.skipBlanks(this.end);
    const unit = this.unitAt(start);
    this.start = start;
    if (isLetter(unit)) this.token = this.readWord(start);
    else if (unit < 0) this.token = this.endAt(start, "end");
    else if (isDigit(unit) || (unit === DOT && isDigit(this.unitAt(start + 1)))) this.token = this.readNumber(start);
    else if (isQuote(unit)) this.token = this.readString(start, PLAIN);
    else this.token = this.readSymbol(start, unit);
  }

  private unitAt(index: number): number {
    return index < this.source.length ? this.source.charCodeAt(index) : -1;
  }

  private endAt(end: number, token: Token): Token {
    this.end = end;
    return token;
  }

  private skipBlanks(from: number): number {
    for (let index = from; ; index++) {
      const unit = this.unitAt(index);
      if (unit === SLASH && this.unitAt(index + 1) === SLASH) {
        index = this.source.indexOf("\n", index);
        if (index < 0) return this.source.length;
      } else if (!isSpace(unit)) {
        return index;
      }
    }
  }

  private readWord(start: number): Token {
    const { source } = this;
    let end = start + 1;
    while (end < source.length && IN_WORD[source.charCodeAt(end)] === 1) end++;
    const word = source.slice(start, end);
    if (word.length <= 2 && isQuote(this.unitAt(end)) && /^b?r?$/i.test(word)) {
      return this.readString(end, { isRaw: /r/i.test(word), isBytes: /b/i.test(word) });
    }
    this.end = end;
    this.name = word;
    if (word.length > 5 || STARTS_KEYWORD[source.charCodeAt(start)] !== 1) return "name";
    if (word === "in") return "in";
    if (word !== "true" && word !== "false" && word !== "null") return "name";
    this.value = word === "null" ? null : word === "true";
    return "literal";
  }

  private readString(open: number, quoting: Quoting): Token {
    const { value, end } = readQuoted(this.source, open, quoting);
    this.value = value;
    return this.endAt(end, "literal");
  }

  private readNumber(start: number): Token {
    let end = start;
    let small = 0;
    let unit = this.unitAt(end);
    for (; isDigit(unit); unit = this.unitAt(++end)) small = small * 10 + unit - 0x30;
    if (end - start > MAX_EXACT_DIGITS || unit === DOT || isLetter(unit)) return this.readAnyNumber(start);
    this.value = intOf(small);
    return this.endAt(end, "number");
  }

  private readAnyNumber(start: number): Token {
    const text = this.match(NUMBER, start);
    const range = { start, end: start + text.length };
    if (/u$/i.test(text)) {
      const value = BigInt(text.slice(0, -1));
      if (value > MAX_UINT) throw syntaxError(range, "This number is too large for a uint.");
      this.value = new Uint(value);
      return this.endAt(range.end, "literal");
    }
    this.value = /^0x|^\d+$/.test(text) ? BigInt(text) : Number(text);
    if (this.value === Infinity) throw syntaxError(range, "This number is too large for a double.");
    return this.endAt(range.end, "number");
  }

  private readSymbol(start: number, unit: number): Token {
    const single = SINGLE_BY_UNIT[unit];
    if (single) return this.endAt(start + 1, single);
    const next = this.unitAt(start + 1);
    const operator = operatorOf(unit, next);
    if (operator) return this.endAt(start + operator.length, operator);
    const quoted = this.match(QUOTED_NAME, start);
    if (quoted === "") return this.endAt(start + (unit >= 0xd800 && unit < 0xdc00 && next >= 0 ? 2 : 1), "other");
    this.name = quoted.slice(1, -1);
    return this.endAt(start + quoted.length, "quoted-name");
  }

  private match(pattern: RegExp, start: number): string {
    pattern.lastIndex = start;
    return pattern.exec(this.source)?.[0] ?? "";
  }
}
