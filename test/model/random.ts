/** A seeded source of choices (mulberry32), so that one number replays a whole history. */
export function seeded(seed: number) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), 1 | state);
    bits = (bits + Math.imul(bits ^ (bits >>> 7), 61 | bits)) ^ bits;
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
  const between = (low: number, high: number) => low + Math.floor(next() * (high - low + 1));
  return {
    between,
    chance: (probability: number) => next() < probability,
    pick: <T>(options: readonly T[]) => options[between(0, options.length - 1)],
    some: <T>(options: readonly T[], probability: number) => options.filter(() => next() < probability),
    times: <T>(low: number, high: number, make: (index: number) => T) =>
      Array.from({ length: between(low, high) }, (_, index) => make(index)),
  };
}

export type Random = ReturnType<typeof seeded>;
