import type { Range } from "../../basics";
import type { Expr } from "../ast";
import type { Checked } from "../checked";
import { MAX_DEPTH, tooDeep } from "../parse/parse-error";
import type { Problem, ProblemCode } from "../problem";
import type { Read, Scope, Variable } from "../scope";
import { BOOL, DYN, typeName, type Type } from "../types";
import { checkIdent, checkIndex, checkSelect } from "./access";
import { checkCall } from "./calls";
import { checkList, checkLiteral, checkMap } from "./literals";
import { checkBinary, checkConditional, checkLogical, checkUnary } from "./operators";
import { isUnknown } from "./type-rules";

/** More problems than this would not help the author, and each "did you mean" takes time. */
const MAX_PROBLEMS = 100;

/** A variable of a macro. Its index in `Checker.locals` is its slot at run time. */
export interface Local {
  readonly name: string;
  readonly type: Type;
}

/** Checks one syntax tree, and collects its problems and reads. It goes on after a mistake, so that all are found. */
export class Checker {
  readonly problems: Problem[] = [];
  readonly reads: Read<Variable<unknown>>[] = [];
  readonly locals: Local[] = [];
  functions: Set<string> | undefined = undefined;
  slotCount = 0;
  private depth = 0;

  constructor(readonly scope: Scope<unknown, Variable<unknown>>) {}

  readonly isLocal = (name: string): boolean => this.slotOf(name) >= 0;

  check(expr: Expr): Checked {
    switch (expr.kind) {
      case "literal":
        return checkLiteral(expr);
      case "ident":
        return checkIdent(this, expr);
      case "list":
        return checkList(this, expr);
      case "map":
        return checkMap(this, expr);
      case "logical":
        return checkLogical(this, expr);
      case "unary":
        return checkUnary(this, expr);
      default: {
        // The parser limits how deeply brackets nest, but not the length of a chain such as a + b + c or a.b.c.
        if (++this.depth > MAX_DEPTH) throw tooDeep(expr.range);
        const checked = this.checkChained(expr);
        this.depth--;
        return checked;
      }
    }
  }

  private checkChained(expr: Expr & { kind: "select" | "call" | "binary" | "index" | "conditional" }): Checked {
    switch (expr.kind) {
      case "select":
        return checkSelect(this, expr, expr.optional ? "optional" : "value");
      case "call":
        return checkCall(this, expr);
      case "binary":
        return checkBinary(this, expr);
      case "index":
        return checkIndex(this, expr);
      case "conditional":
        return checkConditional(this, expr);
    }
  }

  /** Checks an expression that has to be a bool. `role` starts the sentence that says when it is not. */
  checkBool(expr: Expr, role: string): Checked {
    const checked = this.check(expr);
    const { type } = checked;
    if (type.kind === BOOL.kind || isUnknown(type)) return checked;
    const hint =
      type.kind === "optional" ? "Use .hasValue() or .orValue(false)." : 'Compare it, as in x != "" or n > 0.';
    return this.report("type-mismatch", expr.range, `${role} must be a bool, but it is ${typeName(type)}.`, hint);
  }

  /** Brings a macro's variable into scope, until it is popped from `locals`, and gives its slot. */
  declare(name: string, type: Type): number {
    this.slotCount = Math.max(this.slotCount, this.locals.push({ name, type }));
    return this.locals.length - 1;
  }

  slotOf(name: string): number {
    let slot = this.locals.length - 1;
    while (slot >= 0 && this.locals[slot]?.name !== name) slot--;
    return slot;
  }

  noteCall(name: string): void {
    (this.functions ??= new Set()).add(name);
  }

  /** Records a mistake. The node that stands in for it is dyn, so that one mistake does not look like several. */
  report(code: ProblemCode, range: Range, message: string, hint?: string | (() => string | undefined)): Checked {
    if (this.problems.length < MAX_PROBLEMS) {
      const hintText = typeof hint === "function" ? hint() : hint;
      this.problems.push(hintText === undefined ? { code, range, message } : { code, range, message, hint: hintText });
    }
    return { kind: "mistake", type: DYN, range, message };
  }
}
