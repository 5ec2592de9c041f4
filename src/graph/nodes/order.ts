type Ordering =
  | { readonly kind: "ordered"; readonly order: readonly number[] }
  /** Each cycle starts and ends with the same node. */
  | { readonly kind: "cycles"; readonly cycles: readonly (readonly number[])[] };

/** Cycles may nest, so listing them all could take quadratic time. */
const MAX_CYCLES = 20;

const UNSEEN = 0;
const OPEN = 1;
const DONE = 2;

/** Puts each node after those that it needs, and otherwise keeps their order. It does not recurse, so no chain is too long. */
export function orderNodes(dependencies: readonly (readonly number[])[]): Ordering {
  const states = new Uint8Array(dependencies.length);
  const order: number[] = [];
  const cycles: number[][] = [];
  const reported = new Set<number>();
  for (const root of dependencies.keys()) {
    if (states[root] !== UNSEEN) continue;
    states[root] = OPEN;
    const trail = [{ node: root, next: 0 }];
    for (let top = trail.at(-1); top !== undefined; top = trail.at(-1)) {
      const needed = dependencies[top.node]?.[top.next++];
      if (needed === undefined) {
        states[top.node] = DONE;
        order.push(top.node);
        trail.pop();
      } else if (states[needed] === UNSEEN) {
        states[needed] = OPEN;
        trail.push({ node: needed, next: 0 });
      } else if (states[needed] === OPEN && !reported.has(needed) && !reported.has(top.node)) {
        const cycle = trail.slice(trail.findLastIndex(({ node }) => node === needed)).map(({ node }) => node);
        for (const node of cycle) reported.add(node);
        if (cycles.push([...cycle, needed]) === MAX_CYCLES) return { kind: "cycles", cycles };
      }
    }
  }
  return cycles.length > 0 ? { kind: "cycles", cycles } : { kind: "ordered", order };
}
