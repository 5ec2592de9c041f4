import type { NodeResolver } from "../nodes/resolver";
import { isTakenEarlier } from "../snapshot";
import type { Waiting } from "../unresolved";
import { claimantsOf } from "./claimants";
import { CLAIMS } from "./claims";
import type { Outcomes } from "./outcomes";
import type { TemplateResult } from "./templates";

/** Gives each live resource that has no outcome yet to the first claim for it. Returns the keys that are held on a guess. */
export function claimUnrendered(
  resolver: NodeResolver,
  outcomes: Outcomes,
  templates: readonly TemplateResult[],
  undecided: Waiting | undefined,
): Set<string> {
  const { snapshot } = resolver;
  const { live } = snapshot;
  const guessed = new Set<string>();
  if ([...live.keys()].every((key) => outcomes.byKey.has(key))) return guessed;

  const claimants = claimantsOf(resolver, outcomes, templates, undecided);
  for (const claim of CLAIMS) {
    for (const claimant of claim.madeBy(claimants)) {
      const keys = claim.keys(claimant);
      resolver.budget.spend(keys.length);
      for (const key of keys) {
        if (outcomes.byKey.has(key) || !live.has(key)) continue;
        // An earlier step wants this key. Only a claimant that waits may be about to replace what that step made.
        if (isTakenEarlier(snapshot, key) && !claimant.waits) continue;
        if (snapshot.earlier.resources.has(key) && !claimant.holds && !claim.isSure) continue;
        claimant.take(key, claim.isProvisional);
        if (claim.isGuess) guessed.add(key);
      }
    }
  }
  return guessed;
}
