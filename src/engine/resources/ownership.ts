import { groupBy } from "../../basics";
import { groupKindOf } from "../../kube";
import type { NodeResolver } from "../nodes/resolver";
import type { Outcome, UnwantedReason } from "../outcome";
import { Excluded, Waiting } from "../unresolved";
import { CLAIMS, type Claimant } from "./claims";
import type { Outcomes } from "./outcomes";
import { waitingOutcome, type TemplateResult } from "./templates";

/** Gives each live resource that has no outcome yet to the first claim for it. Returns the keys that are held on a guess. */
export function claimUnrendered(
  resolver: NodeResolver,
  outcomes: Outcomes,
  templates: readonly TemplateResult[],
  undecided: Waiting | undefined,
): Set<string> {
  const { live, earlier } = resolver.snapshot;
  const guessed = new Set<string>();
  if ([...live.keys()].every((key) => outcomes.byKey.has(key))) return guessed;

  let unclaimed: Map<string, string[]> | undefined;
  const claimants = templates.map(({ node, whyUnrendered }): Claimant => ({
    resolver,
    node,
    whyUnrendered,
    isUndecided: undecided !== undefined,
    holds: undecided !== undefined || whyUnrendered instanceof Waiting || node.deletePolicy === "hold",
    unclaimedOfKind: () => {
      unclaimed ??= unclaimedByKind(resolver, outcomes);
      return unclaimed.get(groupKindOf(node.type)) ?? [];
    },
  }));

  for (const claim of CLAIMS) {
    for (const template of claimants.filter(claim.appliesTo)) {
      const keys = claim.keys(template);
      resolver.budget.spend(keys.length);
      for (const key of keys) {
        if (outcomes.byKey.has(key) || !live.has(key)) continue;
        // An earlier step wants this key. Only a template that waits may be about to replace what that step made.
        if (earlier.resources.has(key) && !(template.whyUnrendered instanceof Waiting)) continue;
        outcomes.set(key, outcomeOfClaimed(template, key, undecided));
        if (claim.isGuess) guessed.add(key);
      }
    }
  }
  return guessed;
}

function unclaimedByKind({ snapshot: { live, earlier } }: NodeResolver, outcomes: Outcomes): Map<string, string[]> {
  const keys = [...live.keys()].filter((key) => !outcomes.byKey.has(key) && !earlier.resources.has(key));
  return groupBy(keys.sort(), (key) => groupKindOf(live.get(key)?.resource ?? {}));
}

function outcomeOfClaimed(
  { resolver, node, whyUnrendered }: Claimant,
  key: string,
  undecided: Waiting | undefined,
): Outcome {
  const secretKey = resolver.hasSecretKey.of(node);
  const wait = whyUnrendered instanceof Waiting ? whyUnrendered : undecided;
  if (wait) return waitingOutcome(resolver, node, key, wait, secretKey);
  const reason: UnwantedReason =
    whyUnrendered instanceof Excluded
      ? { kind: "excluded", by: whyUnrendered.by, condition: whyUnrendered.condition }
      : { kind: "item-gone" };
  return node.deletePolicy === "hold"
    ? { kind: "held-by-policy", id: node.id, secretKey, reason, template: node.written }
    : { kind: "unwanted", id: node.id, secretKey, reason };
}
