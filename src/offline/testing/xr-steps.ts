// The steps of a test with an XR.
import type { LiveResource } from "../../engine";
import { isJsonObject, patched, valueAt, type Json, type JsonObject } from "../../json";
import { documentsOf, type Located } from "../files/documents";
import { followingNested } from "../fleet/dump";
import { judgeNested, judgeReconciled } from "../judging/reconciled";
import { afterApplying } from "../pipeline/cluster";
import { renderedDocuments } from "../pipeline/documents";
import { reconcileInputsOf, type ReconcileInputs } from "../pipeline/inputs";
import { reconcile, withNested, type Reconciled } from "../pipeline/reconcile";
import { simulate } from "../simulate/simulate";
import { assertionVariables } from "./assertions";
import {
  contentsOf,
  fatalOutcome,
  objectsIn,
  requiredBy,
  type SharedInputs,
  type StepRunner,
  type TestRun,
} from "./step-runner";
import type { Test, TestStep } from "./test-schema";

/** Runs the pipeline as Crossplane would, and between steps applies what it rendered. */
export function xrStepRunner(test: Located<Json>, shared: SharedInputs, run: TestRun): StepRunner {
  run.coverage.expect(shared.composition);
  const observed = objectsIn(test.at("observedResources"));
  const required = requiredBy(test);
  const context = ((test.value as Test).context ?? {}) as JsonObject;
  const files = { ...shared, xr: contentsOf(test.at("xr")), observed, required, context };
  let inputs = followingNested(reconcileInputsOf(files, run.warn), files);
  let before: Reconciled | undefined;
  let isSimulated = false;
  const xrPatches: Located<Json>[] = [];
  return async (step) => {
    const simulates = (step.value as TestStep).simulate === true;
    inputs = withStepPatches(inputs, step);
    const result = simulates ? (await simulate(inputs, before)).result : await reconcile(inputs);
    isSimulated ||= simulates;
    xrPatches.push(step.at("xr"));
    if (result.kind === "fatal") return fatalOutcome(result);
    for (const one of withNested(result)) run.coverage.note(one);
    const findings = [
      ...judgeReconciled(result, { start: inputs, isSimulated, before, xrPatches }),
      ...judgeNested(result, isSimulated),
    ];
    inputs = afterApplying(result.inputs, result, before);
    before = result;
    // Details may be given in the step that makes their resource, so only now is a key known to be wrong.
    for (const key of Object.keys((step.value as TestStep).connectionDetails ?? {})) {
      liveAt(inputs.live, key, step.at("connectionDetails", key));
    }
    return {
      kind: "output",
      variables: assertionVariables(result),
      documents: renderedDocuments(result, {}),
      readSnapshot: documentsOf,
      findings,
    };
  };
}

/** Applies a step's patches to the XR, to the live resources and to their connection details. */
function withStepPatches(start: ReconcileInputs, step: Located<Json>): ReconcileInputs {
  const { xr, resources, connectionDetails } = step.value as TestStep;
  let inputs = start;
  for (const [key, patch] of Object.entries(resources ?? {})) {
    inputs = withResourcePatch(inputs, key, patch as Json, step.at("resources", key));
  }
  const live = new Map(inputs.live);
  const { givenDetails } = inputs;
  // A null also removes the details that an earlier step's simulation made up.
  for (const [key, patch] of Object.entries(connectionDetails ?? {})) {
    const old = live.get(key);
    const kept = [...(old?.connectionDetails ?? [])].filter(([name]) => patch && valueAt(patch, name) !== null);
    if (old) live.set(key, { ...old, connectionDetails: new Map(kept) });
  }
  return {
    ...inputs,
    live,
    givenDetails: patched(givenDetails, connectionDetails ?? {}),
    xr: inputs.defaulted(patched(inputs.xr, (xr ?? {}) as JsonObject)),
  };
}

/** A key that is not live may be that of a nested XR, a slash, and a key inside that XR. */
function withResourcePatch(inputs: ReconcileInputs, key: string, patch: Json, place: Located<Json>): ReconcileInputs {
  const [outer, inner] = [...inputs.nested].find(([outer]) => key.startsWith(`${outer}/`)) ?? [];
  if (outer !== undefined && inner && !inputs.live.has(key)) {
    const changed = withResourcePatch(inner, key.slice(outer.length + 1), patch, place);
    return { ...inputs, nested: new Map(inputs.nested).set(outer, changed) };
  }
  const live = new Map(inputs.live);
  const old = liveAt(live, key, place);
  if (isJsonObject(patch)) {
    return { ...inputs, live: live.set(key, { ...old, resource: patched(old.resource, patch) }) };
  }
  live.delete(key);
  return { ...inputs, live, givenDetails: patched(inputs.givenDetails, { [key]: null }) };
}

/** `place` is where a step names the key. */
function liveAt(live: ReconcileInputs["live"], key: string, place: Located<Json>): LiveResource {
  const found = live.get(key);
  if (found) return found;
  const keys = live.size > 0 ? `The keys are ${[...live.keys()].join(", ")}.` : "None exists until a step has run.";
  throw place.error(`No live resource has the key "${key}". ${keys}`);
}
