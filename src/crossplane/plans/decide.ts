import {
  evaluateInCluster,
  prefetchRefs,
  type Evaluated,
  type Evaluation,
  type EarlierResource,
  type Snapshot,
} from "../../engine";
import type { Diagnostic, Limits, Plan } from "../../graph";
import type { Call } from "../call";
import type { PlanCache } from "./cache";
import { Planning } from "./planning";
import { RequirementTracker } from "./requirements";

/** What one call comes to. */
export type Decision = { readonly tracker: RequirementTracker; readonly planCache: "hit" | "miss" } & (
  | { readonly kind: "evaluated"; readonly plan: Plan; readonly evaluation: Evaluated }
  | { readonly kind: "failed"; readonly diagnostics: readonly Diagnostic[] }
  /** Nothing can be decided until the schemas come. */
  | { readonly kind: "fetching" }
);

/**
 * Refs that are chained this deep use up most of the loop's calls. A replica without the plan that got one of the later
 * calls would have none left to fetch schemas in, so such a graph always asks for its schemas from the start.
 */
export const DEEP_CHAIN = 3;

export function decide(call: Call, cache: PlanCache, limits: Limits, budget: number): Decision {
  const tracker = new RequirementTracker(call);
  const cached = cache.take(call.digest);
  // Once any replica has asked for schemas, every replica must act as if it had no plan, or the loop might not settle.
  if (cached && !cached.refresh && !tracker.carriesSchemas && cached.plan.refDepth < DEEP_CHAIN) {
    const { plan } = cached;
    // A failure here leads to a second try with fresh schemas. Half the budget keeps a runaway from getting it all twice.
    const evaluation = evaluateInCluster(plan, snapshotOf(call, tracker), budget / 2);
    if (isHarmless(evaluation)) return { kind: "evaluated", plan, evaluation, tracker, planCache: "hit" };
  }
  return decideAfresh(call, cache, limits, budget, cached?.plan);
}

/** A cached plan may rest on a schema that has since changed, so it may neither fail the step nor delete anything. */
function isHarmless(evaluation: Evaluation): evaluation is Evaluated {
  if (evaluation.kind === "failed") return false;
  for (const { kind } of evaluation.outcomes.values()) if (kind === "unwanted") return false;
  return true;
}

function decideAfresh(call: Call, cache: PlanCache, limits: Limits, budget: number, stale: Plan | undefined): Decision {
  const tracker = new RequirementTracker(call);
  const base = { tracker, planCache: "miss" } as const;
  const planning = new Planning(call, tracker, limits);
  // Crossplane 1.14 calls only once, so there the graph must run without schemas. A cached plan proves a later release.
  if (!planning.isComplete && (stale !== undefined || !tracker.mayBeOnlyCall)) {
    const untyped = planning.mayFetchObjects ? planning.compile(cache) : undefined;
    if (untyped?.kind === "compiled") {
      // Asking for an object of a kind that is not served fails the reconcile. If there are rounds to spare, find out first.
      if (untyped.plan.refDepth < DEEP_CHAIN) tracker.avoidKindsInDoubt();
      prefetchRefs(untyped.plan, snapshotOf(call, tracker));
    }
    tracker.repeatSchemasOfHeld();
    return { ...base, kind: "fetching" };
  }
  const compiled = planning.compile(cache);
  if (compiled.kind === "invalid") return { ...base, kind: "failed", diagnostics: compiled.diagnostics };
  const evaluation = evaluateInCluster(compiled.plan, snapshotOf(call, tracker), budget);
  return evaluation.kind === "failed"
    ? { ...base, ...evaluation }
    : { ...base, kind: "evaluated", plan: compiled.plan, evaluation };
}

export function snapshotOf({ request, composite, live, context }: Call, tracker: RequirementTracker): Snapshot {
  const held = new Set(context.held);
  const masked = new Set(context.masked);
  const provisional = new Set(context.provisional);
  const resources = new Map<string, EarlierResource>();
  // Sorted, since the order in which resources wait or fail must not depend on the order in which they arrive.
  for (const key of [...request.desired.resources.keys()].sort()) {
    resources.set(key, {
      resource: request.desired.resources.get(key)?.resource ?? {},
      targeted: held.has(key) ? "never" : undefined,
      secretKey: masked.has(key),
      secrets: context.secretFields.get(key),
      provisional: provisional.has(key),
    });
  }
  const { resource, connectionDetails = new Map() } = request.desired.composite ?? {};
  const { awaitedDetail, undecided, contextAwaitsResource } = context;
  return {
    composite,
    context: context.visible,
    live,
    earlier: { composite: resource, connectionDetails, awaitedDetail, undecided, contextAwaitsResource, resources },
    find: (query) => tracker.find(query),
    isUnserved: (kind) => tracker.isUnserved(kind),
  };
}
