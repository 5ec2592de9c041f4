// The fields of the XR's `spec`, and the inputs of modules, whose absence a graph provides for, and where it does.
import type { StepUse } from "../../cel";
import { usesAround } from "../ids";
import { expressionsInLists } from "../nodes/for-each";
import { isDef, type Expression, type Node, type Patch, type Plan } from "../plan";
import { valueExpressions } from "../plan-expressions";
import { fieldName, type FieldRead } from "./field-reads";
import { fieldAt } from "./presence";
import { tracesOf } from "./traces";

/** Fields by their names, such as `schema.spec.zones[].cidr`. */
export type Fields = ReadonlySet<string>;

const NONE: Fields = new Set();

/** The name of the field that a read has reached with its step at this position. */
const nameAt = (read: FieldRead, at: number): string => fieldName(fieldAt(read, at));

export class Guards {
  /** A fatal validation stops the step for an XR that lacks a field, so it guards that field everywhere. */
  readonly everywhere: Fields;
  // The three lists are by `Node.index`.
  /** What a def looks for, with `has()`, `in` or `.?`, or has other defs look for. */
  private readonly testedByDef: Fields[] = [];
  /** What a rule that reads a def can fail for lack of. */
  private readonly demandedByDef: Fields[] = [];
  /** What the `includeWhen` of a node guards, and those of all the nodes that it reads. */
  private readonly byInclusion: Fields[] = [];
  private readonly byAnyInclusion: Fields;

  /** Only the fields in `doubted` are kept track of, since each node of a chain would copy all that lie before it. */
  constructor(
    private readonly plan: Plan,
    private readonly doubted: Fields,
  ) {
    for (const node of plan.order) {
      const inherited = node.dependencies.map((index) => this.byInclusion[index]);
      this.byInclusion[node.index] = union([...node.includeWhen.map((one) => this.ofCondition(one)), ...inherited]);
      if (!isDef(node)) continue;
      const tested = (one: Expression): Fields =>
        node.role === "input" ? this.testedForInput(one) : this.testedBy(one);
      this.testedByDef[node.index] = union(valueExpressions(node).map(tested));
      this.demandedByDef[node.index] = union(valueExpressions(node).map((one) => this.demandedBy(one)));
    }
    this.byAnyInclusion = union(this.byInclusion);
    this.everywhere = union(plan.validations.map(({ fatal, test }) => (fatal ? this.demandedBy(test) : undefined)));
  }

  /** What an XR has whenever the node is included. */
  ofInclusion({ index }: Node): Fields {
    return this.byInclusion[index] ?? NONE;
  }

  /** What holds for all of a node's value. */
  ofNode(node: Node): Fields[] {
    // A def that waits does no harm if its readers are guarded, so for a def the condition of any node counts.
    if (node.kind === "def") return [this.byAnyInclusion, ...this.ofInstances(node)];
    // A list in `forEach` may have left out the items that lack a field, and one field of a def's item may guard another.
    if (node.kind === "def-list") {
      return [this.byAnyInclusion, this.testedByDef[node.index] ?? NONE, ...this.ofInstances(node)];
    }
    const lists = node.kind === "template" ? expressionsInLists(node.forEach) : [];
    return [this.ofInclusion(node), ...lists.map((list) => this.testedBy(list)), ...this.ofInstances(node)];
  }

  /** The list in a module's `forEach` may have left out the items that lack a field. */
  private ofInstances({ use }: Node): Fields[] {
    return usesAround(use).map(({ gate }) => this.testedByDef[gate ?? -1] ?? NONE);
  }

  /** A patch is skipped when it reads an excluded node, or is part of an excluded module. */
  ofPatch({ target: { where }, dependencies, use }: Patch): Fields[] {
    const included = [...dependencies, use?.gate ?? -1].map((index) => this.byInclusion[index]);
    return [where ? this.ofCondition(where) : NONE, union(included)];
  }

  /** A condition that itself reads an absent field is false, so any read in one is a guard. A def that does so waits. */
  private ofCondition(condition: Expression): Fields {
    return union([this.testedBy(condition), this.fieldsUsed(condition, "needed")]);
  }

  testedBy(expression: Expression): Fields {
    const ofDefs = expression.dependencies.map((index) => this.testedByDef[index]);
    return union([this.fieldsUsed(expression, "tested"), ...ofDefs]);
  }

  /** An input such as `${schema.spec.?zone}` guards nothing: it only passes the field's absence on to the module. */
  private testedForInput(expression: Expression): Fields {
    return expression.type.kind === "optional" ? NONE : this.testedBy(expression);
  }

  private readsOf(expression: Expression): readonly FieldRead[] {
    return tracesOf(this.plan).reads.get(expression) ?? [];
  }

  /** The fields that it needs, and the first that each read looks for. */
  private demandedBy(expression: Expression): Fields {
    const own = this.readsOf(expression).flatMap((read) =>
      read.path.slice(0, read.needed + 1).map((_, at) => nameAt(read, at)),
    );
    return union([this.doubtedAmong(own), ...expression.dependencies.map((index) => this.demandedByDef[index])]);
  }

  private fieldsUsed(expression: Expression, use: StepUse): Fields {
    const reads = this.readsOf(expression);
    return this.doubtedAmong(
      reads.flatMap((read) => read.uses.flatMap((one, at) => (one === use ? nameAt(read, at) : []))),
    );
  }

  private doubtedAmong(fields: readonly string[]): Fields {
    return new Set(fields.filter((field) => this.doubted.has(field)));
  }
}

function union(sets: readonly (Fields | undefined)[]): Fields {
  const filled = [...new Set(sets)].filter((set): set is Fields => set !== undefined && set.size > 0);
  return filled.length > 1 ? new Set(filled.flatMap((set) => [...set])) : (filled[0] ?? NONE);
}
