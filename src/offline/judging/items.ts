// Judges what a KRM function has made or changed.
import type { Span } from "../../basics";
import { jsonEquals, textAt, type JsonObject } from "../../json";
import { identityOfObjection, judgeObject, type KindFactsLookup, type Objection } from "../../judge";
import { identityOf, isSecret, kindOf, nameOf } from "../../kube";
import type { Finding } from "../report/findings";
import { findingFor, firstOf, oncePerPlace } from "./wording";

/** What was wrong with an item before the function ran is not the graph's doing, and is left out. */
export function judgeItems(
  before: readonly JsonObject[],
  after: readonly JsonObject[],
  kindFacts: KindFactsLookup,
  span: Span,
): Finding[] {
  const given = new Map(before.map((item) => [identityOf(item), item]));
  const judge = (object: JsonObject | undefined): Objection[] => {
    const kind = kindOf(object);
    return object && kind ? judgeObject({ object, via: "plain-write" }, kindFacts(kind)) : [];
  };
  // The output does not say which of its fields came from a Secret, so with one at hand nothing of it is quoted.
  const hasSecrets = [...before, ...after].some(isSecret);
  const worded = (item: JsonObject, objection: Objection): Finding =>
    hasSecrets
      ? findingFor(String(item.kind), { ...objection, value: undefined, detailed: undefined }, span)
      : findingFor(`${item.kind} "${nameOf(item)}"`, objection, span);
  return oncePerPlace(
    after.flatMap((item) => {
      const old = given.get(identityOf(item));
      if (isLocalConfig(item) || jsonEquals(old, item)) return [];
      const known = new Set(judge(old).map(identityOfObjection));
      const added = judge(item).filter((objection) => !known.has(identityOfObjection(objection)));
      return firstOf(added).map((objection) => ({ objection, finding: worded(item, objection) }));
    }),
  );
}

/** Such an item configures the tools, and never reaches a cluster. */
function isLocalConfig(item: JsonObject): boolean {
  return (textAt(item, "metadata", "annotations", "config.kubernetes.io/local-config") ?? "false") !== "false";
}
