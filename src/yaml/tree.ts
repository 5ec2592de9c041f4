import type { Json } from "../json";

/** A YAML text, and where each of its values is written. */
export interface Tree {
  readonly text: string;
  readonly root: YamlNode;
}

export type YamlNode = Scalar | Alias | Collection;

interface NodeBase {
  /** With aliases and merge keys resolved. An alias shares its anchor's value. */
  readonly value: Json;
  /**
   * Offsets in the text, which leave out the node's anchor and tag. From `readTree` and `readForEditing` they also leave
   * out the comment or line break that follows it. Otherwise the offsets of a block are exact enough only for messages.
   */
  readonly start: number;
  readonly end: number;
  /** Whether there is an alias or an anchor on it or anywhere in it. */
  readonly hasAnchorOrAlias: boolean;
}

export interface Scalar extends NodeBase {
  readonly kind: "scalar";
  /** What it says once quotes, escapes and folding are undone, before it is read as a number or another type. */
  readonly text: string;
  readonly style: "plain" | "single-quoted" | "double-quoted" | "block";
  readonly tagged: boolean;
}

export interface Alias extends NodeBase {
  readonly kind: "alias";
  readonly target: YamlNode;
}

export interface Collection extends NodeBase {
  readonly kind: "map" | "list";
  readonly flow: boolean;
  readonly entries: readonly CollectionEntry[];
}

/** A key with its value, or an element with its dash. */
export interface CollectionEntry {
  readonly start: number;
  readonly end: number;
  /** The offset just past the colon or the dash, if there is one. Only `readTree` and `readForEditing` find it. */
  readonly indicator: number | undefined;
  readonly key: YamlNode | undefined;
  /** The key as text. Undefined in a list, and for the merge key `<<`. */
  readonly name: string | undefined;
  readonly node: YamlNode;
}

export function resolved(node: YamlNode): Scalar | Collection {
  return node.kind === "alias" ? resolved(node.target) : node;
}

/** The nodes that a merge key names. The first to have a key gives its value. */
export function mergedBy({ node }: CollectionEntry): YamlNode[] {
  const source = resolved(node);
  return source.kind === "list" ? source.entries.map((entry) => entry.node) : [source];
}

/** A map's fields, merged ones included. As Kubernetes reads it, the last of each name gives its value. */
export function fieldsInOrder(map: Collection, fields: [string, YamlNode][] = []): [string, YamlNode][] {
  for (const entry of map.entries) {
    if (entry.name !== undefined) fields.push([entry.name, entry.node]);
    else for (const source of mergedBy(entry).toReversed()) fieldsInOrder(resolved(source) as Collection, fields);
  }
  return fields;
}

/** The node under each index of a list, or under each key of a map. Merged keys are included, as kyaml merges them. */
export function childrenOf(node: YamlNode | undefined): Map<string | number, YamlNode> {
  const parent = node && resolved(node);
  if (parent === undefined || parent.kind === "scalar") return new Map();
  if (parent.kind === "list") return new Map(parent.entries.map((entry, index) => [index, entry.node]));
  const merged = parent.entries.flatMap((entry) => (entry.name === undefined ? mergedBy(entry) : []));
  return new Map([
    ...merged.toReversed().flatMap((source) => [...childrenOf(source)]),
    ...parent.entries.flatMap(({ name, node }) => (name === undefined ? [] : [[name, node] as const])),
  ]);
}
