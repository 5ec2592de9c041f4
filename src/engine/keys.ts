import { objectAt, textAt, type JsonObject } from "../json";
import { nameOf, namespaceOf } from "../kube";
import type { Snapshot } from "./snapshot";

export interface ItemName {
  readonly name: string;
  readonly namespace: string;
}

/**
 * The keys of a collection's items: `<id>-<name>`, or `<id>-<namespace>-<name>` for a new item whose name another
 * shares. An item keeps the key that it is live under, because a new key would recreate the object.
 */
export function keysForItems(id: string, items: readonly ItemName[], { live, composite }: Snapshot): string[] {
  const byName = new Map<string, ItemName[]>();
  for (const item of items) if (!byName.get(item.name)?.push(item)) byName.set(item.name, [item]);
  const home = namespaceOf(composite);

  const ownerOfShortKey = (name: string): ItemName | undefined => {
    const sharers = byName.get(name) ?? [];
    if (sharers.length === 1) return sharers[0];
    const object = live.get(`${id}-${name}`)?.resource;
    if (object === undefined) return sharers.find(({ namespace }) => namespace === "");
    const where = namespaceOf(object);
    // Crossplane moves everything into a namespaced XR's namespace. There function-kro's last item won.
    return (
      sharers.find(({ namespace }) => (namespace || home) === where) ?? (where === home ? sharers.at(-1) : undefined)
    );
  };
  const owners = new Map([...byName.keys()].map((name) => [name, ownerOfShortKey(name)]));

  return items.map((item) => {
    const { name, namespace } = item;
    const long = `${id}-${namespace}-${name}`;
    const object = live.get(long)?.resource;
    // The long key is also the short key of an object that is called `<namespace>-<name>`.
    const isOwn = object && !byName.has(`${namespace}-${name}`) && nameOf(object) !== `${namespace}-${name}`;
    return owners.get(name) === item && !isOwn ? `${id}-${name}` : long;
  });
}

/** On every item of a collection: its position. function-kro sets it too, and knows its items by it. */
const INDEX_LABEL = "kro.run/collection-index";

export const indexLabelOf = (object: JsonObject): string | undefined =>
  textAt(object, "metadata", "labels", INDEX_LABEL);

export function withIndexLabel(object: JsonObject, index: string): JsonObject {
  const metadata = objectAt(object, "metadata");
  return { ...object, metadata: { ...metadata, labels: { ...objectAt(metadata, "labels"), [INDEX_LABEL]: index } } };
}
