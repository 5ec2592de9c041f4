import { isAlias, isMap, isScalar, isSeq, parseAllDocuments } from "yaml";
import type { Alias, Pair, ParsedNode, Scalar, YAMLError, YAMLMap } from "yaml";
import { InputError, spanText, type Source } from "../basics";
import { isJsonList, isJsonObject, setOwn, type Json, type JsonDraft } from "../json";
import { plainValue } from "./scalars";

export type YamlNode = ParsedNode | null;
export type YamlPair = Pair<ParsedNode, YamlNode>;

/** One document of a file. */
export interface ParsedDocument {
  readonly value: Json;
  readonly root: YamlNode;
  readonly targets: ReadonlyMap<Alias, ParsedNode>;
  /** The pair that gave each key of a map its value, which may be in a merged map. */
  readonly pairs: ReadonlyMap<unknown, ReadonlyMap<string, YamlPair>>;
}

const MAX_DEPTH = 200;
/** How much a file's aliases may add to it, in values and characters. */
const MAX_ALIASED = 16_000_000;
const VALUE_SIZE = 16;

const CAUSES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "A tab indents this line, and YAML allows only spaces",
  BLOCK_AS_IMPLICIT_KEY: 'A value that holds ": " needs quotes around it; or else a line here is wrongly indented',
  MULTILINE_IMPLICIT_KEY:
    'This is not valid YAML: a line here is not "key: value", with an ordinary space after the colon',
  RESOURCE_EXHAUSTION: `Maps and lists nest more than ${MAX_DEPTH} deep`,
};

/** Reads every document as Kubernetes would. JSON is YAML too. */
export function parseTrees(source: Source): ParsedDocument[] {
  // The failsafe schema leaves every scalar as text, since no schema of the library reads them as Kubernetes does.
  const options = { schema: "failsafe", uniqueKeys: false, prettyErrors: false, resolveKnownTags: false } as const;
  const reading = new Reading(source);
  return parseAllDocuments(source.text, options).map(({ errors: [error], contents }) => {
    if (error) throw syntaxError(source, error);
    return { value: reading.document(contents), root: contents, targets: reading.targets, pairs: reading.pairs };
  });
}

function syntaxError(source: Source, { code, message, pos: [start] }: YAMLError): InputError {
  const isBareExpression = code === "UNEXPECTED_TOKEN" && source.text.startsWith("${", start - 1);
  const cause = isBareExpression ? "Inside [...] or {...}, an expression needs quotes around it" : CAUSES[code];
  return new InputError(
    spanText({ source, start }),
    `${cause ?? `This is not valid YAML: ${message.split("\n")[0]}`}.`,
  );
}

class Reading {
  readonly targets = new Map<Alias, ParsedNode>();
  readonly pairs = new Map<unknown, Map<string, YamlPair>>();
  /** An anchor has no `read` until its node is finished. */
  private readonly anchors = new Map<
    string,
    { node: ParsedNode; read?: { value: Json; size: number; depth: number } }
  >();
  private size = 0;
  private aliased = 0;
  private deepest = 0;

  constructor(private readonly source: Source) {}

  document(root: YamlNode): Json {
    this.anchors.clear();
    return this.value(root, 0);
  }

  private value(node: YamlNode, depth: number): Json {
    if (node === null) return null;
    this.reach(node, depth);
    if (isAlias(node)) return this.alias(node, depth);
    if (node.anchor === undefined) return this.content(node, depth);
    const anchor: NonNullable<ReturnType<typeof this.anchors.get>> = { node };
    this.anchors.set(node.anchor, anchor);
    const { size, deepest } = this;
    this.deepest = depth;
    const value = this.content(node, depth);
    anchor.read = { value, size: this.size - size, depth: this.deepest - depth };
    this.deepest = Math.max(deepest, this.deepest);
    return value;
  }

  private reach(node: ParsedNode, depth: number): void {
    if (depth > MAX_DEPTH) this.refuse(node, `${CAUSES.RESOURCE_EXHAUSTION}.`);
    this.deepest = Math.max(this.deepest, depth);
  }

  private content(node: ParsedNode, depth: number): Json {
    this.size += VALUE_SIZE;
    if (isSeq(node)) return node.items.map((item) => this.value(item, depth + 1));
    return isMap(node) ? this.map(node, depth) : this.scalar(node as Scalar.Parsed);
  }

  private alias(node: Alias.Parsed, depth: number): Json {
    const anchor = this.anchors.get(node.source);
    if (!anchor) this.refuse(node, `No anchor &${node.source} comes before this alias. If it is text, quote it.`);
    if (!anchor.read) this.refuse(node, `The alias *${node.source} is inside its own anchor.`);
    this.targets.set(node, anchor.node);
    this.reach(node, depth + anchor.read.depth);
    this.size += anchor.read.size;
    this.aliased += anchor.read.size;
    if (this.aliased > MAX_ALIASED) this.refuse(node, "Aliases expand this file by more than 16 MB.");
    return anchor.read.value;
  }

  private scalar(node: Scalar.Parsed): Json {
    const { source: text, tag = "", type } = node;
    this.size += text.length;
    if (tag.endsWith(":binary")) return Buffer.from(text, "base64").toString();
    const value = (tag ? /:(int|float|bool|null)$/.test(tag) : type === "PLAIN") ? plainValue(text) : text;
    if (typeof value === "number" && !Number.isFinite(value)) {
      this.refuse(node, `Kubernetes has no number ${text}. If it is text, quote it.`);
    }
    return value;
  }

  private map(node: YAMLMap.Parsed, depth: number): Json {
    const object: JsonDraft = {};
    const pairs = new Map<string, YamlPair>();
    const written = new Set<string>();
    for (const pair of node.items) {
      if (isScalar(pair.key) && pair.key.type === "PLAIN" && pair.key.source === "<<") {
        this.merge(pair, depth, object, pairs);
        continue;
      }
      const key = this.value(pair.key, depth + 1);
      if (typeof key === "object") this.refuse(pair.key ?? node, "A key must be text. If this is text, quote it.");
      const name = String(key);
      if (written.has(name)) this.refuse(pair.key, `The key ${JSON.stringify(name)} is in this map twice.`);
      written.add(name);
      pairs.set(name, pair);
      setOwn(object, name, this.value(pair.value, depth + 1));
    }
    this.pairs.set(object, pairs);
    return object;
  }

  /** In Kubernetes a merge overwrites the keys that are written above it. Of several maps, the first wins. */
  private merge(pair: YamlPair, depth: number, object: JsonDraft, pairs: Map<string, YamlPair>): void {
    const value = this.value(pair.value, depth + 1);
    for (const map of isJsonList(value) ? value.toReversed() : [value]) {
      if (!isJsonObject(map)) this.refuse(pair.key, "<< takes a map, or a list of maps.");
      for (const [key, entry] of Object.entries(map)) setOwn(object, key, entry);
      for (const [key, from] of this.pairs.get(map) ?? []) pairs.set(key, from);
    }
  }

  private refuse(node: ParsedNode, cause: string): never {
    throw new InputError(spanText({ source: this.source, start: node.range[0] }), cause);
  }
}
