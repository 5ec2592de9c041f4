// The one file that knows how keys are spelt. A key names a composed resource to Crossplane, which deletes the object and
// creates another when its key changes. So no spelling here may ever change.
import { groupBy, remembered } from "../basics";
import { excerpt, joinedText, localId, MASK, type TemplateNode, type TextPart } from "../graph";
import { objectAt, textAt, withField, type JsonObject } from "../json";
import { nameOf, namespaceOf } from "../kube";
import type { Snapshot } from "./snapshot";

export interface ItemName {
  readonly name: string;
  readonly namespace: string;
}

/** The key of the Secret that `writeConnectionSecretToRef` composes, unless that has a `key`. */
export const CONNECTION_SECRET_KEY = "connection-secret";

/** The key of a single template, and the start of a collection's keys: its id, after the prefix if it is in a module. */
export const stemOf = (prefix: string, { id }: TemplateNode): string => prefix + localId(id);

const shortKey = (stem: string, name: string): string => `${stem}-${name}`;
const longKey = (stem: string, { namespace, name }: ItemName): string => `${stem}-${namespace}-${name}`;

/**
 * The keys of a collection's items: `<stem>-<name>`, or `<stem>-<namespace>-<name>` for a new item whose name another
 * shares. An item keeps the key that it is live under.
 */
export function keysForItems(stem: string, items: readonly ItemName[], snapshot: Snapshot): string[] {
  const byName = groupBy(items, ({ name }) => name);
  const withShortKey = new Set<ItemName | undefined>();
  for (const [name, namesakes] of byName) withShortKey.add(ownerOfShortKey(shortKey(stem, name), namesakes, snapshot));

  const isLiveUnderLongKey = (item: ItemName): boolean => {
    const object = snapshot.live.get(longKey(stem, item))?.resource;
    // The long key is also the short key of an object that is called `<namespace>-<name>`.
    const lookalike = `${item.namespace}-${item.name}`;
    return object !== undefined && !byName.has(lookalike) && nameOf(object) !== lookalike;
  };
  return items.map((item) =>
    withShortKey.has(item) && !isLiveUnderLongKey(item) ? shortKey(stem, item.name) : longKey(stem, item),
  );
}

/** Which of the items that share a name gets the short key. */
function ownerOfShortKey(key: string, namesakes: readonly ItemName[], snapshot: Snapshot): ItemName | undefined {
  if (namesakes.length === 1) return namesakes[0];
  const object = snapshot.live.get(key)?.resource;
  if (object === undefined) return namesakes.find(({ namespace }) => namespace === "");
  const xrNamespace = namespaceOf(snapshot.composite);
  const liveNamespace = namespaceOf(object);
  const owner = namesakes.find(({ namespace }) => (namespace || xrNamespace) === liveNamespace);
  // Crossplane moves everything into a namespaced XR's namespace, and under function-kro the last item then won the key.
  return owner ?? (liveNamespace === xrNamespace ? namesakes.at(-1) : undefined);
}

/** Whether the collection with this stem could have given `key` to an item with the name of `object`. */
export function isItemKey(key: string, stem: string, object: JsonObject): boolean {
  const name = nameOf(object);
  return key === shortKey(stem, name) || key === longKey(stem, { name, namespace: namespaceOf(object) });
}

/** Those of the `sorted` keys that start as the keys of a collection with this stem do. */
export function itemKeysAmong(sorted: readonly string[], stem: string): string[] {
  // A full stop is the character after the hyphen.
  return sorted.slice(firstNotBefore(sorted, `${stem}-`), firstNotBefore(sorted, `${stem}.`));
}

function firstNotBefore(sorted: readonly string[], text: string): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as string) < text) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The template's `key` as it is written, after its prefix. */
export function partsOfKey({ key, use }: TemplateNode): readonly TextPart[] {
  const own = key?.kind === "text" ? key.parts : [];
  return use ? joinedText([...use.keyPrefix, ...own]) : own;
}

/** Stands for any text in an outline. */
const ANY = undefined;

type Outline = readonly (string | typeof ANY)[];

/** Text with expressions, cut down to what is written before the first and after the last. */
function outlineOf(parts: readonly TextPart[]): Outline {
  if (parts.every((part) => typeof part === "string")) return parts;
  const plain = (part: TextPart | undefined): string => (typeof part === "string" ? part : "");
  return [plain(parts[0]), ANY, plain(parts.at(-1))];
}

/** The plain text that all of a template's keys have: before, between and after the parts that may be anything. */
function runsOf({ id, key, many, use }: TemplateNode): string[] {
  const byId = many ? [`${localId(id)}-`, ANY] : [localId(id)];
  const outline = [...outlineOf(use?.keyPrefix ?? []), ...(key?.kind === "text" ? outlineOf(key.parts) : byId)];
  const runs = [""];
  for (const part of outline) runs.push(part === ANY ? "" : `${runs.pop()}${part}`);
  return runs;
}

const knownRuns = new WeakMap<TemplateNode, readonly string[]>();

/** Whether a template could have this key, for some values of the expressions in its prefix, `key` and name. */
export function couldHaveKey(node: TemplateNode, key: string): boolean {
  const runs = remembered(knownRuns, node, () => runsOf(node));
  return hasRuns(key, runs);
}

/** Whether `key` starts with the first of `runs`, ends with the last, and has the others between them in order. */
function hasRuns(key: string, runs: readonly string[]): boolean {
  const first = runs[0] as string;
  const last = runs.at(-1) as string;
  if (runs.length === 1) return key === first;
  if (!key.startsWith(first) || !key.endsWith(last)) return false;
  let end = first.length;
  for (const run of runs.slice(1, -1)) {
    const start = key.indexOf(run, end);
    if (start < 0) return false;
    end = start + run.length;
  }
  return end <= key.length - last.length;
}

/** The id of the collection that a key points to, if it has the form of an item's key. An id has no hyphen. */
export function collectionIdIn(key: string): string | undefined {
  const hyphen = key.indexOf("-");
  return hyphen < 0 ? undefined : key.slice(0, hyphen);
}

/** Whether a node's `key` could give this key: it starts and ends with the text that is written around the expressions. */
export function fitsKeyText(key: string, parts: readonly TextPart[]): boolean {
  if (parts.every((part) => typeof part === "string")) return key === parts.join("");
  const first = parts[0];
  const last = parts.at(-1);
  return (typeof first !== "string" || key.startsWith(first)) && (typeof last !== "string" || key.endsWith(last));
}

/** The key of the Usage which says that the resource `by` uses the resource `of`. */
export const usageKey = (by: string, of: string): string => `${by}-${of}-usage`;

export const isUsageKey = (key: string): boolean => key.endsWith("-usage");

/** The keys that the user and the used may have in the Usage with this key. Any hyphen may be the one between them. */
export function possibleEndsOf(usage: string): { users: string[]; used: string[] } {
  const hyphens = [...usage.matchAll(/-/g)].map(({ index }) => index);
  return {
    users: hyphens.map((at) => usage.slice(0, at)),
    used: hyphens.slice(0, -1).map((at) => usage.slice(at + 1, hyphens.at(-1))),
  };
}

/** Whether `usage` is a key that a Usage of the resource with the key `used` would have. */
export const isUsageKeyOf = (used: string, usage: string): boolean => usage.endsWith(`-${used}-usage`);

/** A key as a message may show it. */
export function shownKey({ key, secretKey }: { readonly key: string; readonly secretKey?: boolean }): string {
  return secretKey ? MASK : `"${excerpt(key)}"`;
}

/** Every item of a collection has its position in this label. function-kro sets it too, and knows its items by it. */
const INDEX_LABEL = "kro.run/collection-index";

export const indexLabelOf = (object: JsonObject): string | undefined =>
  textAt(object, "metadata", "labels", INDEX_LABEL);

export function withIndexLabel(object: JsonObject, index: string): JsonObject {
  const metadata = objectAt(object, "metadata");
  const labels = withField(objectAt(metadata, "labels"), INDEX_LABEL, index);
  return withField(object, "metadata", withField(metadata, "labels", labels));
}
