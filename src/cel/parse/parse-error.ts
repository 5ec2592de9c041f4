import type { Range } from "../../basics";
import type { Problem } from "../problem";

export const MAX_CODE_POINTS = 100_000;
export const MAX_DEPTH = 250;

/** A mistake after which parsing cannot go on. `compileExpression` turns it into a problem. */
export class ParseError extends Error {
  constructor(readonly problem: Problem) {
    super(problem.message);
  }
}

export function syntaxError(range: Range, message: string, hint?: string): ParseError {
  return new ParseError({ code: "syntax", range, message, ...(hint !== undefined && { hint }) });
}

export function tooLarge(range: Range, message: string): ParseError {
  return new ParseError({ code: "expression-too-large", range, message, hint: "Split it into smaller expressions." });
}

export function tooDeep(range: Range): ParseError {
  return tooLarge(range, `The expression nests or chains more than ${MAX_DEPTH} levels deep.`);
}

/** A piece of the source for a message, cut short when it is long. */
export function quote(text: string): string {
  return `"${text.length > 80 ? `${text.slice(0, 77).replace(/[\ud800-\udbff]$/, "")}...` : text}"`;
}
