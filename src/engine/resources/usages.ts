import { reachable } from "../../basics";
import { resourceEdges } from "../../graph";
import { objectAt, textAt, type JsonObject } from "../../json";
import { groupKindOf, nameOf, namespaceOf } from "../../kube";
import { hasSecretName } from "../expressions/secrets";
import type { NodeResolver } from "../nodes/resolver";
import type { Rendered } from "../outcome";
import type { Failed } from "../unresolved";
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
const TEMPLATE = { metadata: { namespace: "" }, spec: { of: "", by: "", replayDeletion: "" } };

/** Crossplane leaves this on an object whose deletion it refused, and would replay that deletion when the Usage goes. */
const ATTEMPTED = "usage.crossplane.io/deletion-attempt-with-policy";

interface End {
  readonly key: string;
  readonly secretKey: boolean | undefined;
  readonly secretName: boolean;
  readonly object: JsonObject;
  /** The resources that this one depends on. */
  readonly uses: End[];
}

/** Composes a Usage for each dependency between two live resources that no others imply. */
export function claimUsages(run: NodeResolver, ledger: Outcomes, guessed: ReadonlySet<string>): Failed | undefined {
  const ends = endsById(run, ledger, guessed);
  for (const [by, of] of resourceEdges(run.plan, run.budget)) {
    if (by.many && of.many) continue;
    for (const user of ends.get(by.id) ?? []) {
      run.budget.spend(16 * (ends.get(of.id)?.length ?? 0));
      user.uses.push(
        ...(ends.get(of.id) ?? []).filter(({ object }) => namespaceOf(object) === namespaceOf(user.object)),
      );
    }
  }
  for (const by of [...ends.values()].flat()) {
    const implied =
      by.uses.length > 1
        ? reachable(
            by.uses.flatMap(({ uses }) => uses),
            ({ uses }) => {
              run.budget.spend(uses.length);
              return uses;
            },
          )
        : new Set();
    run.budget.spend(implied.size + 64 * by.uses.length);
    for (const of of by.uses.filter((end) => !implied.has(end))) {
      const clash = ledger.claim(`${by.key}-${of.key}-usage`, outcomeOf(run, by, of), PLACE);
      if (clash) return clash;
    }
  }
  holdUsagesOf(run, ledger, guessed);
  return undefined;
}

function outcomeOf(run: NodeResolver, by: End, of: End): Rendered {
  const resource = usageOf(run, by.object, of.object);
  const secrets = by.secretName || of.secretName ? NAMING_FIELDS : [];
  return { kind: "rendered", id: undefined, resource, secretKey: by.secretKey || of.secretKey, ready: true, secrets };
}

function endsById(run: NodeResolver, ledger: Outcomes, guessed: ReadonlySet<string>): Map<string, End[]> {
  const ends = new Map<string, End[]>();
  const hidden = new Set(
    run.plan.order.flatMap((node) => (node.kind === "template" && hasSecretName(run, node) ? node.id : [])),
  );
  for (const [key, { kind, id, secretKey }] of ledger.outcomes) {
    const object = run.snapshot.live.get(key)?.resource;
    if (object === undefined || id === undefined || kind === "unwanted" || guessed.has(key)) continue;
    const end = { key, secretKey, secretName: hidden.has(id), object, uses: [] };
    if (!ends.get(id)?.push(end)) ends.set(id, [end]);
  }
  return ends;
}

/** While it is not known whose a held resource is, its edges are not known either, so its Usages stay as they are. */
function holdUsagesOf({ snapshot }: NodeResolver, ledger: Outcomes, guessed: ReadonlySet<string>): void {
  if (guessed.size === 0) return;
  for (const key of [...snapshot.live.keys()].sort()) {
    const isUsage = key.endsWith("-usage") && KINDS.includes(groupKindOf(snapshot.live.get(key)?.resource ?? {}));
    if (!isUsage || ledger.outcomes.has(key) || snapshot.earlier.resources.has(key)) continue;
    const end = [...guessed].find((held) => key.startsWith(`${held}-`) || key.endsWith(`-${held}-usage`));
    const outcome = ledger.outcomes.get(end ?? "");
    if (outcome?.kind === "waiting") ledger.set(key, { ...outcome, template: TEMPLATE, ready: true });
  }
}

function usageOf({ snapshot }: NodeResolver, by: JsonObject, of: JsonObject): JsonObject {
  const reference = (object: JsonObject): JsonObject => ({
    apiVersion: object.apiVersion ?? "",
    kind: object.kind ?? "",
    resourceRef: { name: nameOf(object) },
  });
  const replayDeletion = textAt(of, "metadata", "annotations", ATTEMPTED) === undefined;
  const spec = { of: reference(of), by: reference(by), replayDeletion };
  const namespace = namespaceOf(of);
  if (namespace !== "") return { apiVersion: PROTECTION, kind: "Usage", metadata: { namespace }, spec };
  return objectAt(snapshot.composite, "spec", "crossplane")
    ? { apiVersion: PROTECTION, kind: "ClusterUsage", spec }
    : { apiVersion: "apiextensions.crossplane.io/v1alpha1", kind: "Usage", spec };
}
