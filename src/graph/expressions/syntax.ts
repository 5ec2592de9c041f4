// Recognises small forms in an expression's syntax tree.
import type { Expr } from "../../cel";

/** The text of a string literal. */
export function textOf(expr: Expr): string | undefined {
  return expr.kind === "literal" && typeof expr.value === "string" ? expr.value : undefined;
}

/** The two names in `id.name` or `id["name"]`. */
export function fieldOfName(expr: Expr): { id: string; name: string } | undefined {
  if ((expr.kind !== "select" && expr.kind !== "index") || expr.operand.kind !== "ident") return undefined;
  const name = expr.kind === "select" ? expr.field : textOf(expr.index);
  return name === undefined ? undefined : { id: expr.operand.name, name };
}

/** Whether this is `runtime.<member>(...)`. */
export function isRuntimeCall(expr: Expr, member: string): boolean {
  return (
    expr.kind === "call" && expr.name === member && expr.target?.kind === "ident" && expr.target.name === "runtime"
  );
}
