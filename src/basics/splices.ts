import type { Range } from "./source";

/** What takes the place of a stretch of text. */
export interface Splice extends Range {
  readonly text: string;
}

/** The splices may come in any order. One that lies inside another is left out. */
export function spliced(text: string, splices: readonly Splice[]): string {
  let result = "";
  let copied = 0;
  for (const splice of splices.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (splice.start < copied && splice.end <= copied) continue;
    result += text.slice(copied, splice.start) + splice.text;
    copied = splice.end;
  }
  return result + text.slice(copied);
}
