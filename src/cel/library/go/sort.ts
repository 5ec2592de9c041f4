/**
 * Sorts in place, and leaves equal items in the order that Go's `sort.Slice` does. That sort is not stable for more
 * than twelve items, but it is deterministic. With any other steps, `sortBy` would order equal keys differently from
 * function-kro. The algorithm is Orson Peters' pattern-defeating quicksort; see NOTICE.
 */
export function goSort<Element>(items: Element[], isLess: (a: Element, b: Element) => boolean): void {
  new Sorter(items, isLess).sort(0, items.length, bitLength(items.length));
}

const LONGEST_INSERTION_SORT = 12;
/** A range of this length takes its pivot from nine samples instead of three, and is repaired if nearly sorted. */
const LONG_RANGE = 50;
/** Nine samples take four medians of three comparisons each. If all are inverted, the range probably descends. */
const ALL_SAMPLES_INVERTED = 12;
const MAX_REPAIRS = 5;

function bitLength(value: number): number {
  return 32 - Math.clz32(value);
}

/** Every range runs from `start` up to, but not including, `end`. */
class Sorter<Element> {
  /** How many of the pairs sampled for the last pivot were out of order. */
  private inversions = 0;

  constructor(
    private readonly items: Element[],
    private readonly isLess: (a: Element, b: Element) => boolean,
  ) {}

  /** Sorts the smaller side of each partition by recursion and the larger in the loop, which bounds the stack. */
  sort(start: number, end: number, badPivotsLeft: number): void {
    let balanced = true;
    let partitioned = true;
    while (end - start > LONGEST_INSERTION_SORT) {
      if (badPivotsLeft === 0) return this.heapSort(start, end);
      if (!balanced) {
        this.scatter(start, end);
        badPivotsLeft--;
      }
      const { pivot, ascending } = this.choosePivot(start, end);
      if (balanced && partitioned && ascending && this.finishNearlySorted(start, end)) return;
      // The item before the range is an earlier pivot. If this pivot equals it, nothing in the range is smaller.
      if (start > 0 && !this.less(start - 1, pivot)) {
        start = this.skipEqual(start, end, pivot);
        continue;
      }
      const { middle, moved } = this.partition(start, end, pivot);
      partitioned = !moved;
      // A pivot is bad when it leaves less than an eighth on one side.
      balanced = Math.min(middle - start, end - middle) >= (end - start) >> 3;
      if (middle - start < end - middle) {
        this.sort(start, middle, badPivotsLeft);
        start = middle + 1;
      } else {
        this.sort(middle + 1, end, badPivotsLeft);
        end = middle;
      }
    }
    for (let next = start + 1; next < end; next++) this.sink(next, start);
  }

  private less(i: number, j: number): boolean {
    return this.isLess(this.items[i] as Element, this.items[j] as Element);
  }

  private swap(i: number, j: number): void {
    const item = this.items[i] as Element;
    this.items[i] = this.items[j] as Element;
    this.items[j] = item;
  }

  /** Moves an item towards `floor` for as long as it is less than the one before it. */
  private sink(from: number, floor: number): void {
    for (let at = from; at > floor && this.less(at, at - 1); at--) this.swap(at, at - 1);
  }

  /** Gives the median of some samples, and whether they ascend. A range whose samples all descend is reversed first. */
  private choosePivot(start: number, end: number): { pivot: number; ascending: boolean } {
    const quarter = (end - start) >> 2;
    const sample = (at: number): number => (end - start >= LONG_RANGE ? this.median(at - 1, at, at + 1) : at);
    this.inversions = 0;
    const pivot = this.median(sample(start + quarter), sample(start + 2 * quarter), sample(start + 3 * quarter));
    if (this.inversions < ALL_SAMPLES_INVERTED) return { pivot, ascending: this.inversions === 0 };
    for (let i = start, j = end - 1; i < j; i++, j--) this.swap(i, j);
    return { pivot: end - 1 - (pivot - start), ascending: true };
  }

  private median(a: number, b: number, c: number): number {
    const isInverted = this.inverted(a, b);
    const low = isInverted ? b : a;
    const high = isInverted ? a : b;
    const middle = this.inverted(high, c) ? c : high;
    return this.inverted(low, middle) ? low : middle;
  }

  private inverted(i: number, j: number): boolean {
    const inverted = this.less(j, i);
    if (inverted) this.inversions++;
    return inverted;
  }

  /** Whether the range is sorted, after moving at most a few misplaced items. */
  private finishNearlySorted(start: number, end: number): boolean {
    let at = start + 1;
    for (let repairs = 0; repairs < MAX_REPAIRS; repairs++) {
      while (at < end && !this.less(at, at - 1)) at++;
      if (at === end) return true;
      if (end - start < LONG_RANGE) return false;
      this.swap(at, at - 1);
      if (at - start >= 2) this.sink(at - 1, 0);
      for (let next = at + 1; next < end && this.less(next, next - 1); next++) this.swap(next, next - 1);
    }
    return false;
  }

  /** Puts the smaller items before the pivot. Gives the pivot's new position, and whether any other item had to move. */
  private partition(start: number, end: number, pivot: number): { middle: number; moved: boolean } {
    this.swap(start, pivot);
    let moved = false;
    for (let i = start + 1, j = end - 1; ; moved = true) {
      while (i <= j && this.less(i, start)) i++;
      while (i <= j && !this.less(j, start)) j--;
      if (i > j) {
        this.swap(j, start);
        return { middle: j, moved };
      }
      this.swap(i++, j--);
    }
  }

  /** Gathers the items that equal the pivot at the front, and gives the start of the rest. */
  private skipEqual(start: number, end: number, pivot: number): number {
    this.swap(start, pivot);
    for (let i = start + 1, j = end - 1; ;) {
      while (i <= j && !this.less(start, i)) i++;
      while (i <= j && this.less(start, j)) j--;
      if (i > j) return i;
      this.swap(i++, j--);
    }
  }

  /**
   * Breaks up a pattern that gives bad pivots, by swapping three items in the middle with pseudo-random others. The
   * xorshift generator is seeded with the length, so the result is always the same.
   */
  private scatter(start: number, end: number): void {
    const length = end - start;
    let random = BigInt(length);
    for (let step = -1; step <= 1; step++) {
      random = BigInt.asUintN(64, random ^ (random << 13n));
      random ^= random >> 7n;
      random = BigInt.asUintN(64, random ^ (random << 17n));
      const other = Number(BigInt.asUintN(bitLength(length), random)) % length;
      this.swap(start + (length >> 2) * 2 + step, start + other);
    }
  }

  private heapSort(start: number, end: number): void {
    const size = end - start;
    for (let root = (size - 1) >> 1; root >= 0; root--) this.siftDown(start, root, size);
    for (let last = size - 1; last >= 0; last--) {
      this.swap(start, start + last);
      this.siftDown(start, 0, last);
    }
  }

  private siftDown(base: number, root: number, size: number): void {
    for (let child = 2 * root + 1; child < size; root = child, child = 2 * root + 1) {
      if (child + 1 < size && this.less(base + child, base + child + 1)) child++;
      if (!this.less(base + root, base + child)) return;
      this.swap(base + root, base + child);
    }
  }
}
