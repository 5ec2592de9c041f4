import type { Binary, Conditional, Logical, Relation, Unary } from "../ast";
import type { Checked } from "../checked";
import { FUNCTIONS } from "../library";
import type { Range } from "../problem";
import { BOOL, DYN, type Type, typeName } from "../types";
import type { Checker } from "./checker";
import { mismatchHint } from "./hints";
import { resolve } from "./overloads";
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
    return resolve(checker, FUNCTIONS.get(operator) ?? [], args, range) ?? misapplied(checker, operator, args, range);
  }
  if (!relates(operator, left.type, right.type)) misapplied(checker, operator, [left, right], range);
  return { kind: "comparison", type: BOOL, range, operator, left, right };
}

function relates(operator: Relation, left: Type, right: Type): boolean {
  if (operator === "in") {
    const member = right.kind === "list" ? right.element : right.kind === "map" ? right.key : undefined;
    return member ? join(left, member) !== undefined : isUnknown(right);
  }
  return join(left, right) !== undefined && (operator === "==" || operator === "!=" || [left, right].every(isOrdered));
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
