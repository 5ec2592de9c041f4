// Judges an apply to an object that may exist already.
import { fieldAt, merged, patched, type JsonObject } from "../../json";
import { identityOfObjection, judgeObject, type KindFacts, type Objection } from "../../judge";
import { ownershipOf } from "../../kube";
import { ownedAlone, without } from "../pipeline/cluster";

export interface Apply {
  readonly applied: JsonObject;
  readonly live: JsonObject | undefined;
  /** What the reconcile before this one applied, if we ran it. */
  readonly appliedBefore: JsonObject | undefined;
  /** The names under which Crossplane applies. */
  readonly managers: readonly string[];
}

const NOT_CONTENT = ["apiVersion", "kind", "metadata", "status"];

export function judgeApply({ applied, live, appliedBefore, managers }: Apply, facts: KindFacts): Objection[] {
  // An observed resource that is written by hand often has only a status, which says nothing of what is stored.
  const hasContent = live && Object.keys(live).some((key) => !NOT_CONTENT.includes(key));
  if (!hasContent || live.apiVersion !== applied.apiVersion || live.kind !== applied.kind) {
    return judgeObject({ object: applied, via: "apply" }, facts);
  }
  const judgeOver = (kept: JsonObject): Objection[] => {
    const object = merged(patched(kept, { metadata: null, status: null }), applied);
    // A stored field that is not applied has passed already, and the schema at hand may be older than it.
    return judgeObject({ object, old: live, via: "apply" }, facts).filter(
      ({ code, path }) => code === "missing-field" || code === "schema-rule" || fieldAt(applied, path) !== undefined,
    );
  };
  const ownership = ownershipOf(live, managers);
  const ours = appliedBefore ?? (ownership && ownedAlone(ownership.ours, ownership.others()));
  if (ours) return judgeOver(without(live, ours));
  // The live fields that are not applied now may stay or go, so only what is wrong either way counts.
  const ifTheyStay = new Set(judgeOver(live).map(identityOfObjection));
  return judgeOver({}).filter((objection) => ifTheyStay.has(identityOfObjection(objection)));
}
