// The compiler checks a function's body once, and takes its parameters for dyn. This checks it with the types of each call,
// and checks the callers with the type that it then gives.
import { groupBy, isOverflow } from "../../basics";
import { Budget, DYN, listOf, parse, typeName, type CallExpr, type Type } from "../../cel";
import { bind, Compilation, type Binding } from "../compilation";
import { localId } from "../ids";
import type { Names } from "../names";
import { excerpt } from "../diagnostic";
import { embeddingMistake } from "../expressions/expressions";
import { celScope, withLocals, type Scope } from "../expressions/scope";
import { recordOf, typeOfValue } from "../expressions/value-types";
import { typeOfIterator } from "../nodes/for-each";
import type { Expression, GraphFunction, ModuleUse, Node, Plan, TextPart, ValueTemplate } from "../plan";
import {
  allFunctions,
  dimensionsOf,
  isOneInput,
  iteratorsReadBy,
  outerExpressions,
  valuesOf,
} from "../plan-expressions";
import { CallChecker, type Mistake } from "./call-checker";
import { namesIn } from "./plan-names";
import { placeIn, type LintWarning } from "./warning";

/** Functions that call each other can multiply the lists of types without end. Further calls give dyn. */
const MAX_CALLS_CHECKED = 100;

/** A time may have been read from a field, and is then embedded as it was spelled there. A parameter is a type not yet known. */
const MAY_BE_EMBEDDED: ReadonlySet<Type["kind"]> = new Set(["timestamp", "duration", "parameter"]);

type Found = Mistake & { readonly expression: Expression };

/** One check of a function's body. */
interface Call {
  readonly text: string;
  readonly args: readonly Type[];
  readonly found: readonly Found[];
  readonly result: Type;
}

export function failingCalls(plan: Plan): LintWarning[] {
  if (allFunctions(plan).length === 0) return [];
  const typing = new Typing(plan);
  const inCallers = typing.checkGraph();
  return [...[...typing.calls.values()].flatMap(inBody), ...inCallers.map((found) => warningOf(found, found.message))];
}

/** A function may have a branch for each type that it is given, so a mistake in one counts only if no call fits there. */
function inBody(byTypes: ReadonlyMap<string, Call>): LintWarning[] {
  const calls = [...byTypes.values()];
  const keyOf = ({ expression, range }: Found): string => JSON.stringify([expression.place, expression.start, range]);
  const all = calls.flatMap((call) => call.found.map((found) => ({ call, found })));
  return [...groupBy(all, ({ found }) => keyOf(found)).values()].flatMap((group) => {
    const fitting = calls.filter((call) => !group.some((failing) => failing.call === call));
    const first = group.find(({ call, found }) => found.isCertain || !fitting.some((other) => isAsTyped(other, call)));
    return first ? warningOf(first.found, `In the call ${first.call.text}: ${first.found.message}`) : [];
  });
}

/** Whether a call knows the type of each argument that another knows. If it does not, that it fits proves nothing. */
function isAsTyped(call: Call, other: Call): boolean {
  return call.args.every((type, at) => !hasAnyField(type) || hasAnyField(other.args[at] ?? DYN));
}

function hasAnyField(type: Type): boolean {
  // No schema declares a field with no name.
  if (type.kind === "object") return type.field("") !== undefined;
  return type.kind === "dyn" || (type.kind === "map" && type.fields === undefined && type.value.kind === "dyn");
}

function warningOf({ expression, range, hint }: Found, message: string): LintWarning {
  return { code: "failing-call", ...placeIn(expression, range), message, hint };
}

class Typing {
  /** By the function, and then by the types of the arguments. */
  readonly calls = new Map<GraphFunction, Map<string, Call>>();
  private readonly scope: Scope;
  private readonly names: ReadonlyMap<ModuleUse | undefined, Names>;
  private readonly budget = new Budget(Infinity);
  /** By `Node.index`. */
  private readonly defTypes: Type[] = [];
  /** Numbers the maps with known keys, whose names do not tell them apart. */
  private readonly records = new Map<Type, number>();

  constructor(private readonly plan: Plan) {
    this.names = namesIn(plan, (index) => this.defTypes[index] ?? DYN);
    const names = this.names.get(undefined) as Names;
    this.scope = {
      compilation: new Compilation(plan.limits, false, plan.runsIn),
      names,
      composite: plan.composite.type,
      makesConditions: true,
    };
  }

  /** Gives the mistakes outside the functions' bodies. */
  checkGraph(): Found[] {
    const found: Found[] = [];
    for (const node of this.plan.order) if (!isOneInput(node) && node.role !== "iterator") this.checkNode(node, found);
    const outer = withLocals(this.scope, [
      ["self", DYN],
      ["each", DYN],
    ]);
    for (const expression of outerExpressions(this.plan)) this.typeOf(expression, outer, found);
    return found;
  }

  private checkNode(node: Node, found: Found[]): void {
    const { index, id } = node;
    // All the fields of a def share its conditions.
    const conditions = node.label === id || node.role === "gate" ? node.includeWhen : [];
    for (const condition of conditions) this.typeOf(condition, this.scope, found);
    const iterators: [string, Type][] = [];
    for (const { name, list } of dimensionsOf(node)) {
      const typed = this.retyped(list, withLocals(this.scope, iterators), found);
      iterators.push([name, typeOfIterator(typed, this.budget)]);
    }
    const inner = withLocals(this.scope, iterators);
    if (node.role === "gate") {
      const indexes = this.plan.uses.find((use) => use.id === id)?.iterators ?? [];
      indexes.forEach((iterator, slot) => (this.defTypes[iterator] = iterators[slot]?.[1] ?? DYN));
    } else if (node.kind === "def") {
      this.defTypes[index] = this.typeOfValue(node.value, inner, found);
    } else if (node.kind === "def-list") {
      const siblings = new Map<string, () => Binding>();
      const fields = node.fields.map(({ name, value }) => {
        const type = this.typeOfValue(value, { ...inner, siblings: { id: localId(id), fields: siblings } }, found);
        siblings.set(name, () => bind({ kind: "local", slot: 0 }, type));
        return [name, type] as const;
      });
      this.defTypes[index] = listOf(
        node.item ? this.typeOfValue(node.item, inner, found) : recordOf(fields, this.budget),
      );
    } else {
      for (const value of valuesOf(node)) if (value) this.typeOfValue(value, inner, found);
      const own = withLocals(this.scope, [["each", node.shape.type]]);
      for (const condition of node.readyWhen) this.typeOf(condition, own, found);
    }
  }

  private typeOf(expression: Expression, scope: Scope, found: Found[]): Type {
    // A whole def reads each of its fields by an expression that has no source.
    if (expression.source === "") return this.defTypes[expression.dependencies[0] ?? -1] ?? DYN;
    const own = this.scopeOf(expression, scope);
    const checker = new CallChecker(celScope(own, expression.source), (call, isLocal) =>
      this.resultOf(call, expression, (name) => isLocal(name) || own.locals?.has(name) === true),
    );
    try {
      const { type } = checker.check(parse(expression.source));
      for (const mistake of checker.mistakes) found.push({ ...mistake, expression });
      return type;
    } catch (error) {
      // A long chain of calls can fill the stack.
      if (isOverflow(error)) return DYN;
      throw error;
    }
  }

  /** The scope with the names of the graph or module that the expression is written in. */
  private scopeOf(expression: Expression, scope: Scope): Scope {
    const iterators = iteratorsReadBy(this.plan, expression).map(
      ([name, index]) => [name, this.defTypes[index] ?? DYN] as const,
    );
    const names = this.names.get(expression.home?.use) as Names;
    return { ...(iterators.length > 0 ? withLocals(scope, iterators) : scope), names };
  }

  private typeOfValue(template: ValueTemplate, scope: Scope, found: Found[]): Type {
    return typeOfValue(this.retyped(template, scope, found), this.budget);
  }

  /** The value, with the types that its expressions have once their calls are checked. */
  private retyped(template: ValueTemplate, scope: Scope, found: Found[]): ValueTemplate {
    const checkText = (parts: string | readonly TextPart[]): void => {
      for (const expression of typeof parts === "string" ? [] : parts) {
        if (typeof expression === "string") continue;
        const type = this.typeOf(expression, scope, found);
        const { kind } = type.kind === "optional" && !expression.isInIdentity ? type.value : type;
        const mistake = MAY_BE_EMBEDDED.has(kind) ? undefined : embeddingMistake({ ...expression, type });
        const range = { start: 0, end: expression.source.length };
        if (mistake) found.push({ code: "type-mismatch", range, ...mistake, isCertain: true, expression });
      }
    };
    const retyped = (value: ValueTemplate): ValueTemplate => {
      switch (value.kind) {
        case "literal":
          return value;
        case "expression":
          return { ...value, expression: { ...value.expression, type: this.typeOf(value.expression, scope, found) } };
        case "text":
          checkText(value.parts);
          return value;
        case "list":
          return { ...value, items: value.items.map(retyped) };
        case "map":
          for (const { key } of value.entries) checkText(key);
          return { ...value, entries: value.entries.map((entry) => ({ ...entry, value: retyped(entry.value) })) };
      }
    };
    return retyped(template);
  }

  private resultOf(
    { name, target, range }: CallExpr,
    caller: Expression,
    isLocal: (name: string) => boolean,
  ): ((args: readonly Type[]) => Type) | undefined {
    if (target && (target.kind !== "ident" || isLocal(target.name))) return undefined;
    const called = caller.home?.functions.get(target ? `${target.name}.${name}` : name);
    return called && ((args) => this.checkBody(called, args, caller.source.slice(range.start, range.end)));
  }

  private checkBody(called: GraphFunction, given: readonly Type[], text: string): Type {
    const { params, body } = called;
    // A null stands for a value that is left out, which the body is expected to test for.
    const args = given.map((type) => (type.kind === "null" ? DYN : type));
    const calls = this.calls.get(called) ?? new Map<string, Call>();
    this.calls.set(called, calls);
    const key = args.map((type) => this.keyOf(type)).join();
    if (!calls.has(key) && calls.size < MAX_CALLS_CHECKED) {
      const found: Found[] = [];
      const locals = params.map((param, at) => [param, args[at] ?? DYN] as const);
      const scope = withLocals({ ...this.scope, localsOnlyReason: "it is in a function" }, locals);
      calls.set(key, { text: excerpt(text), args, found, result: this.typeOfValue(body, scope, found) });
    }
    return calls.get(key)?.result ?? DYN;
  }

  private keyOf(type: Type): string {
    if (type.kind === "list") return `list(${this.keyOf(type.element)})`;
    if (type.kind === "optional") return `optional(${this.keyOf(type.value)})`;
    if (type.kind !== "map") return typeName(type);
    if (!type.fields) return `map(${this.keyOf(type.key)}, ${this.keyOf(type.value)})`;
    if (!this.records.has(type)) this.records.set(type, this.records.size);
    return `record ${this.records.get(type)}`;
  }
}
