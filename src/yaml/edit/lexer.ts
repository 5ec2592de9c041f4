import { Lexer } from "yaml";

/** Private members of the library's lexer, and one reason why its version is pinned. No option does this job. */
interface Internals {
  indentNext: number;
  parseQuotedScalar: (this: Internals) => Generator<string, unknown>;
  parseFlowCollection: (this: Internals) => Generator<string, unknown>;
}

/**
 * The text's lexemes, with any indentation allowed inside quotes and brackets. Go's library allows that too, and kpt
 * relies on it: it may put a closing quote, or the comma or brace after a comment, in the first column.
 */
export function lexemesOf(text: string): Iterable<string> {
  const lexer = new Lexer();
  const internals = lexer as unknown as Internals;
  for (const state of ["parseQuotedScalar", "parseFlowCollection"] as const) {
    const strict = internals[state];
    internals[state] = function* () {
      const { indentNext } = this;
      this.indentNext = 0;
      const next = yield* strict.call(this);
      this.indentNext = indentNext;
      return next;
    };
  }
  return lexer.lex(text);
}
