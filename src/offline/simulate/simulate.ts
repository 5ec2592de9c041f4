import { isDeepStrictEqual } from "node:util";
import type { LiveResource } from "../../engine";
import { tracesOf, type FieldRead, type Plan } from "../../graph";
import { listAt, merged, type JsonObject } from "../../json";
import { kindOf } from "../../kube";
import { afterApplying } from "../pipeline/cluster";
import type { ReconcileInputs } from "../pipeline/inputs";
import { withConditions } from "../pipeline/objects";
import { leavesReadinessToSkippedStep, reconcile, withNested, type Reconciled } from "../pipeline/reconcile";
import { ranOtherFunctions, type Fatal } from "../pipeline/runner";
import { condition } from "../pipeline/xr";
import { fakeText, withFakeStatus, type FieldNeed } from "./fake-status";

export interface Simulation {
  readonly result: Reconciled | Fatal;
  readonly reconciles: number;
  /** False for a graph that feeds on its own output. */
  readonly isSettled: boolean;
}

/** Each reconcile renders at least one more node. This many more are allowed, so that the status can catch up. */
const SPARE_RECONCILES = 10;
/** A function may add a resource in every reconcile. */
const MAX_OTHER_NODES = 100;

/** Reconciles until nothing changes, and between reconciles gives each resource a fake, healthy status. */
export async function simulate(start: ReconcileInputs, earlier?: Reconciled): Promise<Simulation> {
  let inputs = start;
  let before = earlier;
  for (let reconciles = 1; ; reconciles++) {
    const result = await reconcile(inputs);
    if (result.kind === "fatal") return { result, reconciles, isSettled: true };
    const next = withControllers(afterApplying(inputs, result, before), result);
    const isSettled = isDeepStrictEqual(stateOf(next), stateOf(inputs));
    const limit = withNested(result).reduce((sum, one) => sum + nodeCount(one) + SPARE_RECONCILES, 0);
    if (isSettled || reconciles >= limit) return { result, reconciles, isSettled };
    inputs = next;
    before = result;
  }
}

function stateOf({ live, xr, nested }: ReconcileInputs): unknown {
  return [live, xr, [...nested.values()].map(stateOf)];
}

/** Another function's nodes are not known, so its resources stand for them. */
function nodeCount({ run, composed }: Reconciled): number {
  const ofOthers = ranOtherFunctions(run) ? Math.min(composed.size, MAX_OTHER_NODES) : 0;
  return run.graphs.reduce((sum, { plan }) => sum + plan.nodes.length, ofOthers);
}

/** Does the controllers' part: each live resource gets the status and the connection details that the graph reads. */
export function withControllers(inputs: ReconcileInputs, { run, nested }: Reconciled): ReconcileInputs {
  const needsByStep = run.graphs.map(({ plan }) => fieldNeedsOf(plan));
  const advance = (key: string, { resource, connectionDetails }: LiveResource): LiveResource => {
    const needs = (prefix: string): FieldNeed[] =>
      run.graphs.flatMap(
        ({ evaluation }, step) => needsByStep[step]?.get(`${prefix}${evaluation.outcomes.get(key)?.id}`) ?? [],
      );
    const byKey = needsByStep.flatMap((step) => step.get(`key:${key}`) ?? []);
    const kind = kindOf(resource);
    const details = needs("details:").flatMap(({ path: [name] }) =>
      name ? [[name, Buffer.from(fakeText(name, resource))] as const] : [],
    );
    // Connection details from a Secret that the user gave win over the fake ones.
    return {
      resource: inputs.nested.has(key)
        ? asNestedXr(resource, nested.get(key))
        : withFakeStatus(resource, kind && inputs.schemas(kind), [...needs(""), ...byKey]),
      connectionDetails: new Map([...details, ...(connectionDetails ?? [])]),
    };
  };
  const advanceNested = (key: string, inner: ReconcileInputs): ReconcileInputs => {
    const reconciled = nested.get(key);
    return reconciled ? withControllers(inner, reconciled) : inner;
  };
  return {
    ...inputs,
    live: new Map([...inputs.live].map(([key, live]) => [key, advance(key, live)])),
    nested: new Map([...inputs.nested].map(([key, inner]) => [key, advanceNested(key, inner)])),
  };
}

/** Its own Composition writes its status. A skipped function-auto-ready would call it ready, since all else is healthy. */
function asNestedXr(xr: JsonObject, reconciled: Reconciled | undefined): JsonObject {
  if (!reconciled || !leavesReadinessToSkippedStep(reconciled)) return xr;
  const conditions = withConditions(listAt(xr, "status", "conditions"), [condition("Ready", "True", "Available")]);
  return merged(xr, { status: { conditions } });
}

const knownNeeds = new WeakMap<Plan, Map<string, FieldNeed[]>>();

/** The fields that a graph reads: by a node's id, by `details:<id>`, and by `key:<key>` for `runtime.observed`. */
function fieldNeedsOf(plan: Plan): Map<string, FieldNeed[]> {
  const known = knownNeeds.get(plan);
  if (known) return known;
  const needs = new Map<string, FieldNeed[]>();
  knownNeeds.set(plan, needs);
  const readyWhen = new Set(plan.nodes.flatMap((node) => ("readyWhen" in node ? node.readyWhen : [])));
  for (const [expression, reads] of tracesOf(plan).reads) {
    for (const read of reads) {
      const [root, skipped] = rootOf(read);
      const { path, needed, satisfyingValue, takes } = read;
      // A whole collection says nothing about the fields of its items.
      if (skipped > 0 && path.length <= skipped) continue;
      const ofRoot = needs.get(root) ?? [];
      needs.set(root, ofRoot);
      ofRoot.push({
        path: path.slice(skipped),
        needed: needed - skipped,
        satisfyingValue,
        takes,
        decides: readyWhen.has(expression),
      });
    }
  }
  return needs;
}

/** The name under which a read is filed, and how many steps of its path only lead to the object that is read. */
function rootOf({ root, path }: FieldRead): [string, number] {
  if (root === "runtime" && path[0] === "observed" && path[1] === "resources") return [`key:${path[2]}`, 3];
  return [root, path[0] === null ? 1 : 0];
}
