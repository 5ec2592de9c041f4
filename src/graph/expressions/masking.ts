// A condition is published on the XR, so its text must not hold a secret. Whether some text was read from one is known only
// while it runs, so the compiler wraps each part that may need a mask in a call such as `@mask-text(@enter(), part, @leave())`.
// Arguments run in order, and the last one asks the engine's secret tracker about those before it.
// No author can write these names.
import type { Expr } from "../../cel";
import { textOf } from "./syntax";

export const MASK_TEXT = "@mask-text";
export const MASK_CONDITION = "@mask-condition";
export const ENTER_MASKED_PART = "@enter";
export const LEAVE_MASKED_PART = "@leave";

/** Masks text if it reads a secret. Each term of a sum is masked on its own, so that the author's own words stay. */
export function withMaskedText(expr: Expr): Expr {
  if (expr.kind === "literal") return expr;
  if (expr.kind === "binary" && isSumOfText(expr)) {
    return { ...expr, left: withMaskedText(expr.left), right: withMaskedText(expr.right) };
  }
  return callAt(expr, MASK_TEXT, [callAt(expr, ENTER_MASKED_PART), expr, callAt(expr, LEAVE_MASKED_PART)]);
}

/**
 * Masks the reason and message of a condition that is read out of a secret. Its type and status cannot be masked, so it is
 * read before the masked part starts, and the expression as a whole still counts as secret.
 */
export function withMaskedCondition(expr: Expr): Expr {
  return callAt(expr, MASK_CONDITION, [expr, callAt(expr, ENTER_MASKED_PART), callAt(expr, LEAVE_MASKED_PART)]);
}

function callAt({ range }: Expr, name: string, args: readonly Expr[] = []): Expr {
  return { kind: "call", name, target: undefined, args, range };
}

function isSumOfText(expr: Expr): boolean {
  if (expr.kind !== "binary") return textOf(expr) !== undefined;
  return expr.operator === "+" && (isSumOfText(expr.right) || isSumOfText(expr.left));
}
