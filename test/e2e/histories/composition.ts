// Writes a graph's description as the inputs of a pipeline's steps.
import { keyOf, specOf, type Graph, type Node } from "./graph";
import type { Values } from "./kinds";

export const TOO_SMALL = "The size is below the minimum.";

const EXPRESSIONS: Values = {
  size: "${schema.spec.size}",
  sizeText: "${schema.spec.size}",
  note: "${schema.spec.?note}",
  zones: "${schema.spec.zones}",
  namedZones: '${dyn(schema.spec.zones.map(z, {"name": z}))}',
  tags: "${dyn(schema.spec.tags)}",
  empty: "${dyn({})}",
};
const COLOUR = "${policy.data.colour}";
const POLICY = { id: "policy", externalRef: { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "policy" } } };

/** `removed` has the ids of the nodes to leave out. */
export function stepsOf(graph: Graph, removed: string[]) {
  const steps = Array.from({ length: graph.steps }, (_, step) => {
    const nodes = graph.nodes.filter((node) => node.step === step && !removed.includes(node.id));
    return {
      options: { orderedDeletion: graph.orderedDeletion, autoReady: true },
      resources: [POLICY, ...nodes.map(nodeOf)],
      patches: graph.patches.filter((patch) => patch.step === step).map(patchOf),
      validations: graph.rule?.step === step ? [ruleOf(graph.rule.target)] : undefined,
      status: step === 0 ? { seen: seenOf(removed) } : undefined,
    };
  });
  // This drops the fields that are undefined.
  return JSON.parse(JSON.stringify(steps));
}

/** The graph reports what it was given, which is how the test knows that Crossplane has caught up with an event. */
function seenOf(removed: string[]) {
  return {
    generation: "${schema.metadata.generation}",
    removed: removed.join(),
    policy: '${runtime.optional(policy).metadata.resourceVersion.orValue("")}',
    resources: "${runtime.observed.resources.map(k, runtime.observed.resources[k].metadata.resourceVersion)}",
  };
}

function nodeOf(node: Node) {
  const { id, type, isCollection, deletePolicy } = node;
  const zone = isCollection ? `\${${id}Zone}` : undefined;
  const annotations = Object.fromEntries(node.reads.map((read) => [read.id, statusIdOf(read)]));
  if (node.readsPolicy) annotations.colour = COLOUR;
  return {
    id,
    forEach: isCollection ? [{ [`${id}Zone`]: EXPRESSIONS.zones }] : undefined,
    key: node.key === "none" ? undefined : keyOf(node, "${schema.spec.name}", zone),
    includeWhen: node.isOptional ? [`\${!("${id}" in schema.spec.excluded)}`] : undefined,
    readyWhen: node.hasReadyWhen ? [`\${${isCollection ? "each" : id}.status.ready}`] : undefined,
    lifecycle: deletePolicy && { deletePolicy },
    template: {
      apiVersion: type.apiVersion,
      kind: type.kind,
      metadata: { name: node.key === "none" ? zone : undefined, annotations },
      spec: specOf(node, EXPRESSIONS),
    },
  };
}

function statusIdOf({ id, isCollection }: Node) {
  return isCollection ? `\${${id}.map(part, part.status.id).join(",")}` : `\${${id}.status.id}`;
}

function patchOf({ target, readsPolicy }: Graph["patches"][number]) {
  return {
    target: { kind: target.type.kind },
    body: { spec: target.type.patch(readsPolicy ? COLOUR : "plain") },
    set: [{ path: "metadata.labels.patched", value: "size-${schema.spec.size}" }],
  };
}

function ruleOf(target: Node | undefined) {
  return {
    target: target && { kind: target.type.kind },
    expression: `\${${target ? "self" : "schema"}.spec.size >= int(policy.data.minimum)}`,
    message: TOO_SMALL,
  };
}
