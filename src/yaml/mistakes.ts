// Looks through text that failed to parse, for a cause that the parser's own error does not give.
import { CST } from "yaml";
import { lexemesOf } from "./lexer";

/** The lexer adds these to the text. */
const MARKERS: ReadonlySet<string> = new Set([CST.DOCUMENT, CST.SCALAR, CST.FLOW_END]);

interface PlacedLexeme {
  readonly type: CST.TokenType | null;
  readonly start: number;
  readonly end: number;
}

function* placedLexemesOf(text: string): Generator<PlacedLexeme> {
  let start = 0;
  let previous = "";
  for (const lexeme of lexemesOf(text)) {
    const end = MARKERS.has(lexeme) ? start : start + lexeme.length;
    yield { type: previous === CST.SCALAR ? "scalar" : CST.tokenType(lexeme), start, end };
    previous = lexeme;
    start = end;
  }
}

/**
 * The offset of the quote or bracket that was left open, if that is what caused the error at `errorAt`. Indentation ends
 * neither, so the parser notices only much further on.
 */
export function unclosedBefore(text: string, errorAt: number): number | undefined {
  const openBrackets: number[] = [];
  for (const { type, start, end } of placedLexemesOf(text)) {
    if (type === "flow-error-end" || (start > errorAt && openBrackets.length === 0)) break;
    if (type === "flow-seq-start" || type === "flow-map-start") openBrackets.push(start);
    if (type === "flow-seq-end" || type === "flow-map-end") openBrackets.pop();
    // Such a quote ends at the end of the document, or where the next quoted value was meant to start.
    const isQuoted = type === "single-quoted-scalar" || type === "double-quoted-scalar";
    const spansLines = isQuoted && text.slice(start, end).includes("\n");
    if (spansLines && end <= errorAt && /^ *$/.test(text.slice(end, errorAt))) return start;
  }
  return openBrackets.findLast((start) => start <= errorAt);
}

/** The offset of each `{{` that YAML takes for brackets. That leaves out those in quotes, comments and blocks of text. */
export function doubleBracesIn(text: string): number[] {
  const offsets: number[] = [];
  for (const { type, start } of placedLexemesOf(text)) {
    if (type === "flow-map-start" && text.startsWith("{{", start)) offsets.push(start);
  }
  return offsets;
}
