import { compareText } from "../../cel";
import { excerpt, hasSchema, MASK, type RefNode } from "../../graph";
import type { JsonObject } from "../../json";
import { matchesSelector, nameOf, namespaceOf } from "../../kube";
import { COST } from "../costs";
import { matchingCost, selectionOf, type Selection } from "../expressions/selection";
import { Failed, isUnfetched, isUnresolved, Waiting, type Unresolved } from "../unresolved";
import { checkDependencies } from "./dependencies";
import type { NodeResolver } from "./resolver";

export function findRefObjects(resolver: NodeResolver, node: RefNode): readonly JsonObject[] | Unresolved {
  const inclusion = resolver.inclusion.of(node);
  // Crossplane allows few rounds of fetching, so ask now for a ref that the next round may turn out to include. But
  // asking for a kind that is not installed fails the reconcile, and `includeWhen` may be there to prevent just that.
  if (inclusion !== true && isUnfetched(inclusion) && hasSchema(resolver.plan, node.type)) lookUp(resolver, node);
  const found = inclusion === true ? lookUp(resolver, node) : inclusion;
  return found instanceof Waiting ? found.forReaders() : found;
}

function lookUp(resolver: NodeResolver, node: RefNode): readonly JsonObject[] | Unresolved {
  // As in function-kro, a ref by name may read its name from another ref before that one is ready.
  const awaited = node.many
    ? node.dependencies
    : node.metadata.dependencies.filter((index) => resolver.node(index).kind !== "ref");
  const selection =
    checkDependencies(resolver, awaited) ?? selectionOf(resolver, node.metadata, { lenient: !node.many });
  if (isUnresolved(selection)) return selection;
  const { name = "", namespace, selector } = selection;
  const subject = `"${node.id}": ${describe(node, selection)}`;
  if (!selector && name === "") return new Waiting(`${subject} needs a selector, or a name that is text`);

  const match = selector ? { labels: selector.labels } : { name };
  const found = resolver.snapshot.find({ ...node.type, namespace, match });
  if (found.kind === "unfetched") return new Waiting(`${subject} ${found.why}`, { unfetched: true });
  resolver.budget.spend(found.objects.length * (COST.fetchedObject + matchingCost(selector)));
  if (selector) {
    return sortedByPath(found.objects.filter((object) => matchesSelector(selector, resolver.current(object))));
  }
  if (found.objects.length === 0) return new Waiting(`${subject} was not found`);
  if (found.objects.length === 1) return found.objects;
  const message = `${describe(node, selection)} matches ${found.objects.length} objects.`;
  const hint =
    new Set(found.objects.map(namespaceOf)).size > 1
      ? "Give its namespace."
      : "No namespace tells them apart, so rename or remove all but one.";
  return new Failed({ code: "evaluation-failed", place: node.metadata.place, message, hint });
}

function describe({ type, many }: RefNode, { name, namespace, secret }: Selection): string {
  if (many) return `the list of ${type.kind}`;
  return `${type.kind} ${secret ? MASK : excerpt([namespace, name].filter(Boolean).join("/"))}`.trim();
}

/** The order in which Crossplane 2 sends objects. Older releases send them in any order. */
export function sortedByPath(objects: readonly JsonObject[]): JsonObject[] {
  return objects
    .map((object) => ({ object, path: `${namespaceOf(object)}/${nameOf(object)}` }))
    .sort((a, b) => compareText(a.path, b.path))
    .map(({ object }) => object);
}
