import type { Range } from "../../basics";
import type {
  Access,
  Binding,
  Checked,
  Choice,
  Comparison,
  Fallback,
  HostRead,
  Invocation,
  LiteralItem,
  Loop,
  Reduction,
} from "../checked";
import type { Variable } from "../scope";
import { resultOfBuiltIn } from "./call-results";
import {
  contentsOfVariable,
  given,
  isWhole,
  joined,
  mergedWith,
  nested,
  selected,
  unwrapped,
  wrapped,
  type Contents,
  type FieldPath,
  type FieldStep,
  type Scalar,
} from "./contents";
import { satisfyingLeft, satisfyingRight, suitableArgument } from "./satisfying";

/** One place where an expression reads a field, in any branch that may be taken. */
export interface FieldRead<V> extends FieldPath<V> {
  readonly range: Range;
  /** A value of the field that suits the expression around it, such as "Bound" for `pvc.status.phase == "Bound"`. */
  readonly satisfyingValue: Scalar | undefined;
  /** The field is only looked for, counted or compared, so no part of its value reaches the result by this read. */
  readonly isTest: boolean;
}

export interface FieldReads<V> {
  readonly reads: readonly FieldRead<V>[];
  /** What the value of the whole expression holds. */
  readonly result: Contents<V>;
}

/**
 * What lies behind the host's names. Given this, fields are followed through those, and through `cel.bind`, branches and
 * the maps and lists that an expression builds. Otherwise a field counts as read whole where it enters one of these.
 */
export interface Indirections<V> {
  /** Undefined for a variable that stands for itself. */
  variable(variable: V): Contents<V> | undefined;
  /** Is told of each call of a function, and gives undefined unless it is the host's own. */
  call(name: string, args: readonly Contents<V>[]): FieldReads<V> | undefined;
}

type Host = Variable<unknown>;
type Held = Contents<Host>;

export function findFieldReads(tree: Checked, indirections: Indirections<Host> | undefined): FieldReads<Host> {
  const finder = new FieldReadFinder(indirections);
  const result = finder.contentsOf(tree);
  finder.record(result);
  return { reads: finder.reads, result: given(result) };
}

const ARITHMETIC = new Set(["+", "-", "*", "/", "%"]);
const TEXT_TESTS = new Set(["startsWith", "endsWith", "contains"]);
const TESTING_FUNCTIONS = new Set(["size", "matches"]);
const TESTING_METHODS = new Set([...TESTING_FUNCTIONS, "hasValue", ...TEXT_TESTS]);

/** The style counts, since the host's own function may have the name of a method. */
function onlyTests({ family }: Invocation): boolean {
  const { name = "", style } = family[0] ?? {};
  return (style === "method" ? TESTING_METHODS : TESTING_FUNCTIONS).has(name);
}

class FieldReadFinder {
  readonly reads: FieldRead<Host>[] = [];
  /** What each variable of a macro holds, by slot. */
  private readonly locals: Held[] = [];

  constructor(private readonly indirections: Indirections<Host> | undefined) {}

  /** The fields that lie deeper in a value were recorded when they were put there. */
  record(contents: Held, satisfyingValue?: Scalar): void {
    for (const { field, range } of contents.filter(isWhole)) {
      if (field) this.reads.push({ ...field, range, satisfyingValue, isTest: false });
    }
  }

  /** Runs `work`, and marks all the reads that it records as tests. */
  private asTest<T>(work: () => T): T {
    return this.amending(work, (read) => ({ ...read, isTest: true }));
  }

  /** Runs `work`, and changes each read that it records. */
  private amending<T>(work: () => T, amend: (read: FieldRead<Host>) => FieldRead<Host>): T {
    const first = this.reads.length;
    const result = work();
    for (const read of this.reads.splice(first)) this.reads.push(amend(read));
    return result;
  }

  /** Records all that a node reads, and gives what can be followed from there. */
  private visit(node: Checked, satisfyingValue?: Scalar): Held {
    const contents = this.contentsOf(node);
    this.record(contents, satisfyingValue);
    return this.followed(contents);
  }

  /** What can be followed from a value that was recorded. */
  private followed(contents: Held): Held {
    return this.indirections ? given(contents) : [];
  }

  /** For a node whose value is passed on as it is, but is not the only one that may be. */
  private alternative(node: Checked): Held {
    return this.indirections ? this.contentsOf(node) : this.visit(node);
  }

  /** For a node whose value gets a name. */
  private named(node: Checked, satisfyingValue?: Scalar): Held {
    const constant = this.indirections && node.kind !== "list" ? this.constantOf(node) : undefined;
    return constant === undefined ? this.visit(node, satisfyingValue) : [{ at: [], range: node.range, constant }];
  }

  /** The value of a constant. A list stands for its first element, which is what satisfies `x in [...]`. */
  private constantOf(node: Checked | undefined): Scalar | undefined {
    if (node?.kind === "list") return this.constantOf(node.items[0]?.value);
    if (node?.kind === "local") return this.locals[node.slot]?.[0]?.constant;
    if (node?.kind === "variable" && node.yields === "value") {
      return this.indirections?.variable(node.variable)?.[0]?.constant;
    }
    const value = node?.kind === "constant" ? node.value : undefined;
    if (typeof value === "bigint") return Number(value);
    return typeof value === "string" || typeof value === "number" || typeof value === "boolean" ? value : undefined;
  }

  /**
   * What a node's value holds. If the value is itself a field, that is not recorded yet, because the caller may select
   * further from it. All other reads within the node are recorded.
   */
  contentsOf(node: Checked): Held {
    switch (node.kind) {
      case "variable":
        return placed(this.ofVariable(node), node);
      case "local":
        return placed(this.locals[node.slot] ?? [], node);
      case "access":
        return placed(this.ofAccess(node), node);
      case "call":
        return onlyTests(node) ? this.asTest(() => this.ofCall(node)) : this.ofCall(node);
      case "comparison":
        return this.asTest(() => this.ofComparison(node));
      case "loop":
        return this.ofLoop(node);
      case "reduction":
        return this.ofReduction(node);
      case "fallback":
        return this.ofFallback(node);
      case "binding":
        return this.ofBinding(node);
      case "junction":
        for (const operand of node.operands) this.asTest(() => this.visit(operand, true));
        return [];
      case "choice":
        return this.ofChoice(node);
      case "list":
        return joined(node.items.map((item) => this.ofItem(item, null)));
      case "map":
        return joined(
          node.items.map((item) => {
            this.visit(item.key);
            return this.ofItem(item, this.stepOf(item.key));
          }),
        );
      case "constant":
      case "mistake":
        return [];
    }
  }

  private stepOf(key: Checked | string): FieldStep {
    const constant = typeof key === "string" ? key : this.constantOf(key);
    return typeof constant === "string" ? constant : null;
  }

  private ofItem({ value, optional }: LiteralItem, step: FieldStep): Held {
    const contents = this.visit(value);
    return nested(optional ? unwrapped(contents) : contents, step);
  }

  private ofVariable({ variable, yields, range }: HostRead): Held {
    const contents = this.indirections?.variable(variable) ?? contentsOfVariable(variable, range);
    if (yields === "presence") return [];
    return yields === "optional" ? wrapped(contents, range) : contents;
  }

  private ofAccess(access: Access): Held {
    const { operand, key, yields, range } = access;
    const isComputed = typeof key !== "string" && this.constantOf(key) === undefined;
    if (isComputed) this.visit(key);
    // The path of a field ends at a computed key, since any entry may be meant.
    const holder = isComputed ? withoutWholeFields(this.visit(operand)) : this.contentsOf(operand);
    const contents = selected(holder, this.stepOf(key), yields !== "value");
    if (yields !== "presence") return yields === "optional" ? wrapped(contents, range) : contents;
    this.asTest(() => this.record(placed(contents, access)));
    return [];
  }

  private ofComparison(comparison: Comparison): Held {
    const { operator, left, right } = comparison;
    const key = this.constantOf(left);
    if (operator === "in" && typeof key === "string") {
      return placed(unwrapped(selected(this.contentsOf(right), key, true)), comparison);
    }
    this.visitOperands(operator, left, right);
    return [];
  }

  private visitOperands(operator: string, left: Checked, right: Checked): Held[] {
    return [
      this.visit(left, satisfyingLeft(operator, this.constantOf(right))),
      this.visit(right, satisfyingRight(operator, this.constantOf(left))),
    ];
  }

  private ofChoice({ condition, whenTrue, whenFalse }: Choice): Held {
    // A constant that a function is given may rule out one branch of its body.
    const constant = this.indirections && this.constantOf(condition);
    if (typeof constant === "boolean") return this.alternative(constant ? whenTrue : whenFalse);
    this.asTest(() => this.visit(condition, true));
    return joined([this.alternative(whenTrue), this.alternative(whenFalse)]);
  }

  private ofFallback(fallback: Fallback): Held {
    const { macro, optional, otherwise } = fallback;
    const first = macro === "or" ? this.alternative(optional) : placed(this.contentsOf(optional), fallback);
    const contents = [...unwrapped(first), ...this.alternative(otherwise)];
    return this.indirections ? joined([contents]) : contents;
  }

  private ofBinding({ macro, slot, value, body, range }: Binding): Held {
    this.locals[slot] = macro === "bind" ? this.named(value) : unwrapped(this.visit(value));
    const contents = this.alternative(body);
    return macro === "bind" ? contents : wrapped(contents, range);
  }

  private ofCall(call: Invocation): Held {
    const { name = "", style } = call.family[0] ?? {};
    const [first, second] = call.args;
    if (first && style === "method") return this.ofMethod(name, first, call);
    if (first && name === "dyn") return this.alternative(first);
    if (first && second && ARITHMETIC.has(name)) return resultOfBuiltIn(call, this.visitOperands(name, first, second));
    if (first && name === "!") return this.ofNegation(first);
    const args = call.args.map((arg) => this.named(arg, suitableArgument(name)));
    const body = this.indirections?.call(name, args);
    for (const read of body?.reads ?? []) this.reads.push({ ...read, range: call.range });
    return body ? placed(body.result, call) : resultOfBuiltIn(call, args);
  }

  /** The text that satisfies a comparison is the one text that does not satisfy its negation. */
  private ofNegation(operand: Checked): Held {
    this.amending(
      () => this.visit(operand, false),
      (read) => (typeof read.satisfyingValue === "string" ? { ...read, satisfyingValue: undefined } : read),
    );
    return [];
  }

  private ofMethod(name: string, receiver: Checked, call: Invocation): Held {
    const contents = this.contentsOf(receiver);
    const args = call.args.slice(1).map((arg) => this.visit(arg));
    if (name === "value") return placed(unwrapped(contents), call);
    if (name === "first" || name === "last") return placed(wrapped(selected(contents, null), call.range), call);
    const affix = TEXT_TESTS.has(name) ? this.constantOf(call.args[1]) : undefined;
    this.record(name === "join" ? selected(contents, null) : contents, affix);
    return resultOfBuiltIn(call, [this.followed(contents), ...args]);
  }

  /** What a loop's only variable holds. What the loop does with it is recorded where it is read. */
  private elementOf(collection: Held): Held {
    // It takes the keys of a map, so the entries that are known by their keys are not its values.
    const element = selected(
      collection.filter(({ at }) => !at[0]),
      null,
    );
    this.asTest(() => this.record(element));
    return element;
  }

  /** All that enters the accumulator is recorded as it does, so one round stands for them all. */
  private ofReduction(reduction: Reduction): Held {
    const { source, slot, first, next } = reduction;
    const element = this.elementOf(this.contentsOf(source));
    // A round may supply what the first value lacks.
    const start = mergedWith(this.visit(first), "any");
    this.locals[slot] = start;
    this.locals[slot + 1] = given(element);
    const result = this.visit(next, reduction.type.kind === "bool" ? true : undefined);
    return placed(joined([start, result]), reduction);
  }

  private ofLoop(loop: Loop): Held {
    const { name, type, produces, source, slot, hasTwoVariables, filter, body } = loop;
    const collection = this.contentsOf(source);
    const element = hasTwoVariables ? selected(collection, null) : this.elementOf(collection);
    if (hasTwoVariables) this.record(element);
    // Of two variables, the first is the index or the key, which is not followed.
    this.locals[slot] = [];
    this.locals[hasTwoVariables ? slot + 1 : slot] = given(element);
    if (filter) this.asTest(() => this.visit(filter, name === "filter" ? true : undefined));
    // A filter may be there to take out the empty optionals.
    if (name === "filter") return placed(unwrapped(given(collection), 1), loop);
    const result = this.visit(body, type.kind === "bool" ? true : undefined);
    if (produces === "sorted") return placed(given(collection), loop);
    if (produces === "list" || produces === "map") return nested(filter ? unwrapped(result) : result, null);
    return produces === "entries" && !filter ? result : [];
  }
}

/** The contents as a node gives them. A constant is dropped, since it could be mistaken for that of the next name. */
function placed(contents: Held, { range }: Checked): Held {
  return contents.flatMap((part) => (part.constant === undefined ? { ...part, range } : []));
}

/** Only what the value is known to hold, and whether it is an optional. */
function withoutWholeFields(contents: Held): Held {
  return contents.map((part) => (isWhole(part) ? { ...part, field: undefined } : part));
}
