import type { Range } from "../../basics";
import { parse, type CallExpr, type Expr } from "../../cel";

/** A field's name, or null for any item of a list. */
export type FieldStep = string | null;

/** A chain of selections from a name, as far as the text of an expression shows it. */
export interface FieldRead {
  /** A node's id, `schema` and so on; `details:<id>` for its connection details. */
  readonly root: string;
  readonly path: readonly FieldStep[];
  /** How many steps of the path must be there. `has()` and `.?` excuse the others. */
  readonly needed: number;
  readonly range: Range;
  /** A value that would make the comparison around it true. */
  readonly fitting?: string | number | boolean;
}

/** What the variables in sight stand for. */
export type Aliases = ReadonlyMap<string, FieldRead | undefined>;

const LOOPS = new Set(["all", "exists", "exists_one", "existsOne", "map", "filter", "sortBy"]);
const PAIR_LOOPS = new Set(["all", "exists", "existsOne", "transformList", "transformMap", "transformMapEntry"]);
const ITEM_METHODS = new Set(["first", "last", "join"]);

/** `source` is an expression that has compiled. Those that the compiler makes up have none. */
export function fieldReads(source: string, aliases: Aliases = new Map()): FieldRead[] {
  const finder = new Finder();
  if (source !== "") finder.visit(parse(source), aliases);
  return finder.reads;
}

/** What an item of the list that `source` gives stands for, if that is a field. */
export function itemOf(source: string): FieldRead | undefined {
  return source === "" ? undefined : below(new Finder().chain(parse(source), new Map()), null, false);
}

function below(read: FieldRead | undefined, step: FieldStep, isOptional: boolean): FieldRead | undefined {
  if (!read) return undefined;
  const isNeeded = !isOptional && read.needed === read.path.length;
  return { ...read, path: [...read.path, step], needed: read.needed + (isNeeded ? 1 : 0) };
}

function literalOf(expr: Expr | undefined): FieldRead["fitting"] {
  if (expr?.kind === "list") return literalOf(expr.elements[0]?.value);
  const value = expr?.kind === "literal" ? expr.value : undefined;
  if (typeof value === "bigint") return Number(value);
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean" ? value : undefined;
}

function fittingFor(operator: string, other: Expr): FieldRead["fitting"] {
  const value = literalOf(other);
  if (operator === "==" || operator === "in") return value;
  if (typeof value === "boolean") return !value;
  return typeof value === "number"
    ? value + (operator === "<" ? -1 : operator.endsWith("=") && operator !== "!=" ? 0 : 1)
    : undefined;
}

const MIRRORED: Partial<Record<string, string>> = { "<": ">", ">": "<" };

class Finder {
  readonly reads: FieldRead[] = [];

  visit(expr: Expr, aliases: Aliases, fitting?: FieldRead["fitting"]): void {
    const read = this.chain(expr, aliases);
    if (read) this.reads.push({ ...read, range: expr.range, fitting });
  }

  /** The read that an expression is, if it is one. Those within it are noted on the way. */
  chain(expr: Expr, aliases: Aliases): FieldRead | undefined {
    const visit = (part: Expr, fitting?: FieldRead["fitting"]): void => this.visit(part, aliases, fitting);
    switch (expr.kind) {
      case "ident":
        return aliases.has(expr.name)
          ? aliases.get(expr.name)
          : { root: expr.name, path: [], needed: 0, range: expr.range };
      case "select":
        return below(this.chain(expr.operand, aliases), expr.field, expr.optional);
      case "index": {
        const key = literalOf(expr.index);
        visit(expr.index);
        if (key === undefined) return void visit(expr.operand);
        return below(this.chain(expr.operand, aliases), typeof key === "string" ? key : null, expr.optional);
      }
      case "call":
        return this.call(expr, aliases);
      case "binary": {
        const key = literalOf(expr.left);
        if (expr.operator === "in" && typeof key === "string") return below(this.chain(expr.right, aliases), key, true);
        visit(expr.left, fittingFor(expr.operator, expr.right));
        return void visit(expr.right, fittingFor(MIRRORED[expr.operator] ?? expr.operator, expr.left));
      }
      case "logical":
        return void expr.operands.forEach((operand) => visit(operand, true));
      case "unary":
        return void visit(expr.operand, expr.operator === "!" ? false : 1);
      case "conditional":
        return void [visit(expr.condition, true), visit(expr.whenTrue), visit(expr.whenFalse)];
      case "list":
        return void expr.elements.forEach(({ value }) => visit(value));
      case "map":
        return void expr.entries.forEach(({ key, value }) => [visit(key), visit(value)]);
      case "literal":
        return undefined;
    }
  }

  private call({ name, target, args, range }: CallExpr, aliases: Aliases): FieldRead | undefined {
    const [first, second] = args;
    if (name === "has" && first?.kind === "select") {
      const tested = below(this.chain(first.operand, aliases), first.field, true);
      return void (tested && this.reads.push({ ...tested, range: first.range }));
    }
    if (target?.kind === "ident" && target.name === "runtime" && first?.kind === "ident" && !second) {
      return { root: name === "connectionDetails" ? `details:${first.name}` : first.name, path: [], needed: 0, range };
    }
    const subject = target && this.chain(target, aliases);
    const isPairLoop = PAIR_LOOPS.has(name) && args.length > 2 && second?.kind === "ident";
    if (first?.kind === "ident" && second && (isPairLoop || LOOPS.has(name))) {
      const item = below(subject, null, false);
      const inner = new Map(aliases).set(first.name, isPairLoop ? undefined : item);
      if (isPairLoop) inner.set(second.name, item);
      if (item && target) this.reads.push({ ...item, range: target.range });
      const isTest = !name.startsWith("transform") && name !== "map" && name !== "sortBy";
      for (const body of args.slice(isPairLoop ? 2 : 1)) this.visit(body, inner, isTest || undefined);
      return name === "filter" || name === "sortBy" ? subject : undefined;
    }
    for (const argument of args) {
      this.visit(argument, aliases, !target && /^(int|uint|double)$/.test(name) ? 1 : undefined);
    }
    if (name === "value" || name === "orValue") return subject;
    const read = ITEM_METHODS.has(name) ? below(subject, null, false) : subject;
    if (name === "first" || name === "last") return read;
    const fitting = /^(startsWith|endsWith|contains)$/.test(name) ? literalOf(first) : undefined;
    return void (read && target && this.reads.push({ ...read, range: target.range, fitting }));
  }
}
