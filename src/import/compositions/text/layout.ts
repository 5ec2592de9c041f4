// Where the original's parts and comments are written.
import { CST, Lexer } from "yaml";
import { groupBy, lineStart, type Range } from "../../../basics";
import { isJsonList, isJsonObject } from "../../../json";
import { entryAt, fieldsInOrder, resolved, type CollectionEntry, type YamlNode } from "../../../yaml";
import { commentsIn, leaf, type Draft, type Origin } from "../drafts/draft";
import type { Place } from "../findings";
import { constant } from "../values/expression";

interface Comment extends Range {
  readonly text: string;
}

/** One document of a file. Each comment of a part that is replaced is handed out once, so none is lost or repeated. */
export class Layout {
  /** The comments of the parts that are being replaced. */
  private readonly released = new Set<Comment>();
  /** Those of them that have not been handed out. */
  private readonly loose = new Set<Comment>();

  constructor(
    readonly text: string,
    private readonly root: YamlNode,
    private readonly comments: readonly Comment[],
  ) {}

  entryOf({ path }: Place): CollectionEntry | undefined {
    let entry: CollectionEntry | undefined;
    for (const step of path) {
      entry = entryAt(entry?.node ?? this.root, step);
      if (!entry) return undefined;
    }
    return entry;
  }

  nodeOf(at: Place): YamlNode | undefined {
    return at.path.length === 0 ? this.root : this.entryOf(at)?.node;
  }

  columnOf(offset: number): number {
    return offset - lineStart(this.text, offset);
  }

  /** From the first thing in the document to the end of its last line. */
  extent(): Range {
    const { start } = this.root;
    return this.extentOf({ start, end: start, indicator: undefined, key: undefined, name: undefined, node: this.root });
  }

  /** From an entry's key to the end of its last line, with the comments after it that are indented under it. */
  extentOf(entry: CollectionEntry): Range {
    const start = entry.key?.start ?? entry.node.start;
    const last = this.text.slice(0, Math.max(start + 1, endOf(entry.node))).trimEnd().length;
    const rest = new RegExp(`[^\\n]*(?:(?:\\n *)*\\n {${this.columnOf(start) + (entry.key ? 1 : 0)},}#[^\\n]*)*`, "y");
    rest.lastIndex = last;
    return { start, end: last + (rest.exec(this.text)?.[0].length ?? 0) };
  }

  /** Makes the comments in a part of the text available, since that part is replaced. */
  release({ start, end }: Range): void {
    for (const comment of this.comments.filter((each) => each.start >= start && each.start < end)) {
      this.released.add(comment);
      this.loose.add(comment);
    }
  }

  releaseEntry(at: Place): void {
    const entry = this.entryOf(at);
    if (entry) this.release(this.extentOf(entry));
  }

  /** The comments just above an entry, and the one at the end of its first line. */
  takeAround(at: Place): Origin {
    const line = this.lineOf(at);
    if (!line) return { at };
    const above = this.take({ start: this.startOfCommentsAbove(line.start), end: line.start });
    return { at, above, beside: this.take(line)[0] };
  }

  /** The same comments, all for lines of their own. */
  takeHeading(at: Place): string[] {
    const { above = [], beside } = this.takeAround(at);
    return beside ? [...above, beside] : [...above];
  }

  /** Every comment above and in an entry that is still there. */
  takeAll(at: Place): string[] {
    const entry = this.entryOf(at);
    if (!entry) return [];
    const { start, end } = this.extentOf(entry);
    return this.take({ start: this.startOfCommentsAbove(lineStart(this.text, start)), end });
  }

  /** The comments that the new parts lack: those that nothing took, and those of a field that was then left out. */
  takeRest(...parts: Draft[]): string[] {
    const kept = groupBy(parts.flatMap(commentsIn), (text) => text);
    const rest = [...this.released].map(({ text }) => text).filter((text) => kept.get(text)?.pop() === undefined);
    this.released.clear();
    this.loose.clear();
    return rest;
  }

  followsBlankLine(at: Place): boolean {
    const line = this.lineOf(at);
    return line !== undefined && /^ *\n/m.test(this.text.slice(this.startOfCommentsAbove(line.start), line.start));
  }

  /** A written value, with its comments, its order and its style. */
  draftOf(at: Place): Draft {
    const origin = this.takeAround(at);
    const written = this.nodeOf(at);
    const node = written && resolved(written);
    const container = { ...origin, isWritten: true, isFlow: node?.kind !== "scalar" && node?.flow };
    if (isJsonList(at.value)) {
      return { ...container, kind: "list", items: at.items().map((item) => this.draftOf(item)) };
    }
    if (!isJsonObject(at.value)) return leaf(constant(at.value), origin);
    const keys = node?.kind === "map" ? fieldsInOrder(node).map(([key]) => key) : Object.keys(at.value);
    return {
      ...container,
      kind: "map",
      entries: new Map([...new Set(keys)].map((key) => [key, this.draftOf(at.at(key))])),
    };
  }

  private lineOf(at: Place): Range | undefined {
    const entry = this.entryOf(at);
    if (!entry) return undefined;
    const { start } = entry.key ?? entry.node;
    const end = this.text.indexOf("\n", start);
    return { start: lineStart(this.text, start), end: end < 0 ? this.text.length : end };
  }

  private startOfCommentsAbove(line: number): number {
    let start = line;
    while (start > 0 && /^\s*(#|$)/.test(this.text.slice(lineStart(this.text, start - 1), start))) {
      start = lineStart(this.text, start - 1);
    }
    return start;
  }

  private take({ start, end }: Range): string[] {
    const taken = [...this.loose].filter((comment) => comment.start >= start && comment.start < end);
    for (const comment of taken) this.loose.delete(comment);
    return taken.map(({ text }) => text);
  }
}

/** The end of the last thing that is written in a node. */
function endOf(node: YamlNode): number {
  if (node.kind === "scalar" || node.kind === "alias" || node.flow) return node.end;
  const last = node.entries.at(-1);
  return last ? Math.max(last.key?.end ?? 0, endOf(last.node)) : node.end;
}

export function commentsOf(text: string): Comment[] {
  const comments: Comment[] = [];
  let start = 0;
  let isScalar = false;
  for (const token of new Lexer().lex(text)) {
    const isMark: boolean = !isScalar && [CST.DOCUMENT, CST.FLOW_END, CST.SCALAR].includes(token);
    if (!isScalar && token.startsWith("#")) comments.push({ start, end: start + token.length, text: token.trimEnd() });
    isScalar = isMark && token === CST.SCALAR;
    if (!isMark) start += token.length;
  }
  return comments;
}
