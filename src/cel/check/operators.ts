import type { Range } from "../../basics";
import type { Binary, Conditional, Logical, Relation, Unary } from "../ast";
import type { Checked } from "../checked";
import { FUNCTIONS } from "../library";
import { BOOL, DOUBLE, DYN, INT, STRING, typeName, type Type } from "../types";
import type { Checker } from "./checker";
import { mismatchHint } from "./hints";
import { resolve, select, type Selection } from "./overloads";
import { isOrdered, isUnknown, join } from "./type-rules";

export function checkUnary(checker: Checker, { operator, operand, range }: Unary): Checked {
  const arg = operator === "!" ? checker.checkBool(operand, 'What follows "!"') : checker.check(operand);
  return resolve(checker, FUNCTIONS.get(operator) ?? [], [arg], range) ?? misapplied(checker, operator, [arg], range);
}

export function checkBinary(checker: Checker, expr: Binary): Checked {
  const { operator, range } = expr;
  const left = checker.check(expr.left);
  const right = checker.check(expr.right);
  if (operator === "+" || operator === "-" || operator === "*" || operator === "/" || operator === "%") {
    const args = [left, right];
    const selection = selectArithmetic(operator, left.type, right.type);
    if (!selection) return misapplied(checker, operator, args, range);
    const { type, candidates, family } = selection;
    return { kind: "call", type, range, candidates, family, args };
  }
  if (!relates(operator, left.type, right.type)) misapplied(checker, operator, [left, right], range);
  return { kind: "comparison", type: BOOL, range, operator, left, right };
}

const USUAL_OPERANDS: readonly Type[] = [STRING, DYN, INT, DOUBLE];

/**
 * The overloads for the usual operands are selected once, because otherwise each `+` would try every type that can be
 * added. An operator's table is indexed by the positions of its two operands in `USUAL_OPERANDS`.
 */
const USUAL_SELECTIONS = new Map(
  ["+", "-", "*", "/", "%"].map((operator) => {
    const family = FUNCTIONS.get(operator) ?? [];
    return [operator, USUAL_OPERANDS.map((left) => USUAL_OPERANDS.map((right) => select(family, [left, right])))];
  }),
);

function selectArithmetic(operator: string, left: Type, right: Type): Selection | undefined {
  const row = USUAL_OPERANDS.indexOf(left);
  const column = USUAL_OPERANDS.indexOf(right);
  if (row >= 0 && column >= 0) return USUAL_SELECTIONS.get(operator)?.[row]?.[column];
  return select(FUNCTIONS.get(operator) ?? [], [left, right]);
}

function relates(operator: Relation, left: Type, right: Type): boolean {
  if (operator === "in") {
    if (right.kind === "list") return join(left, right.element) !== undefined;
    if (right.kind === "map") return join(left, right.key) !== undefined;
    return isUnknown(right);
  }
  if (join(left, right) === undefined) return false;
  return operator === "==" || operator === "!=" || (isOrdered(left) && isOrdered(right));
}

function misapplied(checker: Checker, operator: string, args: readonly Checked[], range: Range): Checked {
  const types = args.map(({ type }) => type);
  const message = `"${operator}" cannot be applied to ${types.map(typeName).join(" and ")}.`;
  return checker.report("no-overload", range, message, mismatchHint(operator, types));
}

export function checkLogical(checker: Checker, expr: Logical): Checked {
  const { operator, range } = expr;
  const role = operator === "&&" ? 'Each side of "&&"' : 'Each side of "||"';
  const operands = expr.operands.map((operand) => checker.checkBool(operand, role));
  return { kind: "junction", type: BOOL, range, operator, operands };
}

export function checkConditional(checker: Checker, expr: Conditional): Checked {
  const { range } = expr;
  const condition = checker.checkBool(expr.condition, 'The condition before "?"');
  const whenTrue = checker.check(expr.whenTrue);
  const whenFalse = checker.check(expr.whenFalse);
  const type = join(whenTrue.type, whenFalse.type);
  if (!type) {
    const types = [whenTrue.type, whenFalse.type];
    const message = `Both branches must have one type, but they are ${types.map(typeName).join(" and ")}.`;
    checker.report("type-mismatch", range, message, mismatchHint("?", types));
  }
  return { kind: "choice", type: type ?? DYN, range, condition, whenTrue, whenFalse };
}
