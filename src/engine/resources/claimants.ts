// Those that may claim a live resource which nothing rendered, and what each makes of one that it wins.
import type { TemplateNode } from "../../graph";
import { groupKindOf } from "../../kube";
import { checkGate } from "../modules/instances";
import { hasVaryingPrefix, knownStem, prefixOf } from "../modules/prefixes";
import type { NodeResolver } from "../nodes/resolver";
import type { Outcome, UnwantedReason } from "../outcome";
import { outcomeOfPossibleSecret } from "../outputs/connection-secret";
import { hasSecretKey, kindHasSecretKey } from "../secrets/origins";
import { Excluded, Failed, Waiting } from "../unresolved";
import type { Outcomes } from "./outcomes";
import { waitingOutcome, type TemplateResult } from "./templates";
import { Unclaimed } from "./unclaimed";

export interface Claimant {
  /** Whether it waits, and so may yet render any key. */
  readonly waits: boolean;
  /** Whether a resource that it wins is held. If not, it is deleted. */
  readonly holds: boolean;
  readonly unclaimed: Unclaimed;
  /** Records the outcome of a key that it has won. */
  take(key: string, provisional: boolean | undefined): void;
}

export interface TemplateClaimant extends Claimant, TemplateResult {
  /** The prefix of its module may be changing or is not known, so any resource of its kind may be its own. */
  readonly doubtsPrefix: boolean;
  /** By `groupKindOf`, the templates of modules that hold what they may have composed under some other prefix. */
  readonly holdersOfAnyPrefix: ReadonlyMap<string, ReadonlySet<TemplateNode>>;
}

export interface Claimants {
  readonly templates: readonly TemplateClaimant[];
  /** One while the Secret's key is in doubt, and otherwise none. */
  readonly connectionSecret: () => readonly Claimant[];
}

export function claimantsOf(
  resolver: NodeResolver,
  outcomes: Outcomes,
  templates: readonly TemplateResult[],
  undecided: Waiting | undefined,
): Claimants {
  const unclaimed = new Unclaimed(resolver.snapshot, outcomes);
  return {
    templates: templateClaimants(templates, outcomes, unclaimed, undecided !== undefined),
    connectionSecret() {
      const outcome = outcomeOfPossibleSecret(resolver, undecided);
      return outcome ? [{ waits: true, holds: true, unclaimed, take: (key) => outcomes.set(key, outcome) }] : [];
    },
  };
}

export function holdsByPolicy({ deletePolicy }: TemplateNode): boolean {
  return deletePolicy === "hold" || deletePolicy === "protect";
}

/**
 * Those that hold come first: where two templates could own a resource, holding wins. `isGraphUndecided` says that a Fatal
 * validation has yet to judge the XR, which may be what changed a prefix.
 */
function templateClaimants(
  templates: readonly TemplateResult[],
  outcomes: Outcomes,
  unclaimed: Unclaimed,
  isGraphUndecided: boolean,
): TemplateClaimant[] {
  const holdersOfAnyPrefix = new Map<string, Set<TemplateNode>>();
  const claimants = templates.map((template): TemplateClaimant => {
    const { resolver, node, isStandIn, whyUnrendered } = template;
    const prefixWait = waitOfPrefix(template);
    const undecided = template.undecided ?? prefixWait;
    const isGuarded = isStandIn ? undecided !== undefined : isGraphUndecided;
    const doubtsPrefix = prefixWait !== undefined || (hasVaryingPrefix(node) && isGuarded);
    const waits = whyUnrendered instanceof Waiting;
    const claimant: TemplateClaimant = {
      resolver,
      node,
      isStandIn,
      whyUnrendered,
      undecided,
      doubtsPrefix,
      waits,
      holds: undecided !== undefined || waits || holdsByPolicy(node),
      unclaimed,
      holdersOfAnyPrefix,
      take(key, provisional) {
        outcomes.set(key, { ...outcomeOfClaimed(claimant, key), provisional });
        if (!isStandIn) outcomes.modules.add(key, resolver, node);
      },
    };
    return claimant;
  });
  for (const { node, doubtsPrefix } of claimants) {
    if (!doubtsPrefix && !(hasVaryingPrefix(node) && holdsByPolicy(node))) continue;
    const kind = groupKindOf(node.type);
    holdersOfAnyPrefix.set(kind, (holdersOfAnyPrefix.get(kind) ?? new Set<TemplateNode>()).add(node));
  }
  return claimants.sort((a, b) => Number(b.holds) - Number(a.holds));
}

/** What the prefix or the instances of a template's module wait for, unless that module is excluded. */
function waitOfPrefix({ resolver, node, isStandIn, whyUnrendered }: TemplateResult): Waiting | undefined {
  const wait = whyUnrendered instanceof Waiting ? whyUnrendered : undefined;
  if (isStandIn) return wait;
  if (node.use?.computedPrefix === undefined || checkGate(resolver, node.use) instanceof Excluded) return undefined;
  const prefix = prefixOf(resolver, node);
  if (prefix instanceof Waiting) return wait ?? prefix;
  return prefix instanceof Failed ? wait : undefined;
}

function outcomeOfClaimed(claimant: TemplateClaimant, key: string): Outcome {
  const { resolver, node, whyUnrendered, undecided } = claimant;
  const mayBeAnothers = node.key !== undefined || hasVaryingPrefix(node);
  const secretKey = hasSecretKey(resolver, node) || (mayBeAnothers && kindHasSecretKey(resolver, node));
  const wait = whyUnrendered instanceof Waiting ? whyUnrendered : undecided;
  if (wait) return waitingOutcome(resolver, node, key, wait, secretKey);
  const { id, deletePolicy: policy, written: template } = node;
  const reason = whyUnwanted(claimant, key);
  return policy === "hold" || policy === "protect"
    ? { kind: "held-by-policy", id, secretKey, policy, reason, template }
    : { kind: "unwanted", id, secretKey, reason };
}

function whyUnwanted({ resolver, node, isStandIn, whyUnrendered }: TemplateResult, key: string): UnwantedReason {
  if (whyUnrendered instanceof Excluded) {
    return { kind: "excluded", by: whyUnrendered.by, condition: whyUnrendered.condition };
  }
  return { kind: isStandIn || (node.many && key !== knownStem(resolver, node)) ? "item-gone" : "key-changed" };
}
