import type { Budget } from "../budget";
import { equals, keysOf } from "../compare";
import { kindName } from "../type-of";
import { CelMap, Duration, isList, Timestamp, Uint, type Value } from "../values";
import { textCost } from "./costs";

const LOOKUP_COST = 7;
const INSERT_COST = 14;
const COMPARISON_COST = 3;
/** How much of a string decides its bucket. V8 does not hash the content of very long ones. */
const SAMPLE_LENGTH = 1024;

/** A set under CEL's `==`, so that `distinct` and `sets` need not compare every pair. */
export class ValueSet {
  private readonly buckets = new Map<string | number, Value[]>();

  constructor(private readonly budget: Budget) {}

  has(value: Value): boolean {
    return this.holds(this.buckets.get(this.bucketOf(value)), value);
  }

  /** Whether the value was new. */
  add(value: Value): boolean {
    const key = this.bucketOf(value);
    const bucket = this.buckets.get(key);
    if (this.holds(bucket, value)) return false;
    this.budget.spend(INSERT_COST);
    if (bucket) bucket.push(value);
    else this.buckets.set(key, [value]);
    return true;
  }

  private holds(bucket: readonly Value[] | undefined, value: Value): boolean {
    if (!bucket) return false;
    this.budget.spend(bucket.length * COMPARISON_COST);
    return bucket.some((member) => equals(value, member, this.budget));
  }

  /** Equal values share a bucket. A list or a map is told apart by the scalars that it holds, in any order. */
  private bucketOf(value: Value): string | number {
    const inner = value instanceof CelMap ? keysOf(value, this.budget).map((key) => value.get(key) ?? null) : value;
    if (!isList(inner)) return this.sample(inner);
    this.budget.spend(inner.length * (LOOKUP_COST + Math.log2(inner.length + 1)));
    const samples = inner.map((element) => this.sample(element));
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
