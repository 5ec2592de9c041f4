import { isJsonList, isJsonObject, jsonEquals, listAt, textAt, valueAt, type JsonObject } from "../json";
import { readTree, rewrite, writeDocument, YamlError, type Tree } from "../yaml";
import { listItemOf, type ListItem } from "./items";
import { krmFailure, resultOf, type KrmResult } from "./results";

/** The size in bytes of the largest ResourceList that is read. */
export const MAX_INPUT_SIZE = 64 * 1024 * 1024;

export interface ResourceList {
  readonly tree: Tree;
  readonly items: readonly ListItem[];
  readonly config: ListItem | undefined;
}

/** What the items become. */
export interface Changes {
  /** One for each item: itself, its successor, or undefined to delete it. */
  readonly kept: readonly (JsonObject | undefined)[];
  readonly added: readonly JsonObject[];
}

/** Throws `KrmFailure` for anything but a ResourceList. */
export function readResourceList(input: Uint8Array): ResourceList {
  const tree = treeOf(input);
  const { value } = tree.root;
  if (textAt(value, "kind") !== "ResourceList") {
    throw krmFailure("The input is not a ResourceList. To make one of a directory's files, use: kpt fn source DIR");
  }
  const items = valueAt(value, "items") ?? [];
  const config = valueAt(value, "functionConfig") ?? {};
  if (!isJsonList(items)) throw krmFailure("The ResourceList's items must be a list.");
  if (!items.every(isJsonObject)) {
    throw krmFailure(`items[${items.findIndex((item) => !isJsonObject(item))}] must be a map.`);
  }
  if (!isJsonObject(config)) throw krmFailure("The ResourceList's functionConfig must be a map.");
  return {
    tree,
    items: items.map(listItemOf),
    config: Object.keys(config).length > 0 ? listItemOf(config) : undefined,
  };
}

function treeOf(input: Uint8Array): Tree {
  if (input.length > MAX_INPUT_SIZE) throw krmFailure(`The input is larger than ${MAX_INPUT_SIZE / 2 ** 20} MiB.`);
  try {
    return readTree(new TextDecoder("utf-8", { fatal: true }).decode(input));
  } catch (error) {
    if (error instanceof YamlError) throw krmFailure(`The ResourceList cannot be read. ${error.message}`);
    if ((error as { code?: string }).code === "ERR_ENCODING_INVALID_ENCODED_DATA") {
      throw krmFailure("The input is not UTF-8.");
    }
    throw error;
  }
}

/** The list's own text, edited where it has to be. The results of earlier functions stay. */
export function writeResourceList({ tree }: ResourceList, results: readonly KrmResult[], changes?: Changes): string {
  const list = tree.root.value as JsonObject;
  const earlier = listAt(list, "results");
  const known = new Set(earlier.map((result) => JSON.stringify(result)));
  const added = results.map(resultOf).filter((result) => !known.has(JSON.stringify(result)));
  const reported = added.length > 0 ? { ...list, results: [...earlier, ...added] } : list;
  if (changes === undefined) return rewrite(tree, reported);
  const items = [...changes.kept.filter((item) => item !== undefined), ...changes.added];
  if (jsonEquals(items, listAt(list, "items"))) return rewrite(tree, reported);
  const alignment = changes.kept.flatMap((item, index) => (item ? index : []));
  return rewrite(tree, { ...reported, items }, new Map([[items, alignment]]));
}

/** A ResourceList with no items, which answers input that could not be read. */
export function writeResults(failures: readonly KrmResult[]): string {
  const results = failures.map(resultOf);
  return writeDocument({ apiVersion: "config.kubernetes.io/v1", kind: "ResourceList", items: [], results });
}
