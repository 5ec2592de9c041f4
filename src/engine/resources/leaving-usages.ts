// A Usage that is no longer composed cannot always go at once, for two reasons.
//
// - When a Usage with `replayDeletion` goes, Crossplane repeats any deletion of the used resource that it once refused, even
//   one that was refused a moment ago. So replay is first turned off, and the Usage goes only once that is seen.
// - Crossplane strips its label from whatever it deletes, and a Usage without that label does not wait for its user. So if
//   both ends are unwanted, the Usage and the used resource are held here until the user is gone.
import { shapeInPlan } from "../../graph";
import { objectAt, textAt, valueAt, type JsonObject } from "../../json";
import { identityOf, isTerminating, kindOf, namespaceOf } from "../../kube";
import { COST } from "../costs";
import { isUsageKeyOf } from "../keys";
import type { NodeResolver } from "../nodes/resolver";
import type { Leaving, UnwantedReason } from "../outcome";
import { hasSecretKey } from "../secrets/origins";
import { isTakenEarlier, liveObjectAt } from "../snapshot";
import { Outcomes } from "./outcomes";
import { isLiveUsage, USAGE_TEMPLATE } from "./usages";

const NODE_GONE: UnwantedReason = { kind: "node-gone" };
const NO_REPLAY = { spec: { replayDeletion: false } };

/**
 * A resource with no outcome has lost its node, or else belongs to a later step, which replaces what this step sends. So
 * this annotation reaches the live object only if the resource is really going.
 */
const LEAVING = "kro.fn.crossplane.io/leaving";
const LEAVING_MARK = { metadata: { annotations: { [LEAVING]: "true" } } };

/** A live Usage that this step made, and no longer composes. */
interface FormerUsage {
  readonly key: string;
  readonly object: JsonObject;
  readonly replays: boolean;
  readonly usedKey: string;
  /** Undefined once Crossplane has deleted the user. It stops listing a resource then, though finalizers may keep it for long. */
  readonly userKey: string | undefined;
}

export function delayLeavingUsages(resolver: NodeResolver, outcomes: Outcomes): void {
  const { snapshot, plan } = resolver;
  const usages = formerUsagesIn(resolver, outcomes);
  const isUnwanted = (key: string): boolean => outcomes.byKey.get(key)?.kind === "unwanted";
  const isHeld = (key: string): boolean => ["waiting", "held-by-policy"].includes(outcomes.byKey.get(key)?.kind ?? "");
  const mayGo = (key: string): boolean => outcomes.wouldDelete(key);
  const isMarked = (key: string): boolean =>
    textAt(snapshot.live.get(key)?.resource, "metadata", "annotations", LEAVING) === "true";
  const whyUserIsAwaited = ({ object, userKey }: FormerUsage): Leaving["awaitsUser"] => {
    if (userKey === undefined) return userStillExists(resolver, object) ? "deleting" : undefined;
    if (outcomes.byKey.get(userKey)?.kind === "held-by-policy") return "held";
    return mayGo(userKey) && (isUnwanted(userKey) || isMarked(userKey)) ? "deleting" : undefined;
  };

  const decisions = usages.map((usage) => {
    const { key, usedKey, userKey, replays } = usage;
    // This is asked even while the used resource only waits for a ref, so that the user is fetched in the same rounds.
    const user = plan.orderedDeletion ? whyUserIsAwaited(usage) : undefined;
    const usedMayGo = mayGo(usedKey);
    // What is held now may be unwanted when the hold ends, and by then only the Usage remembers its user.
    const awaitsUser = usedMayGo || isHeld(usedKey) ? user : undefined;
    // Whether a user with no outcome is going shows only in the next reconcile.
    const isUserInDoubt = plan.orderedDeletion && usedMayGo && userKey !== undefined && mayGo(userKey) && !user;
    const stays = awaitsUser !== undefined || replays || (isUserInDoubt && !isMarked(key));
    return {
      ...usage,
      usedMayGo,
      awaitsUser,
      stays,
      edits: isUserInDoubt ? { ...NO_REPLAY, ...LEAVING_MARK } : NO_REPLAY,
    };
  });
  // A Usage's key holds its user's, and once the user is gone nothing says which template made that.
  const secretKey = usages.length > 0 && hasAnySecretKey(resolver);
  const userKeys = new Set(usages.map(({ userKey }) => userKey));
  for (const { key, usedKey, usedMayGo, awaitsUser, stays, edits } of decisions) {
    const base = { id: undefined, secretKey, reason: NODE_GONE };
    if (stays) {
      outcomes.set(key, { kind: "leaving", ...base, provisional: true, template: USAGE_TEMPLATE, awaitsUser, edits });
    } else if (snapshot.earlier.resources.has(key)) outcomes.set(key, { kind: "unwanted", ...base });
    // Crossplane deletes in random order, and gives up the reconcile at the first resource that is still in use. So the
    // used resource goes one reconcile after its Usage.
    if (usedMayGo) delay(resolver, outcomes, usedKey, { awaitsUser, isUser: userKeys.has(usedKey) });
  }
}

/** Asks for the user of each live Usage whose user Crossplane no longer lists. */
export function prefetchUsers(resolver: NodeResolver): void {
  const usages = resolver.plan.orderedDeletion ? formerUsagesIn(resolver, new Outcomes(resolver.snapshot)) : [];
  for (const { object, userKey } of usages) if (userKey === undefined) userStillExists(resolver, object);
}

function delay(
  resolver: NodeResolver,
  outcomes: Outcomes,
  key: string,
  { awaitsUser, isUser }: { awaitsUser: Leaving["awaitsUser"]; isUser: boolean },
): void {
  const outcome = outcomes.byKey.get(key);
  if (outcome?.kind === "leaving" && !awaitsUser) return;
  const node = resolver.templateWithId(outcome?.id);
  outcomes.set(key, {
    kind: "leaving",
    id: outcome?.id,
    provisional: outcome?.id === undefined,
    secretKey: outcome?.secretKey,
    reason: outcome && "reason" in outcome ? outcome.reason : NODE_GONE,
    template: node?.written,
    awaitsUser,
    edits: isUser && node === undefined ? LEAVING_MARK : undefined,
  });
}

function formerUsagesIn(resolver: NodeResolver, outcomes: Outcomes): FormerUsage[] {
  const { snapshot, plan, budget } = resolver;
  const keys = [...snapshot.live.keys()].filter(
    (key) => !outcomes.byKey.has(key) && !isTakenEarlier(snapshot, key) && isLiveUsage(snapshot, key),
  );
  if (keys.length === 0) return [];
  budget.spend(COST.usageCandidate * snapshot.live.size + COST.usage * keys.length);
  const keysByIdentity = new Map([...snapshot.live].map(([key, { resource }]) => [identityOf(resource), key]));
  return keys.sort().flatMap((key) => {
    const object = liveObjectAt(snapshot, key);
    const usedKey = keysByIdentity.get(identityOf(endOf(object, "of")));
    const userKey = keysByIdentity.get(identityOf(endOf(object, "by")));
    // function-sequencer spells its keys as we do, but gives each Usage a reason.
    if (usedKey === undefined || !isUsageKeyOf(usedKey, key) || textAt(object, "spec", "reason")) return [];
    const isUsedLeftOut =
      isTerminating(liveObjectAt(snapshot, usedKey)) && outcomes.byKey.get(usedKey)?.kind !== "rendered";
    if (isTerminating(object) || isUsedLeftOut) return [];
    const hasEndOfOurs = [usedKey, userKey].some((end) => outcomes.byKey.get(end ?? "")?.id !== undefined);
    const mayBeOurs = hasEndOfOurs || (plan.orderedDeletion && !snapshot.earlier.resources.has(key));
    const replays = valueAt(object, "spec", "replayDeletion") === true;
    return mayBeOurs ? { key, object, replays, usedKey, userKey } : [];
  });
}

/** The identity of one end of a Usage, as an object. */
function endOf(usage: JsonObject, end: "of" | "by"): JsonObject {
  const { apiVersion = "", kind = "" } = objectAt(usage, "spec", end) ?? {};
  const name = textAt(usage, "spec", end, "resourceRef", "name") ?? "";
  return { apiVersion, kind, metadata: { name, namespace: namespaceOf(usage) } };
}

function userStillExists({ plan, snapshot }: NodeResolver, usage: JsonObject): boolean {
  const kind = kindOf(objectAt(usage, "spec", "by"));
  const name = textAt(usage, "spec", "by", "resourceRef", "name");
  if (kind === undefined || !name) return false;
  const namespace = namespaceOf(usage) || undefined;
  const mayBeUninstalled = !shapeInPlan(plan, kind);
  const found = snapshot.find({ ...kind, namespace, match: { name }, isUser: true, mayBeUninstalled });
  return found.kind === "found" ? found.objects.length > 0 : !found.isLasting;
}

function hasAnySecretKey(resolver: NodeResolver): boolean {
  return resolver.plan.nodes.some((node) => node.kind === "template" && hasSecretKey(resolver, node));
}
