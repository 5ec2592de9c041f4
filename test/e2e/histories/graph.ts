// A random graph, as a description from which both the Composition and the oracle work.
import { seeded, type Random } from "../../model/random";
import { BUILT_IN, CUSTOM, type Kind, type Values } from "./kinds";

export interface Node {
  id: string;
  /** No two nodes have the same kind, so the kind says whose a resource is. `test/model` covers nodes that share one. */
  type: Kind;
  step: number;
  isCollection: boolean;
  key: "none" | "fixed" | "from-spec";
  /** Whether the XR can exclude it. */
  isOptional: boolean;
  hasReadyWhen: boolean;
  deletePolicy: "hold" | "protect" | undefined;
  /** The nodes whose `status.id` it reads. They come before it, in the same step. */
  reads: Node[];
  /** Whether it reads the ConfigMap named `policy`. */
  readsPolicy: boolean;
  fieldSeed: number;
}

export interface Graph {
  steps: number;
  nodes: Node[];
  patches: { step: number; target: Node; readsPolicy: boolean }[];
  /** A Fatal rule that compares a size with the policy's minimum: its target's, or with no target the XR's. */
  rule: { step: number; target: Node | undefined } | undefined;
  orderedDeletion: boolean;
}

export function randomGraph(random: Random): Graph {
  const steps = random.between(1, 2);
  const types = [...CUSTOM.slice(0, random.between(2, CUSTOM.length)), ...random.some(BUILT_IN, 0.3)];
  const inFirstStep = steps === 1 ? types.length : random.between(2, types.length);
  const nodes: Node[] = [];
  for (const type of types) nodes.push(randomNode(random, type, nodes.length < inFirstStep ? 0 : 1, nodes));

  const patches = random.some(nodes, 0.35).map((target) => ({
    step: random.between(target.step, steps - 1),
    target,
    readsPolicy: random.chance(0.5),
  }));
  // The first node reads no other, so whether the rule has a resource to judge does not change while an event settles.
  const rule = { step: random.between(0, steps - 1), target: random.pick([undefined, nodes[0]]) };
  return { steps, nodes, patches, rule: random.chance(0.6) ? rule : undefined, orderedDeletion: random.chance(0.6) };
}

function randomNode(random: Random, type: Kind, step: number, earlier: Node[]): Node {
  const readable = earlier.filter((node) => node.step === step && node.type.hasStatus);
  // `check` warns of `protect` in any step but the first.
  const policies = step === 0 ? (["hold", "protect"] as const) : (["hold"] as const);
  return {
    id: type.kind.toLowerCase(),
    type,
    step,
    isCollection: random.chance(0.25),
    key: random.pick(["none", "none", "fixed", "from-spec"] as const),
    isOptional: random.chance(0.7),
    hasReadyWhen: type.hasStatus && random.chance(0.5),
    deletePolicy: random.chance(0.25) ? random.pick(policies) : undefined,
    reads: random.some(readable, 0.6),
    readsPolicy: random.chance(0.2),
    fieldSeed: random.between(0, 1_000_000),
  };
}

/** A node's spec, with these values in the fields that it has chosen. */
export function specOf({ type, fieldSeed }: Node, values: Values) {
  const { pick } = seeded(fieldSeed);
  return type.spec(values, (...options) => pick(options));
}

/** The key of a node's resource. Only a collection has a `zone`, which without `key` is also the item's name. */
export function keyOf({ id, key }: Node, name: string, zone?: string) {
  const parts = { none: [id, zone], fixed: ["the", zone, id], "from-spec": [id, name, zone] };
  return parts[key].filter(Boolean).join("-");
}
