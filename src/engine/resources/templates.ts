import { reachable } from "../../basics";
import type { Node, TemplateNode } from "../../graph";
import { isHealthy } from "../../kube";
import { readValue } from "../../schema";
import { inclusionOf } from "../nodes/inclusion";
import { membersOf } from "../nodes/items";
import { presenceOf } from "../nodes/observed";
import { checkReadyWhen, readyWhenResults, whyUnhealthy } from "../nodes/readiness";
import { renderingOf, type RenderedMember } from "../nodes/render-node";
import { fact, type NodeResolver } from "../nodes/resolver";
import type { WaitingResource } from "../outcome";
import { Excluded, Failed, isUnresolved, Waiting, type Unresolved } from "../unresolved";
import type { Outcomes } from "./outcomes";

/** What became of a template as a whole. */
export interface Settled {
  readonly node: TemplateNode;
  /** Undefined when it rendered. */
  readonly halt: Waiting | Excluded | undefined;
}

/** Records the outcomes of the resources whose keys a template can tell. `blocker` makes it wait whatever else holds. */
export function settleTemplate(
  run: NodeResolver,
  ledger: Outcomes,
  node: TemplateNode,
  blocker: Waiting | undefined,
): Settled | Failed {
  const inclusion = inclusionOf(run, node);
  if (inclusion instanceof Excluded) return { node, halt: inclusion };
  const rendering = blocker ?? renderingOf(run, node);
  if (rendering instanceof Failed) return rendering;
  if (!isUnresolved(rendering)) return claimRendered(run, ledger, node, rendering) ?? { node, halt: undefined };
  if (rendering instanceof Waiting) ledger.stall(node.id, rendering);
  return { node, halt: rendering };
}

function claimRendered(
  run: NodeResolver,
  ledger: Outcomes,
  node: TemplateNode,
  members: readonly RenderedMember[],
): Failed | undefined {
  const { id, place, written: template } = node;
  const readiness = readinessByKey(run, node);
  const { live, cluster } = run.snapshot;
  const wait = cluster && members.some(({ key }) => !live.has(key)) ? creationGate(run, node) : undefined;
  if (wait instanceof Failed) return wait;
  for (const { key, secretKey, resource, secrets } of members) {
    const ready = readiness(key);
    const clash =
      wait instanceof Waiting && !live.has(key)
        ? ledger.claim(key, { kind: "waiting", id, secretKey, wait, template, ready }, place)
        : ledger.claim(key, { kind: "rendered", id, secretKey, resource, ready, secrets }, node.key?.place ?? place);
    if (clash) return clash;
  }
  return undefined;
}

function creationGate(run: NodeResolver, node: TemplateNode): Unresolved | undefined {
  for (const index of node.dependsOn) {
    const sickness = whyUnhealthy(run, run.node(index));
    if (sickness) return sickness;
  }
  return undefined;
}

/** Records a waiting template's resources under the keys that it can tell. */
export function claimWaiting(
  run: NodeResolver,
  ledger: Outcomes,
  node: TemplateNode,
  wait: Waiting,
  isBlocked: boolean,
): Failed | undefined {
  const members = membersOf(run, node);
  for (const { key, secretKey } of isUnresolved(members) ? [] : members) {
    const rival = ledger.outcomes.get(key);
    // A taken key is no error while this template may yet be excluded, or a rule may yet refuse the input.
    if (rival && (isBlocked || rival.kind !== "rendered" || !isSurelyIncluded(run, node))) continue;
    const clash = ledger.claim(key, heldOutcome(run, node, key, wait, secretKey), node.key?.place ?? node.place);
    if (clash) return clash;
  }
  return undefined;
}

const isSurelyIncluded = fact((run, node: TemplateNode): boolean => {
  const ancestry = reachable<Node>([node], ({ needs }) => needs.map((index) => run.node(index)));
  run.budget.spend(16 * ancestry.size);
  return [...ancestry].every((ancestor) => inclusionOf(run, ancestor) === true);
});

export function heldOutcome(
  run: NodeResolver,
  node: TemplateNode,
  key: string,
  wait: Waiting,
  secretKey: boolean,
): WaitingResource {
  const object = run.snapshot.live.get(key)?.resource;
  const ready = readinessOf(run, node, key, object && checkReadyWhen(run, node, readValue(object, node.shape)));
  return { kind: "waiting", id: node.id, secretKey, wait, template: node.written, ready };
}

function readinessByKey(run: NodeResolver, node: TemplateNode): (key: string) => boolean | undefined {
  if (node.readyWhen.length === 0) return (key) => readinessOf(run, node, key, undefined);
  const verdicts = readyWhenResults(run, node);
  const failure = verdicts.find((verdict) => verdict instanceof Failed);
  if (failure) run.warnings.push(failure.diagnostic);
  const byKey = new Map(presenceOf(run, node).keys.map((key, index) => [key, verdicts[index]]));
  return (key) => readinessOf(run, node, key, byKey.get(key));
}

function readinessOf(
  run: NodeResolver,
  node: TemplateNode,
  key: string,
  verdict: true | Unresolved | undefined,
): boolean | undefined {
  if (node.readyWhen.length > 0) return verdict === true;
  if (!run.plan.autoReady) return undefined;
  const live = run.snapshot.live.get(key);
  return live !== undefined && isHealthy(live.resource, node.type, node.shape.mayHaveStatus);
}
