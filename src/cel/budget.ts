import { LONGEST_HASHED_KEY } from "../basics";

const CHARACTERS_READ_PER_UNIT = 16;
const OUTPUT_CHARACTERS_PER_UNIT = 2;
const KEY_CHARACTERS_PER_UNIT = 4;
const COLLIDING_KEY_CHARACTER_COST = 12;

/** Text takes twice as much memory for its units as other values do, so holding more than this of it costs extra. */
const FREELY_HELD_BYTES = 32 * 1024 * 1024;
const HELD_BYTES_PER_UNIT = 16;
/** V8 may store any text, even ASCII, in two bytes for each character. */
export const BYTES_PER_CHARACTER = 2;

/** This is thrown instead of returned as a fault, because `||` and `&&` may ignore a fault. */
export class BudgetExceeded extends Error {}

/** What one request may spend. A unit is about one step of evaluation, one element built or a few bytes of text. */
export class Budget {
  /** The bytes of text that the running expressions have built and may still use. */
  held = 0;
  /** How many expressions are running. One may start another, by calling a function or reading a variable. */
  running = 0;
  /** How many were running when the stack filled, until that has been made a fault. */
  runningAtOverflow: number | undefined = undefined;
  /** The bytes that finished expressions have handed to the host, which may keep them to the end. */
  private handedOver = 0;
  /** The units that are set aside for both. Unlike a charge, they come back when the text is released. */
  private deposit = 0;

  constructor(public remaining: number) {}

  /** Call before the work is done or the value is built. */
  spend(units: number): void {
    this.remaining -= units;
    if (this.remaining < 0) throw new BudgetExceeded();
  }

  /** Pays for work that can be left undone, if enough is left. */
  trySpend(units: number): boolean {
    if (units > this.remaining) return false;
    this.remaining -= units;
    return true;
  }

  /** Pays for reading this many characters or bytes. */
  spendOnText(length: number): void {
    if (length >= CHARACTERS_READ_PER_UNIT) this.spend(Math.floor(length / CHARACTERS_READ_PER_UNIT));
  }

  /** Pays for text in a result. The host has to encode each copy in full, even if they all share one string here. */
  spendOnOutput(length: number): void {
    this.spend(Math.floor(length / OUTPUT_CHARACTERS_PER_UNIT));
  }

  /** Pays for hashing and sorting a new key of a map. */
  spendOnKey(length: number): void {
    if (length > LONGEST_HASHED_KEY) this.spend(length * COLLIDING_KEY_CHARACTER_COST);
    else this.spend(Math.floor(length / KEY_CHARACTERS_PER_UNIT));
  }

  /** Call before building text of this length, besides paying for the work. */
  holdText(length: number): void {
    this.holdBytes(length * BYTES_PER_CHARACTER);
  }

  holdBytes(count: number): void {
    this.held += count;
    if (this.held + this.handedOver > FREELY_HELD_BYTES) this.adjustDeposit();
  }

  /** Nothing can use the text any more that was built since `held` had this value. */
  release(heldBefore: number): void {
    this.held = heldBefore;
    if (this.deposit > 0) this.adjustDeposit();
  }

  /** The text that was built since `held` had this value is never released. */
  handOver(heldBefore: number): void {
    this.handedOver += this.held - heldBefore;
    this.held = heldBefore;
  }

  private adjustDeposit(): void {
    const before = this.deposit;
    this.deposit = Math.floor(Math.max(this.held + this.handedOver - FREELY_HELD_BYTES, 0) / HELD_BYTES_PER_UNIT);
    this.spend(this.deposit - before);
  }
}
