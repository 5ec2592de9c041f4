import { Optional, type Result } from "../../cel";
import type { RefNode, TemplateNode } from "../../graph";
import type { JsonObject } from "../../json";
import { groupKindOf } from "../../kube";
import { readValue } from "../../schema";
import { Excluded, isUnresolved, Waiting } from "../unresolved";
import { inclusionOf } from "./inclusion";
import { membersOf } from "./items";
import { liveByName, presenceOf } from "./observed";
import { fact, unlessReentered, type NodeResolver } from "./resolver";

/** An empty optional may exclude a node or shorten a list, so this waits for an object that is unfetched or may be live. */
export function readOptional(run: NodeResolver, node: TemplateNode | RefNode): Result {
  // If the node's inclusion or key hangs on this very read, go by what is live.
  return unlessReentered(() => fromPresence(run, node)) ?? fromLive(run, node);
}

function fromPresence(run: NodeResolver, node: TemplateNode | RefNode): Result {
  if (inclusionOf(run, node) instanceof Excluded) return Optional.NONE;
  const { value, gap, secret } = presenceOf(run, node);
  run.sawSecret ||= secret;
  if (gap instanceof Waiting && gap.detail.unfetched) return gap;
  if (value !== undefined) return new Optional(value);
  return node.kind === "template" && node.key ? fromLive(run, node) : Optional.NONE;
}

function fromLive(run: NodeResolver, node: TemplateNode | RefNode): Result {
  if (node.kind === "ref") return Optional.NONE;
  const keys = ownKeys(run, node);
  if (keys === undefined && mayBeLive(run, node)) return new Waiting(`the key of "${node.id}"`, { on: node.id });
  const objects = (keys ?? []).flatMap((key): JsonObject | [] => run.snapshot.live.get(key)?.resource ?? []);
  const values = objects.map((object) => readValue(object, node.shape));
  return values[0] === undefined ? Optional.NONE : new Optional(node.many ? values : values[0]);
}

/** Where a template's resources live, whether or not it is included. Undefined while its `key` cannot be evaluated. */
function ownKeys(run: NodeResolver, node: TemplateNode): string[] | undefined {
  if (!node.key) return liveByName(run, node).map(([key]) => key);
  const members = unlessReentered(() => membersOf(run, node));
  return members === undefined || isUnresolved(members) ? undefined : members.map(({ key }) => key);
}

/** Whether something of the node's kind is live that nobody else is known to own. */
const mayBeLive = fact((run, node: TemplateNode): boolean => {
  const { live, earlier } = run.snapshot;
  const kind = groupKindOf(node.type);
  run.budget.spend(4 * (live.size + run.plan.nodes.length));
  const isRival = (other: TemplateNode): boolean => other !== node && groupKindOf(other.type) === kind;
  const taken = new Set(
    run.plan.order.flatMap((other) => (other.kind === "template" && isRival(other) ? (ownKeys(run, other) ?? []) : [])),
  );
  return [...live].some(
    ([key, { resource }]) => groupKindOf(resource) === kind && !taken.has(key) && !earlier.resources.has(key),
  );
});
