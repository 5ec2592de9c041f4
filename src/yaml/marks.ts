// Marks are the anchors, tags, dashes, question marks and colons that come before a value. An edit has to know where
// they are, and only the parser's tokens tell. A document that was parsed without its tokens has no marks.
import type { CST, Pair, YAMLSeq } from "yaml";

export type Marks = readonly CST.SourceToken[];

const MARK_TYPES: ReadonlySet<string> = new Set(["anchor", "tag", "explicit-key-ind", "seq-item-ind", "map-value-ind"]);

const NO_MARKS: Marks = [];

function marksIn(tokens: Marks | undefined): Marks {
  return tokens?.filter(({ type }) => MARK_TYPES.has(type)) ?? NO_MARKS;
}

export function marksBeforeKey({ srcToken }: Pair): Marks {
  return marksIn(srcToken?.start);
}

export function marksBeforeValue({ srcToken }: Pair): Marks {
  return marksIn(srcToken?.sep);
}

/** The marks before each element of a list. */
export function marksBeforeElements({ srcToken, flow }: YAMLSeq.Parsed): Marks[] {
  const marks = (srcToken?.items ?? []).map(({ start }) => marksIn(start));
  // In a block list, a token with no dash holds only a comment.
  return flow ? marks : marks.filter((tokens) => tokens.length > 0);
}

/** The offset just past a mark. */
export function endOf(mark: CST.SourceToken | undefined): number | undefined {
  return mark && mark.offset + mark.source.length;
}
