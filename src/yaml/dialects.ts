// Kubernetes reads YAML in one way, and kyaml, the library of kustomize and kpt, in another. This table holds every
// difference that the reader knows of.
import { sparseObject, type JsonDraft } from "../json";
import { COMMON_WORDS, YAML_1_1_WORDS, type PlainRules } from "./scalars";
import type { YamlNode } from "./tree";

export interface Dialect {
  readonly plain: PlainRules;
  /** The tags that make a scalar read as if it had no quotes. Under any other tag it is text. */
  readonly typedTag: RegExp;
  readonly decodesBinaryTag: boolean;
  /** What names a key that is not text, such as `0x10`: its value, "16", or its spelling. Null has only a spelling. */
  readonly namesKeysBy: "value" | "spelling";
  /** Whether an alias of `<<` is a merge key too. */
  readonly mergesThroughAlias: boolean;
  /** Whether `<<` overwrites the keys that are written above it. Otherwise a map's own keys always win. */
  readonly mergeOverwrites: boolean;
  /** What one alias of this node counts for, apart from the aliases inside it. */
  readonly sizeOf: (node: YamlNode) => number;
  /** What all the aliases in a text of this length may count for. */
  readonly aliasAllowance: (textLength: number) => number;
  readonly emptyMap: () => JsonDraft;
  readonly errors: DialectErrors;
}

/** What the reader says of each mistake. Where there is no message, the reader does not look for that mistake. */
interface DialectErrors {
  readonly unknownAlias: (name: string) => string;
  readonly aliasInOwnAnchor: (name: string) => string;
  readonly aliasesTooLarge: string;
  readonly aliasesTooDeep: string;
  readonly tooDeep: string | undefined;
  readonly notFinite: ((text: string) => string) | undefined;
  readonly notOfTag: string | undefined;
  readonly keyNotText: string;
  readonly repeatedKey: (name: string) => string;
  readonly repeatedMerge: string | undefined;
  readonly mergeNotMap: string;
}

export const MAX_DEPTH = 200;
export const TOO_DEEP = `Maps and lists nest more than ${MAX_DEPTH} deep`;

/** For the files that the offline commands read. */
export const KUBERNETES: Dialect = {
  plain: {
    words: YAML_1_1_WORDS,
    numberStart: /^[-+.\d]/,
    integerFits: (size) => size < 2 ** 64,
    oversizedOctal: "text",
    keepsNegativeZero: false,
  },
  typedTag: /:(?:int|float|bool|null)$/,
  decodesBinaryTag: true,
  namesKeysBy: "value",
  mergesThroughAlias: false,
  mergeOverwrites: true,
  sizeOf: sizeInMemory,
  aliasAllowance: () => 16_000_000,
  emptyMap: () => ({}),
  errors: {
    unknownAlias: (name) => `No anchor &${name} comes before this alias. If it is text, quote it.`,
    aliasInOwnAnchor: (name) => `The alias *${name} is inside its own anchor.`,
    aliasesTooLarge: "Aliases expand this file by more than 16 MB.",
    aliasesTooDeep: `${TOO_DEEP}.`,
    tooDeep: `${TOO_DEEP}.`,
    notFinite: (text) => `Kubernetes has no number ${text}. If it is text, quote it.`,
    notOfTag: undefined,
    keyNotText: "A key must be text. If this is text, quote it.",
    repeatedKey: (name) => `The key ${JSON.stringify(name)} is in this map twice.`,
    repeatedMerge: undefined,
    mergeNotMap: "<< takes a map, or a list of maps.",
  },
};

/** For the text that an expression reads. A meter limits its aliases, and its messages quote nothing of it. */
export const DATA: Dialect = {
  ...KUBERNETES,
  aliasAllowance: () => Infinity,
  emptyMap: sparseObject,
  errors: {
    unknownAlias: () => "this alias has no anchor that ends before it",
    aliasInOwnAnchor: () => "this alias has no anchor that ends before it",
    aliasesTooLarge: "the aliases stand for too much data",
    aliasesTooDeep: TOO_DEEP.toLowerCase(),
    tooDeep: TOO_DEEP.toLowerCase(),
    notFinite: () => "Kubernetes has no infinity or NaN",
    notOfTag: "a value does not have the type of its tag",
    keyNotText: "a key must be text",
    repeatedKey: () => "a key is repeated",
    repeatedMerge: undefined,
    mergeNotMap: "<< takes a map or a list of maps",
  },
};

/** For a ResourceList, and for the files that stand for its items. Its messages quote nothing of the text, which may hold a Secret. */
export const KYAML: Dialect = {
  plain: {
    words: COMMON_WORDS,
    numberStart: /^(?:[-+\d]|\.\d)/,
    integerFits: (size) => size <= 2 ** 64,
    oversizedOctal: "decimal",
    keepsNegativeZero: true,
  },
  typedTag: /^tag:yaml\.org,2002:(?:int|float|bool|null)$/,
  decodesBinaryTag: false,
  namesKeysBy: "spelling",
  mergesThroughAlias: true,
  mergeOverwrites: false,
  sizeOf: ({ start, end }) => end - start,
  aliasAllowance: (textLength) => 4_000_000 + 10 * textLength,
  emptyMap: () => ({}),
  errors: {
    unknownAlias: () => "this alias has no anchor that ends before it",
    aliasInOwnAnchor: () => "this alias has no anchor that ends before it",
    aliasesTooLarge: "the aliases up to this one stand for too much data",
    aliasesTooDeep: "the aliases up to this one stand for too much data",
    // How deep the text itself nests was limited when it was parsed.
    tooDeep: undefined,
    notFinite: undefined,
    notOfTag: undefined,
    keyNotText: "a key must be text",
    repeatedKey: () => "this map already has this key",
    repeatedMerge: "this map already has <<, which takes a list of maps",
    mergeNotMap: "<< takes a map or a list of maps",
  },
};

const BYTES_PER_VALUE = 16;

/** Roughly the bytes that a node's keys and values take, leaving out its aliases. */
function sizeInMemory(node: YamlNode): number {
  if (node.kind === "alias") return 0;
  if (node.kind === "scalar") return BYTES_PER_VALUE + node.text.length;
  let size = BYTES_PER_VALUE;
  for (const entry of node.entries) {
    if (entry.key && entry.name !== undefined) size += sizeInMemory(entry.key);
    size += sizeInMemory(entry.node);
  }
  return size;
}
