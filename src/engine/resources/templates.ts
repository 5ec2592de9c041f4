// Decides whether each template's resources are rendered or wait. A live resource that waits is held, so a new reason to
// hold one is a new reason to wait in `addTemplate`.
import { hasSchema, type TemplateNode } from "../../graph";
import { isHealthy } from "../../kube";
import { readValue } from "../../schema";
import { checkReadyWhen, whyUnhealthy } from "../nodes/readiness";
import type { RenderedItem } from "../nodes/render-node";
import type { NodeResolver } from "../nodes/resolver";
import type { WaitingResource } from "../outcome";
import { Excluded, Failed, isUnresolved, Waiting, type Unresolved } from "../unresolved";
import type { Outcomes } from "./outcomes";

/** What became of a template as a whole. */
export interface TemplateResult {
  readonly node: TemplateNode;
  /** Undefined when it rendered. */
  readonly whyUnrendered: Waiting | Excluded | undefined;
}

/** Records a template's resources if it renders. While a Fatal validation is `undecided`, every template waits for it. */
export function addTemplate(
  resolver: NodeResolver,
  outcomes: Outcomes,
  node: TemplateNode,
  undecided: Waiting | undefined,
): TemplateResult | Failed {
  const inclusion = resolver.inclusion.of(node);
  if (inclusion instanceof Excluded) return { node, whyUnrendered: inclusion };
  const items = undecided ?? checkServed(resolver, node) ?? resolver.rendered.of(node);
  if (items instanceof Failed) return items;
  if (!isUnresolved(items)) return addRendered(resolver, outcomes, node, items) ?? { node, whyUnrendered: undefined };
  if (items instanceof Waiting) outcomes.noteWait(node.id, items);
  return { node, whyUnrendered: items };
}

/**
 * Crossplane records a resource before it applies it. If the kind is not served, every later reconcile then fails on
 * looking that resource up, before any function is called, so not even a revert could mend it.
 */
function checkServed(resolver: NodeResolver, node: TemplateNode): Waiting | undefined {
  const { type } = node;
  if (hasSchema(resolver.plan, type)) return undefined;
  const items = resolver.inclusion.of(node) === true ? resolver.items.of(node) : undefined;
  const isEmpty = Array.isArray(items) && items.length === 0;
  if (isEmpty || !resolver.snapshot.isUnserved?.(type)) return undefined;
  return new Waiting(`the API server to serve ${type.kind} (${type.apiVersion})`);
}

function addRendered(
  resolver: NodeResolver,
  outcomes: Outcomes,
  node: TemplateNode,
  items: readonly RenderedItem[],
): Failed | undefined {
  const { id, place, written: template } = node;
  const readinessAt = readinessByKey(resolver, node);
  const { live } = resolver.snapshot;
  // `dependsOn` delays only the creation of a resource. One that is live goes on being updated.
  const wait = items.some(({ key }) => !live.has(key)) ? checkDependsOn(resolver, node) : undefined;
  if (wait instanceof Failed) return wait;
  for (const { key, secretKey, resource, secrets } of items) {
    const ready = readinessAt(key);
    const clash =
      wait instanceof Waiting && !live.has(key)
        ? outcomes.add(key, { kind: "waiting", id, secretKey, wait, template, ready }, place)
        : outcomes.add(key, { kind: "rendered", id, secretKey, resource, ready, secrets }, node.key?.place ?? place);
    if (clash) return clash;
  }
  return undefined;
}

function checkDependsOn(resolver: NodeResolver, node: TemplateNode): Unresolved | undefined {
  if (!resolver.host.hasReadiness) return undefined;
  for (const index of node.dependsOn) {
    const why = whyUnhealthy(resolver, resolver.node(index));
    if (why) return why;
  }
  return undefined;
}

/** If a template waits but knows its keys, records its resources under them. This comes after all that rendered. */
export function addWaiting(
  resolver: NodeResolver,
  outcomes: Outcomes,
  { node, whyUnrendered: wait }: TemplateResult,
  undecided: Waiting | undefined,
): Failed | undefined {
  if (!(wait instanceof Waiting)) return undefined;
  const items = resolver.items.of(node);
  for (const { key, secretKey } of isUnresolved(items) ? [] : items) {
    const other = outcomes.byKey.get(key);
    // A taken key is no mistake while either template may yet be excluded, or a validation may yet refuse the input.
    if (other && (undecided || other.kind !== "rendered" || !resolver.isSurelyIncluded.of(node))) continue;
    const clash = outcomes.add(
      key,
      waitingOutcome(resolver, node, key, wait, secretKey),
      node.key?.place ?? node.place,
    );
    if (clash) return clash;
  }
  return undefined;
}

export function waitingOutcome(
  resolver: NodeResolver,
  node: TemplateNode,
  key: string,
  wait: Waiting,
  secretKey: boolean,
): WaitingResource {
  const object = resolver.snapshot.live.get(key)?.resource;
  const readyWhenResult = object && checkReadyWhen(resolver, node, readValue(object, node.shape));
  const ready = readinessOf(resolver, node, key, readyWhenResult);
  return { kind: "waiting", id: node.id, secretKey, wait, template: node.written, ready };
}

function readinessByKey(resolver: NodeResolver, node: TemplateNode): (key: string) => boolean | undefined {
  if (node.readyWhen.length === 0) return (key) => readinessOf(resolver, node, key, undefined);
  const results = resolver.readyWhenResults.of(node);
  const failure = results.find((result) => result instanceof Failed);
  if (failure) resolver.warnings.push({ reason: "ReadinessFailed", diagnostic: failure.diagnostic });
  const resultsByKey = new Map(resolver.observed.of(node).keys.map((key, index) => [key, results[index]]));
  return (key) => readinessOf(resolver, node, key, resultsByKey.get(key));
}

/** What Crossplane is told of a resource's readiness. Undefined leaves it to another step. */
function readinessOf(
  resolver: NodeResolver,
  node: TemplateNode,
  key: string,
  readyWhenResult: true | Unresolved | undefined,
): boolean | undefined {
  if (node.readyWhen.length > 0) return readyWhenResult === true;
  if (!resolver.plan.autoReady) return undefined;
  const live = resolver.snapshot.live.get(key);
  return live !== undefined && isHealthy(live.resource, node.type, node.shape.mayHaveStatus);
}
