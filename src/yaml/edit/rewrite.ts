import { getOwn, isJsonList, isJsonObject, jsonEquals, type Json, type JsonObject } from "../../json";
import { align, type Alignment } from "./align";
import { Splices } from "./splices";
import { childrenOf, mergedBy, type Collection, type CollectionEntry, type Node, type Tree } from "../tree";
import type { NewValue } from "./write";

/** What becomes of a collection's entries, in order. */
type Step =
  | { readonly kind: "keep"; readonly entry: CollectionEntry; readonly value: Json }
  | { readonly kind: "remove"; readonly entry: CollectionEntry }
  | { readonly kind: "add"; readonly fresh: NewValue };

/**
 * The text of a map, changed as little as it takes to read as `wanted`. `alignments` says which elements continue
 * which in those of the wanted lists for which the caller knows.
 */
export function rewrite({ text, root }: Tree, wanted: JsonObject, alignments?: ReadonlyMap<Json, Alignment>): string {
  const splices = new Splices(text);
  const rewriter = new Rewriter(splices, alignments);
  rewriter.apply(root as Collection, rewriter.stepsForMap(root as Collection, wanted));
  return splices.result();
}

/** Walks in written order, so it knows what became of an anchor by the time it meets the aliases. */
class Rewriter {
  /** The nodes that no longer hold their value. An alias of one is written out, so that the edit does not spread. */
  private readonly spoilt = new Set<Node>();

  constructor(
    private readonly splices: Splices,
    private readonly alignments: ReadonlyMap<Json, Alignment> | undefined,
  ) {}

  apply(parent: Collection, steps: Iterable<Step>): void {
    let previous: CollectionEntry | undefined;
    let removed: CollectionEntry[] = [];
    let added: NewValue[] = [];
    for (const step of steps) {
      if (step.kind === "add") {
        added.push(step.fresh);
      } else if (step.kind === "remove") {
        removed.push(step.entry);
        this.spoilEntry(step.entry);
      } else {
        this.splices.fill(parent, { previous, removed, added, next: step.entry });
        this.update(parent, step.entry, step.value);
        previous = step.entry;
        removed = [];
        added = [];
      }
    }
    this.splices.fill(parent, { previous, removed, added, next: undefined });
  }

  /** Lazy, since whether a merge key can stay depends on what has become of the entries before it. */
  *stepsForMap(map: Collection, wanted: JsonObject): Generator<Step> {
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
      const like = inherited.get(name);
      if (own.has(name) || (isMerged && like && isSame(like.value, value))) continue;
      yield { kind: "add", fresh: { name, value, like } };
    }
  }

  private *stepsForList({ entries, value }: Collection, wanted: readonly Json[]): Generator<Step> {
    const alignment = this.alignments?.get(wanted) ?? align(value as readonly Json[], wanted);
    let passed = 0;
    for (const [position, element] of wanted.entries()) {
      const index = alignment[position];
      while (passed < (index ?? 0)) yield { kind: "remove", entry: entries[passed++] as CollectionEntry };
      if (index === undefined) yield { kind: "add", fresh: { name: undefined, value: element } };
      else yield { kind: "keep", entry: entries[passed++] as CollectionEntry, value: element };
    }
    for (const entry of entries.slice(passed)) yield { kind: "remove", entry };
  }

  private update(parent: Collection, entry: CollectionEntry, value: Json): void {
    const { node, key, name } = entry;
    if (key && this.isStale(key)) this.splices.replaceKey(parent, entry);
    if (!isSame(node.value, value)) this.spoilt.add(node);
    else if (!this.isStale(node)) return;
    if (node.kind !== "scalar" && node.kind !== "alias" && this.keepsAnEntry(node, value)) {
      const steps = isJsonList(value) ? this.stepsForList(node, value) : this.stepsForMap(node, value as JsonObject);
      return this.apply(node, steps);
    }
    this.spoil(node);
    this.splices.replaceValue(parent, entry, { name, value, like: node });
  }

  /** A collection with no entry left to hold its place is written afresh. */
  private keepsAnEntry(node: Collection, value: Json): boolean {
    // In `[a: 1]` the map has no braces to grow within.
    if (node.flow && node.start >= (node.entries[0]?.start ?? 0)) return false;
    if (node.kind === "list") {
      return (
        isJsonList(value) && value.length > 0 && (this.alignments?.get(value) ?? [0]).some((at) => at !== undefined)
      );
    }
    if (!isJsonObject(value)) return false;
    const [first, ...rest] = node.entries;
    if (first?.name === undefined && rest.length === 0) return this.canMerge(first as CollectionEntry, value);
    return node.entries.some(({ name }) => name !== undefined && getOwn(value, name) !== undefined);
  }

  /** A merged key can be overridden, but not taken away. */
  private canMerge(entry: CollectionEntry, wanted: JsonObject): boolean {
    const keys = mergedBy(entry).flatMap(({ value }) => Object.keys(value as JsonObject));
    return !this.isStale(entry.node) && keys.every((key) => getOwn(wanted, key) !== undefined);
  }

  /** Whether it holds an alias whose anchor has changed or gone. */
  private isStale(node: Node): boolean {
    if (!node.hasAnchorOrAlias || node.kind === "scalar") return false;
    if (node.kind === "alias") return this.spoilt.has(node.target);
    return node.entries.some(({ key, node }) => this.isStale(node) || (key !== undefined && this.isStale(key)));
  }

  private spoil(node: Node): void {
    if (!node.hasAnchorOrAlias) return;
    this.spoilt.add(node);
    if (node.kind === "map" || node.kind === "list") node.entries.forEach((entry) => this.spoilEntry(entry));
  }

  private spoilEntry({ key, node }: CollectionEntry): void {
    if (key) this.spoil(key);
    this.spoil(node);
  }
}

function isSame(a: Json, b: Json): boolean {
  return Object.is(a, b) || jsonEquals(a, b);
}
