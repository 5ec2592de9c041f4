// A secret that the graph writes to a resource comes back whenever that resource is read. The resource may be held, and
// then its template does not run. So the tracker cannot know of such a secret, and this follows it through the graph's
// text instead, counting every branch.
import type { Budget } from "../../cel";
import {
  expressionsIn,
  isDef,
  localId,
  outerExpressions,
  qualifiedId,
  valueExpressions,
  type Dimension,
  type Expression,
  type FieldRead,
  type Node,
  type ObjectNode,
  type Plan,
  type TemplateNode,
  type VariableRef,
} from "../../graph";
import type { JsonObject } from "../../json";
import { groupKindOf, isSecret, type Kind } from "../../kube";
import { COST } from "../costs";
import { couldHaveKey } from "../keys";
import type { NodeResolver } from "../nodes/resolver";
import { ENVIRONMENT_KEY } from "../snapshot";
import { exposes, itemsOf, readsFrom, readsOf, type Read } from "./exposure";
import { FetchedSecrets } from "./fetched";
import { distinctFields, fieldsFilledBy, isHidden, MAX_SECRET_FIELDS, type FieldPattern } from "./fields";
import { isSecretVariable, type Origin } from "./origins";
import { mayReach, writtenByPatch, writtenByTemplate } from "./written";

/** A Secret's name is left out. Workloads refer to it by that, and it must not make all of their status secret. */
const FIELDS_OF_A_SECRET: readonly FieldPattern[] = [
  ["data"],
  ["stringData"],
  ["metadata", "labels"],
  ["metadata", "annotations"],
];

export class ReadBack {
  private readonly origins = new Map<Expression, Origin>();
  /** By `Node.index`. */
  private readonly originsOfDefs = new Map<number, Origin>();
  /** By `Node.index`. A node with no secret fields is absent. */
  private readonly fieldsOfNodes = new Map<number, readonly FieldPattern[]>();
  private readonly nodesById = new Map<string, Node>();
  private readonly fetched: FetchedSecrets;
  /** Whether no secret can reach any resource, as in most graphs. */
  readonly isEmpty: boolean;
  private hasChanged = false;

  constructor(private readonly resolver: NodeResolver) {
    const { plan } = resolver;
    this.fetched = new FetchedSecrets(resolver, this);
    this.isEmpty = !mayMeetSecrets(resolver);
    if (this.isEmpty) return;
    for (const node of plan.nodes) if (node.label === node.id) this.nodesById.set(node.id, node);
    // A node may read a later one, through `runtime.optional` or a patch, so this repeats until it finds nothing new.
    do {
      this.hasChanged = false;
      for (const node of plan.order) this.inspectNode(node);
      for (const expression of outerExpressions(plan)) this.inspect(expression, undefined);
    } while (this.hasChanged);
  }

  /** Whether the expression may read a secret out of a resource that it was written to. */
  isReadBy(expression: Expression): boolean {
    return !this.isEmpty && this.origins.get(expression) === "read-back";
  }

  /** Whether any branch of the expression reads a secret, directly or back. */
  readonly mayGiveSecret = (expression: Expression): boolean => this.origins.has(expression);

  /** The fields that a template, or a patch of it, may write a secret to. */
  fieldsOf(id: string): readonly FieldPattern[] {
    return this.fieldsOfNodes.get(this.nodesById.get(id)?.index ?? -1) ?? [];
  }

  /** The same for a template or a ref that is at hand. */
  fieldsOfNode({ index }: ObjectNode): readonly FieldPattern[] {
    return this.fieldsOfNodes.get(index) ?? [];
  }

  /** The same for the XR's status. */
  fieldsOfStatus(): readonly FieldPattern[] {
    const { status } = this.resolver.plan;
    const secret = expressionsIn(status).filter(this.mayGiveSecret);
    return status ? fieldsFilledBy(secret, status).map((field) => ["status", ...field]) : [];
  }

  /** The same for an earlier step's resource: what that step noted, and what this step's patches add. */
  fieldsOfEarlier(key: string): readonly FieldPattern[] {
    const earlier = this.resolver.snapshot.earlier.resources.get(key);
    return earlier && !this.isEmpty ? this.withPatches(earlier.secrets ?? [], earlier.resource, undefined) : [];
  }

  /** The same for a live resource that is known only by its key. Every template that could own it counts. */
  fieldsOfKey(key: string, resource: JsonObject): readonly FieldPattern[] {
    this.resolver.budget.spend(COST.scannedResource * (1 + this.fieldsOfNodes.size));
    const ofTemplates = [...this.fieldsOfNodes].flatMap(([index, fields]) => {
      const node = this.resolver.node(index);
      return node.kind === "template" && mayOwn(node, key, resource) ? fields : [];
    });
    this.resolver.budget.spend(COST.comparedField * ofTemplates.length);
    return [...this.fieldsOfEarlier(key), ...ofTemplates];
  }

  private inspectNode(node: Node): void {
    const template = node.kind === "template" ? node : undefined;
    const origin = strongest(valueExpressions(node).map((expression) => this.inspect(expression, template)));
    if (isDef(node)) {
      this.originsOfDefs.set(node.index, origin);
      return;
    }
    if (template?.use?.computedPrefix) this.inspect(template.use.computedPrefix, undefined);
    const found = node.kind === "ref" ? this.fetched.fieldsOfRef(node) : this.fieldsOfTemplate(node);
    this.resolver.budget.spend(COST.secretField * found.length);
    const fields = distinctFields(found);
    const known = this.fieldsOfNode(node);
    if (fields.every((field) => isHidden(known, field))) return;
    this.fieldsOfNodes.set(node.index, distinctFields([...known, ...fields]));
    this.hasChanged = true;
  }

  private fieldsOfTemplate(node: TemplateNode): readonly FieldPattern[] {
    const fields = writtenByTemplate(node, this.mayGiveSecret);
    return this.withPatches(fields, node.type, node.id);
  }

  private withPatches(
    written: readonly FieldPattern[],
    type: Kind | JsonObject,
    id: string | undefined,
  ): readonly FieldPattern[] {
    let fields = [...written];
    for (const patch of this.resolver.plan.patches) {
      this.resolver.budget.spend(COST.targetMatch);
      if (!mayReach(patch, type, id)) continue;
      if (fields.length > 2 * MAX_SECRET_FIELDS) fields = distinctFields(fields);
      fields.push(...writtenByPatch(patch, fields, this.mayGiveSecret, this.resolver.budget));
    }
    return fields;
  }

  /** `template` is the one whose iterators the expression may read. */
  private inspect(expression: Expression, template: TemplateNode | undefined): Origin {
    this.resolver.budget.spend(COST.inspectedVariable * (1 + expression.reads.length));
    const origin = this.originOf(expression, template, (root) => readsFrom(expression, root));
    if (origin === this.origins.get(expression)) return origin;
    this.origins.set(expression, origin);
    this.hasChanged = true;
    return origin;
  }

  /** `readsFrom` is called only for an expression that comes near a secret. */
  private originOf(
    expression: Expression,
    template: TemplateNode | undefined,
    readsFrom: (root: string | undefined) => readonly FieldRead[],
  ): Origin {
    const originIn = (variable: VariableRef): Origin => {
      switch (variable.kind) {
        case "node":
        case "optional": {
          const node = this.resolver.node(variable.index);
          if (isDef(node)) return this.originsOfDefs.get(node.index);
          return this.originInNode(node, () => readsFrom(localId(node.id)));
        }
        case "local": {
          const dimension = template?.forEach[variable.slot];
          return dimension && this.originInIterator(dimension, () => readsFrom(dimension.name));
        }
        case "observed":
        case "desired":
          return strongest([
            isSecretVariable(this.resolver, variable) ? "direct" : undefined,
            ...readsFrom("runtime").map((read) => this.originInState(read)),
          ]);
        case "required":
          return strongest(readsFrom("runtime").map((read) => this.fetched.originInRequired(read)));
        case "context":
          return this.originInContext(() => readsFrom("context").map(({ path }) => path[0]));
        case "environment":
          return this.originInContext(() => [ENVIRONMENT_KEY]);
        case "schema":
          return isSecretVariable(this.resolver, variable)
            ? "direct"
            : this.fetched.originInWatched(() => readsFrom("schema"));
        default:
          return isSecretVariable(this.resolver, variable) ? "direct" : undefined;
      }
    };
    return strongest(expression.reads.map(originIn));
  }

  private originInNode(node: ObjectNode, reads: () => readonly Read[]): Origin {
    const fields = this.fieldsOfNode(node);
    if (fields.length === 0 && !isSecret(node.type)) return undefined;
    // The first step into a collection picks an item.
    const inObject = (read: Read): Read => (node.many ? { ...read, path: read.path.slice(1) } : read);
    return strongest(reads().map((read) => originInObject(inObject(read), node.type, fields, this.resolver.budget)));
  }

  /** A key that is not spelled out may be any. */
  private originInContext(keysRead: () => readonly (string | null | undefined)[]): Origin {
    const { secretContext } = this.resolver.snapshot;
    if (!secretContext?.size) return undefined;
    return keysRead().some((key) => typeof key !== "string" || secretContext.has(key)) ? "read-back" : undefined;
  }

  private originInIterator({ list, readsIterators }: Dimension, reads: () => readonly Read[]): Origin {
    if (list.kind === "expression" && !readsIterators) return this.originInItem(list.expression, reads);
    const expressions = expressionsIn(list);
    this.resolver.budget.spend(COST.inspectedVariable * expressions.length);
    return strongest(expressions.map((expression) => this.origins.get(expression)));
  }

  /** An iterator over a field of some node is only another name for it. Any other is as secret as its whole list. */
  private originInItem(list: Expression, reads: () => readonly Read[]): Origin {
    const origin = this.origins.get(list);
    const item = origin && itemsOf(list);
    const node = item && this.nodesById.get(qualifiedId(list.home?.use, item.root));
    if (!item || (node?.kind !== "template" && node?.kind !== "ref")) return origin;
    // The last read is that of the list itself. The others may feed a fallback.
    const originOfRest = this.originOf(list, undefined, (root) =>
      readsFrom(list, root).filter((read) => read !== readsOf(list).at(-1)),
    );
    const inNode = (): Read[] => reads().map((read) => ({ ...read, path: [...item.path, ...read.path] }));
    return strongest([originOfRest, this.originInNode(node, inNode)]);
  }

  /** For a read such as `runtime.observed.resources.db.spec`. One that names no key may mean any resource. */
  private originInState({ path: [state, section = "resources", key, ...path], isTest }: Read): Origin {
    if ((state !== "observed" && state !== "desired") || section !== "resources") return undefined;
    const { live, earlier } = this.resolver.snapshot;
    const resources = state === "observed" ? live : earlier.resources;
    const keys = typeof key === "string" ? [key] : [...resources.keys()];
    return strongest(
      keys.map((key) => {
        const resource = resources.get(key)?.resource;
        return (
          resource && originInObject({ path, isTest }, resource, this.fieldsOfKey(key, resource), this.resolver.budget)
        );
      }),
    );
  }
}

function originInObject(read: Read, type: Kind | JsonObject, fields: readonly FieldPattern[], budget: Budget): Origin {
  if (isSecret(type)) return exposes(read, [...FIELDS_OF_A_SECRET, ...fields], budget) ? "direct" : undefined;
  return exposes(read, fields, budget) ? "read-back" : undefined;
}

function strongest(origins: readonly Origin[]): Origin {
  return origins.includes("read-back") ? "read-back" : origins.find((origin) => origin !== undefined);
}

function mayOwn(node: TemplateNode, key: string, resource: JsonObject): boolean {
  if (node.key) return groupKindOf(node.type) === groupKindOf(resource);
  return couldHaveKey(node, key);
}

const readsSecretsByPlan = new WeakMap<Plan, boolean>();

/** Whether there is any secret to follow. */
function mayMeetSecrets(resolver: NodeResolver): boolean {
  const { plan, snapshot } = resolver;
  if (snapshot.composite !== undefined && isSecret(snapshot.composite)) return true;
  if (snapshot.secretContext?.size) return true;
  for (const { secrets } of snapshot.earlier.resources.values()) if (secrets !== undefined) return true;
  let readsSecrets = readsSecretsByPlan.get(plan);
  if (readsSecrets === undefined) {
    const isSource = (variable: VariableRef): boolean =>
      ["observed", "desired", "required"].includes(variable.kind) || isSecretVariable(resolver, variable);
    const expressions = [...plan.nodes.flatMap(valueExpressions), ...outerExpressions(plan)];
    readsSecrets = expressions.some(({ reads }) => reads.some(isSource));
    readsSecretsByPlan.set(plan, readsSecrets);
  }
  return readsSecrets;
}
