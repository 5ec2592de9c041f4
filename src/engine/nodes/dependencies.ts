import type { Dependencies } from "../../graph";
import { COST } from "../costs";
import { Excluded, type Unresolved } from "../unresolved";
import type { NodeResolver } from "./resolver";

/** Why something that reads these nodes cannot be evaluated, or undefined when it can. */
export function checkDependencies(resolver: NodeResolver, dependencies: Dependencies): Unresolved | undefined {
  if (dependencies.length === 0) return undefined;
  const excluded = exclusionAmong(resolver, dependencies);
  if (excluded) return excluded;
  for (const index of dependencies) {
    const availability = resolver.availability.of(resolver.node(index));
    if (availability !== true) return availability;
  }
  return undefined;
}

/** The exclusion of the first of these nodes that is excluded. Whatever reads an excluded node is excluded too. */
export function exclusionAmong(resolver: NodeResolver, dependencies: Dependencies): Excluded | undefined {
  resolver.budget.spend(COST.dependency * dependencies.length);
  for (const index of dependencies) {
    const inclusion = resolver.inclusion.of(resolver.node(index));
    if (inclusion instanceof Excluded) return inclusion;
  }
  return undefined;
}
