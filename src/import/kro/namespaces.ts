// kro lets a namespaced instance make objects anywhere. A namespaced XR composes only in its own namespace.
import { spliced } from "../../basics";
import { parse } from "../../cel";
import type { ObjectNode, Plan, ValueTemplate } from "../../graph";
import { objectAt, valueAt, type JsonObject, type Path } from "../../json";
import type { KindFactsLookup } from "../../judge";
import type { Finding } from "../../offline";
import { findingInGraph, type Definition } from "./definition";
import { fieldOf, leavesIn, partsIn, wholeReads } from "./expressions";
import type { Edit } from "./layout";

const INSTANCE_NAMESPACE = "schema.metadata.namespace";
const TO_CLUSTER_SCOPE = "Import with --scope Cluster";

export function objectNodesOf({ nodes }: Plan): ObjectNode[] {
  return nodes.filter((node) => node.kind === "template" || node.kind === "ref");
}

function pathToObject(node: ObjectNode): Path {
  return [...node.place.path, node.kind === "template" ? "template" : "externalRef"];
}

function namespaceIn(node: ObjectNode): ValueTemplate | undefined {
  if (node.kind === "template") return node.namespace;
  const { metadata } = node;
  if (metadata.kind === "map") return metadata.entries.find(({ key }) => key === "namespace")?.value;
  return metadata.kind === "literal" ? { ...metadata, value: valueAt(metadata.value, "namespace") ?? null } : undefined;
}

/** Whether kro gives it the instance's namespace. A ref with a selector and no namespace looks in all of them. */
function takesDefault(node: ObjectNode): boolean {
  if (node.kind === "ref" && node.many) return false;
  const namespace = namespaceIn(node);
  return namespace === undefined || (namespace.kind === "literal" && !namespace.value);
}

/** Whether it is sure to be in the instance's namespace. */
function staysHome(node: ObjectNode, plan: Plan): boolean {
  if (takesDefault(node)) return true;
  const namespace = namespaceIn(node);
  if (namespace?.kind !== "expression") return false;
  const field = fieldOf(parse(namespace.expression.source));
  const followed = objectNodesOf(plan).find(({ id }) => field === `${id}.metadata.namespace`);
  return followed ? staysHome(followed, plan) : field === INSTANCE_NAMESPACE;
}

/** The templates that Crossplane would refuse, or move, under a namespaced XR. */
export function outsideNamespace(definition: Definition, plan: Plan, kindFacts: KindFactsLookup): Finding[] {
  return objectNodesOf(plan).flatMap((node) => {
    if (node.kind !== "template") return [];
    if (kindFacts(node.type).isNamespaced === false) {
      return findingInGraph(definition, {
        code: "wrong-scope",
        place: { path: [...pathToObject(node), "kind"] },
        message: `"${node.id}" is cluster scoped, and Crossplane refuses to compose it for a namespaced XR.`,
        hint: `${TO_CLUSTER_SCOPE}.`,
      });
    }
    if (staysHome(node, plan)) return [];
    return findingInGraph(definition, {
      code: "wrong-scope",
      place: { path: [...pathToObject(node), "metadata", "namespace"] },
      message: `"${node.id}" may be meant for another namespace, and Crossplane would put it in the XR's own.`,
      hint: `${TO_CLUSTER_SCOPE}, or remove this line if the two are always the same.`,
    });
  });
}

export interface Rescoped {
  readonly edits: readonly Edit[];
  /** What `spec` gains. */
  readonly field: { readonly name: string; readonly schema: JsonObject } | undefined;
  /** The warnings about what to do before the switch. They are also left in the output. */
  readonly steps: readonly Finding[];
  readonly findings: readonly Finding[];
}

export const SAME_SCOPE: Rescoped = { edits: [], field: undefined, steps: [], findings: [] };

/** Unlike a field, an instance's namespace could be neither left out nor changed. */
const NAMESPACE_FIELD: JsonObject = {
  type: "string",
  description: "The namespace of the resources that name no other.",
  minLength: 1,
  maxLength: 63,
  "x-kubernetes-validations": [{ rule: "self == oldSelf", message: "field is immutable" }],
};

/** A cluster-scoped XR has no namespace, so a new field of `spec` does all that the instance's namespace did. */
export function toClusterScope(definition: Definition, plan: Plan, kindFacts: KindFactsLookup): Rescoped {
  const name = freeFieldName(objectAt(definition.api.value, "spec") ?? {});
  const field = `schema.spec.${name}`;
  const homeless = objectNodesOf(plan).filter(
    (node) => takesDefault(node) && kindFacts(node.type).isNamespaced !== false,
  );
  const edits = [
    ...readsReplaced(definition, field),
    ...homeless.map((node) => ({ path: [...pathToObject(node), "metadata", "namespace"], value: `\${${field}}` })),
  ];
  const changed: Finding = {
    severity: "warning",
    code: "scope-changed",
    span: definition.api.at("kind").span(),
    message: `${definition.instanceKind.kind} becomes cluster scoped, so its names must be unique in the cluster.`,
    hint:
      edits.length > 0
        ? `Create each instance anew, with its metadata.namespace as spec.${name}.`
        : "Create each instance anew, without its metadata.namespace.",
  };
  // The collector notices kinds that come and go, but not a new scope. It would look for each XR in its objects' namespace.
  const collected: Finding = {
    ...changed,
    message: "If kro serves this kind, its CRD must be deleted first. Then wait a minute before you apply the XRD.",
    hint: "Otherwise Kubernetes' garbage collector keeps the old scope, and deletes the objects that the XRs take over.",
  };
  const unsure = homeless.filter((node) => kindFacts(node.type).isNamespaced === undefined);
  return {
    edits,
    field: edits.length > 0 ? { name, schema: NAMESPACE_FIELD } : undefined,
    steps: [changed, collected, ...unknownScopes(definition, unsure)],
    findings: hiddenReads(definition, field),
  };
}

function freeFieldName(spec: JsonObject): string {
  let name = "namespace";
  for (let tries = 1; Object.hasOwn(spec, name); tries++) name = `instanceNamespace${tries > 1 ? tries : ""}`;
  return name;
}

function readsReplaced({ graph }: Definition, field: string): Edit[] {
  return leavesIn(graph).flatMap(({ path, value }) => {
    const reads = partsIn(value).filter(({ expr }) => fieldOf(expr) === INSTANCE_NAMESPACE);
    if (reads.length === 0) return [];
    const text = String(value);
    const splices = reads.map(({ range }) => {
      // What follows an optional read, such as `orValue`, still needs an optional.
      const isOptional = text.slice(range.start, range.end).includes("?");
      return { ...range, text: isOptional ? field.replace("spec.", "spec.?") : field };
    });
    return { path, value: spliced(text, splices) };
  });
}

function hiddenReads(definition: Definition, field: string): Finding[] {
  return leavesIn(definition.graph).flatMap(({ path, value }) =>
    wholeReads(partsIn(value), "schema.metadata").map(({ range }) =>
      findingInGraph(
        definition,
        {
          code: "scope-changed",
          place: { path },
          range,
          message: "This reads all of the metadata, which has no namespace in a cluster-scoped XR.",
          hint: `Where the namespace is needed, read ${field}.`,
        },
        "warning",
      ),
    ),
  );
}

function unknownScopes(definition: Definition, nodes: readonly ObjectNode[]): Finding[] {
  if (!nodes[0]) return [];
  const kinds = [...new Set(nodes.map(({ type }) => type.kind))].join(", ");
  const problem = {
    code: "unknown-scope",
    place: { path: [...pathToObject(nodes[0]), "kind"] },
    message: `No schema gives the scope of ${kinds}, so each is given a namespace.`,
    hint: "Remove it from those that are cluster scoped, or import with their CRDs in --required-schemas.",
  };
  return [findingInGraph(definition, problem, "warning")];
}
