import type { Range } from "../basics";
import type { Value } from "./values";

/** An expression as it is written. Macros are calls here; the checker gives them their meaning. */
export type Expr =
  Literal | Ident | Select | Index | CallExpr | ListExpr | MapExpr | Unary | Binary | Logical | Conditional;

export interface Literal {
  readonly kind: "literal";
  readonly range: Range;
  readonly value: Value;
}

export interface Ident {
  readonly kind: "ident";
  readonly range: Range;
  readonly name: string;
  /** Whether it is written with a leading dot. It then names the host's variable even where a macro's hides that. */
  readonly absolute?: true;
}

export interface Select {
  readonly kind: "select";
  readonly range: Range;
  readonly operand: Expr;
  readonly field: string;
  readonly optional: boolean;
}

export interface Index {
  readonly kind: "index";
  readonly range: Range;
  readonly operand: Expr;
  readonly index: Expr;
  readonly optional: boolean;
}

export interface CallExpr {
  readonly kind: "call";
  readonly range: Range;
  readonly name: string;
  readonly target: Expr | undefined;
  readonly args: readonly Expr[];
}

export interface ListExpr {
  readonly kind: "list";
  readonly range: Range;
  readonly elements: readonly Element[];
}

export interface Element {
  readonly value: Expr;
  readonly optional: boolean;
}

export interface MapExpr {
  readonly kind: "map";
  readonly range: Range;
  readonly entries: readonly MapEntry[];
}

export interface MapEntry extends Element {
  readonly key: Expr;
}

export interface Unary {
  readonly kind: "unary";
  readonly range: Range;
  readonly operator: "!" | "-";
  readonly operand: Expr;
}

export type Relation = "==" | "!=" | "<" | "<=" | ">" | ">=" | "in";

export interface Binary {
  readonly kind: "binary";
  readonly range: Range;
  readonly operator: Relation | "+" | "-" | "*" | "/" | "%";
  readonly left: Expr;
  readonly right: Expr;
}

/** A chain of one operator, such as `a && b && c`. It is kept flat, so that a long one does not nest deeply. */
export interface Logical {
  readonly kind: "logical";
  readonly range: Range;
  readonly operator: "&&" | "||";
  readonly operands: readonly Expr[];
}

export interface Conditional {
  readonly kind: "conditional";
  readonly range: Range;
  readonly condition: Expr;
  readonly whenTrue: Expr;
  readonly whenFalse: Expr;
}

/** The expressions directly inside another. */
export function partsOf(expr: Expr): readonly Expr[] {
  switch (expr.kind) {
    case "literal":
    case "ident":
      return [];
    case "select":
    case "unary":
      return [expr.operand];
    case "index":
      return [expr.operand, expr.index];
    case "call":
      return expr.target ? [expr.target, ...expr.args] : expr.args;
    case "list":
      return expr.elements.map(({ value }) => value);
    case "map":
      return expr.entries.flatMap(({ key, value }) => [key, value]);
    case "binary":
      return [expr.left, expr.right];
    case "logical":
      return expr.operands;
    case "conditional":
      return [expr.condition, expr.whenTrue, expr.whenFalse];
  }
}
