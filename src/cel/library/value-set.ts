import type { Budget } from "../budget";
import { equals } from "../compare";
import { saltDouble } from "../hashing";
import { keysOf } from "../map-keys";
import { kindName } from "../type-of";
import { CelMap, Duration, isList, Timestamp, Uint, type Value } from "../values";
import { textCost } from "./costs";
import { fingerprint } from "./fingerprint";

const LOOKUP_COST = 7;
const INSERT_COST = 14;
const COMPARISON_COST = 3;
/** How much of a string decides its bucket. V8 does not hash the content of very long ones. */
const SAMPLE_LENGTH = 1024;

/** A bucket with more members is split by their fingerprints, which are slower to take but tell nearly all apart. */
const MAX_BUCKET_SIZE = 32;
/** Values that were too large for a fingerprint stay together, until there are this many times as many. */
const GROWTH = 4;
/** A fingerprint may read this many values for each comparison that it saves. */
const ROOM_PER_MEMBER = 2;

type BucketKey = string | number | bigint;
type Buckets = Map<BucketKey, Value[] | Buckets>;

/** Where a value belongs. `members` is undefined when no value is there yet. */
interface Place {
  readonly buckets: Buckets;
  readonly key: BucketKey;
  readonly members: Value[] | undefined;
  readonly maxSize: number;
}

/** A set under CEL's `==`, so that `distinct` and `sets` need not compare every pair. */
export class ValueSet {
  private readonly buckets: Buckets = new Map();

  constructor(private readonly budget: Budget) {}

  has(value: Value): boolean {
    return this.holds(this.placeOf(value).members, value);
  }

  /** Whether the value was new. */
  add(value: Value): boolean {
    const { buckets, key, members, maxSize } = this.placeOf(value);
    if (this.holds(members, value)) return false;
    this.budget.spend(INSERT_COST);
    if (!members) buckets.set(key, [value]);
    else if (members.push(value) > maxSize) buckets.set(key, this.split(members, maxSize));
    return true;
  }

  private placeOf(value: Value): Place {
    let { buckets } = this;
    let key = this.bucketOf(value);
    for (let maxSize = MAX_BUCKET_SIZE; ; maxSize *= GROWTH) {
      const found = buckets.get(key);
      if (!(found instanceof Map)) return { buckets, key, members: found, maxSize };
      buckets = found;
      key = this.splitKeyOf(value, maxSize);
    }
  }

  private split(members: readonly Value[], maxSize: number): Buckets {
    const buckets = new Map<BucketKey, Value[]>();
    for (const member of members) {
      const key = this.splitKeyOf(member, maxSize);
      const others = buckets.get(key);
      if (others) others.push(member);
      else buckets.set(key, [member]);
    }
    return buckets;
  }

  private splitKeyOf(value: Value, maxSize: number): BucketKey {
    return saltDouble(fingerprint(this.budget, value, maxSize * ROOM_PER_MEMBER));
  }

  private holds(bucket: readonly Value[] | undefined, value: Value): boolean {
    if (!bucket) return false;
    this.budget.spend(bucket.length * COMPARISON_COST);
    return bucket.some((member) => equals(value, member, this.budget));
  }

  /** Equal values share a bucket. A list or a map is told apart by the scalars that it holds, in any order. */
  private bucketOf(value: Value): BucketKey {
    const inner = value instanceof CelMap ? keysOf(value, this.budget).map((key) => value.get(key) ?? null) : value;
    if (!isList(inner)) {
      const sample = this.sample(inner);
      return typeof sample === "number" ? saltDouble(sample) : sample;
    }
    this.budget.spend(inner.length * (LOOKUP_COST + Math.log2(inner.length + 1)));
    const samples = inner.map((element) => String(this.sample(element)));
    return samples.sort().join().slice(0, SAMPLE_LENGTH);
  }

  private sample(value: Value): string | number {
    this.budget.spend(LOOKUP_COST);
    if (typeof value === "string") {
      this.budget.spend(textCost(Math.min(value.length, SAMPLE_LENGTH)));
      return value.slice(0, SAMPLE_LENGTH);
    }
    if (typeof value !== "object") return Number(value);
    if (value instanceof Uint) return Number(value.value);
    if (value instanceof Timestamp) return Number(value.epochNanos);
    return value instanceof Duration ? Number(value.nanos) : kindName(value);
  }
}
