/** Thrown, not returned, so that no `||` can absorb it. */
export class BudgetExceeded extends Error {}

/** What one request may spend. A unit is about one step of evaluation, one element built or a few bytes of text. */
export class Budget {
  constructor(private remaining: number) {}

  /** Call before the work is done or the value is built. */
  spend(units: number): void {
    this.remaining -= units;
    if (this.remaining < 0) throw new BudgetExceeded();
  }

  /** Pays for reading this many characters or bytes. */
  spendOnText(length: number): void {
    if (length >= 16) this.spend(Math.floor(length / 16));
  }

  /** Pays for text in a result, which the host has to hold and encode in full however much of it is shared. */
  spendOnOutput(length: number): void {
    this.spend(length >> 1);
  }

  /** Pays for hashing and sorting a new key. V8 hashes a very long one by its length alone, so those all collide. */
  spendOnKey(length: number): void {
    this.spend(length > 16_383 ? 12 * length : length >> 2);
  }
}
