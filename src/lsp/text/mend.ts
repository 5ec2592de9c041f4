// Text that is being typed is often not YAML. What is left without its broken lines still says a lot.
import { InputError, type Source } from "../../basics";
import { edited, lineAround, offsetNamedIn } from "./places";
import { parsedOrError, type YamlFile } from "./yaml-file";

/** Each costs another reading of the file. */
const MAX_BROKEN_LINES = 8;

/** The file with spaces in place of its broken lines, so that every offset stays. The line of `kept` must not be one. */
export function mended(source: Source, kept?: number): YamlFile | undefined {
  let current = source;
  for (let blanked = 0; blanked <= MAX_BROKEN_LINES; blanked++) {
    const parsed = parsedOrError(current);
    if (!(parsed instanceof InputError)) return parsed;
    const { start, end } = lineAround(current.text, offsetNamedIn(parsed.place, current) ?? 0);
    const isKept = kept !== undefined && start <= kept && kept <= end;
    if (isKept || current.text.slice(start, end).trim() === "") return undefined;
    current = edited(current, [{ start, end, text: " ".repeat(end - start) }]);
  }
  return undefined;
}
