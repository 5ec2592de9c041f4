import { LRUCache } from "lru-cache";
import { jsonEquals, type JsonObject } from "../cel/json";
import type { Plan } from "../graph/plan";
import { heapBytes } from "./heap-bytes";

const MAX_PLANS = 500;
/** By the estimate that `store` is given. */
const MAX_BYTES = 32 * 1024 * 1024;

interface Entry {
  readonly plan: Plan;
  readonly compiledAt: number;
  /** Some reconcile has been told to fetch the schemas again. */
  refreshing: boolean;
}

export interface Cached {
  readonly plan: Plan;
  /** This call should fetch the schemas again. Until they come, the plan may still tell it which refs to fetch. */
  readonly refresh: boolean;
}

/** Compiled plans by the digest of their input. While a plan is here, its schemas need not be asked for. */
export class PlanCache {
  private readonly entries = new LRUCache<string, Entry>({ max: MAX_PLANS, maxSize: MAX_BYTES });
  /** The latest of each kind. */
  private readonly schemas = new LRUCache<string, JsonObject>({ maxSize: MAX_BYTES / 2 });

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

  /** A plan keeps its schemas, so plans that use the same kind get one copy. `addedBytes` is 0 for a copy that is kept already. */
  share(kind: string, schema: JsonObject): { schema: JsonObject; addedBytes: number } {
    if (this.ttlMs === 0) return { schema, addedBytes: 0 };
    const known = this.schemas.get(kind);
    if (known !== undefined && jsonEquals(known, schema)) return { schema: known, addedBytes: 0 };
    const addedBytes = heapBytes(schema);
    this.schemas.set(kind, schema, { size: addedBytes });
    return { schema, addedBytes };
  }

  store(digest: string, plan: Plan, size: number): void {
    if (this.ttlMs > 0) this.entries.set(digest, { plan, compiledAt: this.now(), refreshing: false }, { size });
  }

  drop(digest: string): void {
    this.entries.delete(digest);
  }
}
