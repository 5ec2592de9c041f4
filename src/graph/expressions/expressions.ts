import { becomesText, compileExpression, DYN, typeName, type Problem, type Type } from "../../cel";
import { NO_DEPENDENCIES, type CompiledExpression } from "../compilation";
import { COMPILE_COST } from "../costs";
import { within, type Code, type Place } from "../diagnostic";
import { scan, type Piece } from "../input/scan";
import type { Expression, TextPart, VariableRef } from "../plan";
import { escapingHint } from "./escaping";
import { celScope, type Scope } from "./scope";

const EMBEDDABLE = new Set(["string", "int", "uint", "double", "bool", "dyn"]);

/** The parts of a string. A mistake is reported, and leaves an expression of unknown type so that checking can go on. */
export function compileParts(scope: Scope, text: string, place: Place): TextPart[] {
  scope.compilation.onText?.(scope, place);
  const scanned = scan(text);
  if (scanned.kind === "scanned") {
    return scanned.pieces.map((piece) => (typeof piece === "string" ? piece : compilePiece(scope, piece, place)));
  }
  const { at, message } = scanned;
  const hint = 'For a literal ${, write ${"${"}.';
  scope.compilation.report({ code: "syntax", place, range: { start: at, end: at + 2 }, message, hint });
  return [unusable(text, place)];
}

/** The parts of a string whose result is text, even when it is one expression. */
export function compileText(scope: Scope, text: string, place: Place): TextPart[] {
  return checkEmbedded(scope, compileParts(scope, text, place));
}

export function checkEmbedded(scope: Scope, parts: TextPart[]): TextPart[] {
  for (const part of parts) {
    if (typeof part === "string") continue;
    const mistake = embeddingMistake(part);
    if (mistake) reportAt(scope, part, "type-mismatch", mistake.message, mistake.hint);
  }
  return parts;
}

export function embeddingMistake({
  type,
  isInIdentity,
}: Pick<Expression, "type" | "isInIdentity">): { message: string; hint: string } | undefined {
  if (type.kind === "optional") {
    if (!isInIdentity) return embeddingMistake({ type: type.value });
    const message = `A name, a key or a selector cannot be left out, so it cannot embed ${typeName(type)}.`;
    return { message, hint: "Give it a fallback with orValue(...)." };
  }
  if (EMBEDDABLE.has(type.kind) || becomesText(type)) return undefined;
  const message = `Only text, a number or a bool can be embedded in text, and this is ${typeName(type)}.`;
  return { message, hint: embeddingHint(type) };
}

function embeddingHint({ kind }: Type): string {
  return kind === "list" || kind === "map" || kind === "object" ? "Use json.marshal(...)." : "Use string(...).";
}

/** A string that must be one `${...}`, and nothing else but the newline that ends a YAML block. */
export function compileStandalone(scope: Scope, text: string, place: Place): Expression {
  const [only, ...rest] = compileParts(scope, text.trimEnd(), place);
  if (typeof only === "object" && rest.length === 0) return only;
  const hint = text.includes("${") ? "Move the text around it inside the braces." : "Wrap it in ${...}.";
  scope.compilation.report({ code: "not-standalone", place, message: "This must be a single expression.", hint });
  return unusable(text, place);
}

export function compileCondition(scope: Scope, text: string, place: Place): Expression {
  const expression = compileStandalone(scope, text, place);
  const { type } = expression;
  const { kind } = type.kind === "optional" ? type.value : type;
  if (kind !== "bool" && kind !== "dyn") {
    reportAt(scope, expression, "type-mismatch", `A condition must be a bool, and this is ${typeName(type)}.`);
  }
  return expression;
}

export function compileConditions(
  scope: Scope,
  texts: readonly string[] | null | undefined,
  place: Place,
): Expression[] {
  return (texts ?? []).map((text, index) => compileCondition(scope, text, within(place, index)));
}

export function reportAt(scope: Scope, expression: Expression, code: Code, message: string, hint?: string): void {
  const { place, source, start } = expression;
  const range = { start, end: start + source.length };
  scope.compilation.report({ code, place, expression: source, range, message, hint });
}

function compilePiece(scope: Scope, { source, start }: Exclude<Piece, string>, place: Place): Expression {
  scope.compilation.budget.spend(costOfCompiling(source));
  const compiled = compileOnce(scope, source);
  const reads = compiled.reads.map(({ variable }) => variable.ref);
  const dependencies = neededBy(reads);
  if (compiled.kind === "invalid") {
    for (const problem of compiled.problems) reportProblem(scope, problem, source, start, place);
    return { ...unusable(source, place), start, reads, dependencies };
  }
  const omits = compiled.functions.has("omit");
  const { type, run } = compiled;
  const expression = {
    place,
    source,
    start,
    type,
    dependencies,
    reads,
    omits,
    isInIdentity: scope.isIdentity,
    home: scope.names.home,
    run,
  };
  if (omits && scope.withoutOmit !== undefined) {
    const hint =
      scope.withoutOmit === "status" ? "An empty optional, such as x.?field, leaves a field out." : undefined;
    reportAt(scope, expression, "misplaced-omit", `omit() cannot be used in ${scope.withoutOmit}.`, hint);
  }
  return expression;
}

/** Templates repeat the same few expressions, and one that sees only the graph's names means the same in all of them. */
function compileOnce(scope: Scope, source: string): CompiledExpression {
  const isShared = !scope.localsOnlyReason && !scope.makesConditions && !mayNameLocal(scope, source);
  const { shared } = scope.names;
  const compiled = (isShared && shared.get(source)) || compileExpression(source, celScope(scope, source));
  if (isShared && compiled.kind === "compiled") shared.set(source, compiled);
  return compiled;
}

function mayNameLocal({ locals, siblings }: Scope, source: string): boolean {
  if (siblings !== undefined && source.includes(siblings.id)) return true;
  return locals !== undefined && locals.size > 0 && source.split(/\W+/).some((word) => locals.has(word));
}

export function costOfCompiling(source: string): number {
  const punctuation = source.match(/[^\w\s]/g)?.length ?? 0;
  return COMPILE_COST.expression + COMPILE_COST.character * source.length + COMPILE_COST.punctuation * punctuation;
}

function reportProblem(scope: Scope, problem: Problem, source: string, start: number, place: Place): void {
  const range = { start: start + problem.range.start, end: start + problem.range.end };
  const hint = escapingHint(source, problem) ?? problem.hint;
  scope.compilation.report({ code: problem.code, place, expression: source, range, message: problem.message, hint });
}

/** `runtime.optional` reads a node without needing it. */
function neededBy(reads: readonly VariableRef[]): Expression["dependencies"] {
  const dependencies: number[] = [];
  for (const read of reads) {
    if (read.kind === "node" || read.kind === "connection-details") dependencies.push(read.index);
  }
  if (dependencies.length === 0) return NO_DEPENDENCIES;
  return dependencies.length > 1 ? [...new Set(dependencies)] : dependencies;
}

/** Stands in for an expression with a reported mistake. A graph with one gives no plan, so it never runs. */
function unusable(source: string, place: Place): Expression {
  return { place, source, start: 0, type: DYN, dependencies: NO_DEPENDENCIES, reads: [], run: neverRun };
}

const neverRun = (): null => null;

export function isUnusable({ run }: Expression): boolean {
  return run === neverRun;
}
