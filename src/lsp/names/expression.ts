// Gives the names in one expression their meanings. Types come from the checker that compiles it.
import type { Range, Span } from "../../basics";
import { Checker, parse, partsOf, type CallExpr, type Expr, type Local, type Type } from "../../cel";
import { inputsOfRuntimeCall } from "../../graph";
import { fieldNamesOf, fieldOf, type Holder } from "./fields";
import { LIBRARIES, membersOfLibrary, methodsOf } from "./library";
import { typeText, type Meaning, type Names } from "./meaning";

type Named = Extract<Expr, { kind: "ident" | "select" | "call" }>;

/** A name as it is written. */
export interface Word {
  readonly name: string;
  /** Within the expression. */
  readonly range: Range;
  readonly expr: Named;
}

/** Notes the variables of macros, which the checker knows only while it is inside one. */
class Recorder extends Checker {
  readonly localsAt = new Map<Expr, readonly Local[]>();
  readonly declarations = new Map<Local, { readonly call: CallExpr; readonly variable: Expr }>();
  private readonly calls: CallExpr[] = [];

  override check(expr: Expr): ReturnType<Checker["check"]> {
    this.localsAt.set(expr, [...this.locals]);
    if (expr.kind === "call") this.calls.push(expr);
    const checked = super.check(expr);
    if (expr.kind === "call") this.calls.pop();
    return checked;
  }

  override declare(name: string, type: Type): number {
    const slot = super.declare(name, type);
    const call = this.calls.at(-1) as CallExpr;
    const variable = call.args.find((arg) => arg.kind === "ident" && arg.name === name) as Expr;
    this.declarations.set(this.locals[slot] as Local, { call, variable });
    return slot;
  }
}

export class Expression {
  readonly words: Word[] = [];
  private readonly parents = new Map<Expr, Expr>();
  private readonly recorder: Recorder;
  private readonly holders = new Map<Expr, Holder>();

  /** `spanOf` places a part of the source in its file. Throws `ParseError`. */
  constructor(
    private readonly source: string,
    private readonly names: Names,
    private readonly spanOf: (range: Range) => Span,
  ) {
    const root = parse(source);
    this.recorder = new Recorder(names.scope(source));
    this.recorder.check(root);
    const waiting = [root];
    for (const expr of waiting) {
      if (expr.kind === "ident" || expr.kind === "select" || expr.kind === "call") this.words.push(this.wordOf(expr));
      for (const part of namedPartsOf(expr)) {
        this.parents.set(part, expr);
        waiting.push(part);
      }
    }
  }

  meaningOf(expr: Named): Meaning | undefined {
    if (expr.kind === "select") {
      const member = this.membersBehind(expr.operand).find(({ kind, name }) => kind === "field" && name === expr.field);
      return member ?? fieldOf(this.holderOf(expr.operand), expr.field, this.names.placeOfSchema);
    }
    if (expr.kind === "call") return this.callableAs(expr).find(({ name }) => name === expr.name);
    const parent = this.parents.get(expr);
    const isQualifier =
      parent?.kind === "call" &&
      parent.target === expr &&
      this.membersBehind(expr).some(({ name }) => name === parent.name);
    return (isQualifier ? undefined : this.variable(expr)) ?? this.qualifiers().find(({ name }) => name === expr.name);
  }

  /** All that could be written in a word's place. */
  choicesFor(expr: Named): Meaning[] {
    if (expr.kind === "call") return this.callableAs(expr);
    if (expr.kind === "ident") {
      const locals = this.localsAt(expr)
        .map((local) => this.macroVariable(local))
        .reverse();
      const variables = this.names.variableNames.flatMap((name) => this.names.variable(name) ?? []);
      return [...locals, ...variables, ...this.qualifiers(), ...this.names.functions(), ...membersOfLibrary("")];
    }
    const { operand, optional } = expr;
    const members = this.membersBehind(operand).filter(
      ({ kind, name }) => kind !== "field" || this.isValid({ ...expr, field: name }),
    );
    if (operand.kind === "ident" && !this.variable(operand)) return members;
    const holder = this.holderOf(operand);
    const fields = fieldNamesOf(holder).filter((name) => /^[a-z_]\w*$/i.test(name));
    return [
      ...fields.flatMap((name) => fieldOf(holder, name, this.names.placeOfSchema) ?? []),
      ...(optional ? [] : [...members, ...methodsOf(holder.type)]),
    ];
  }

  private wordOf(expr: Named): Word {
    const name = expr.kind === "select" ? expr.field : expr.name;
    const { start, end } = expr.range;
    // Brackets, a backquote or a leading dot may stand around the name.
    const at =
      expr.kind === "call"
        ? this.source.indexOf(name, expr.target?.range.end ?? start)
        : this.source.lastIndexOf(name, end - name.length);
    return { name, range: { start: at, end: at + name.length }, expr };
  }

  private callableAs({ target }: CallExpr): Meaning[] {
    if (!target) return [...membersOfLibrary(""), ...this.names.functions()];
    return [...this.membersBehind(target), ...methodsOf(this.holderOf(target).type)];
  }

  /** The names that are no values, and only stand before a dot. */
  private qualifiers(): Meaning[] {
    return [...this.names.imports(), ...LIBRARIES.filter(({ name }) => name !== "runtime" || this.names.hasRuntime)];
  }

  private membersBehind(operand: Expr): Meaning[] {
    if (operand.kind !== "ident" || this.localFor(operand)) return [];
    return (
      this.names
        .imports()
        .find(({ name }) => name === operand.name)
        ?.functions() ?? membersOfLibrary(operand.name)
    );
  }

  private variable(ident: Extract<Expr, { kind: "ident" }>): Meaning | undefined {
    const local = this.localFor(ident);
    return local ? this.macroVariable(local) : this.names.variable(ident.name);
  }

  private localFor(ident: Extract<Expr, { kind: "ident" }>): Local | undefined {
    const declared = this.recorder.localsAt.has(ident)
      ? undefined
      : [...this.recorder.declarations].find(([, { variable }]) => variable === ident);
    return (
      declared?.[0] ?? (ident.absolute ? undefined : this.localsAt(ident).findLast(({ name }) => name === ident.name))
    );
  }

  private macroVariable(local: Local): Meaning {
    const { name, type } = local;
    const { call, variable } = this.recorder.declarations.get(local) as { call: CallExpr; variable: Expr };
    const visited = call.target && this.holderOf(call.target);
    const written = visited?.type.kind === "list" && visited.type.element === type ? visited.written : undefined;
    const declaration = (): Span => this.spanOf(variable.range);
    return { kind: "variable", name, detail: typeText(type), type, written, declaration, isPrivate: true };
  }

  /** The checker does not visit every part, but it has visited one that is around it. */
  private localsAt(expr: Expr): readonly Local[] {
    return this.recorder.localsAt.get(expr) ?? this.localsAt(this.parents.get(expr) as Expr);
  }

  private holderOf(expr: Expr): Holder {
    const known = this.holders.get(expr);
    if (known) return known;
    const meaning = expr.kind === "ident" || expr.kind === "select" ? this.meaningOf(expr) : undefined;
    const written = expr.kind === "index" ? this.writtenForElement(expr.operand) : meaning?.written;
    // Within a def, its own id can be read only with a field behind it, so the checker would not know its type.
    const type = (expr.kind === "ident" ? meaning?.type : undefined) ?? this.checkerAt(expr).check(expr).type;
    this.holders.set(expr, { type, written });
    return { type, written };
  }

  private writtenForElement(list: Expr): Holder["written"] {
    const { type, written } = this.holderOf(list);
    return type.kind === "list" ? written : undefined;
  }

  private isValid(member: Extract<Expr, { kind: "select" }>): boolean {
    const checker = this.checkerAt(member.operand);
    checker.check(member);
    return checker.problems.length === 0;
  }

  private checkerAt(expr: Expr): Checker {
    const checker = new Checker(this.recorder.scope);
    for (const { name, type } of this.localsAt(expr)) checker.declare(name, type);
    return checker;
  }
}

/** The parts of an expression, less the bare words that are the keys of `runtime.newCondition`. */
function namedPartsOf(expr: Expr): readonly Expr[] {
  if (expr.kind !== "call" || expr.target?.kind !== "ident" || expr.target.name !== "runtime") return partsOf(expr);
  const inputs = inputsOfRuntimeCall(expr);
  return [expr.target, ...("values" in inputs ? inputs.values : expr.args)];
}
