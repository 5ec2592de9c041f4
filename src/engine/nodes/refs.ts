import { compareText } from "../../cel";
import { excerpt, MASK, type RefNode } from "../../graph";
import type { JsonObject } from "../../json";
import { nameOf, namespaceOf } from "../../kube";
import { matchesLabels, matchingCost, selectionOf, type Selection } from "../expressions/selection";
import { Failed, isUnresolved, Waiting, type Unresolved } from "../unresolved";
import { inclusionOf } from "./inclusion";
import { checkDependencies } from "./readiness";
import { fact, type NodeResolver } from "./resolver";

export const objectsOfRef = fact((run, node: RefNode): readonly JsonObject[] | Unresolved => {
  const inclusion = inclusionOf(run, node);
  // There are few rounds for fetching, so ask now for what may be included in the next.
  if (inclusion instanceof Waiting && inclusion.detail.unfetched) find(run, node);
  const found = inclusion === true ? find(run, node) : inclusion;
  return found instanceof Waiting ? found.secondHand() : found;
});

function find(run: NodeResolver, node: RefNode): readonly JsonObject[] | Unresolved {
  // As in function-kro, a name may be read from another ref before that one is ready.
  const gated = node.many ? node.needs : node.metadata.needs.filter((index) => run.node(index).kind !== "ref");
  const selection = checkDependencies(run, gated) ?? selectionOf(run, node.metadata, !node.many);
  if (isUnresolved(selection)) return selection;
  const { name = "", namespace, labels } = selection;
  const subject = `"${node.id}": ${describe(node, selection)}`;
  if (!labels && name === "") return new Waiting(`${subject} needs a selector, or a name that is text`);

  const found = run.snapshot.find({ ...node.type, namespace, match: labels ? { labels } : { name } });
  if (found.kind === "unfetched") return new Waiting(`${subject} ${found.why}`, { unfetched: true });
  run.budget.spend(found.objects.length * (8 + matchingCost(selection)));
  if (labels) return found.objects.filter((object) => matchesLabels(selection, run.current(object))).sort(byPath);
  if (found.objects.length === 0) return new Waiting(`${subject} was not found`);
  if (found.objects.length === 1) return found.objects;
  const message = `${describe(node, selection)} matches ${found.objects.length} objects.`;
  return new Failed({ code: "evaluation-failed", place: node.metadata.place, message, hint: "Give its namespace." });
}

function describe({ type, many }: RefNode, { name, namespace, secret }: Selection): string {
  if (many) return `the list of ${type.kind}`;
  return `${type.kind} ${secret ? MASK : excerpt([namespace, name].filter(Boolean).join("/"))}`.trim();
}

/** The order in which Crossplane 2 sends them. Older releases send any. */
function byPath(a: JsonObject, b: JsonObject): number {
  return compareText(`${namespaceOf(a)}/${nameOf(a)}`, `${namespaceOf(b)}/${nameOf(b)}`);
}
