import { isBuiltInGroup, kindOf, nameOf } from "../kube";
import {
  asError,
  causesOf,
  graphWarnings,
  judgeNested,
  judgeReconciled,
  findingText,
  inWrittenOrder,
  reconcile,
  simulate,
  skippedSteps,
  skippingText,
  stepWarnings,
  waitingIn,
  withNested,
  type Fatal,
  type Finding,
  type Reconciled,
  type ReconcileInputs,
} from "../offline";
import type { ReconcileFlags } from "./flags/offline";
import type { Io } from "./io";
import { counted, paintFor, say } from "./terminal";

/**
 * Reconciles, or simulates, and reports every error and warning. Gives undefined if the pipeline failed, and under
 * `--strict` if the API server would refuse anything.
 */
export async function reconcileAndReport(
  inputs: ReconcileInputs,
  flags: ReconcileFlags,
  io: Io,
): Promise<Reconciled | undefined> {
  const result = await (flags.simulate ? simulateAndReport(inputs, io) : reconcile(inputs));
  if (result.kind === "fatal") {
    reportFatal(result, io);
    return undefined;
  }
  for (const ran of withNested(result).flatMap(({ run }) => run.steps)) {
    const { plan, response } = ran;
    reportFindings(graphWarnings(ran), io);
    for (const { reason, message } of response.results) if (reason === "ResourcesHeld") say(io, "warning", message);
    // A user who gave no schemas at all needs no warning. Nor do Kubernetes' own kinds, whose schemas few users have.
    const untyped = flags.requiredSchemas ? plan.untyped.filter(({ apiVersion }) => !isBuiltInGroup(apiVersion)) : [];
    const kinds = untyped.map(({ apiVersion, kind }) => `${kind} (${apiVersion})`).join(", ");
    if (kinds) say(io, "warning", `No schema was given for ${kinds}, so their fields are not checked.`);
  }
  const [, ...nested] = withNested(result);
  const skipping = nested.flatMap((inner) => skippedSteps(inner.inputs).map(skippingText));
  for (const message of [...new Set(skipping), ...withNested(result).flatMap(stepWarnings)]) {
    say(io, "warning", message);
  }
  const isSimulated = flags.simulate === true;
  const findings = [...judgeReconciled(result, { start: inputs, isSimulated }), ...judgeNested(result, isSimulated)];
  reportFindings(flags.strict ? findings.map(asError) : findings, io);
  return flags.strict && findings.length > 0 ? undefined : result;
}

export async function simulateAndReport(inputs: ReconcileInputs, io: Io): Promise<Reconciled | Fatal> {
  const { result, reconciles, isSettled } = await simulate(inputs);
  if (!isSettled) {
    say(io, "warning", `The graph still changes after ${reconciles} reconciles: it may feed on its own output.`);
  } else if (reconciles > 1) {
    say(io, "note", `Simulated ${counted(reconciles, "reconcile")}. The resources' status is made up.`);
  }
  return result;
}

export function reportWaiting(reconciled: Reconciled, io: Io): void {
  for (const sentence of waitingIn(reconciled)) say(io, "waiting", sentence);
  for (const inner of withNested(reconciled).slice(1)) {
    for (const sentence of waitingIn(inner)) say(io, "waiting", `In ${inner.xr.kind} ${nameOf(inner.xr)}: ${sentence}`);
  }
  const { inputs, run } = reconciled;
  const kind = kindOf(inputs.xr);
  const waits = run.steps.flatMap(({ evaluation }) =>
    evaluation.waiting.map(({ wait }) => wait.detail.through ?? wait),
  );
  if (waits.some(({ detail }) => detail.absentFrom === "schema") && !(kind && inputs.schemas(kind))) {
    say(io, "note", "The XR has none of its XRD's defaults. Give the XRD with --xrd.");
  }
}

export function reportFatal(fatal: Pick<Fatal, "step" | "diagnostics">, io: Io): void {
  reportFindings(causesOf(fatal), io);
}

export function reportFindings(findings: readonly Finding[], io: Io): void {
  const paint = paintFor(io.stderr, io.env);
  for (const finding of inWrittenOrder(findings)) {
    io.stderr.write(findingText(finding, paint));
  }
}
