import type { Range } from "../../basics";
import { MIN_SECRET_LENGTH } from "../../engine";

/** How many characters of a text's start are looked up. */
const START = MIN_SECRET_LENGTH;

/** Texts to look for in other texts. A search takes no longer when there are many. */
export class TextSet {
  private readonly texts = new Set<string>();
  /** By their start, the lengths of the texts, longest first. */
  private readonly lengths = new Map<string, number[]>();

  /** A text that is shorter than the start is never found. */
  add(text: string): void {
    if (text.length < START || this.texts.has(text)) return;
    this.texts.add(text);
    const lengths = new Set([...(this.lengths.get(text.slice(0, START)) ?? []), text.length]);
    this.lengths.set(
      text.slice(0, START),
      [...lengths].sort((a, b) => b - a),
    );
  }

  /** The stretches of `text` that these texts cover, in order. Those that overlap count as one. */
  rangesIn(text: string): Range[] {
    const ranges: { start: number; end: number }[] = [];
    for (let start = 0; this.texts.size > 0 && start + START <= text.length; start++) {
      const length = this.lengths
        .get(text.slice(start, start + START))
        ?.find((length) => start + length <= text.length && this.texts.has(text.slice(start, start + length)));
      if (length === undefined) continue;
      const last = ranges.at(-1);
      if (last && start < last.end) last.end = Math.max(last.end, start + length);
      else ranges.push({ start, end: start + length });
    }
    return ranges;
  }
}
