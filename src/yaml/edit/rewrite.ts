import { getOwn, isJsonList, isJsonObject, jsonEquals, type Json, type JsonObject } from "../../json";
import { align, type Alignment } from "./align";
import { Splices } from "./splices";
import { childrenOf, mergedBy, type Collection, type CollectionEntry, type YamlNode, type Tree } from "../tree";
import type { NewValue } from "./write";

/** What becomes of a collection's entries, in order. */
type EntryChange =
  | { readonly kind: "keep"; readonly entry: CollectionEntry; readonly value: Json }
  | { readonly kind: "remove"; readonly entry: CollectionEntry }
  | { readonly kind: "add"; readonly newValue: NewValue };

/**
 * The text of a map, changed as little as it takes to read as `wanted`. If the caller knows which old element each
 * element of a wanted list comes from, it says so in `alignments`. For other lists that is guessed.
 */
export function rewrite({ text, root }: Tree, wanted: JsonObject, alignments?: ReadonlyMap<Json, Alignment>): string {
  const splices = new Splices(text);
  const rewriter = new Rewriter(splices, alignments);
  rewriter.apply(root as Collection, rewriter.changesToMap(root as Collection, wanted));
  return splices.result();
}

/** Walks in written order, so it knows what became of an anchor by the time it meets the aliases. */
class Rewriter {
  /** The nodes that no longer hold their value. An alias of one is written out, so that the edit does not spread. */
  private readonly changedNodes = new Set<YamlNode>();

  constructor(
    private readonly splices: Splices,
    private readonly alignments: ReadonlyMap<Json, Alignment> | undefined,
  ) {}

  apply(parent: Collection, changes: Iterable<EntryChange>): void {
    let previous: CollectionEntry | undefined;
    let removed: CollectionEntry[] = [];
    let added: NewValue[] = [];
    for (const change of changes) {
      if (change.kind === "add") {
        added.push(change.newValue);
      } else if (change.kind === "remove") {
        removed.push(change.entry);
        this.markEntryChanged(change.entry);
      } else {
        this.splices.fill(parent, { previous, removed, added, next: change.entry });
        this.update(parent, change.entry, change.value);
        previous = change.entry;
        removed = [];
        added = [];
      }
    }
    this.splices.fill(parent, { previous, removed, added, next: undefined });
  }

  /** This is a generator because whether a merge key can stay depends on what has become of the entries before it. */
  *changesToMap(map: Collection, wanted: JsonObject): Generator<EntryChange> {
    const own = new Set(map.entries.map(({ name }) => name));
    let isMerged = false;
    for (const entry of map.entries) {
      let value: Json | undefined;
      if (entry.name === undefined) {
        isMerged = this.canMerge(entry, wanted);
        value = isMerged ? entry.node.value : undefined;
      } else {
        value = getOwn(wanted, entry.name);
      }
      yield value === undefined ? { kind: "remove", entry } : { kind: "keep", entry, value };
    }
    const inherited = childrenOf(own.has(undefined) ? map : undefined);
    for (const [name, value] of Object.entries(wanted)) {
      const oldNode = inherited.get(name);
      if (own.has(name) || (isMerged && oldNode && isSame(oldNode.value, value))) continue;
      yield { kind: "add", newValue: { name, value, oldNode } };
    }
  }

  private *changesToList({ entries, value }: Collection, wanted: readonly Json[]): Generator<EntryChange> {
    const alignment = this.alignments?.get(wanted) ?? align(value as readonly Json[], wanted);
    let passed = 0;
    for (const [position, element] of wanted.entries()) {
      const index = alignment[position];
      while (passed < (index ?? 0)) yield { kind: "remove", entry: entries[passed++] as CollectionEntry };
      if (index === undefined) yield { kind: "add", newValue: { name: undefined, value: element } };
      else yield { kind: "keep", entry: entries[passed++] as CollectionEntry, value: element };
    }
    for (const entry of entries.slice(passed)) yield { kind: "remove", entry };
  }

  private update(parent: Collection, entry: CollectionEntry, value: Json): void {
    const { node, key, name } = entry;
    if (key && this.hasStaleAlias(key)) this.splices.replaceKey(parent, entry);
    if (!isSame(node.value, value)) this.changedNodes.add(node);
    else if (!this.hasStaleAlias(node)) return;
    if (node.kind !== "scalar" && node.kind !== "alias" && this.keepsAnEntry(node, value)) {
      const changes = isJsonList(value)
        ? this.changesToList(node, value)
        : this.changesToMap(node, value as JsonObject);
      return this.apply(node, changes);
    }
    this.markChanged(node);
    this.splices.replaceValue(parent, entry, { name, value, oldNode: node });
  }

  /** A collection can be edited only around an entry that stays. Any other is written anew. */
  private keepsAnEntry(node: Collection, value: Json): boolean {
    // In `[a: 1]` the map has no braces, so no entry can be added to it.
    if (node.flow && node.start >= (node.entries[0]?.start ?? 0)) return false;
    if (node.kind === "list") {
      if (!isJsonList(value) || value.length === 0) return false;
      // A guessed alignment always pairs at least one element.
      return this.alignments?.get(value)?.some((index) => index !== undefined) ?? true;
    }
    if (!isJsonObject(value)) return false;
    const [first, ...rest] = node.entries;
    if (first?.name === undefined && rest.length === 0) return this.canMerge(first as CollectionEntry, value);
    return node.entries.some(({ name }) => name !== undefined && getOwn(value, name) !== undefined);
  }

  /** Whether a `<<` can stay. A key that it brings in can be overridden, but there is no way to remove one. */
  private canMerge(entry: CollectionEntry, wanted: JsonObject): boolean {
    const keys = mergedBy(entry).flatMap(({ value }) => Object.keys(value as JsonObject));
    return !this.hasStaleAlias(entry.node) && keys.every((key) => getOwn(wanted, key) !== undefined);
  }

  /** Whether it holds an alias whose anchor has changed or gone. */
  private hasStaleAlias(node: YamlNode): boolean {
    if (!node.hasAnchorOrAlias || node.kind === "scalar") return false;
    if (node.kind === "alias") return this.changedNodes.has(node.target);
    return node.entries.some(
      ({ key, node }) => this.hasStaleAlias(node) || (key !== undefined && this.hasStaleAlias(key)),
    );
  }

  private markChanged(node: YamlNode): void {
    if (!node.hasAnchorOrAlias) return;
    this.changedNodes.add(node);
    if (node.kind === "map" || node.kind === "list") node.entries.forEach((entry) => this.markEntryChanged(entry));
  }

  private markEntryChanged({ key, node }: CollectionEntry): void {
    if (key) this.markChanged(key);
    this.markChanged(node);
  }
}

function isSame(a: Json, b: Json): boolean {
  return Object.is(a, b) || jsonEquals(a, b);
}
