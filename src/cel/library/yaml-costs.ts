// What reading and printing YAML charge to the budget.
import type { ExactJson, ExactObject } from "../../json";
import type { Meter } from "../../yaml";
import type { Budget } from "../budget";
import { spendOnNewText } from "./costs";

/** Setting up a parser, and reporting a mistake. */
const READING_CALL_COST = 1000;
/** The parser builds quoted text a character at a time. */
const READ_CHARACTER_COST = 4;
/** It keeps an object for each line, and may report each escape as a mistake. */
const READ_LINE_COST = 10;
const READ_ESCAPE_COST = 80;
/** Each token is built as a token, as the library's node and as ours. */
const TOKEN_COST = 60;
const DOCUMENT_COST = 400;
const ALIASED_BYTES_PER_UNIT = 4;
const MERGED_FIELD_COST = 16;

/** Pays for the characters of a text at once, and gives a meter that pays for the rest as the reader comes to it. */
export function readingMeter(budget: Budget, text: string): Meter {
  budget.spend(READING_CALL_COST + text.length * READ_CHARACTER_COST);
  const lineBreaks = countOf("\n", text) + countOf("\r", text);
  budget.spend(lineBreaks * READ_LINE_COST + countOf("\\", text) * READ_ESCAPE_COST);
  return {
    token: () => budget.spend(TOKEN_COST),
    document: () => budget.spend(DOCUMENT_COST),
    alias: (bytes) => budget.spend(bytes / ALIASED_BYTES_PER_UNIT),
    merge: (fields) => budget.spend(fields * MERGED_FIELD_COST),
  };
}

const PRINTED_VALUE_COST = 24;
/** Choosing quotes and folding lines go a character at a time. An escape makes up to six characters of one. */
const PRINTED_CHARACTER_COST = 2;
const ESCAPED_TEXT_CHARACTER_COST = 12;
const MAY_NEED_ESCAPES = /[^\n -~]/;
const LONGEST_ESCAPE = 6;
/** Comparing two keys, besides reading them. */
const KEY_COMPARISON_COST = 8;
const KEY_CHARACTERS_COMPARED_PER_UNIT = 4;
const INDENT_WIDTH = 2;

/** Pays for the most that printing a value can take. Each line is indented, so a deep value costs more. */
export function spendOnPrinting(budget: Budget, json: ExactJson, indent = 0): void {
  budget.spend(PRINTED_VALUE_COST);
  spendOnNewText(budget, indent);
  const inner = indent + INDENT_WIDTH;
  if (typeof json === "string") {
    spendOnPrintingText(budget, json, inner);
  } else if (Array.isArray(json)) {
    for (const element of json as readonly ExactJson[]) spendOnPrinting(budget, element, inner);
  } else if (typeof json === "object" && json !== null) {
    const entries = Object.entries(json as ExactObject);
    const comparisons = Math.log2(entries.length);
    for (const [key, value] of entries) {
      budget.spend(comparisons * (KEY_COMPARISON_COST + key.length / KEY_CHARACTERS_COMPARED_PER_UNIT));
      spendOnPrinting(budget, key, indent);
      spendOnPrinting(budget, value, inner);
    }
  }
}

function spendOnPrintingText(budget: Budget, text: string, indent: number): void {
  const mayEscape = MAY_NEED_ESCAPES.test(text);
  budget.spend(text.length * (mayEscape ? ESCAPED_TEXT_CHARACTER_COST : PRINTED_CHARACTER_COST));
  // A long text may be folded at any space.
  const lines = countOf("\n", text) + countOf(" ", text);
  spendOnNewText(budget, text.length * (mayEscape ? LONGEST_ESCAPE : 1) + lines * indent);
}

function countOf(character: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(character); at >= 0; at = text.indexOf(character, at + 1)) count++;
  return count;
}
