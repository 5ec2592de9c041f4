/** A `Map` or a `WeakMap`. */
interface Memory<Key, Value> {
  has(key: Key): boolean;
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value under a key, which is made the first time that it is asked for. It may be undefined. */
export function remembered<Key, Value>(known: Memory<Key, Value>, key: Key, make: () => Value): Value {
  if (!known.has(key)) known.set(key, make());
  return known.get(key) as Value;
}

/** Makes a function work only once for each list of arguments. */
export function once<Args extends string[], Value>(work: (...args: Args) => Value): (...args: Args) => Value {
  const results = new Map<string, Value>();
  return (...args) => remembered(results, JSON.stringify(args), () => work(...args));
}
