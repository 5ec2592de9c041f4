// Checks an expression again, with types that the compiler took for dyn. The expression runs as it was compiled, so much of
// what CEL's checker refuses still works, such as comparing an int with a double. Only what fails is kept.
import { didYouMean, nearest } from "../../basics";
import {
  Checker,
  DYN,
  listOf,
  mapOf,
  optionalOf,
  typeName,
  type CallExpr,
  type Expr,
  type Problem,
  type Type,
} from "../../cel";
import { textOf } from "../expressions/syntax";

type Checked = ReturnType<Checker["check"]>;

export interface Mistake extends Problem {
  /** It fails whenever the expression runs. One in a branch, or behind `has()` or `.?`, may be meant for other types. */
  readonly isCertain: boolean;
}

/** The type that a call of one of the graph's functions gives, or undefined when the function is another. */
export type ResultOfCall = (
  call: CallExpr,
  isLocal: (name: string) => boolean,
) => ((args: readonly Type[]) => Type) | undefined;

export class CallChecker extends Checker {
  /** One that rests on a misspelling has both spellings. */
  private readonly suspected: (Mistake & { readonly spellings?: readonly string[] })[] = [];
  /** The fields whose values the expression reads. */
  private readonly selectedFields = new Set<string>();
  private readonly checked = new Map<Expr, Checked>();
  /** The fields that the expression looks for with `has()`, `.?` or `in`. */
  private readonly soughtFields = new Set<string>();
  private asksForType = false;
  /** The nodes around the one that is being checked, outermost first. */
  private readonly around: Expr[] = [];
  /** The node that is being checked a second time, with only what running it knows of its operands. */
  private rechecked: Expr | undefined;

  constructor(
    scope: Checker["scope"],
    private readonly resultOf: ResultOfCall,
  ) {
    super(scope);
  }

  /** An expression that reads both `port` and `ports` knows that they are two fields. */
  get mistakes(): Mistake[] {
    return this.suspected.filter(({ spellings }) => !spellings?.every((field) => this.selectedFields.has(field)));
  }

  override check(expr: Expr): Checked {
    if (this.rechecked) return this.asOperandOf(this.rechecked, expr);
    this.note(expr);
    const earlier = this.problems.length;
    this.around.push(expr);
    const checked = this.checkOwnCall(expr) ?? super.check(expr);
    this.around.pop();
    this.checked.set(expr, checked);
    if (expr.kind === "index") this.judgeKey(expr);
    // Its operands have taken their own problems already.
    for (const problem of this.problems.splice(earlier)) this.judge(problem, expr);
    return checked;
  }

  private checkOwnCall(expr: Expr): Checked | undefined {
    const result = expr.kind === "call" ? this.resultOf(expr, this.isLocal) : undefined;
    if (expr.kind !== "call" || !result) return undefined;
    const type = result(expr.args.map((arg) => this.check(arg).type));
    return { kind: "call", type, range: expr.range, candidates: [], family: [], args: [] };
  }

  private note(expr: Expr): void {
    if (expr.kind === "select") this.selectedFields.add(expr.field);
    const sought = soughtFieldOf(expr);
    if (sought !== undefined) this.soughtFields.add(sought);
    if (expr.kind === "call" && expr.name === "type") this.asksForType = true;
  }

  private judge(problem: Problem, expr: Expr): void {
    const isInBranch = this.around.some(({ kind }) => kind === "conditional" || kind === "logical");
    if (isInBranch && this.asksForType) return;
    const selection = problem.code === "unknown-field" ? selectionIn(expr) : undefined;
    if (!selection) {
      if (this.failsWhenRun(expr, problem)) this.suspected.push({ ...problem, isCertain: !isInBranch });
      return;
    }
    const holder = this.checked.get(selection.operand)?.type ?? DYN;
    // A written map has only the fields that its own values call for, as with `p.tls ? p.cert : ""`.
    const mayBeSkipped = isInBranch && holder.kind === "map";
    if (!this.soughtFields.has(selection.field) && holder.kind !== "optional" && !mayBeSkipped) {
      this.suspected.push({ ...problem, isCertain: !isInBranch });
      return;
    }
    // A function may well look for a field that its argument cannot have, but hardly for a misspelling of one that it has.
    const meant = nearest(selection.field, fieldsOf(holder));
    if (meant !== undefined) this.suspected.push({ ...problem, isCertain: false, spellings: [selection.field, meant] });
  }

  /** A parameter may be indexed even when it is an object, so `p["regoin"]` is a selection too. */
  private judgeKey({ operand, index, range }: Extract<Expr, { kind: "index" }>): void {
    const holder = this.checked.get(operand)?.type;
    const key = textOf(index);
    // A key with other signs in it has another name as a field.
    if (holder?.kind !== "object" || key === undefined || /\W/.test(key) || holder.field(key)) return;
    const hint = didYouMean(key, holder.fieldNames());
    if (hint === undefined) return;
    const message = `${typeName(holder)} has no field "${key}".`;
    this.suspected.push({ code: "unknown-field", range, message, hint, isCertain: false });
  }

  private failsWhenRun(expr: Expr, { code, range }: Problem): boolean {
    if (code !== "no-overload" && code !== "type-mismatch") return false;
    const earlier = this.problems.length;
    this.rechecked = expr;
    super.check(expr);
    this.rechecked = undefined;
    return this.problems.splice(earlier).some((again) => again.code === code && again.range.start === range.start);
  }

  private asOperandOf(parent: Expr, operand: Expr): Checked {
    const checked = this.checked.get(operand);
    if (!checked) return { kind: "mistake", type: DYN, range: operand.range, message: "" };
    return { ...checked, type: takesAnyType(parent, operand, checked.type) ? DYN : outerKindOf(checked.type) };
  }
}

/** The selection that a node is, or that it tests with `has()`. */
function selectionIn(expr: Expr): Extract<Expr, { kind: "select" }> | undefined {
  const inner = expr.kind === "call" && expr.name === "has" ? expr.args[0] : expr;
  return inner?.kind === "select" ? inner : undefined;
}

function soughtFieldOf(expr: Expr): string | undefined {
  if (expr.kind === "binary" && expr.operator === "in") return textOf(expr.left);
  const selection = selectionIn(expr);
  return selection && (selection.optional || selection !== expr) ? selection.field : undefined;
}

function fieldsOf(type: Type): Iterable<string> {
  if (type.kind === "optional") return fieldsOf(type.value);
  if (type.kind === "object") return type.fieldNames();
  return type.kind === "map" ? (type.fields?.keys() ?? []) : [];
}

/** Whether only the checker cares what type this operand has. */
function takesAnyType(parent: Expr, operand: Expr, { kind }: Type): boolean {
  switch (parent.kind) {
    case "conditional":
      return operand !== parent.condition;
    case "index":
      return operand === parent.index && kind !== "string";
    case "call":
      if (parent.name === "reduce" && parent.target) return operand === parent.args[2];
      return (parent.name === "or" || parent.name === "orValue") && operand !== parent.target;
    case "binary":
      if (parent.operator === "in") return operand === parent.left;
      if (/^[<>]/.test(parent.operator)) return kind === "int" || kind === "uint" || kind === "double";
      return parent.operator === "==" || parent.operator === "!=";
    default:
      return false;
  }
}

/** A running function looks no deeper into its arguments than this, and to it an object is a map. */
function outerKindOf(type: Type): Type {
  if (type.kind === "object" || type.kind === "map") return mapOf(DYN, DYN);
  if (type.kind === "list") return listOf(DYN);
  return type.kind === "optional" ? optionalOf(DYN) : type;
}
