import type { Reconciled } from "../pipeline/reconcile";
import { ranOtherFunctions } from "../pipeline/runner";
import { actionsOf, type Action, type DiffOptions } from "./actions";
import { gapsOf, type Gap } from "./gaps";
import { xrDiffOf, type XrDiff } from "./xr-diff";

/** What one reconcile would do. It is only data, and `diff-text.ts` prints it. */
export interface Diff {
  readonly xr: XrDiff;
  readonly actions: readonly Action[];
  readonly gaps: readonly Gap[];
}

export function diffOf(reconciled: Reconciled, options: DiffOptions): Diff {
  const { run, composed } = reconciled;
  // Another function does not say where it has copied a Secret's data to.
  if (ranOtherFunctions(run)) options.data.add([...composed.values()]);
  return { xr: xrDiffOf(reconciled, options.data), actions: actionsOf(reconciled, options), gaps: gapsOf(reconciled) };
}
