// The fields of the XR and of resources that each expression reads, whatever defs, iterators, functions and modules lie
// between.
import { isOverflow, reachable } from "../../basics";
import {
  contentsOfVariable,
  fieldReadsOf,
  isWhole,
  joined,
  nested,
  parse,
  selected,
  wrapped,
  type Contents,
  type Expr,
  type FieldReads,
  type Indirections,
  type Part,
  type Scope,
} from "../../cel";
import { valueAt } from "../../json";
import { fieldOfName } from "../expressions/syntax";
import { expressionsIn } from "../expressions/value-templates";
import { localId, qualifiedId } from "../ids";
import type { DefNode, Expression, GraphFunction, Node, Plan, ValueTemplate } from "../plan";
import { dimensionsOf, isOneInput, iteratorsReadBy, outerExpressions, valuesOf } from "../plan-expressions";
import { byRoot, DETAILS, rootNamed, untypedScope, type FieldRead, type Root } from "./field-reads";
import { describeSteps, expressionsByPath, GivenInputs } from "./given-inputs";

export interface Traces {
  /**
   * What an expression reads, in the functions that it calls too. What a def reads to make its value is that def's. A root
   * in a module has the ids of the uses around it. A read of an input is followed by one of each field behind it.
   */
  readonly reads: ReadonlyMap<Expression, readonly FieldRead[]>;
  readonly marshalledOptionals: readonly MarshalledOptional[];
  readonly inputs: GivenInputs;
}

/** An optional that may be empty, in an argument of `json.marshal`. */
export interface MarshalledOptional {
  /** It may be in a function's body. */
  readonly expression: Expression;
  /** The expression outside all functions that leads there. */
  readonly caller: Expression;
  readonly part: Part<Root>;
}

type Held = Contents<Root>;
/** By name. Within a def that has `forEach`, the other fields of the item are here as `id.field`. */
type Locals = ReadonlyMap<string, Held>;

/** Functions that call each other can double the number of calls at each step. Past this much work, calls are not followed. */
const MAX_WORK_IN_CALLS = 500_000;
/** Each read and each part of a result counts as one. */
const WORK_OF_EXPRESSION = 10;

const NO_LOCALS: Locals = new Map();
const NOWHERE = { start: 0, end: 0 };

const optionalName = (id: string): string => `optional:${id}`;

const known = new WeakMap<Plan, Traces>();

export function tracesOf(plan: Plan): Traces {
  const traces = known.get(plan) ?? new Tracer(plan);
  known.set(plan, traces);
  return traces;
}

class Tracer implements Traces {
  readonly reads = new Map<Expression, readonly FieldRead[]>();
  readonly marshalledOptionals: MarshalledOptional[] = [];
  readonly inputs: GivenInputs;
  /** What each def holds, by `Node.index`. */
  private readonly held: Held[] = [];
  /** The same by `Node.label`, for the defs that expressions name. An input is here only if it is a constant. */
  private readonly defs = new Map<string, Held>();
  /** Two nodes have the expressions of an input. */
  private readonly results = new Map<Expression, Held>();
  private readonly started = new Set<number>();
  private workInCalls = 0;

  constructor(private readonly plan: Plan) {
    this.inputs = new GivenInputs(plan, ({ index }) => this.held[index] ?? []);
    for (const node of plan.order) this.traceNode(node);
    for (const expression of outerExpressions(plan)) this.trace(expression, NO_LOCALS);
    if (plan.uses.length > 0) this.followInputs();
  }

  private traceNode(node: Node): void {
    if (this.started.has(node.index)) return;
    this.started.add(node.index);
    for (const condition of node.includeWhen) if (!this.reads.has(condition)) this.traceCondition(condition, NO_LOCALS);
    const locals = new Map<string, Held>();
    const ofValue = (value: ValueTemplate): Held => contentsOf(value, (expression) => this.trace(expression, locals));
    for (const { name, list } of dimensionsOf(node)) locals.set(name, selected(ofValue(list), null));
    if (node.role === "gate") {
      const iterators = this.plan.uses.find(({ id }) => id === node.id)?.iterators ?? [];
      [...locals.values()].forEach((contents, slot) => (this.held[iterators[slot] as number] = contents));
    } else if (node.kind === "def") {
      if (node.role !== "iterator") this.define(node, ofValue(node.value));
    } else if (node.kind === "def-list") {
      const fields = node.fields.map(({ name, value }) => {
        const contents = ofValue(value);
        locals.set(`${localId(node.id)}.${name}`, contents);
        return entry(contents, name);
      });
      this.defs.set(node.label, node.item ? entry(ofValue(node.item), null) : nested(joined(fields), null));
    } else {
      for (const value of valuesOf(node)) if (value) ofValue(value);
      const own = new Map([["each", contentsOfVariable(rootNamed(node.id), NOWHERE)]]);
      for (const condition of node.readyWhen) this.traceCondition(condition, own);
    }
  }

  private define(node: DefNode, contents: Held): void {
    const { index, label, role, gathers } = node;
    this.held[index] = gathers && gathers.repetition === gathers ? nested(contents, null) : contents;
    if (gathers) return;
    const named = role === "input" ? this.constantOfInput(node) : contents;
    if (named) this.defs.set(label, named);
  }

  /** The constant that the use gives for an input, or its default if the use gives nothing. */
  private constantOfInput(node: DefNode): Held | undefined {
    if (!isOneInput(node) || node.value.kind !== "map") return undefined;
    const given = node.value.entries[0]?.value;
    if (given?.kind === "expression") {
      const { source, home } = given.expression;
      const field = fieldOfName(parse(source));
      const contents = field && this.defs.get(qualifiedId(home?.use, `${field.id}.${field.name}`));
      return contents?.[0]?.constant === undefined ? undefined : contents;
    }
    if (given && given.kind !== "literal") return undefined;
    const name = node.label.slice(node.id.length + 1);
    const constant = given?.value ?? valueAt(node.input?.schema, "properties", name, "default");
    return constant === undefined || typeof constant === "object" ? undefined : [{ at: [], range: NOWHERE, constant }];
  }

  /** Adds the reads that lie behind inputs. A use itself reads each field that it gives, as one that must fit the schema. */
  private followInputs(): void {
    for (const node of this.plan.nodes) {
      if (node.kind !== "def" || node.role !== "input" || isOneInput(node)) continue;
      for (const [expression, path] of expressionsByPath(node.value, [])) {
        const given = (this.results.get(expression) ?? []).flatMap(({ at, field }): FieldRead[] => {
          const takes = describeSteps([...path, ...at], node.input?.schema).at(-1)?.schema ?? node.input?.schema;
          return field ? [{ ...byRoot({ ...field, range: NOWHERE }), uses: field.uses.map(() => "given"), takes }] : [];
        });
        this.reads.set(expression, [...(this.reads.get(expression) ?? []), ...given]);
      }
    }
    for (const [expression, reads] of this.reads) {
      this.reads.set(
        expression,
        reads.flatMap((read) => this.inputs.withOrigins(read)),
      );
    }
  }

  /** A condition that is nothing but a field needs that field to be true. */
  private traceCondition(condition: Expression, locals: Locals): void {
    const flags = this.trace(condition, locals)
      .filter(isWhole)
      .flatMap(({ field, range }) => (field ? byRoot({ ...field, range, satisfyingValue: true, isTest: true }) : []));
    this.reads.set(condition, [...(this.reads.get(condition) ?? []), ...flags]);
  }

  private trace(expression: Expression, locals: Locals): Held {
    // A whole def reads each of its fields by an expression that has no source.
    if (expression.source === "") return this.held[expression.dependencies[0] ?? -1] ?? [];
    const earlier = this.results.get(expression);
    if (earlier) return earlier;
    try {
      const ofUses = this.namesOfUses(expression);
      const { reads, result } = this.follow(expression, ofUses.length > 0 ? new Map([...locals, ...ofUses]) : locals);
      this.reads.set(expression, reads.map(byRoot));
      this.results.set(expression, result);
      return result;
    } catch (error) {
      // A long chain of calls can fill the stack.
      if (isOverflow(error)) return [];
      throw error;
    }
  }

  /** The names whose meaning depends on the expression: a use's iterators, and those of its outputs that are gathered. */
  private namesOfUses(expression: Expression): [string, Held][] {
    const names = iteratorsReadBy(this.plan, expression);
    for (const read of expression.reads) {
      const node = "index" in read ? this.plan.nodes[read.index] : undefined;
      if (node?.role !== "gathered-outputs") continue;
      this.traceEarly(node);
      names.push([read.kind === "optional" ? optionalName(localId(node.id)) : localId(node.id), node.index]);
    }
    return names.map(([name, index]) => [name, this.held[index] ?? []]);
  }

  /** What `runtime.optional` reads may come later in the plan's order. */
  private traceEarly({ index }: Node): void {
    if (this.started.has(index)) return;
    const ancestors = reachable([index], (one) =>
      this.started.has(one) ? [] : (this.plan.nodes[one]?.dependencies ?? []),
    );
    for (const node of this.plan.order) if (ancestors.has(node.index)) this.traceNode(node);
  }

  private follow(expression: Expression, locals: Locals, caller = expression): FieldReads<Root> {
    const { home } = expression;
    const named = (name: string): Held => {
      // All that a module can read of it is `keyPrefix`, which is text.
      if (name === "runtime" && home?.use) return [];
      const kind = name.startsWith(DETAILS) ? DETAILS : "";
      const root = kind + qualifiedId(home?.use, name.slice(kind.length));
      return this.defs.get(root) ?? contentsOfVariable(rootNamed(root), NOWHERE);
    };
    const indirections: Indirections<Root> = {
      variable: ({ root, isOptional }) =>
        isOptional
          ? wrapped(locals.get(optionalName(root)) ?? named(root), NOWHERE)
          : (locals.get(root) ?? named(root)),
      call: (name, args) => {
        for (const part of name === "json.marshal" ? args.flat() : []) {
          if (part.isOptional) this.marshalledOptionals.push({ expression, caller, part });
        }
        return name === "runtime.condition"
          ? conditionRead(args)
          : this.followCall(home?.functions.get(name), args, caller);
      },
    };
    return fieldReadsOf(expression.source, this.scopeWith(locals, expression), indirections);
  }

  private followCall(
    called: GraphFunction | undefined,
    args: readonly Held[],
    caller: Expression,
  ): FieldReads<Root> | undefined {
    if (!called || this.workInCalls > MAX_WORK_IN_CALLS) return undefined;
    const params = new Map(called.params.map((param, at) => [param, args[at] ?? []]));
    const reads: FieldReads<Root>["reads"][] = [];
    const result = contentsOf(called.body, (expression) => {
      this.workInCalls += WORK_OF_EXPRESSION;
      const found = this.follow(expression, params, caller);
      this.workInCalls += found.reads.length + found.result.length;
      reads.push(found.reads);
      return found.result;
    });
    return { reads: reads.flat(), result };
  }

  /** As in the compiler, each field of a def is a name of its own. */
  private scopeWith(locals: Locals, { home }: Expression): Scope<unknown, Root> {
    const untyped = untypedScope(home);
    const fieldOfDef = (expr: Expr, isLocal: (name: string) => boolean): string | undefined => {
      const field = fieldOfName(expr);
      if (field === undefined) return undefined;
      const { id, name } = field;
      const label = `${id}.${name}`;
      return !isLocal(id) && !locals.has(id) && (locals.has(label) || this.defs.has(qualifiedId(home?.use, label)))
        ? label
        : undefined;
    };
    return {
      ...untyped,
      intercept: (expr, isLocal) => {
        const label = fieldOfDef(expr, isLocal);
        return label === undefined ? untyped.intercept?.(expr, isLocal) : { variable: rootNamed(label) };
      },
    };
  }
}

/** `runtime.condition(db, "Up")` counts as `db.?status.?conditions.?Up`, as if conditions were a map by their types. */
function conditionRead([object = [], type = []]: readonly Held[]): FieldReads<Root> | undefined {
  const name = type[0]?.constant;
  if (typeof name !== "string") return undefined;
  const result = ["status", "conditions", name].reduce((holder, step) => selected(holder, step, true), object);
  return { reads: [], result };
}

/** What a written value holds. `follow` is called for each expression in it. */
function contentsOf(template: ValueTemplate, follow: (expression: Expression) => Held): Held {
  switch (template.kind) {
    case "literal": {
      const { value } = template;
      return typeof value === "object" ? [] : [{ at: [], range: NOWHERE, constant: value }];
    }
    case "expression":
      return follow(template.expression);
    case "text":
      expressionsIn(template).forEach(follow);
      return [];
    case "list":
      return joined(
        template.items.map((item) => {
          const contents = contentsOf(item, follow);
          return entry(template.dropsOmitted ? contents.map(asPresent) : contents, null);
        }),
      );
    case "map":
      return joined(
        template.entries.map(({ key, value }) => {
          for (const part of typeof key === "string" ? [] : key) if (typeof part !== "string") follow(part);
          return entry(contentsOf(value, follow), typeof key === "string" ? key : null);
        }),
      );
  }
}

function asPresent(part: Part<Root>): Part<Root> {
  return isWhole(part) ? { ...part, isOptional: false } : part;
}

function entry(contents: Held, key: string | null): Held {
  return nested(
    contents.filter(({ constant }) => constant === undefined),
    key,
  );
}
