import type { Budget } from "../budget";
import { sizeOf } from "../compare";
import { BOOL, BYTES, DYN, INT, listOf, mapOf, parameter, STRING } from "../types";
import { intOf, Omitted } from "../values";
import { fn, method, type Overload } from "./declare";

/** V8's search takes linear time only for about this many characters of what it looks for. */
const LINEAR_SEARCH_LENGTH = 256;

function countCodePoints(budget: Budget, text: string): bigint {
  budget.spendOnText(text.length);
  let count = text.length;
  for (let index = 0; index < text.length; index++) if ((text.charCodeAt(index) & 0xfc00) === 0xdc00) count--;
  return intOf(count);
}

function contains(budget: Budget, text: string, part: string): boolean {
  const passes = 1 + Math.floor(part.length / LINEAR_SEARCH_LENGTH);
  budget.spendOnText(text.length * passes);
  return text.includes(part);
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
