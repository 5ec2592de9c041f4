import { excerpt, type Dependencies, type Node } from "../../graph";
import { RunFrame } from "../expressions/frame";
import { Excluded, Failed, Waiting, type Unresolved } from "../unresolved";
import { checkDependencies } from "./readiness";
import { fact, type NodeResolver } from "./resolver";

/** True when the node is included; `Waiting` while that cannot be told. */
export const inclusionOf = fact((run, node: Node): true | Unresolved => {
  const spread = exclusionAmong(run, node.needs);
  if (spread) return spread;
  let undecided: Waiting | undefined;
  for (const entry of node.includeWhen) {
    const blocked = checkDependencies(run, entry.needs);
    const holds = blocked ?? new RunFrame(run).test(entry);
    if (holds === false || (!blocked && isUnsetField(holds))) return new Excluded(node.id, excerpt(entry.source));
    if (holds instanceof Waiting) undecided ??= holds;
    // An earlier entry that still waits may be the guard against this very error.
    else if (holds instanceof Failed && undecided === undefined) return holds;
  }
  return undecided?.secondHand() ?? true;
});

/** Whatever reads an excluded node is excluded too. */
export function exclusionAmong(run: NodeResolver, needs: Dependencies): Excluded | undefined {
  run.budget.spend(2 * needs.length);
  for (const index of needs) {
    const inclusion = inclusionOf(run, run.node(index));
    if (inclusion instanceof Excluded) return inclusion;
  }
  return undefined;
}

/** Only a field that the XRD declares counts as unset. Any other might be a typo, which must not delete anything. */
function isUnsetField(result: boolean | Unresolved): boolean {
  return result instanceof Waiting && result.detail.absentFrom === "schema" && result.detail.declared === true;
}
