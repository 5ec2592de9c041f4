// Makes a whole expression of one that is typed only as far as the cursor.
import { Lexer, parse, ParseError } from "../../cel";
import { scan } from "../../graph";
import { MARK } from "./cursor";

/** What follows the `${` that a text leaves open, if it leaves one. */
export function openExpressionIn(text: string): string | undefined {
  const scanned = scan(text);
  const rest = scanned.kind === "scanned" ? scanned.pieces.at(-1) : text;
  return typeof rest === "string" && rest.includes("${") ? rest.slice(rest.lastIndexOf("${") + 2) : undefined;
}

/**
 * An expression that has the mark at the end of the name that is being typed. Undefined where no name can be, as in a
 * string or a comment. If the start has a mistake, only the last chain of fields is kept.
 */
export function finished(typed: string): string | undefined {
  const closers = unlessMistaken(() => closersOf(typed + MARK));
  if (closers === undefined) return undefined;
  const chain = typed.slice(typed.search(/[^\w.?][\w.?]*$/) + 1);
  return [typed + MARK + closers, chain + MARK].find((source) => unlessMistaken(() => parse(source)));
}

export function unlessMistaken<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof ParseError) return undefined;
    throw error;
  }
}

/** The rest of `a ? b`, and of a map's entry that has only its key. */
const SECOND_HALF = ":0";

/** Undefined unless the source ends in a name. */
function closersOf(source: string): string | undefined {
  const open: string[] = [];
  let previous = "";
  const lexer = new Lexer(source);
  for (; lexer.token !== "end"; lexer.advance()) {
    const { token } = lexer;
    if (token === "(") open.push(")");
    else if (token === "[") open.push("]");
    else if (token === "{") open.push("}", SECOND_HALF);
    else if (token === "," && open.at(-1) === "}") open.push(SECOND_HALF);
    // After these, a question mark makes something optional.
    else if (token === "?" && ![".", "[", "{", ","].includes(previous)) open.push(SECOND_HALF);
    else if (token === ":" && open.at(-1) === SECOND_HALF) open.pop();
    else if (token === ")" || token === "]" || token === "}") open.splice(open.lastIndexOf(token));
    previous = token;
  }
  return previous === "name" && lexer.previousEnd === source.length ? open.reverse().join("") : undefined;
}
