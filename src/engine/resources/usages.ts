// `options.orderedDeletion`: a Usage makes Crossplane refuse to delete a resource while another one uses it.
import { groupBy } from "../../basics";
import { repetitionOfEdge, resourceEdges } from "../../graph";
import { objectAt, textAt, type JsonObject } from "../../json";
import { groupKindOf, isTerminating, nameOf, namespaceOf } from "../../kube";
import { COST } from "../costs";
import { isUsageKey, possibleEndsOf, usageKey } from "../keys";
import type { NodeResolver } from "../nodes/resolver";
import type { Rendered } from "../outcome";
import { hasSecretName } from "../secrets/origins";
import { isTakenEarlier, liveObjectAt, type Snapshot } from "../snapshot";
import type { Failed } from "../unresolved";
import { directUses } from "./direct-uses";
import type { Outcomes } from "./outcomes";

const PLACE = { path: ["options", "orderedDeletion"] };
const PROTECTION = "protection.crossplane.io/v1beta1";
const KINDS = [
  "protection.crossplane.io/Usage",
  "protection.crossplane.io/ClusterUsage",
  "apiextensions.crossplane.io/Usage",
];
const NAMING_FIELDS = [
  ["metadata", "namespace"],
  ["spec", undefined, "resourceRef", "name"],
];
export const USAGE_TEMPLATE = { metadata: { namespace: "" }, spec: { of: "", by: "", replayDeletion: "" } };

/** Crossplane leaves this on an object whose deletion it refused, and would replay that deletion when the Usage goes. */
const DELETION_ATTEMPTED = "usage.crossplane.io/deletion-attempt-with-policy";

/** A live resource that may be at either end of a Usage. */
interface End {
  readonly id: string;
  readonly key: string;
  readonly secretKey: boolean | undefined;
  readonly secretName: boolean;
  readonly object: JsonObject;
  /** Undefined outside modules, and for what is left of an instance that is gone. */
  readonly resolver: NodeResolver | undefined;
  /** Where its template comes in the plan's order. A resource uses only those of a lower rank. */
  readonly rank: number;
  /** The resources that this one depends on. */
  readonly uses: End[];
}

/** Composes a Usage for each dependency between two live resources, unless a chain of other Usages implies it. */
export function addUsages(
  resolver: NodeResolver,
  outcomes: Outcomes,
  guessed: ReadonlySet<string>,
): Failed | undefined {
  const endsById = groupBy(endsIn(resolver, outcomes, guessed), ({ id }) => id);
  linkEnds(resolver, endsById);
  const ends = [...endsById.values()].flat();
  const direct = directUses(ends, resolver.budget);
  for (const by of ends) {
    for (const of of direct.get(by) ?? []) {
      const clash = outcomes.add(usageKey(by.key, of.key), outcomeOf(resolver, by, of), PLACE);
      if (clash) return clash;
    }
  }
  holdUsagesOf(resolver, outcomes, guessed);
  return undefined;
}

function endsIn(resolver: NodeResolver, outcomes: Outcomes, guessed: ReadonlySet<string>): End[] {
  const idsWithSecretNames = new Set(
    resolver.plan.order.flatMap((node) => (node.kind === "template" && hasSecretName(resolver, node) ? node.id : [])),
  );
  const ranks = new Map(resolver.plan.order.map(({ id }, rank) => [id, rank]));
  const ends: End[] = [];
  for (const [key, { kind, id, secretKey }] of outcomes.byKey) {
    const object = resolver.snapshot.live.get(key)?.resource;
    if (object === undefined || id === undefined || kind === "unwanted" || guessed.has(key)) continue;
    ends.push({
      id,
      key,
      secretKey,
      secretName: idsWithSecretNames.has(id),
      object,
      resolver: outcomes.modules.resolverOf(key),
      rank: ranks.get(id) ?? 0,
      uses: [],
    });
  }
  return ends;
}

/** Fills in `uses`. A Usage cannot cross namespaces, and two collections would need one for every pair of their items. */
function linkEnds({ plan, budget }: NodeResolver, endsById: ReadonlyMap<string, readonly End[]>): void {
  for (const [by, of] of resourceEdges(plan, budget)) {
    if (by.many && of.many) continue;
    // It is too late to protect what is terminating. If that is left out, a Usage would make Crossplane fail on deleting it.
    const allUsed = (endsById.get(of.id) ?? []).filter(({ object }) => !isTerminating(object));
    const common = repetitionOfEdge(plan, by, of, budget);
    const instanceOf = ({ resolver }: End): NodeResolver | undefined => common && resolver?.nearestTo(common);
    const usedByInstance = groupBy(allUsed, instanceOf);
    budget.spend(allUsed.length);
    for (const user of endsById.get(by.id) ?? []) {
      const used = common && !user.resolver ? [] : (usedByInstance.get(instanceOf(user)) ?? []);
      budget.spend(COST.usageCandidate * used.length);
      user.uses.push(...used.filter(({ object }) => namespaceOf(object) === namespaceOf(user.object)));
    }
  }
}

function outcomeOf(resolver: NodeResolver, by: End, of: End): Rendered {
  const resource = usageOf(resolver, by.object, of.object);
  const secrets = by.secretName || of.secretName ? NAMING_FIELDS : [];
  return { kind: "rendered", id: undefined, resource, secretKey: by.secretKey || of.secretKey, ready: true, secrets };
}

/** It is not known what a resource that is held on a guess depends on, so its Usages are held with it. */
function holdUsagesOf({ snapshot, budget }: NodeResolver, outcomes: Outcomes, guessed: ReadonlySet<string>): void {
  if (guessed.size === 0) return;
  const unclaimed = [...snapshot.live.keys()].filter(
    (key) => !outcomes.byKey.has(key) && !isTakenEarlier(snapshot, key),
  );
  const going = new Set([...snapshot.live.keys()].filter((key) => !isUsageKey(key) && outcomes.wouldDelete(key)));
  const guesses = [...guessed];
  const positions = new Map(guesses.map((key, position) => [key, position]));
  for (const key of unclaimed.filter((key) => isLiveUsage(snapshot, key)).sort()) {
    budget.spendOnText(key.length * key.split("-").length);
    const { users, used } = possibleEndsOf(key);
    // Crossplane would fail on deleting a resource whose Usage stays.
    if (used.some((end) => going.has(end))) continue;
    const first = Math.min(...[...users, ...used].flatMap((end) => positions.get(end) ?? []));
    const outcome = outcomes.byKey.get(guesses[first] ?? "");
    if (outcome?.kind === "waiting") outcomes.set(key, { ...outcome, template: USAGE_TEMPLATE, ready: true });
  }
}

export function isLiveUsage(snapshot: Snapshot, key: string): boolean {
  return isUsageKey(key) && KINDS.includes(groupKindOf(liveObjectAt(snapshot, key)));
}

function usageOf({ snapshot }: NodeResolver, by: JsonObject, of: JsonObject): JsonObject {
  const reference = (object: JsonObject): JsonObject => ({
    apiVersion: object.apiVersion ?? "",
    kind: object.kind ?? "",
    resourceRef: { name: nameOf(object) },
  });
  const replayDeletion = textAt(of, "metadata", "annotations", DELETION_ATTEMPTED) === undefined;
  const spec = { of: reference(of), by: reference(by), replayDeletion };
  const namespace = namespaceOf(of);
  if (namespace !== "") return { apiVersion: PROTECTION, kind: "Usage", metadata: { namespace }, spec };
  // Only the XRs of Crossplane 2 have `spec.crossplane`. For any other, use the kind that every release serves.
  return objectAt(snapshot.composite, "spec", "crossplane")
    ? { apiVersion: PROTECTION, kind: "ClusterUsage", spec }
    : { apiVersion: "apiextensions.crossplane.io/v1alpha1", kind: "Usage", spec };
}
