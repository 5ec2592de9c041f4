import type { Json } from "../../json";

/** A YAML text, and where each of its values is written. */
export interface Tree {
  readonly text: string;
  readonly root: Node;
}

export type Node = Scalar | Alias | Collection;

interface NodeBase {
  /** With aliases and merge keys resolved. An alias shares its anchor's value. */
  readonly value: Json;
  /** Offsets in the text. They leave out an anchor, a tag, and the comment or line break that follows. */
  readonly start: number;
  readonly end: number;
  /** Whether there is an alias or an anchor on it or anywhere in it. */
  readonly linked: boolean;
}

export interface Scalar extends NodeBase {
  readonly kind: "scalar";
  readonly style: "plain" | "quoted" | "block";

  readonly tagged: boolean;
}

export interface Alias extends NodeBase {
  readonly kind: "alias";
  readonly target: Node;
}

export interface Collection extends NodeBase {
  readonly kind: "map" | "list";
  readonly flow: boolean;
  readonly entries: readonly MapEntry[];
}

/** A key with its value, or an element with its dash. */
export interface MapEntry {
  readonly start: number;
  readonly end: number;
  /** Just past the colon or the dash. A key may lack the one, and an element of `[...]` has neither. */
  readonly indicator: number | undefined;
  readonly key: Node | undefined;
  /** The key as text. Undefined in a list, and for the merge key `<<`. */
  readonly name: string | undefined;
  readonly node: Node;
}

export function resolved(node: Node): Scalar | Collection {
  return node.kind === "alias" ? resolved(node.target) : node;
}

/** The nodes that a merge key names. The first to have a key gives its value. */
export function mergedBy({ node }: MapEntry): Node[] {
  const source = resolved(node);
  return source.kind === "list" ? source.entries.map((entry) => entry.node) : [source];
}

/** Where each key of a map, merged ones included, or each index of a list has its value written. */
export function childrenOf(node: Node | undefined): Map<string | number, Node> {
  const parent = node && resolved(node);
  if (parent === undefined || parent.kind === "scalar") return new Map();
  if (parent.kind === "list") return new Map(parent.entries.map((entry, index) => [index, entry.node]));
  const merged = parent.entries.flatMap((entry) => (entry.name === undefined ? mergedBy(entry) : []));
  return new Map([
    ...merged.toReversed().flatMap((source) => [...childrenOf(source)]),
    ...parent.entries.flatMap(({ name, node }) => (name === undefined ? [] : [[name, node] as const])),
  ]);
}
