import { jsonEquals, valueAt, type Json } from "../../json";

/**
 * For each applied item of a list that merges, the index of the live item that it lands on, or undefined if it is new.
 * `keys` are the fields that identify an item, and a set has none. An item may leave a key to its default, as a port does
 * its protocol.
 */
export function pairedItems(
  live: readonly Json[],
  applied: readonly Json[],
  keys: readonly string[],
  defaultOf: (key: string) => Json | undefined,
): (number | undefined)[] {
  const keyOf = (item: Json, key: string): Json | undefined => valueAt(item, key) ?? defaultOf(key);
  const isSame = (old: Json, item: Json): boolean =>
    keys.length === 0 ? jsonEquals(old, item) : keys.every((key) => keyOf(old, key) === keyOf(item, key));
  const mayBeSame = (old: Json, item: Json): boolean =>
    keys.length > 0 && keys.every((key) => [undefined, keyOf(old, key)].includes(keyOf(item, key)));
  const unpaired = new Map(live.entries());
  const take = (item: Json, fits: typeof isSame): number | undefined => {
    for (const [index, old] of unpaired) {
      if (!fits(old, item)) continue;
      unpaired.delete(index);
      return index;
    }
    return undefined;
  };
  // An item with a key whose default is not known chooses last, so that it takes no other item's place.
  const certain = applied.map((item) => take(item, isSame));
  return applied.map((item, at) => certain[at] ?? take(item, mayBeSame));
}
