const MAX_WORD_LENGTH = 64;
const MAX_CANDIDATES = 2000;

/** The candidate that a word is most likely a slip for, if any is close. Of two equally close, the first wins. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  if (word.length > MAX_WORD_LENGTH) return undefined;
  const wanted = word.toLowerCase();
  let allowed = Math.min(3, Math.floor((word.length + 1) / 3));
  let best: string | undefined;
  let tried = 0;
  for (const candidate of candidates) {
    if (candidate === word || Math.abs(candidate.length - word.length) > allowed) continue;
    if (++tried > MAX_CANDIDATES) break;
    const edits = distance(wanted, candidate.toLowerCase(), allowed);
    if (edits > allowed) continue;
    best = candidate;
    allowed = edits - 1;
  }
  return best;
}

/** The hint that suggests the nearest candidate. */
export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const near = nearest(word, candidates);
  return near === undefined ? undefined : `Did you mean "${near}"?`;
}

/** The candidate that a hint of `didYouMean` suggests, for an editor to put in. */
export function suggestionIn(hint: string): string | undefined {
  return /Did you mean "(.+?)"\?/.exec(hint)?.[1];
}

/** The insertions, deletions, changes and swaps of neighbours between two words, or any number above `limit`. */
function distance(a: string, b: string, limit: number): number {
  let start = 0;
  while (start < a.length && a[start] === b[start]) start++;
  if (start === a.length || start === b.length) return Math.abs(a.length - b.length);
  if (limit <= 0 || Math.abs(a.length - b.length) > limit) return limit + 1;
  const after = (skipA: number, skipB: number): number =>
    1 + distance(a.slice(start + skipA), b.slice(start + skipB), limit - 1);
  const isSwap = a[start] === b[start + 1] && a[start + 1] === b[start];
  return Math.min(after(1, 1), after(1, 0), after(0, 1), isSwap ? after(2, 2) : Infinity);
}
