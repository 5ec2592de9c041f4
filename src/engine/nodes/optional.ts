import { Optional, type Result } from "../../cel";
import type { RefNode, TemplateNode } from "../../graph";
import type { JsonObject } from "../../json";
import { groupKindOf } from "../../kube";
import { readValue } from "../../schema";
import { COST } from "../costs";
import { isTakenEarlier } from "../snapshot";
import { Excluded, isUnfetched, isUnresolved, Waiting } from "../unresolved";
import { unlessReentered } from "./memo";
import type { NodeResolver } from "./resolver";

/**
 * The value of `runtime.optional(node)`. An empty optional may exclude a node or shorten a list, and so delete resources.
 * For that reason this waits while the object has not been fetched, or may be live under an unknown key.
 */
export function readOptional(resolver: NodeResolver, node: TemplateNode | RefNode): Result {
  const settled = resolver.answersInCircles.get(node.index);
  if (settled !== undefined) return settled;
  // The node's own inclusion or key may depend on this read. Then only what is live can answer it.
  return unlessReentered(() => fromObserved(resolver, node)) ?? fromLive(resolver, node);
}

/** The optional once the node's inclusion and keys are worked out. */
export function fromObserved(resolver: NodeResolver, node: TemplateNode | RefNode): Result {
  if (resolver.inclusion.of(node) instanceof Excluded) return Optional.NONE;
  const { value, whyIncomplete } = resolver.observed.of(node);
  if (whyIncomplete && isUnfetched(whyIncomplete)) return whyIncomplete;
  if (value !== undefined) return new Optional(value);
  return node.kind === "template" && node.key ? fromLive(resolver, node) : Optional.NONE;
}

/** The optional by what is live alone, whether or not the node is included. */
export function fromLive(resolver: NodeResolver, node: TemplateNode | RefNode): Result {
  if (node.kind === "ref") return Optional.NONE;
  const keys = ownKeys(resolver, node);
  if (keys === undefined && resolver.mayBeLive.of(node)) return new Waiting(`the key of "${node.id}"`, { on: node.id });
  const objects = (keys ?? []).flatMap((key): JsonObject | [] => resolver.snapshot.live.get(key)?.resource ?? []);
  const values = objects.map((object) => readValue(object, node.shape));
  if (values[0] === undefined) return Optional.NONE;
  return new Optional(node.many ? values : values[0]);
}

/** The keys of a template's resources, whether or not it is included. Undefined while its `key` cannot be evaluated. */
function ownKeys(resolver: NodeResolver, node: TemplateNode): string[] | undefined {
  if (!node.key) return resolver.liveIndex.byId(node).map(([key]) => key);
  const items = unlessReentered(() => resolver.items.of(node));
  return items === undefined || isUnresolved(items) ? undefined : items.map(({ key }) => key);
}

/** Whether some live resource of the node's kind is not known to belong to another node or to an earlier step. */
export function findMayBeLive(resolver: NodeResolver, node: TemplateNode): boolean {
  const { snapshot } = resolver;
  const { live } = snapshot;
  const kind = groupKindOf(node.type);
  resolver.budget.spend(COST.scannedResource * (live.size + resolver.plan.nodes.length));
  const taken = new Set(
    resolver.plan.order.flatMap((other) => {
      const isOfSameKind = other.kind === "template" && other !== node && groupKindOf(other.type) === kind;
      return isOfSameKind ? (ownKeys(resolver, other) ?? []) : [];
    }),
  );
  return [...live].some(
    ([key, { resource }]) => groupKindOf(resource) === kind && !taken.has(key) && !isTakenEarlier(snapshot, key),
  );
}
