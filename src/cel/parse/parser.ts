import type { Range } from "../../basics";
import type { Binary, Element, Expr, MapEntry } from "../ast";
import { MAX_INT, MIN_INT } from "../values";
import { Lexer, type Token } from "./lexer";
import { MAX_CODE_POINTS, MAX_DEPTH, syntaxError, tooDeep, tooLarge } from "./parse-error";
import { unexpected } from "./unexpected";

/** Gives the syntax tree of a source, or throws a `ParseError` at the first mistake. */
export function parse(source: string): Expr {
  if (
    source.length > MAX_CODE_POINTS &&
    (source.length > 2 * MAX_CODE_POINTS || [...source].length > MAX_CODE_POINTS)
  ) {
    throw tooLarge({ start: 0, end: source.length }, "The expression is longer than 100,000 characters.");
  }
  return new Parser(new Lexer(source)).whole();
}

const RESERVED: ReadonlySet<string> = new Set(
  "as break const continue else for function if import let loop namespace package return var void while".split(" "),
);

// The precedence of operators. A higher one binds more tightly.
const NOT_AN_OPERATOR = 0;
const OR = 1;
const AND = 2;
const RELATION = 3;
const SUM = 4;
const PRODUCT = 5;

function precedenceOf(token: Token): number {
  switch (token) {
    case "||":
      return OR;
    case "&&":
      return AND;
    case "==":
    case "!=":
    case "<":
    case "<=":
    case ">":
    case ">=":
    case "in":
      return RELATION;
    case "+":
    case "-":
      return SUM;
    case "*":
    case "/":
    case "%":
      return PRODUCT;
    default:
      return NOT_AN_OPERATOR;
  }
}

class Parser {
  private depth = 0;

  constructor(private readonly lexer: Lexer) {}

  whole(): Expr {
    const expr = this.expression();
    if (this.lexer.token !== "end") throw unexpected(this.lexer, "an operator or the end");
    return expr;
  }

  private expression(): Expr {
    const { start, end } = this.lexer;
    if (++this.depth > MAX_DEPTH) throw tooDeep({ start, end });
    let expr = this.operation(OR);
    if (this.accept("?")) {
      const whenTrue = this.operation(OR);
      this.expect(":");
      const whenFalse = this.expression();
      expr = { kind: "conditional", range: this.rangeFrom(start), condition: expr, whenTrue, whenFalse };
    }
    this.depth--;
    return expr;
  }

  /** Operands joined by operators that bind at least as tightly as `weakest`. */
  private operation(weakest: number): Expr {
    const { start } = this.lexer;
    let left = this.unary();
    for (;;) {
      const operator = this.lexer.token;
      const precedence = precedenceOf(operator);
      if (precedence < weakest) return left;
      if (operator === "&&" || operator === "||") {
        const operands = [left];
        while (this.accept(operator)) operands.push(this.operation(precedence + 1));
        left = { kind: "logical", range: this.rangeFrom(start), operator, operands };
      } else {
        this.lexer.advance();
        const right = this.operation(precedence + 1);
        left = { kind: "binary", range: this.rangeFrom(start), operator: operator as Binary["operator"], left, right };
      }
    }
  }

  private unary(): Expr {
    const { token: operator, start } = this.lexer;
    if (operator !== "!" && operator !== "-") return this.suffixes(this.primary(), start);
    let count = 0;
    while (this.accept(operator)) count++;
    if (operator === "-" && count === 1 && this.lexer.token === "number") {
      return this.suffixes(this.number(start, true), start);
    }
    const operandStart = this.lexer.start;
    const operand = this.suffixes(this.primary(), operandStart);
    return count % 2 === 0 ? operand : { kind: "unary", range: this.rangeFrom(start), operator, operand };
  }

  private suffixes(primary: Expr, start: number): Expr {
    let operand = primary;
    for (;;) {
      if (this.accept(".")) {
        operand = this.member(operand, start);
      } else if (this.accept("[")) {
        const optional = this.accept("?");
        const index = this.expression();
        this.expect("]");
        operand = { kind: "index", range: this.rangeFrom(start), operand, index, optional };
      } else {
        return operand;
      }
    }
  }

  private member(operand: Expr, start: number): Expr {
    const optional = this.accept("?");
    const { token, name } = this.lexer;
    if (token !== "name" && token !== "quoted-name") throw unexpected(this.lexer, "a field's name");
    this.lexer.advance();
    if (optional || token !== "name" || !this.accept("(")) {
      return { kind: "select", range: this.rangeFrom(start), operand, field: name, optional };
    }
    const args = this.args();
    return { kind: "call", range: this.rangeFrom(start), name, target: operand, args };
  }

  private primary(): Expr {
    const { token, start, value } = this.lexer;
    if (token === "name") return this.named(start, false);
    if (token === "number") return this.number(start, false);
    if (this.accept("literal")) return { kind: "literal", range: this.rangeFrom(start), value };
    if (this.accept("[")) return this.list(start);
    if (this.accept("{")) return this.map(start);
    if (this.accept("-")) return this.number(start, true);
    if (this.accept(".")) return this.named(start, true);
    if (!this.accept("(")) throw unexpected(this.lexer, "a value");
    const inner = this.expression();
    this.expect(")");
    return inner;
  }

  private number(start: number, isNegative: boolean): Expr {
    const magnitude = this.lexer.value as bigint | number;
    if (!this.accept("number")) throw unexpected(this.lexer, "a number");
    const value = isNegative ? -magnitude : magnitude;
    const range = this.rangeFrom(start);
    if (typeof value === "bigint" && (value > MAX_INT || value < MIN_INT)) {
      throw syntaxError(range, "This number is too large for an int.");
    }
    return { kind: "literal", range, value };
  }

  private named(start: number, absolute: boolean): Expr {
    const { name } = this.lexer;
    if (!this.accept("name")) throw unexpected(this.lexer, "a name");
    const range = this.rangeFrom(start);
    if (RESERVED.has(name)) throw syntaxError(range, `"${name}" is a reserved word, so it cannot be a name.`);
    if (!this.accept("(")) return absolute ? { kind: "ident", range, name, absolute } : { kind: "ident", range, name };
    const args = this.args();
    return { kind: "call", range: this.rangeFrom(start), name, target: undefined, args };
  }

  private args(): Expr[] {
    if (this.accept(")")) return [];
    const args = [this.expression()];
    while (this.accept(",")) args.push(this.expression());
    this.expect(")");
    return args;
  }

  private list(start: number): Expr {
    const elements: Element[] = [];
    while (this.hasItem("]", elements.length)) {
      const optional = this.accept("?");
      elements.push({ value: this.expression(), optional });
    }
    return { kind: "list", range: this.rangeFrom(start), elements };
  }

  private map(start: number): Expr {
    const entries: MapEntry[] = [];
    while (this.hasItem("}", entries.length)) {
      const optional = this.accept("?");
      const key = this.expression();
      this.expect(":");
      entries.push({ key, value: this.expression(), optional });
    }
    return { kind: "map", range: this.rangeFrom(start), entries };
  }

  /** Steps to the next item of a list or map, or past its end. A comma may trail. */
  private hasItem(close: "]" | "}", count: number): boolean {
    const isSeparated = this.accept(",");
    if (isSeparated && count === 0) this.expect(close);
    if ((isSeparated && count === 0) || this.accept(close)) return false;
    if (count > 0 && !isSeparated) throw unexpected(this.lexer, `"," or "${close}"`);
    return true;
  }

  private accept(token: Token): boolean {
    if (this.lexer.token !== token) return false;
    this.lexer.advance();
    return true;
  }

  private expect(token: Token): void {
    if (!this.accept(token)) throw unexpected(this.lexer, `"${token}"`);
  }

  private rangeFrom(start: number): Range {
    return { start, end: this.lexer.previousEnd };
  }
}
