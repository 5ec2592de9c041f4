// Counts and lists the keys of a map, and pays for that.
import { LONGEST_HASHED_KEY } from "../basics";
import type { JsonObject } from "../json";
import type { Budget } from "./budget";
import type { CelMap, MapKey } from "./values";

/** Sorting one key of a map and looking it up. Both are slower in a large map. */
const KEY_LISTING_COST = 2;
const LARGE_MAP_KEY_LISTING_COST = 12;
const LARGE_MAP_SIZE = 4096;

/** Listing and sorting take more than they are charged, so they are done only once for an object with many or long keys. */
const storedKeys = new WeakMap<JsonObject, readonly string[]>();
const FEW_KEYS = 32;

/** An object's keys as JSON spells them, in the order of JavaScript's `<`. */
export function storedKeysOf(object: JsonObject): readonly string[] {
  const known = storedKeys.get(object);
  if (known) return known;
  const keys = Object.keys(object).sort();
  if (keys.length > FEW_KEYS || keys.some((key) => key.length > LONGEST_HASHED_KEY)) storedKeys.set(object, keys);
  return keys;
}

/** A map's size. One that is read from JSON has to count its keys. */
export function sizeOf(map: CelMap, budget: Budget): number {
  const { size } = map;
  if (map.raw) budget.spend(size);
  return size;
}

/** A map's keys, paying for putting them in order and for looking each one up. */
export function keysOf(map: CelMap, budget: Budget): readonly MapKey[] {
  const { size } = map;
  budget.spend(size * (size > LARGE_MAP_SIZE ? LARGE_MAP_KEY_LISTING_COST : KEY_LISTING_COST));
  const keys = map.keys();
  for (const key of keys) if (typeof key === "string") budget.spendOnText(key.length);
  return keys;
}
