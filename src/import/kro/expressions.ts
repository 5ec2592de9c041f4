// Finds things in the expressions of a graph as it is written.
import { reachable, type Range } from "../../basics";
import { parse, partsOf, type Expr } from "../../cel";
import { expressionPieces } from "../../graph";
import { isJsonList, isJsonObject, type Json, type Path } from "../../json";

export interface Leaf {
  readonly path: Path;
  readonly value: Json;
}

/** Every value that is neither a map nor a list. */
export function leavesIn(value: Json, path: Path = []): Leaf[] {
  if (isJsonList(value)) return value.flatMap((item, index) => leavesIn(item, [...path, index]));
  if (isJsonObject(value)) return Object.entries(value).flatMap(([key, part]) => leavesIn(part, [...path, key]));
  return [{ path, value }];
}

/** An expression or a part of one. */
export interface Part {
  readonly expr: Expr;
  /** Within the whole text. */
  readonly range: Range;
}

/** The parts of every expression in a value of a graph that has compiled. */
export function partsIn(value: Json): Part[] {
  if (typeof value !== "string") return [];
  return expressionPieces(value).flatMap((piece) => {
    return [...reachable([parse(piece.source)], partsOf)].map((expr) => ({
      expr,
      range: { start: piece.start + expr.range.start, end: piece.start + expr.range.end },
    }));
  });
}

/** The field that an expression names, such as `schema.spec.name`, however its steps are spelt. */
export function fieldOf(expr: Expr): string | undefined {
  if (expr.kind === "ident") return expr.name;
  if (expr.kind !== "select" && expr.kind !== "index") return undefined;
  const step = expr.kind === "select" ? expr.field : expr.index.kind === "literal" && expr.index.value;
  const before = typeof step === "string" ? fieldOf(expr.operand) : undefined;
  return before && `${before}.${step as string}`;
}

/** The places where an object is used as a whole, and not just for one of its fields. */
export function wholeReads(parts: readonly Part[], field: string): Part[] {
  const steppedInto = new Set(parts.flatMap(({ expr }) => (fieldOf(expr) && "operand" in expr ? [expr.operand] : [])));
  return parts.filter(({ expr }) => fieldOf(expr) === field && !steppedInto.has(expr));
}
