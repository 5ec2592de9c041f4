import * as yaml from "yaml";
import { getOwn, isJsonObject, setOwn, type Json, type JsonDraft, type JsonObject } from "../../json";
import { MAX_DEPTH, parse, YamlError } from "./parse";
import { readPlain } from "./scalars";
import {
  mergedBy,
  resolved,
  type Alias,
  type Collection,
  type MapEntry,
  type Node,
  type Scalar,
  type Tree,
} from "./tree";
import { writeDocument } from "./write";

/** Aliases may stand for this many characters, and for ten times the text's own besides. */
const ALIAS_ALLOWANCE = 4_000_000;

const TYPED_TAG = /^tag:yaml\.org,2002:(?:int|float|bool|null)$/;
const MARKS: ReadonlySet<string> = new Set(["anchor", "tag", "explicit-key-ind", "seq-item-ind", "map-value-ind"]);

/** Reads a text, or throws `YamlError`. JSON is first rewritten in block style, or kpt would write files as JSON. */
export function readTree(text: string): Tree {
  const reader = new Reader(text);
  const document = parse(text, (elements, list) => reader.readAhead(elements, list));
  const root = reader.read(document.contents, 0, 0);
  const tree = { text, root };
  return root.kind === "map" && root.flow && isJson(text)
    ? readTree(writeDocument(root.value as JsonObject, tree))
    : tree;
}

/** YAML in flow style is not converted, since it may have comments and anchors. */
function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

interface Anchor {
  readonly node: Node;
  /** Its characters and levels, were its own aliases written out. */
  readonly size: number;
  readonly height: number;
}

/** The library's `toJS` is not used: it searches the whole document for each alias. */
class Reader {
  private readonly anchors = new Map<string, Anchor>();
  /** The characters that the aliases so far stand for. */
  private aliased = 0;
  private deepest = 0;
  /** The first entries of the list that is read ahead. */
  private readonly ahead = new Map<unknown, MapEntry[]>();

  constructor(private readonly text: string) {}

  readAhead(elements: yaml.YAMLSeq.Parsed, list: yaml.CST.Token): void {
    const entries = this.elements(elements, 2);
    if (!this.ahead.get(list)?.push(...entries)) this.ahead.set(list, entries);
  }

  /** `at` is where a node that is not written at all would be. */
  read(parsed: yaml.ParsedNode | null, at: number, depth: number): Node {
    if (yaml.isAlias(parsed)) return this.alias(parsed, depth);
    const { aliased, deepest } = this;
    // An alias within its own anchor must not find an earlier one of that name.
    if (parsed?.anchor) this.anchors.delete(parsed.anchor);
    this.deepest = depth;
    const node = yaml.isCollection(parsed) ? this.collection(parsed, depth + 1) : this.scalar(parsed, at);
    if (parsed?.anchor) {
      const size = node.end - node.start + this.aliased - aliased;
      this.anchors.set(parsed.anchor, { node, size, height: this.deepest - depth });
    }
    this.deepest = Math.max(deepest, this.deepest);
    return node;
  }

  private alias({ source, range: [start, end] }: yaml.Alias.Parsed, depth: number): Alias {
    const anchor = this.anchors.get(source);
    if (!anchor) throw new YamlError(this.text, start, "this alias has no anchor that ends before it");
    this.aliased += anchor.size;
    this.deepest = Math.max(this.deepest, depth + anchor.height);
    if (this.aliased > ALIAS_ALLOWANCE + 10 * this.text.length || this.deepest > MAX_DEPTH) {
      throw new YamlError(this.text, start, "the aliases up to this one stand for too much data");
    }
    return { kind: "alias", value: anchor.node.value, start, end, linked: true, target: anchor.node };
  }

  private scalar(parsed: yaml.Scalar.Parsed | null, at: number): Scalar {
    const { source = "", type = "PLAIN", tag, anchor, range } = parsed ?? {};
    const style = styleOf(type);
    const [start, last] = range && range[0] < range[1] ? range : [at, at];
    const lineBreak = style === "block" ? (/\r?\n$/.exec(this.text.slice(last - 2, last))?.[0].length ?? 0) : 0;
    const value = (tag ? TYPED_TAG.test(tag) : style === "plain") ? readPlain(source) : source;
    return { kind: "scalar", value, start, end: last - lineBreak, linked: !!anchor, style, tagged: !!tag };
  }

  private collection(parsed: yaml.YAMLMap.Parsed | yaml.YAMLSeq.Parsed, depth: number): Collection {
    const isMap = yaml.isMap(parsed);
    const entries = isMap
      ? parsed.items.map((pair) => this.pair(pair, depth))
      : (this.ahead.get(parsed.srcToken) ?? []).concat(this.elements(parsed, depth));
    const flow = parsed.flow === true;
    return {
      kind: isMap ? "map" : "list",
      value: isMap ? this.objectOf(entries) : entries.map(({ node }) => node.value),
      start: flow ? parsed.range[0] : (entries[0] as MapEntry).start,
      end: flow ? parsed.range[1] : (entries.at(-1) as MapEntry).end,
      linked: !!parsed.anchor || entries.some(({ key, node }) => node.linked || key?.linked),
      flow,
      entries,
    };
  }

  private elements({ items, srcToken, flow }: yaml.YAMLSeq.Parsed, depth: number): MapEntry[] {
    const marks = (srcToken as yaml.CST.BlockSequence).items
      .map(({ start }) => marksIn(start))
      .filter((tokens) => flow || tokens.length > 0);
    return items.map((item, index) => {
      const first = marks[index]?.[0];
      const last = marks[index]?.at(-1);
      const node = this.read(item, last ? endOf(last) : 0, depth);
      const indicator = first?.type === "seq-item-ind" ? endOf(first) : undefined;
      return { start: first?.offset ?? node.start, end: node.end, indicator, key: undefined, name: undefined, node };
    });
  }

  private pair(pair: yaml.Pair<yaml.ParsedNode, yaml.ParsedNode | null>, depth: number): MapEntry {
    const before = marksIn(pair.srcToken?.start);
    const between = marksIn(pair.srcToken?.sep);
    const key = this.read(pair.key, pair.key.range[0], depth);
    const written = resolved(key);
    if (written.kind !== "scalar") throw new YamlError(this.text, key.start, "a key must be text");
    const source = typeof key.value === "string" ? key.value : this.text.slice(written.start, written.end);
    const last = between.at(-1);
    const node = this.read(pair.value, last ? endOf(last) : key.end, depth);
    const colon = between.find(({ type }) => type === "map-value-ind");
    const name = source === "<<" && written.style === "plain" ? undefined : source;
    return { start: before[0]?.offset ?? key.start, end: node.end, indicator: colon && endOf(colon), key, name, node };
  }

  private objectOf(entries: readonly MapEntry[]): Json {
    const object: JsonDraft = {};
    for (const { name, node, start } of entries) {
      if (name === undefined) continue;
      if (Object.hasOwn(object, name)) throw new YamlError(this.text, start, "this map already has this key");
      setOwn(object, name, node.value);
    }
    const [merge, second] = entries.filter(({ name }) => name === undefined);
    if (second) throw new YamlError(this.text, second.start, "this map already has <<, which takes a list of maps");
    if (merge) this.merge(object, merge);
    return object;
  }

  private merge(object: JsonDraft, entry: MapEntry): void {
    for (const { value } of mergedBy(entry)) {
      if (!isJsonObject(value)) throw new YamlError(this.text, entry.start, "<< takes a map or a list of maps");
      for (const [key, field] of Object.entries(value)) {
        if (getOwn(object, key) === undefined) setOwn(object, key, field);
      }
    }
  }
}

function styleOf(type: yaml.Scalar.Type): Scalar["style"] {
  if (type === "PLAIN") return "plain";
  return type.startsWith("BLOCK") ? "block" : "quoted";
}

function marksIn(tokens: readonly yaml.CST.SourceToken[] = []): yaml.CST.SourceToken[] {
  return tokens.filter(({ type }) => MARKS.has(type));
}

function endOf({ offset, source }: yaml.CST.SourceToken): number {
  return offset + source.length;
}
