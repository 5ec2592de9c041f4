import {
  evaluate,
  prefetchRefs,
  type Evaluated,
  type Evaluation,
  type PreviousStepResource,
  type Snapshot,
} from "../../engine";
import type { Diagnostic, Limits, Plan } from "../../graph";
import type { Call } from "../call";
import type { PlanCache } from "./cache";
import { Planning } from "./planning";
import { RequirementTracker } from "./requirements";

/** What one call comes to. */
export type Decision = { readonly asking: RequirementTracker; readonly planCache: "hit" | "miss" } & (
  | { readonly kind: "evaluated"; readonly plan: Plan; readonly evaluation: Evaluated }
  | { readonly kind: "failed"; readonly diagnostics: readonly Diagnostic[] }
  /** Nothing can be decided until the schemas come. */
  | { readonly kind: "fetching" }
);

/** With refs chained this deep, a cold replica that joins the loop late would run out of rounds to fetch schemas in. */
const DEEP_CHAIN = 3;

export function decide(call: Call, cache: PlanCache, limits: Limits, budget: number): Decision {
  const asking = new RequirementTracker(call);
  const cached = cache.take(call.digest);
  // Once any replica has asked for schemas, every replica must do just what a cold one would, or the loop might not settle.
  if (cached && !cached.refresh && !asking.carriesSchemas && cached.plan.refDepth < DEEP_CHAIN) {
    const { plan } = cached;
    // Running out only means a second try with fresh schemas, so a runaway should not get the whole budget twice.
    const evaluation = evaluate(plan, snapshotOf(call, asking), budget / 2);
    if (isHarmless(evaluation)) return { kind: "evaluated", plan, evaluation, asking, planCache: "hit" };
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
  const asking = new RequirementTracker(call);
  const base = { asking, planCache: "miss" } as const;
  const planning = new Planning(call, asking, limits);
  // 1.14 never sends a schema, so there is never a plan in the cache.
  if (!planning.isComplete && (stale !== undefined || !asking.mayBeOnlyCall)) {
    const rough = planning.hasRefs ? planning.compile(cache) : undefined;
    if (rough?.kind === "compiled") prefetchRefs(rough.plan, snapshotOf(call, asking));
    return { ...base, kind: "fetching" };
  }
  const compiled = planning.compile(cache);
  if (compiled.kind === "invalid") return { ...base, kind: "failed", diagnostics: compiled.diagnostics };
  const evaluation = evaluate(compiled.plan, snapshotOf(call, asking), budget);
  return evaluation.kind === "failed"
    ? { ...base, ...evaluation }
    : { ...base, kind: "evaluated", plan: compiled.plan, evaluation };
}

export function snapshotOf({ request, composite, live, context }: Call, asking: RequirementTracker): Snapshot {
  const [held, masked] = [new Set(context.held), new Set(context.masked)];
  const resources = new Map<string, PreviousStepResource>();
  // Sorted, since the order in which resources wait or fail must not depend on the order in which they arrive.
  for (const key of [...request.desired.resources.keys()].sort()) {
    resources.set(key, {
      resource: request.desired.resources.get(key)?.resource ?? {},
      targeted: held.has(key) ? "never" : undefined,
      secretKey: masked.has(key),
    });
  }
  const { resource, connectionDetails = new Map() } = request.desired.composite ?? {};
  const earlier = { composite: resource, connectionDetails, awaitedDetail: context.awaitedDetail, resources };
  return { cluster: true, composite, context: context.visible, live, earlier, find: (query) => asking.find(query) };
}
