// The secrets in objects that a step fetches: through a ref, through its own requirements, or as the watched object. Such an
// object may be one that the pipeline composes, or one that an Operation wrote when it last ran.
import { groupBy } from "../../basics";
import { expressionsIn, WATCHED_ID, writtenText, type ObjectNode, type RefNode } from "../../graph";
import { textAt, type JsonObject } from "../../json";
import { groupKindOf, isSecret, nameOf, type Kind } from "../../kube";
import { COST } from "../costs";
import type { NodeResolver } from "../nodes/resolver";
import { exposes, type Read } from "./exposure";
import { fieldsFilledBy, type FieldPattern } from "./fields";
import { requiredObjects, type Origin } from "./origins";
import type { ReadBack } from "./read-back";
import { writtenByPatch } from "./written";

export class FetchedSecrets {
  private nodesByKind: Map<string, ObjectNode[]> | undefined;
  private resourcesByKind: Map<string, [key: string, resource: JsonObject][]> | undefined;

  constructor(
    private readonly resolver: NodeResolver,
    /** What is known so far of the secrets that the graph writes. */
    private readonly readBack: Pick<ReadBack, "mayGiveSecret" | "fieldsOfNode" | "fieldsOfKey">,
  ) {}

  /** The secret fields of what a ref finds. */
  fieldsOfRef(node: RefNode): readonly FieldPattern[] {
    const written = this.fieldsOfObject(node.type, writtenNameOf(node));
    return this.resolver.plan.runsIn === "composition" ? written : [...written, ...this.fieldsMatchedBy(node)];
  }

  /** For a read such as `runtime.required.peers[0].spec`. */
  originInRequired({ path: [member, name, , ...path], isTest }: Read): Origin {
    if (member !== "required") return undefined;
    const { snapshot, budget } = this.resolver;
    const objects = requiredObjects(snapshot, name ?? undefined);
    budget.spend(COST.scannedResource * objects.length);
    const shows = (object: JsonObject, named: string | undefined): boolean =>
      exposes({ path, isTest }, this.fieldsOfObject(object, named), budget);
    // Most kinds have no secret fields, and then their objects need not be looked up one by one.
    const readsBack = [...groupBy(objects, groupKindOf).values()].some(
      (ofKind) => shows(ofKind[0] as JsonObject, undefined) && ofKind.some((object) => shows(object, nameOf(object))),
    );
    if (readsBack) return "read-back";
    return objects.some(isSecret) ? "direct" : undefined;
  }

  /** For the reads of `schema`. */
  originInWatched(reads: () => readonly Read[]): Origin {
    const { plan, snapshot, budget } = this.resolver;
    if (plan.runsIn !== "watch-operation" || snapshot.composite === undefined) return undefined;
    const fields = this.fieldsOfObject(snapshot.composite, nameOf(snapshot.composite));
    return fields.length > 0 && reads().some((read) => exposes(read, fields, budget)) ? "read-back" : undefined;
  }

  /** What a ref finds has the name, namespace or labels that it asks for. */
  private fieldsMatchedBy({ metadata }: RefNode): FieldPattern[] {
    const secret = expressionsIn(metadata).filter(this.readBack.mayGiveSecret);
    return fieldsFilledBy(secret, metadata).map(([key]) => ["metadata", key === "selector" ? "labels" : key]);
  }

  /** With no `name`, any object of the kind may be meant. */
  private fieldsOfObject(type: Kind | JsonObject, name: string | undefined): readonly FieldPattern[] {
    const { live, earlier } = this.resolver.snapshot;
    this.resourcesByKind ??= groupBy(
      [...live, ...earlier.resources].map(([key, { resource }]): [string, JsonObject] => [key, resource]),
      ([, resource]) => groupKindOf(resource),
    );
    const candidates = this.resourcesByKind.get(groupKindOf(type)) ?? [];
    this.resolver.budget.spend(candidates.length);
    const fields = candidates.flatMap(([key, resource]) =>
      name === undefined || name === nameOf(resource) ? this.readBack.fieldsOfKey(key, resource) : [],
    );
    return this.resolver.plan.runsIn === "composition" ? fields : [...fields, ...this.fieldsOfLastRun(type, name)];
  }

  /** An Operation observes nothing of its own, but may fetch what its templates and patches wrote when it last ran. */
  private fieldsOfLastRun(type: Kind | JsonObject, name: string | undefined): readonly FieldPattern[] {
    const { plan, snapshot, budget } = this.resolver;
    const kind = groupKindOf(type);
    this.nodesByKind ??= groupBy(
      plan.nodes.filter((node) => "type" in node),
      (node) => groupKindOf(node.type),
    );
    const nodes = this.nodesByKind.get(kind) ?? [];
    budget.spend(COST.scannedResource * nodes.length);
    const mayBeNamed = (other: string | undefined): boolean => name === undefined || (other ?? name) === name;
    const ofNodes = nodes.flatMap((node) => {
      if (!mayBeNamed(writtenNameOf(node))) return [];
      return node.kind === "ref" ? this.fieldsPatchedThrough(node.id) : this.readBack.fieldsOfNode(node);
    });
    const watched = snapshot.composite;
    const mayBeWatched = watched !== undefined && groupKindOf(watched) === kind && mayBeNamed(nameOf(watched));
    return mayBeWatched ? [...ofNodes, ...this.fieldsPatchedThrough(WATCHED_ID)] : ofNodes;
  }

  /** The fields that patches write a secret to, in what they reach through this id. */
  private fieldsPatchedThrough(id: string): FieldPattern[] {
    const { plan, budget } = this.resolver;
    return plan.patches.flatMap((patch) => {
      budget.spend(COST.targetMatch);
      return patch.target.ids?.has(id) ? writtenByPatch(patch, [], this.readBack.mayGiveSecret, budget) : [];
    });
  }
}

/** Undefined unless the graph spells the name out. */
function writtenNameOf(node: ObjectNode): string | undefined {
  if (node.kind === "template") return node.name && writtenText(node.name);
  return node.metadata.kind === "literal" ? textAt(node.metadata.value, "name") : undefined;
}
