import { didYouMean } from "../../basics";
import type { CallExpr, Expr, Ident } from "../ast";
import type { Checked } from "../checked";
import { FUNCTIONS, METHODS, NAMESPACES, SHADOWABLE_NAMESPACES } from "../library";
import type { Overload } from "../library/declare";
import { quote } from "../parse/parse-error";
import { typeName, type Type } from "../types";
import { checkIntercepted } from "./access";
import type { Checker } from "./checker";
import { functionHint, methodHint, overloadHint } from "./hints";
import { checkBind, checkHas, looksLikeMacro, METHOD_MACROS } from "./macros";
import { resolve } from "./overloads";

export function checkCall(checker: Checker, written: CallExpr): Checked {
  const answer = checker.scope.intercept?.(written, checker.isLocal);
  if (answer && !("rewritten" in answer)) return checkIntercepted(checker, written, answer, "value");
  const call = answer ? answer.rewritten : written;
  if (call.kind !== "call") return checker.check(call);
  if (!call.target) return checkFunction(checker, call);
  const qualified = call.target.kind === "ident" ? checkQualified(checker, call, call.target) : undefined;
  return qualified ?? checkMethod(checker, call, call.target);
}

function checkAll(checker: Checker, exprs: readonly Expr[]): Checked[] {
  return exprs.map((expr) => checker.check(expr));
}

function typesOf(args: readonly Checked[]): Type[] {
  return args.map(({ type }) => type);
}

function checkFunction(checker: Checker, call: CallExpr): Checked {
  const { name, range } = call;
  if (name === "has") return checkHas(checker, call);
  const family = FUNCTIONS.get(name) ?? checker.scope.functions?.(name);
  const args = checkAll(checker, call.args);
  if (family) return invoke(checker, call, family, args);
  return checker.report("unknown-function", range, `There is no function ${quote(name)}.`, () =>
    functionHint(name, typesOf(args), [...METHOD_MACROS.keys()]),
  );
}

/** A call such as `lists.range(3)`, or undefined when what stands before the dot is a value. */
function checkQualified(checker: Checker, call: CallExpr, prefix: Ident): Checked | undefined {
  if (prefix.name === "cel" && call.name === "bind") return checkBind(checker, call);
  const namespace = NAMESPACES.get(prefix.name);
  if (!namespace) return undefined;
  const family = namespace.get(call.name);
  if (family && !(SHADOWABLE_NAMESPACES.has(prefix.name) && METHODS.has(call.name))) {
    return invoke(checker, call, family, checkAll(checker, call.args));
  }
  const variable = checker.isLocal(prefix.name) || checker.scope.variable(prefix.name);
  if (family) {
    if (variable && typeof variable !== "string") return checkMethodOrQualified(checker, call, prefix, family);
    return invoke(checker, call, family, checkAll(checker, call.args));
  }
  if (variable) return undefined;
  checkAll(checker, call.args);
  const names = [...namespace.keys()];
  const message = `There is no function ${quote(`${prefix.name}.${call.name}`)}.`;
  return checker.report("unknown-function", call.range, message, () => {
    return didYouMean(call.name, names) ?? `${prefix.name} has ${names.join(", ")}.`;
  });
}

/**
 * The prefix is both a variable and a namespace. The call is a method of the variable if one fits the arguments, and
 * otherwise the namespace's function.
 */
function checkMethodOrQualified(checker: Checker, call: CallExpr, prefix: Ident, family: readonly Overload[]): Checked {
  const readCount = checker.reads.length;
  const receiver = checker.check(prefix);
  const args = checkAll(checker, call.args);
  const asMethod = resolve(checker, METHODS.get(call.name) ?? [], [receiver, ...args], call.range);
  if (asMethod) {
    checker.noteCall(call.name);
    return asMethod;
  }
  if (receiver.kind === "variable") checker.reads.splice(readCount, 1);
  return invoke(checker, call, family, args);
}

function checkMethod(checker: Checker, call: CallExpr, target: Expr): Checked {
  const { name, range } = call;
  const receiver = checker.check(target);
  const macro = METHOD_MACROS.get(name);
  if (macro) return macro(checker, call, receiver);
  const family = METHODS.get(name);
  const args = [receiver];
  // The arguments of a misspelt macro are not checked, since each use of its variable would be reported as unknown.
  if (family || !looksLikeMacro(checker, call)) for (const arg of call.args) args.push(checker.check(arg));
  if (family) return invoke(checker, call, family, args);
  const at = { start: target.range.end, end: range.end };
  return checker.report("unknown-function", at, `There is no method ${quote(name)}.`, () =>
    methodHint(name, typesOf(args), [...METHOD_MACROS.keys()]),
  );
}

function invoke(checker: Checker, call: CallExpr, family: readonly Overload[], args: readonly Checked[]): Checked {
  const { name = call.name, style } = family[0] ?? {};
  checker.noteCall(name);
  const resolved = resolve(checker, family, args, call.range);
  if (resolved) return resolved;
  const types = typesOf(args);
  const names = types.map(typeName);
  const receiver = style === "method" ? ` on ${names.shift()}` : "";
  const given = names.length === 0 ? "without arguments" : `with (${names.join(", ")})`;
  const message = `${name}() cannot be called${receiver} ${given}.`;
  return checker.report("no-overload", call.range, message, () => overloadHint(family, types));
}
