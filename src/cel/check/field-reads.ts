import type { Range } from "../../basics";
import type { Access, Checked, Comparison, Invocation, Loop } from "../checked";
import type { Variable } from "../scope";

/** A field's name, or null for any element of a list. */
export type FieldStep = string | null;

/** A chain of selections that starts at one of the host's variables. */
export interface FieldPath<V> {
  readonly variable: V;
  readonly path: readonly FieldStep[];
  /** How many steps of the path must exist. The steps after a `has()`, an `in` or a `.?` may be absent. */
  readonly needed: number;
}

/** One place where an expression reads a field, whether or not its branch is ever taken. */
export interface FieldRead<V> extends FieldPath<V> {
  readonly range: Range;
  /** A value of the field that suits the expression around it, such as "Bound" for `pvc.status.phase == "Bound"`. */
  readonly satisfyingValue: Scalar | undefined;
  /** The field is only looked for, counted or compared, so no part of its value reaches the result by this read. */
  readonly isTest: boolean;
}

export interface FieldReads<V> {
  readonly reads: readonly FieldRead<V>[];
  /** The field that is the value of the whole expression, if it is one. */
  readonly result: FieldPath<V> | undefined;
}

type Scalar = string | number | boolean;
type Field = FieldPath<Variable<unknown>>;

export function findFieldReads(tree: Checked): FieldReads<Variable<unknown>> {
  const finder = new FieldReadFinder();
  const result = finder.fieldOf(tree);
  finder.record(result, tree.range);
  return { reads: finder.reads, result };
}

const ARITHMETIC = new Set(["+", "-", "*", "/", "%"]);
const NUMBER_CONVERSIONS = new Set(["int", "uint", "double"]);
const TEXT_TESTS = new Set(["startsWith", "endsWith", "contains"]);
const TESTS = new Set<string | undefined>(["size", "hasValue", "matches", ...TEXT_TESTS]);

/** `1 < x` says the same as `x > 1`. For `<=` and `>=`, the constant itself satisfies either side. */
const MIRRORED: Partial<Record<string, string>> = { "<": ">", ">": "<" };

class FieldReadFinder {
  readonly reads: FieldRead<Variable<unknown>>[] = [];
  /** The field that each variable of a macro stands for, by slot. Only the elements of a loop are followed. */
  private readonly locals: (Field | undefined)[] = [];

  record(field: Field | undefined, range: Range, satisfyingValue?: Scalar): void {
    if (field) this.reads.push({ ...field, range, satisfyingValue, isTest: false });
  }

  /** Runs `work`, and marks all the reads that it records as tests. */
  private asTest<T>(work: () => T): T {
    const first = this.reads.length;
    const result = work();
    for (const read of this.reads.splice(first)) this.reads.push({ ...read, isTest: true });
    return result;
  }

  /** Records all that a node reads. */
  private visit(node: Checked, satisfyingValue?: Scalar): void {
    this.record(this.fieldOf(node), node.range, satisfyingValue);
  }

  /**
   * The field that is a node's value, if it is one. It is not recorded yet, because the caller may select further from
   * it. All other reads within the node are recorded.
   */
  fieldOf(node: Checked): Field | undefined {
    switch (node.kind) {
      case "variable":
        return { variable: node.variable, path: [], needed: 0 };
      case "local":
        return this.locals[node.slot];
      case "access":
        return this.fieldOfAccess(node);
      case "call":
        return TESTS.has(node.family[0]?.name) ? this.asTest(() => this.fieldOfCall(node)) : this.fieldOfCall(node);
      case "comparison":
        return this.asTest(() => this.fieldOfComparison(node));
      case "loop":
        return this.fieldOfLoop(node);
      case "fallback": {
        const optional = this.fieldOf(node.optional);
        this.visit(node.otherwise);
        if (node.macro === "orValue") return optional;
        this.record(optional, node.optional.range);
        return undefined;
      }
      case "binding":
        this.visit(node.value);
        this.locals[node.slot] = undefined;
        this.visit(node.body);
        return undefined;
      case "junction":
        for (const operand of node.operands) this.asTest(() => this.visit(operand, true));
        return undefined;
      case "choice":
        this.asTest(() => this.visit(node.condition, true));
        this.visit(node.whenTrue);
        this.visit(node.whenFalse);
        return undefined;
      case "list":
        for (const { value } of node.items) this.visit(value);
        return undefined;
      case "map":
        for (const { key, value } of node.items) {
          this.visit(key);
          this.visit(value);
        }
        return undefined;
      case "constant":
      case "mistake":
        return undefined;
    }
  }

  private fieldOfAccess({ operand, key, yields, range }: Access): Field | undefined {
    if (typeof key !== "string" && constantOf(key) === undefined) {
      // The path ends at a computed key, since any entry may be meant.
      this.visit(key);
      this.visit(operand);
      return undefined;
    }
    const field = below(this.fieldOf(operand), typeof key === "string" ? key : null, yields !== "value");
    if (yields !== "presence") return field;
    this.asTest(() => this.record(field, range));
    return undefined;
  }

  private fieldOfComparison({ operator, left, right }: Comparison): Field | undefined {
    const key = constantOf(left);
    if (operator === "in" && typeof key === "string") return below(this.fieldOf(right), key, true);
    this.visitOperands(operator, left, right);
    return undefined;
  }

  private visitOperands(operator: string, left: Checked, right: Checked): void {
    this.visit(left, satisfying(operator, right));
    this.visit(right, satisfying(MIRRORED[operator] ?? operator, left));
  }

  private fieldOfCall({ family, args }: Invocation): Field | undefined {
    const { name = "", style } = family[0] ?? {};
    const [first, second] = args;
    if (first && style === "method") return this.fieldOfMethod(name, first, args.slice(1));
    if (first && second && ARITHMETIC.has(name)) this.visitOperands(name, first, second);
    else for (const arg of args) this.visit(arg, suitableArgument(name));
    return undefined;
  }

  private fieldOfMethod(name: string, receiver: Checked, args: readonly Checked[]): Field | undefined {
    const field = this.fieldOf(receiver);
    for (const arg of args) this.visit(arg);
    if (name === "value") return field;
    if (name === "first" || name === "last") return elementOf(field);
    const affix = TEXT_TESTS.has(name) ? constantOf(args[0]) : undefined;
    this.record(name === "join" ? elementOf(field) : field, receiver.range, affix);
    return undefined;
  }

  private fieldOfLoop({ name, type, source, slot, hasTwoVariables, filter, body }: Loop): Field | undefined {
    const collection = this.fieldOf(source);
    const element = elementOf(collection);
    // What the loop does with an element is recorded where its variable is read. An index or a key is not followed.
    if (hasTwoVariables) this.record(element, source.range);
    else this.asTest(() => this.record(element, source.range));
    // Of two variables, the first is the index or the key.
    this.locals[slot] = undefined;
    this.locals[hasTwoVariables ? slot + 1 : slot] = element;
    if (name === "filter") {
      if (filter) this.asTest(() => this.visit(filter, true));
      return collection;
    }
    if (filter) this.asTest(() => this.visit(filter));
    this.visit(body, type.kind === "bool" ? true : undefined);
    return name === "sortBy" ? collection : undefined;
  }
}

function below(field: Field | undefined, step: FieldStep, mayBeAbsent: boolean): Field | undefined {
  if (!field) return undefined;
  const { variable, path, needed } = field;
  const isNeeded = !mayBeAbsent && needed === path.length;
  return { variable, path: [...path, step], needed: isNeeded ? needed + 1 : needed };
}

function elementOf(list: Field | undefined): Field | undefined {
  return below(list, null, false);
}

/** The value of a constant. A list stands for its first element, which is what satisfies `x in [...]`. */
function constantOf(node: Checked | undefined): Scalar | undefined {
  if (node?.kind === "list") return constantOf(node.items[0]?.value);
  const value = node?.kind === "constant" ? node.value : undefined;
  if (typeof value === "bigint") return Number(value);
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean" ? value : undefined;
}

/** A value of `x` that makes `x <operator> other` true. For arithmetic, it is a number that the operator can take. */
function satisfying(operator: string, other: Checked): Scalar | undefined {
  const value = constantOf(other);
  if (operator === "==" || operator === "in") return value;
  if (typeof value === "boolean") return !value;
  if (typeof value !== "number") return undefined;
  if (operator === "<=" || operator === ">=") return value;
  return operator === "<" ? value - 1 : value + 1;
}

/** A value that makes `!x` true, or that negation or a conversion to a number can take. */
function suitableArgument(name: string): Scalar | undefined {
  if (name === "!") return false;
  return name === "-" || NUMBER_CONVERSIONS.has(name) ? 1 : undefined;
}
