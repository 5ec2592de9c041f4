import type { Budget } from "../budget";
import { sizeOf } from "../map-keys";
import { BOOL, BYTES, DYN, INT, listOf, mapOf, parameter, STRING } from "../types";
import { intOf, Omitted } from "../values";
import { fn, method, type Overload } from "./declare";
import { includes } from "./search";

/** Looking for a long part is slower. It pays for the text once more for each of so many characters, up to a limit. */
const PART_CHARACTERS_PER_PASS = 256;
const MAX_SEARCH_PASSES = 8;

const LOW_SURROGATE = /[\udc00-\udfff]/;
/** In a longer text it is quicker to ask first whether there is any surrogate. */
const SHORT_TEXT_LENGTH = 32;

function countCodePoints(budget: Budget, text: string): bigint {
  budget.spendOnText(text.length);
  let count = text.length;
  if (count > SHORT_TEXT_LENGTH && !LOW_SURROGATE.test(text)) return intOf(count);
  for (let index = 0; index < text.length; index++) if ((text.charCodeAt(index) & 0xfc00) === 0xdc00) count--;
  return intOf(count);
}

function contains(budget: Budget, text: string, part: string): boolean {
  const passes = Math.min(1 + Math.floor(part.length / PART_CHARACTERS_PER_PASS), MAX_SEARCH_PASSES);
  budget.spendOnText(text.length * passes);
  return includes(text, part);
}

/** `startsWith` or `endsWith`. It pays for the whole text, because V8 may first have to flatten a concatenation. */
function affixTest(name: string, test: (text: string, affix: string) => boolean): Overload {
  return method(name, [STRING, STRING], BOOL, (budget, text, affix) => {
    budget.spendOnText(text.length + affix.length);
    return test(text, affix);
  });
}

export const STANDARD: readonly Overload[] = [
  ...[fn, method].flatMap((declare) => [
    declare("size", [listOf(parameter("T"))], INT, (_, list) => intOf(list.length)),
    declare("size", [STRING], INT, countCodePoints),
    declare("size", [mapOf(parameter("K"), parameter("V"))], INT, (budget, map) => intOf(sizeOf(map, budget))),
    declare("size", [BYTES], INT, (_, bytes) => intOf(bytes.length)),
  ]),
  method("contains", [STRING, STRING], BOOL, contains),
  affixTest("startsWith", (text, prefix) => text.startsWith(prefix)),
  affixTest("endsWith", (text, suffix) => text.endsWith(suffix)),
  fn("omit", [], DYN, () => Omitted.VALUE),
];
