import { shownKey, type Outcome, type Rendered } from "../engine";
import { textAt, type JsonObject } from "../json";
import { identityOf, nameOf } from "../kube";
import { annotated, inPlaceOf, OWNER, type Item } from "./items";
import type { Changes } from "./resource-list";
import { krmFailure } from "./results";
import type { Roles } from "./roles";

/** Works out which items are patched, replaced and pruned, and which are new. Throws `Refusal`. */
export function changesOf(items: readonly Item[], roles: Roles, outcomes: ReadonlyMap<string, Outcome>): Changes {
  // An item of the graph's own has no entry until it is made again.
  const successors = new Map<Item, JsonObject>();
  for (const [key, item] of roles.foreign) successors.set(item, patched(key, item, outcomes.get(key)));

  const holders = new Map<string, Item[]>();
  for (const item of items) {
    const identity = identityOf(successors.get(item) ?? item.seen);
    if (!holders.get(identity)?.push(item)) holders.set(identity, [item]);
  }

  const added: JsonObject[] = [];
  for (const [identity, [key, { resource, replaces, secretKey }]] of madeIn(outcomes, roles)) {
    if (roles.owner === undefined) {
      throw krmFailure("A graph that makes objects needs a metadata.name, to mark them as its own.", roles.graph);
    }
    const object = annotated(resource, { [OWNER]: roles.owner });
    const replaced = replaces === undefined ? undefined : roles.foreign.get(replaces);
    const [item, rival] = new Set([...(holders.get(identity) ?? []), ...(replaced ? [replaced] : [])]);
    if (rival) {
      throw krmFailure(
        `${shownKey({ key, secretKey })} would replace more than one item. Remove all but one.`,
        roles.graph,
      );
    }
    if (item) successors.set(item, inPlaceOf(item, object));
    else added.push(object);
  }
  return { kept: items.map((item) => successors.get(item)), added };
}

function patched(key: string, item: Item, outcome: Outcome | undefined): JsonObject {
  if (outcome?.kind !== "rendered" || !outcome.passedOn || outcome.resource === item.seen) return item.written;
  const lost = lackOf(outcome.resource);
  if (lost && !lackOf(item.seen)) throw krmFailure(`A patch leaves ${shownKey({ key })} with no ${lost}.`, item);
  return inPlaceOf(item, outcome.resource);
}

/** The graph's own objects with their keys, by identity. */
function madeIn(outcomes: ReadonlyMap<string, Outcome>, { graph }: Roles): Map<string, [string, Rendered]> {
  const made = new Map<string, [string, Rendered]>();
  for (const [key, outcome] of outcomes) {
    if (outcome.kind !== "rendered" || outcome.passedOn) continue;
    const shown = shownKey({ key, secretKey: outcome.secretKey });
    const lack = lackOf(outcome.resource);
    if (lack) {
      throw krmFailure(`${shown} has no ${lack}. With no cluster to name it, a rendered object needs one.`, graph);
    }
    const identity = identityOf(outcome.resource);
    const rival = made.get(identity);
    if (rival) {
      const other = shownKey({ key: rival[0], secretKey: rival[1].secretKey });
      throw krmFailure(`${other} and ${shown} are the same object: their kind, namespace and name are equal.`, graph);
    }
    made.set(identity, [key, outcome]);
  }
  return made;
}

/** Which of the fields that the tools demand of a resource it lacks. */
function lackOf(object: JsonObject): string | undefined {
  return nameOf(object) === "" ? "metadata.name" : ["apiVersion", "kind"].find((key) => !textAt(object, key));
}
