import { excerpt } from "../graph/diagnostic";
import type { Needs, Node } from "../graph/plan";
import { RunFrame } from "./frame";
import { Excluded, Failed, Waiting, type Halt } from "./halt";
import { gate } from "./readiness";
import { fact, type Run } from "./run";

/** True when the node is included; `Waiting` while that cannot be told. */
export const inclusionOf = fact((run, node: Node): true | Halt => {
  const spread = exclusionAmong(run, node.needs);
  if (spread) return spread;
  let undecided: Waiting | undefined;
  for (const entry of node.includeWhen) {
    const blocked = gate(run, entry.needs);
    const holds = blocked ?? new RunFrame(run).test(entry);
    if (holds === false || (!blocked && isUnsetField(holds))) return new Excluded(node.id, excerpt(entry.source));
    if (holds instanceof Waiting) undecided ??= holds;
    // An earlier entry that still waits may be the guard against this very error.
    else if (holds instanceof Failed && undecided === undefined) return holds;
  }
  return undecided?.secondHand() ?? true;
});

/** Whatever reads an excluded node is excluded too. */
export function exclusionAmong(run: Run, needs: Needs): Excluded | undefined {
  run.budget.spend(2 * needs.length);
  for (const index of needs) {
    const inclusion = inclusionOf(run, run.node(index));
    if (inclusion instanceof Excluded) return inclusion;
  }
  return undefined;
}

/** Only a field that the XRD declares counts as unset. Any other might be a typo, which must not delete anything. */
function isUnsetField(result: boolean | Halt): boolean {
  return result instanceof Waiting && result.detail.absentFrom === "schema" && result.detail.declared === true;
}
