import { LRUCache } from "lru-cache";
import type { Evaluated } from "../../engine";
import { digestOf, textAt, valueAt } from "../../json";
import { identityOf } from "../../kube";
import type { Call } from "../call";

const MAX_COMPOSITES = 20_000;

/**
 * A cached plan may rest on a schema that has since changed, so it may delete nothing by itself. But a resource that this
 * step leaves out may be one that a later step composes, and then it is left out in every reconcile. So a cached plan may
 * repeat what was decided with fresh schemas, for the same objects and the same spec of the XR.
 */
export class ConfirmedDeletions {
  /** By step and XR, a digest of the last decision. With `max`, the cache would allocate all its room at the start. */
  private readonly decisions = new LRUCache<string, string>({ maxSize: MAX_COMPOSITES, sizeCalculation: () => 1 });

  /** Takes note of an evaluation with fresh schemas. */
  confirm(call: Call, evaluation: Evaluated): void {
    const decision = decisionOf(call, evaluation);
    if (decision === undefined) this.decisions.delete(subjectOf(call));
    else this.decisions.set(subjectOf(call), decision);
  }

  /** Whether an evaluation deletes nothing, or just what was confirmed. */
  allows(call: Call, evaluation: Evaluated): boolean {
    const decision = decisionOf(call, evaluation);
    return decision === undefined || decision === this.decisions.get(subjectOf(call));
  }
}

function subjectOf({ digest, composite }: Call): string {
  return digestOf([digest, identityOf(composite)]);
}

function decisionOf({ composite, live }: Call, { outcomes }: Evaluated): string | undefined {
  const unwanted: string[] = [];
  for (const [key, { kind }] of outcomes) if (kind === "unwanted") unwanted.push(key);
  if (unwanted.length === 0) return undefined;
  const objects = unwanted.sort().map((key) => [key, textAt(live.get(key)?.resource, "metadata", "uid") ?? ""]);
  return digestOf([objects, valueAt(composite, "spec") ?? null]);
}
