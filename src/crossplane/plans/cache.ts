import { LRUCache } from "lru-cache";
import type { Plan } from "../../graph";
import type { Json, JsonObject } from "../../json";

const MAX_PLANS = 500;
const MAX_BYTES = 24 * 1024 * 1024;

/** How much more memory a plan takes than its input. */
const COMPILED_GROWTH = 12;

interface CacheEntry {
  readonly plan: Plan;
  readonly compiledAt: number;
  /** Some reconcile has been told to fetch the schemas again. */
  refreshing: boolean;
}

interface Cached {
  readonly plan: Plan;
  /** This call should fetch the schemas again. Until they come, the plan may still tell it which refs to fetch. */
  readonly refresh: boolean;
}

/** Compiled plans by the digest of their input. While a plan is here, its schemas need not be asked for. */
export class PlanCache {
  private readonly entries = new LRUCache<string, CacheEntry>({ max: MAX_PLANS, maxSize: MAX_BYTES });
  private readonly counted = new WeakSet<JsonObject>();

  constructor(
    private readonly ttlMs: number,
    private readonly now: () => number,
  ) {}

  /**
   * One reconcile refreshes a stale plan while the others go on using it. The answer to its request may always reach
   * another replica, so at twice the age everyone stops.
   */
  take(digest: string): Cached | undefined {
    const entry = this.entries.get(digest);
    const age = this.now() - (entry?.compiledAt ?? -Infinity);
    if (entry === undefined || age >= 2 * this.ttlMs) return undefined;
    const refresh = age >= this.ttlMs && !entry.refreshing;
    entry.refreshing ||= refresh;
    return { plan: entry.plan, refresh };
  }

  /** A plan keeps its input and its schemas. The decoder shares equal schemas, so each counts once. */
  store(digest: string, plan: Plan, input: JsonObject, schemas: readonly JsonObject[]): void {
    if (this.ttlMs === 0) return;
    const added = schemas.filter((schema) => !this.counted.has(schema));
    for (const schema of added) this.counted.add(schema);
    const size = COMPILED_GROWTH * heapBytes(input) + heapBytes(added);
    this.entries.set(digest, { plan, compiledAt: this.now(), refreshing: false }, { size });
  }

  drop(digest: string): void {
    this.entries.delete(digest);
  }
}

/** An estimate of the memory that a value takes. */
function heapBytes(value: Json): number {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? 16 + value.length : 0;
  let bytes = 48;
  for (const key in value) bytes += 16 + heapBytes((value as JsonObject)[key] ?? null);
  return bytes;
}
