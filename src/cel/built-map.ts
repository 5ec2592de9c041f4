import { compare } from "./compare";
import { CelMap, Uint, type MapKey, type Value } from "./values";

export function isMapKey(value: Value): value is MapKey {
  return typeof value === "string" || typeof value === "bigint" || typeof value === "boolean" || value instanceof Uint;
}

/** A map that an expression builds. An int and a uint of the same value are the same key. */
export class BuiltMap extends CelMap {
  private readonly entries = new Map<string | bigint | boolean, Value>();
  private unsignedKeys: Set<bigint> | undefined = undefined;
  private sortedKeys: readonly MapKey[] | undefined = undefined;

  get size(): number {
    return this.entries.size;
  }

  get(key: MapKey): Value | undefined {
    return this.entries.get(typeof key === "object" ? key.value : key);
  }

  /** Values never change, so call this only while building a map that no expression has seen yet. */
  set(key: MapKey, value: Value): void {
    if (typeof key === "object") {
      this.unsignedKeys ??= new Set();
      this.unsignedKeys.add(key.value);
    }
    this.entries.set(typeof key === "object" ? key.value : key, value);
    this.sortedKeys = undefined;
  }

  /** Like `set`, this is only for a map that is still being built. */
  delete(key: MapKey): void {
    this.entries.delete(typeof key === "object" ? key.value : key);
    this.sortedKeys = undefined;
  }

  keys(): readonly MapKey[] {
    this.sortedKeys ??= [...this.entries.keys()]
      .map((key) => (typeof key === "bigint" && this.unsignedKeys?.has(key) ? new Uint(key) : key))
      .sort(compareKeys);
    return this.sortedKeys;
  }
}

function compareKeys(a: MapKey, b: MapKey): number {
  return compare(a, b) ?? kindRank(a) - kindRank(b);
}

/** Keys of different types sort as bools, then numbers, then strings. */
function kindRank(key: MapKey): number {
  if (typeof key === "boolean") return 0;
  return typeof key === "string" ? 2 : 1;
}

/**
 * The value of a map literal whose keys are constants. Every evaluation of that literal shares one `positions` map,
 * from each key to its index in `values`.
 */
export class RecordMap extends CelMap {
  constructor(
    private readonly positions: BuiltMap,
    private readonly values: readonly Value[],
  ) {
    super();
  }

  get size(): number {
    return this.positions.size;
  }

  get(key: MapKey): Value | undefined {
    const position = this.positions.get(key);
    return typeof position === "number" ? this.values[position] : undefined;
  }

  keys(): readonly MapKey[] {
    return this.positions.keys();
  }
}
