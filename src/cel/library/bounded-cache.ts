/** Keeps entries up to a total weight, and is then emptied. Unlike in an LRU cache, a hit is only one lookup. */
export class BoundedCache<Entry> {
  private readonly entries = new Map<string, Entry>();
  private weight = 0;

  constructor(private readonly maxWeight: number) {}

  get(key: string): Entry | undefined {
    return this.entries.get(key);
  }

  set(key: string, entry: Entry, weight: number): void {
    if (weight > this.maxWeight) return;
    if (this.weight + weight > this.maxWeight) {
      this.entries.clear();
      this.weight = 0;
    }
    this.entries.set(key, entry);
    this.weight += weight;
  }
}
