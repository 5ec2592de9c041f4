// Gives the names in one expression their meanings. Types come from the checker that compiles it.
import { remembered, type Range, type Span } from "../../basics";
import { Checker, DYN, parse, partsOf, type CallExpr, type Expr, type Local, type Type } from "../../cel";
import { inputsOfRuntimeCall } from "../../graph";
import { fieldNamesOf, fieldOf, type Holder } from "./fields";
import { LIBRARIES, membersOfLibrary, methodsOf } from "./library";
import { typeText, type Meaning, type Names } from "./meaning";

type Ident = Extract<Expr, { kind: "ident" }>;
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
  readonly root: Expr;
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
    this.root = parse(source);
    this.recorder = new Recorder(names.scope(source));
    this.recorder.check(this.root);
    const waiting = [this.root];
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
    if (expr.kind === "call") {
      const { target, name } = expr;
      if (!target) return [...membersOfLibrary(""), ...this.names.functions()].find((each) => each.name === name);
      return this.qualifiedFunction(expr) ?? methodsOf(this.holderOf(target).type).find((each) => each.name === name);
    }
    const parent = this.parents.get(expr);
    const isQualifier = parent?.kind === "call" && parent.target === expr && this.qualifiedFunction(parent);
    return (isQualifier ? undefined : this.variable(expr)) ?? this.qualifiers().find(({ name }) => name === expr.name);
  }

  /** All that could be written in the place of a word that is being typed. That is no call, since no bracket follows it yet. */
  choicesFor(expr: Exclude<Named, CallExpr>): Meaning[] {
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

  /** The names that are no values, and only stand before a dot. */
  private qualifiers(): Meaning[] {
    return [...this.names.imports(), ...LIBRARIES.filter(({ name }) => name !== "runtime" || this.names.hasRuntime)];
  }

  private membersBehind(operand: Expr): Meaning[] {
    return operand.kind === "ident" && !this.localFor(operand) ? this.membersOf(operand.name) : [];
  }

  private membersOf(qualifier: string): Meaning[] {
    const imported = this.names.imports().find(({ name }) => name === qualifier);
    return imported?.functions() ?? membersOfLibrary(qualifier);
  }

  /** The function of an import or a library that a call is of. A variable may have the name before its dot too. */
  private qualifiedFunction(call: CallExpr): Meaning | undefined {
    const { target } = call;
    if (target?.kind !== "ident") return undefined;
    const member = this.membersOf(target.name).find(({ name }) => name === call.name);
    // The checker visits the name only if it may be a variable.
    if (!member || !this.recorder.localsAt.has(target)) return member;
    // It then takes the variable's method over a library's function, if that fits the arguments.
    const isLibrary = LIBRARIES.some(({ name }) => name === target.name);
    return isLibrary && !this.fitsMethod(call, target) ? member : undefined;
  }

  private fitsMethod(call: CallExpr, target: Ident): boolean {
    const checker = this.checkerAt(call);
    const receiver: Ident = { ...target, name: "@receiver", absolute: undefined };
    checker.declare(receiver.name, this.checkerAt(target).check(target).type);
    checker.check({ ...call, target: receiver });
    return checker.problems.length === 0;
  }

  private variable(ident: Ident): Meaning | undefined {
    const local = this.localFor(ident);
    return local ? this.macroVariable(local) : this.names.variable(ident.name);
  }

  private localFor(ident: Ident): Local | undefined {
    const { localsAt, declarations } = this.recorder;
    // The checker does not visit the word that declares a variable.
    const declared = localsAt.has(ident) ? undefined : [...declarations].find(([, { variable }]) => variable === ident);
    if (declared) return declared[0];
    // A leading dot passes over the variables of macros.
    return ident.absolute ? undefined : this.localsAt(ident).findLast(({ name }) => name === ident.name);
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
    return remembered(this.holders, expr, () => this.entryByKey(expr) ?? this.findHolder(expr));
  }

  /** To the checker, `resources["a-b"]` is any entry of the map. Where the keys are known, it is that one. */
  private entryByKey(expr: Expr): Holder | undefined {
    if (expr.kind !== "index" || expr.optional || expr.index.kind !== "literal") return undefined;
    const { value: key } = expr.index;
    const { type: map, written } = this.holderOf(expr.operand);
    const type = map.kind === "map" && typeof key === "string" ? map.fields?.get(key) : undefined;
    return type && { type, written: written?.at(String(key)) };
  }

  private findHolder(expr: Expr): Holder {
    const meaning = expr.kind === "ident" || expr.kind === "select" ? this.meaningOf(expr) : undefined;
    const written = expr.kind === "index" ? this.writtenForElement(expr.operand) : meaning?.written;
    // The meaning can know more than the checker: behind a key in brackets, and for a def's own id within that def.
    const checked = expr.kind === "ident" ? DYN : this.checkerAt(expr).check(expr).type;
    return { type: checked.kind === "dyn" ? (meaning?.type ?? DYN) : checked, written };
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
