/** A piece of a string in a graph: plain text, or the inside of a `${...}` and where that starts. */
export type Piece = string | { readonly source: string; readonly start: number };

type Scan =
  | { readonly kind: "scanned"; readonly pieces: readonly Piece[] }
  | { readonly kind: "refused"; readonly at: number; readonly message: string };

type End = { readonly kind: "closed" | "nested"; readonly at: number } | { readonly kind: "open" };

/** Each unclosed `${` costs a pass over the rest of the text. */
const MAX_UNCLOSED = 10;

/** Splits text at its expressions. A `${` that is never closed is plain text. */
export function scan(text: string): Scan {
  const pieces: Piece[] = [];
  let taken = 0;
  let unclosed = 0;
  let open = text.indexOf("${");
  while (open >= 0) {
    const start = open + 2;
    let end = findEnd(text, start, true);
    // A stray apostrophe should get the parser's message, and not quietly turn the expression into text.
    if (end.kind === "open") end = findEnd(text, start, false);
    if (end.kind === "nested") return { kind: "refused", at: end.at, message: "An expression cannot hold another ${." };
    if (end.kind === "closed") {
      if (open > taken) pieces.push(text.slice(taken, open));
      pieces.push({ source: text.slice(start, end.at), start });
      taken = end.at + 1;
    } else if (++unclosed > MAX_UNCLOSED) {
      return { kind: "refused", at: open, message: `More than ${MAX_UNCLOSED} \${ in this text are never closed.` };
    }
    open = text.indexOf("${", Math.max(start, taken));
  }
  if (taken < text.length) pieces.push(text.slice(taken));
  return { kind: "scanned", pieces };
}

/** The expressions of a text. One that `scan` refuses has none. */
export function expressionPieces(text: string): Exclude<Piece, string>[] {
  const scanned = scan(text);
  return scanned.kind === "scanned" ? scanned.pieces.filter((piece) => typeof piece !== "string") : [];
}

function findEnd(text: string, start: number, apostrophesQuote: boolean): End {
  let depth = 1;
  // Braces count in a comment, so that `${x // why}` ends where it seems to.
  let inComment = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === '"' || (char === "'" && apostrophesQuote && !inComment)) at = closingQuote(text, at);
    else if (char === "{") depth++;
    else if (char === "}" && --depth === 0) return { kind: "closed", at };
    else if (char === "$" && text[at + 1] === "{" && text[at - 1] !== '"') return { kind: "nested", at };
    else if (char === "/" && text[at + 1] === "/") inComment = true;
    else if (char === "\n") inComment = false;
  }
  return { kind: "open" };
}

/** The last character of the CEL string that opens at `open`, or the end of the text. */
function closingQuote(text: string, open: number): number {
  const single = text.charAt(open);
  const quote = text.startsWith(single.repeat(3), open) ? single.repeat(3) : single;
  const raw = /[br]/i.test(text.charAt(open - 1)) && /(^|\W)(b?r|rb)$/i.test(text.slice(Math.max(0, open - 3), open));
  for (let at = open + quote.length; at < text.length; at++) {
    if (text[at] === "\\" && !raw) at++;
    else if (text.startsWith(quote, at)) return at + quote.length - 1;
  }
  return text.length;
}
