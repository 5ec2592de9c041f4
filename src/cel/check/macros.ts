import type { CallExpr, Expr } from "../ast";
import type { Binding, Checked, Fallback, Loop } from "../checked";
import { BOOL, DYN, INT, listOf, mapOf, optionalOf, typeName, type Type } from "../types";
import { checkSelect } from "./access";
import type { Checker } from "./checker";
import { mismatchHint } from "./hints";
import { bounded, isOrdered, isUnknown, join, UNDECIDED } from "./type-rules";

type Macro = (checker: Checker, call: CallExpr, receiver: Checked) => Checked;

/** One way to write a loop: its variables, then a filter if it has one, then its body. `filter` has no body. */
interface MacroSignature {
  readonly usage: string;
  readonly variables: 1 | 2;
  readonly hasFilter: boolean;
  readonly hasBody: boolean;
}

function signature(variables: "x" | "key, value", ...rest: readonly string[]): MacroSignature {
  const hasBody = rest.at(-1) !== "filter";
  const usage = [variables, ...rest].join(", ").replace("filter", "condition");
  return { usage, variables: variables === "x" ? 1 : 2, hasFilter: rest[0] === "filter", hasBody };
}

const TEST = signature("x", "condition");
const PAIR_TEST = signature("key, value", "condition");
const TRANSFORMS = [signature("key, value", "result"), signature("key, value", "filter", "result")];

/** The methods that bind variables or leave an argument unevaluated. */
export const METHOD_MACROS: ReadonlyMap<string, Macro> = new Map([
  ["all", loop("all", [TEST, PAIR_TEST])],
  ["exists", loop("exists", [TEST, PAIR_TEST])],
  ["exists_one", loop("existsOne", [TEST, PAIR_TEST])],
  ["existsOne", loop("existsOne", [PAIR_TEST])],
  ["map", loop("list", [signature("x", "result"), signature("x", "filter", "result")])],
  ["filter", loop("list", [signature("x", "filter")])],
  ["transformList", loop("list", TRANSFORMS)],
  ["transformMap", loop("map", TRANSFORMS)],
  ["transformMapEntry", loop("entries", TRANSFORMS)],
  ["sortBy", loop("sorted", [signature("x", "key")])],
  ["reduce", checkReduce],
  ["optMap", optionalMap("optMap")],
  ["optFlatMap", optionalMap("optFlatMap")],
  ["or", fallback("or")],
  ["orValue", fallback("orValue")],
]);

/** Whether a call's first argument is an unknown name, which suggests that it was meant as a macro's variable. */
export function looksLikeMacro(checker: Checker, { args: [first, second] }: CallExpr): boolean {
  return first?.kind === "ident" && !!second && !checker.isLocal(first.name) && !checker.scope.variable(first.name);
}

function misused(checker: Checker, call: CallExpr, ...usages: readonly string[]): Checked {
  const hint = `Write ${usages.join(" or ")}.`;
  return checker.report("invalid-argument", call.range, `${call.name}() does not take these arguments.`, hint);
}

function wrongType(checker: Checker, { range, type }: Checked, rule: string, hint?: string): Checked {
  return checker.report("type-mismatch", range, `${rule}, but this is ${typeName(type)}.`, hint);
}

export function checkHas(checker: Checker, call: CallExpr): Checked {
  const [arg] = call.args;
  if (call.args.length === 1 && arg?.kind === "select" && !arg.optional) return checkSelect(checker, arg, "presence");
  for (const other of call.args) checker.check(other);
  return misused(checker, call, "has(object.field)", '"key" in map');
}

function checkWith(checker: Checker, name: string, type: Type, expr: Expr): Checked {
  checker.declare(name, type);
  const checked = checker.check(expr);
  checker.locals.pop();
  return checked;
}

export function checkBind(checker: Checker, call: CallExpr): Checked {
  const [variable, init, result] = call.args;
  if (variable?.kind !== "ident" || !init || !result || call.args.length > 3) {
    return misused(checker, call, "cel.bind(name, value, result)");
  }
  const value = checker.check(init);
  const body = checkWith(checker, variable.name, value.type, result);
  const slot = checker.locals.length;
  return { kind: "binding", type: body.type, range: call.range, macro: "bind", slot, value, body };
}

/** The type inside the optional that a macro is called on. Any other receiver is reported. */
function contentOf(checker: Checker, call: CallExpr, optional: Checked): Type {
  if (optional.type.kind === "optional") return optional.type.value;
  if (isUnknown(optional.type)) return UNDECIDED;
  const hint = 'Select the field that may be absent with ".?", as in a.?b.';
  return wrongType(checker, optional, `${call.name}() needs an optional`, hint).type;
}

function optionalMap(macro: Exclude<Binding["macro"], "bind">): Macro {
  return (checker, call, value) => {
    const [variable, result] = call.args;
    if (variable?.kind !== "ident" || !result || call.args.length > 2) {
      return misused(checker, call, `optional.${macro}(x, result)`);
    }
    const body = checkWith(checker, variable.name, contentOf(checker, call, value), result);
    const type = macro === "optMap" ? bounded(optionalOf(body.type)) : join(body.type, optionalOf(UNDECIDED));
    if (!type) return wrongType(checker, body, "optFlatMap() must give an optional", "Use optMap().");
    return { kind: "binding", type, range: call.range, macro, slot: checker.locals.length, value, body };
  };
}

function fallback(macro: Fallback["macro"]): Macro {
  return (checker, call, optional) => {
    const [otherwise, extra] = call.args.map((arg) => checker.check(arg));
    if (!otherwise || extra) return misused(checker, call, `a.?b.${macro}(${macro === "or" ? "c.?d" : "default"})`);
    const content = contentOf(checker, call, optional);
    const wanted = macro === "or" ? optionalOf(content) : content;
    const type = join(wanted, otherwise.type);
    if (type) return { kind: "fallback", type, range: call.range, macro, optional, otherwise };
    const isMixedUp = (otherwise.type.kind === "optional") !== (macro === "or");
    const hint = isMixedUp
      ? "or() takes another optional, and orValue() a plain value."
      : mismatchHint("?", [wanted, otherwise.type]);
    return wrongType(checker, otherwise, `The argument of ${macro}() must be ${typeName(wanted)}`, hint);
  };
}

function loop(produces: Loop["produces"], signatures: readonly MacroSignature[]): Macro {
  return (checker, call, source) => {
    const used = signatures.find((candidate) => isWrittenAs(candidate, call.args));
    if (!used) return misused(checker, call, ...signatures.map(({ usage }) => `.${call.name}(${usage})`));
    const { name, range, args } = call;
    const [first, second] = variableTypes(checker, call, source, used.variables);
    const slot = checker.declare(nameOf(args[0]), first);
    if (second) checker.declare(nameOf(args[1]), second);
    const filter = used.hasFilter ? checker.checkBool(args[used.variables] as Expr, "The filter") : undefined;
    const body: Checked = used.hasBody
      ? checkBody(checker, produces, args[args.length - 1] as Expr)
      : { kind: "local", type: first, range, slot };
    checker.locals.length = slot;
    // When neither the list's type nor the key's is known, cel-go cannot choose an overload and calls the result dyn.
    const isAmbiguous = produces === "sorted" && isUnknown(source.type) && isUnknown(body.type);
    const type = isAmbiguous ? DYN : bounded(producedType(checker, produces, first, body));
    return { kind: "loop", type, range, name, produces, source, slot, hasTwoVariables: !!second, filter, body };
  };
}

function checkReduce(checker: Checker, call: CallExpr, source: Checked): Checked {
  const [accumulator, element, start, step, extra] = call.args;
  // The two variables must be names, and differ. Anything that is not a name gives "".
  const names = new Set(["", nameOf(accumulator), nameOf(element)]);
  if (names.size < 3 || !start || !step || extra) return misused(checker, call, ".reduce(acc, x, first, next)");
  const [elementType] = variableTypes(checker, call, source, 1);
  const first = checker.check(start);
  const held = accumulatorType(first.type);
  const slot = checker.declare(nameOf(accumulator), held);
  const next = checkWith(checker, nameOf(element), elementType, step);
  checker.locals.pop();
  const type = join(held, next.type);
  if (type) return { kind: "reduction", type: bounded(type), range: call.range, source, slot, first, next };
  const rule = `Each round of reduce() must give ${typeName(held)}, as its first value is`;
  return wrongType(checker, next, rule, "If the type is meant to change, wrap the first value in dyn().");
}

/** A null only stands for what a later round will find, and a later round may add keys to a map. */
function accumulatorType(first: Type): Type {
  if (first.kind === "null") return DYN;
  return first.kind === "map" ? mapOf(first.key, first.value) : first;
}

function nameOf(variable: Expr | undefined): string {
  return variable?.kind === "ident" ? variable.name : "";
}

function isWrittenAs({ variables, hasFilter, hasBody }: MacroSignature, args: readonly Expr[]): boolean {
  if (args.length !== variables + Number(hasFilter) + Number(hasBody) || nameOf(args[0]) === "") return false;
  return variables === 1 || (nameOf(args[1]) !== "" && nameOf(args[1]) !== nameOf(args[0]));
}

function variableTypes(checker: Checker, call: CallExpr, source: Checked, count: 1 | 2): readonly [Type, Type?] {
  const { type } = source;
  const takesMaps = call.name !== "sortBy";
  if (type.kind === "list") return count === 1 ? [type.element] : [INT, type.element];
  if (type.kind === "map" && takesMaps) return count === 1 ? [type.key] : [type.key, type.value];
  if (!isUnknown(type)) {
    const rule = `${call.name}() needs a list${takesMaps ? " or a map" : ""}`;
    wrongType(checker, source, rule, SOURCE_HINTS[type.kind]);
  }
  return count === 1 ? [DYN] : [DYN, DYN];
}

const SOURCE_HINTS: Partial<Record<Type["kind"], string>> = {
  optional: "Give it a default first, as in .orValue([]).",
  object: "To go through an object's fields, write dyn(x).",
  int: "To count, use lists.range(n).",
};

function checkBody(checker: Checker, produces: Loop["produces"], expr: Expr): Checked {
  const isTest = produces === "all" || produces === "exists" || produces === "existsOne";
  return isTest ? checker.checkBool(expr, "The condition") : checker.check(expr);
}

function producedType(checker: Checker, produces: Loop["produces"], first: Type, body: Checked): Type {
  switch (produces) {
    case "list":
      return listOf(body.type);
    case "map":
      return mapOf(first, body.type);
    case "entries":
      if (isUnknown(body.type)) return mapOf(UNDECIDED, UNDECIDED);
      if (body.type.kind === "map") return body.type;
      return wrongType(checker, body, "transformMapEntry() must give a map", "Write {key: value}.").type;
    case "sorted":
      if (!isOrdered(body.type)) wrongType(checker, body, "The key of sortBy() must have an order");
      return listOf(first);
    default:
      return BOOL;
  }
}
