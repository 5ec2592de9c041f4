// What docs/lifecycle.md says should become of each resource, once an event has settled. It uses none of our code.
import { keyOf, specOf, type Graph, type Node } from "./graph";
import { isTerminating, keyIn, merged } from "./objects";

export const MINIMUM_SIZE = 2;

/** All that the events have set. */
export interface Inputs {
  spec: { size: number; name: string; note?: string; zones: string[]; tags: object; excluded: string[] };
  /** The colour in the policy ConfigMap. Undefined while there is no such ConfigMap. */
  colour: string | undefined;
  /** By node, what its resources have lost from their status. */
  lapses: Record<string, "id" | "readiness" | undefined>;
  /** The ids of the nodes that have been taken out of the graph. */
  removed: string[];
}

export type Fate =
  | { kind: "rendered"; node: Node; applied: object }
  | { kind: "held"; node: Node; why: "waiting" | "policy" | "rule" }
  | { kind: "deleted"; node: Node };

export interface Forecast {
  rule: "passes" | "waits" | "fails";
  /** By key, for every resource that is live or is to be created. */
  fates: Map<string, Fate>;
}

type State = "excluded" | "waits" | "renders";

/** `live` has the composed resources from before the event, without the Usages. */
export function forecast(graph: Graph, inputs: Inputs, live): Forecast {
  const rule = judgeRule(graph, inputs);
  const fates = new Map<string, Fate>();
  const states = new Map<Node, State>();
  const lasting = new Set(live.filter((object) => !isTerminating(object)).map(keyIn));
  const exists = (key: string) => lasting.has(key) || fates.get(key)?.kind === "rendered";

  for (const node of graph.nodes) {
    const state = stateOf(node, inputs, states, exists);
    states.set(node, state);
    const wanted = state === "excluded" ? [] : keysOf(node, inputs);
    // A collection that waits keeps all its items. A single resource whose key has changed goes, even if the new one waits.
    const keepsAll = state === "waits" && node.isCollection;
    if (state === "renders" && rule === "passes" && !patchWaits(graph, node, inputs)) {
      for (const [index, key] of wanted.entries()) {
        fates.set(key, { kind: "rendered", node, applied: appliedOf(graph, node, inputs, index) });
      }
    }
    for (const key of live.filter(({ kind }) => kind === node.type.kind).map(keyIn)) {
      if (fates.has(key)) continue;
      if (rule !== "passes") fates.set(key, { kind: "held", node, why: "rule" });
      else if (keepsAll || wanted.includes(key)) fates.set(key, { kind: "held", node, why: "waiting" });
      else if (isKeptByPolicy(node, inputs)) fates.set(key, { kind: "held", node, why: "policy" });
      else fates.set(key, { kind: "deleted", node });
    }
  }
  return { rule, fates };
}

export function keysOf(node: Node, { spec }: Inputs) {
  return node.isCollection ? spec.zones.map((zone) => keyOf(node, spec.name, zone)) : [keyOf(node, spec.name)];
}

/** Whether `orderedDeletion` puts Usages between two nodes' resources. */
export function isOrdered(graph: Graph, user: Node, used: Node) {
  return graph.orderedDeletion && user.reads.includes(used) && !(user.isCollection && used.isCollection);
}

function stateOf(node: Node, inputs: Inputs, states: Map<Node, State>, exists: (key: string) => boolean): State {
  const { spec, lapses, removed, colour } = inputs;
  if (removed.includes(node.id) || spec.excluded.includes(node.id)) return "excluded";
  if (node.reads.some((read) => states.get(read) === "excluded")) return "excluded";
  if (node.readsPolicy && colour === undefined) return "waits";
  // A collection with no items reads no field, but it still waits for its nodes to be there and ready.
  const readsFields = keysOf(node, inputs).length > 0;
  const hasLapsed = ({ id, hasReadyWhen }: Node) =>
    (lapses[id] === "readiness" && hasReadyWhen) || (lapses[id] === "id" && readsFields);
  const isAwaited = (read: Node) => keysOf(read, inputs).some((key) => !exists(key) || hasLapsed(read));
  return node.reads.some(isAwaited) ? "waits" : "renders";
}

function patchWaits(graph: Graph, node: Node, { colour }: Inputs) {
  return colour === undefined && graph.patches.some(({ target, readsPolicy }) => target === node && readsPolicy);
}

function isKeptByPolicy({ id, deletePolicy }: Node, { removed }: Inputs) {
  return deletePolicy === "protect" || (deletePolicy === "hold" && !removed.includes(id));
}

function judgeRule(graph: Graph, inputs: Inputs): Forecast["rule"] {
  if (!graph.rule) return "passes";
  const { target, step } = graph.rule;
  if (target) {
    // A rule with a target judges only what has rendered by the end of the rule's own step.
    const patches = graph.patches.filter((patch) => patch.step <= step);
    const renders = stateOf(target, inputs, new Map(), () => true) === "renders";
    if (!renders || patchWaits({ ...graph, patches }, target, inputs)) return "passes";
    if (keysOf(target, inputs).length === 0) return "passes";
  }
  if (inputs.colour === undefined) return "waits";
  return inputs.spec.size >= MINIMUM_SIZE ? "passes" : "fails";
}

/** The fields that Crossplane should apply. A resource's `status.id` is its key. */
function appliedOf(graph: Graph, node: Node, inputs: Inputs, index: number) {
  const { size, note, zones, tags } = inputs.spec;
  const namedZones = zones.map((name) => ({ name }));
  const annotations = Object.fromEntries(node.reads.map((read) => [read.id, keysOf(read, inputs).join()]));
  const rendered = {
    metadata: {
      annotations: node.readsPolicy ? { ...annotations, colour: inputs.colour } : annotations,
      labels: node.isCollection ? { "kro.run/collection-index": String(index) } : {},
    },
    spec: specOf(node, { size, sizeText: size, note, zones, namedZones, tags, empty: {} }),
  };
  const patch = graph.patches.find(({ target }) => target === node);
  if (!patch) return rendered;
  const spec = node.type.patch(patch.readsPolicy ? inputs.colour : "plain");
  return merged(rendered, { metadata: { labels: { patched: `size-${size}` } }, spec });
}
