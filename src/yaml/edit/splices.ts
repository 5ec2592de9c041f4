import { lineStart } from "../../basics";
import { writeScalar } from "./write-scalar";
import type { Collection, CollectionEntry } from "../tree";
import { YamlWriter, type NewValue, type Slot } from "./write";

/** The entries that are removed and added between two entries that stay. At least one of those two exists. */
export interface Gap {
  readonly previous: CollectionEntry | undefined;
  readonly removed: readonly CollectionEntry[];
  readonly added: readonly NewValue[];
  readonly next: CollectionEntry | undefined;
}

/** Changes a YAML text piece by piece, from its start to its end. All that lies between the pieces is copied. */
export class Splices {
  private readonly writer: YamlWriter;
  private readonly pieces: string[] = [];
  private copied = 0;

  constructor(private readonly text: string) {
    this.writer = new YamlWriter(text);
  }

  result(): string {
    return this.pieces.join("") + this.keptUpTo(this.text.length);
  }

  /** Replaces a key that is an alias with the text that it stood for. */
  replaceKey(parent: Collection, { key, name = "<<" }: CollectionEntry): void {
    if (key) this.splice(key.start, key.end, writeScalar(name, parent.flow));
  }

  /** Gives an entry another value, and keeps the comment on its line. */
  replaceValue(parent: Collection, entry: CollectionEntry, newValue: NewValue): void {
    const { node, indicator } = entry;
    const scalar = this.scalarInPlace(parent, entry, newValue);
    if (scalar !== undefined) return this.splice(node.start, node.end, scalar);
    if (parent.flow) {
      const afterKey = indicator === undefined ? ": " : " ";
      const separator = entry.key ? afterKey : "";
      const start = indicator ?? entry.key?.end ?? entry.start;
      return this.splice(start, entry.end, separator + this.writer.inline(newValue, true));
    }
    const end = this.lineEnd(entry.end);
    const slot = this.slotAt(parent, this.nextLine(end));
    const written = this.writer.blockValue(newValue, slot).replace(/\r?\n|$/, (eol) => this.commentOn(entry) + eol);
    if (indicator === undefined) this.splice(end, end, `${this.writer.eol}${slot.indentation}:${written}`);
    else this.splice(indicator, end, written);
  }

  fill(parent: Collection, gap: Gap): void {
    if (gap.removed.length + gap.added.length === 0) return;
    if (parent.flow) this.fillFlow(gap);
    else this.fillBlock(parent, gap);
  }

  /** The new scalar in the old one's quotes, or undefined if it cannot simply take the old one's place. */
  private scalarInPlace(parent: Collection, { node }: CollectionEntry, { value }: NewValue): string | undefined {
    if (node.kind !== "scalar" || node.style === "block" || node.tagged || node.hasAnchorOrAlias) return undefined;
    if (node.start === node.end || (typeof value === "object" && value !== null)) return undefined;
    if (typeof value === "string" && value.includes("\n")) return undefined;
    // In `{"a":"b"}` only quotes set the value apart from the colon.
    const space = this.text[node.start - 1] === ":" ? " " : "";
    const first = this.text[node.start];
    return space + writeScalar(value, parent.flow, first === "'" || first === '"' ? first : undefined);
  }

  private commentOn({ node, indicator, end }: CollectionEntry): string {
    if (indicator === undefined) return "";
    const isBlock = node.kind === "scalar" ? node.style === "block" : node.kind !== "alias" && !node.flow;
    const from = isBlock ? indicator : end;
    // When a collection starts on the dash's line, the comment there belongs to its first entry.
    if (isBlock && node.kind !== "scalar" && node.start < this.lineEnd(from)) return "";
    const rest = this.text.slice(from, this.lineEnd(from));
    // A comment may touch a quote, a bracket or the header of a block scalar.
    const hash = rest.search(/(?<=^|[ \t]|[|>][-+\d]*)#/);
    return hash < 0 ? "" : rest.slice(rest.slice(0, hash).trimEnd().length).replace(/^#/, " #");
  }

  private fillFlow({ previous, removed, added, next }: Gap): void {
    const entries = added.map((newValue) => this.writer.flowEntry(newValue));
    if (next) {
      return this.splice(removed[0]?.start ?? next.start, next.start, entries.map((entry) => `${entry}, `).join(""));
    }
    const { end } = previous as CollectionEntry;
    const first = removed[0];
    const last = removed.at(-1);
    // A colon or an anchor with nothing after it would swallow the comma.
    const comma = previous?.node.start === end ? " , " : ", ";
    if (first && last && this.text.slice(end, first.start).includes("#")) {
      const trailingComma = /^\s*,/.exec(this.text.slice(last.end))?.[0].length ?? 0;
      return this.splice(first.start, last.end + trailingComma, entries.join(", "));
    }
    this.splice(end, last?.end ?? end, entries.map((entry) => comma + entry).join(""));
  }

  private fillBlock(parent: Collection, { previous, removed, added, next }: Gap): void {
    const { eol } = this.writer;
    const column = this.columnOf(parent.start);
    const [first] = removed;
    // An entry that follows a dash shares that line with it, so the next entry moves up and the line stays.
    if (first && next && !this.startsLine(first.start)) this.splice(first.start, this.headOf(next), "");
    else for (const entry of removed) this.splice(this.headOf(entry) - column, this.footOf(entry, column, true), "");
    if (added.length === 0) return;
    if (next) {
      const slot = { indentation: " ".repeat(column), allowsLiteral: true };
      const at = this.headOf(next);
      return this.splice(
        at,
        at,
        added.map((newValue) => this.writer.blockEntry(newValue, slot) + eol + slot.indentation).join(""),
      );
    }
    const at = Math.max(this.copied, this.footOf(previous as CollectionEntry, column, false));
    const slot = this.slotAt(parent, at);
    const lines = added.map((newValue) => slot.indentation + this.writer.blockEntry(newValue, slot) + eol);
    this.splice(at, at, "");
    this.pieces.push((this.pieces.findLast(Boolean)?.endsWith("\n") ? "" : eol) + lines.join(""));
  }

  /** Where an entry starts, with the comments right above it. */
  private headOf({ start }: CollectionEntry): number {
    if (!this.startsLine(start)) return start;
    const column = this.columnOf(start);
    let head = start;
    while (head - column > 0) {
      const above = lineStart(this.text, head - column - 1) + column;
      if (above >= head - column || this.text[above] !== "#" || !this.startsLine(above)) break;
      head = above;
    }
    return head;
  }

  /** The start of the line after an entry and the comments indented under it. */
  private footOf({ end }: CollectionEntry, column: number, withBlankLines: boolean): number {
    let foot = this.nextLine(end);
    for (let at = foot; at < this.text.length; at = this.nextLine(at)) {
      const line = this.text.slice(at, this.lineEnd(at));
      const indent = line.search(/[^ \t]/);
      if (indent >= 0 && (indent <= column || line[indent] !== "#")) break;
      if (indent >= 0 || withBlankLines) foot = this.nextLine(at);
    }
    return foot;
  }

  /** The slot for new lines that go just before the offset `following`. */
  private slotAt(parent: Collection, following: number): Slot {
    const column = this.columnOf(parent.start);
    const ahead = /[\r\n]*( *)(\S|$)/y;
    ahead.lastIndex = following;
    const indent = ahead.exec(this.text)?.[1]?.length ?? Infinity;
    return { indentation: " ".repeat(column), allowsLiteral: indent <= column && this.text[following - 1] === "\n" };
  }

  private splice(start: number, end: number, replacement: string): void {
    this.pieces.push(this.keptUpTo(start), replacement);
    this.copied = Math.max(this.copied, end);
  }

  /** The old text since the last change. A comment that touched a quote or a bracket must not touch a new value. */
  private keptUpTo(end: number): string {
    const kept = this.text.slice(this.copied, end);
    return kept.startsWith("#") && this.pieces.findLast(Boolean)?.slice(-1).trim() ? ` ${kept}` : kept;
  }

  private columnOf(offset: number): number {
    return offset - lineStart(this.text, offset);
  }

  private startsLine(offset: number): boolean {
    return this.text.slice(lineStart(this.text, offset), offset).trim() === "";
  }

  private nextLine(offset: number): number {
    return this.text.indexOf("\n", offset) + 1 || this.text.length;
  }

  private lineEnd(offset: number): number {
    const end = this.text.indexOf("\n", offset);
    if (end < 0) return this.text.length;
    return end > offset && this.text[end - 1] === "\r" ? end - 1 : end;
  }
}
