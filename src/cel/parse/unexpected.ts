import type { Lexer } from "./lexer";
import { quote, syntaxError, type ParseError } from "./parse-error";

/** Hints for habits from other languages. Each pattern is tried on the source from the unexpected token onwards. */
const HABITS: readonly (readonly [RegExp, string])[] = [
  [/^=>/, "A macro takes its variable first, as in list.map(x, x + 1)."],
  [/^=/, 'Compare with "==". To name a value, use cel.bind(name, value, result).'],
  [/^(and\b|&(?!&))/, 'Join conditions with "&&".'],
  [/^or\b/, 'Join conditions with "||".'],
  [/^\|(?!\|)/, 'There are no pipes: call a function, as in name.upperAscii(). Conditions are joined with "||".'],
  [/^if\b/, "Choose with condition ? a : b."],
  [/^\$\{/, "Expressions do not nest: leave out the inner ${ and }."],
];

export function unexpected(lexer: Lexer, wanted: string): ParseError {
  const { source, start, end, previousEnd, token } = lexer;
  if (token === "end" && previousEnd === 0) return syntaxError({ start: 0, end }, "The expression is empty.");
  const message =
    token === "end"
      ? `The expression ends where ${wanted} should follow.`
      : `Found ${quote(source.slice(start, end))} where ${wanted} should be.`;
  return syntaxError({ start, end }, message, hintFor(lexer, wanted));
}

function hintFor({ source, start, token }: Lexer, wanted: string): string | undefined {
  if (token === "?" && source[start - 1] === "?") return "For a default, write a.?b.orValue(default).";
  // To the grammar, a?.b is the start of a conditional.
  if (wanted === '":"' && source.slice(0, start).includes("?.")) {
    return 'Select an optional field with ".?", as in a.?b.';
  }
  if (wanted === '":"' && token === "?") return "Put the inner conditional in parentheses.";
  if (wanted === '"]"' && token === ":") return "For a part of a list, write list.slice(start, end).";
  return HABITS.find(([pattern]) => pattern.test(source.slice(start)))?.[1];
}
