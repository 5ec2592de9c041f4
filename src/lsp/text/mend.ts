// Text that is being typed is often not YAML. What is left without its broken lines still says a lot.
import { InputError, type Source } from "../../basics";
import { edited, lineAround, offsetNamedIn } from "./places";
import { parsedOrError, type YamlFile } from "./yaml-file";

/** Each broken line costs another reading of the file, so a long file may have fewer, and a very long one only one. */
const MAX_BROKEN_LINES = 8;
const MAX_CHARACTERS_READ_AGAIN = 512 * 1024;

/**
 * The file with spaces in place of its broken lines, so that every offset stays. Undefined if too many are broken, or
 * the line that has the offset `kept`.
 */
export function mended(source: Source, kept?: number): YamlFile | undefined {
  const mayBlank = Math.min(MAX_BROKEN_LINES, Math.ceil(MAX_CHARACTERS_READ_AGAIN / source.text.length));
  let current = source;
  for (let blanked = 0; blanked <= mayBlank; blanked++) {
    const parsed = parsedOrError(current);
    if (!(parsed instanceof InputError)) return parsed;
    const { start, end } = lineAround(current.text, offsetNamedIn(parsed.place, current) ?? 0);
    const isKept = kept !== undefined && start <= kept && kept <= end;
    if (isKept || current.text.slice(start, end).trim() === "") return undefined;
    current = edited(current, [{ start, end, text: " ".repeat(end - start) }]);
  }
  return undefined;
}
