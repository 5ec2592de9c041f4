import type { Range } from "../../basics";
import {
  BOOL,
  Budget,
  BudgetExceeded,
  CelMap,
  compileExpression,
  DYN,
  Failure,
  Fault,
  listOf,
  mapOf,
  Missing,
  parse,
  STRING,
  typeName,
  writeValue,
  type Expr,
  type Result,
  type Scope,
  type Type,
  type Variable,
} from "../../cel";
import { BUDGET, sentence } from "../../graph";
import { listAt, textAt, type Json, type JsonObject } from "../../json";
import { readValue, UNTYPED } from "../../schema";
import { actionsOf } from "../diff/actions";
import type { Located } from "../files/documents";
import type { Reconciled } from "../pipeline/reconcile";
import { findingOf, type Finding } from "../report/findings";

const TYPES = new Map<string, Type>([
  ["resources", mapOf(STRING, DYN)],
  ["xr", DYN],
  ["conditions", mapOf(STRING, DYN)],
  ["ready", mapOf(STRING, BOOL)],
  ["waiting", listOf(STRING)],
  ["held", listOf(STRING)],
  ["deleted", listOf(STRING)],
  ["context", mapOf(STRING, DYN)],
  ["connectionDetails", mapOf(STRING, STRING)],
  ["nested", mapOf(STRING, DYN)],
  ["cluster", mapOf(STRING, DYN)],
  ["output", mapOf(STRING, DYN)],
  ["warnings", listOf(STRING)],
]);

const OF_OPERATIONS = ["cluster", "output", "warnings"];

/** The values of the names that assertions read. */
export function assertionVariables(reconciled: Reconciled): JsonObject {
  const { run, xr, composed } = reconciled;
  const actions = actionsOf(reconciled);
  const keysTo = (wanted: string): string[] => actions.flatMap(({ kind, key }) => (kind === wanted ? key : []));
  const details = [...(run.desired.composite?.connectionDetails ?? [])];
  return {
    resources: Object.fromEntries(composed),
    xr,
    conditions: Object.fromEntries(
      listAt(xr, "status", "conditions").map((entry) => [textAt(entry, "type"), entry]),
    ) as JsonObject,
    ready: Object.fromEntries([...run.desired.resources].map(([key, { ready }]) => [key, ready === true])),
    waiting: run.graphs.flatMap(({ evaluation }) => evaluation.waiting.map(({ name }) => name)).sort(),
    held: keysTo("hold"),
    deleted: [...keysTo("delete"), ...keysTo("unjudged")].sort(),
    context: run.context,
    connectionDetails: Object.fromEntries(details.map(([key, bytes]) => [key, Buffer.from(bytes).toString()])),
    nested: Object.fromEntries([...reconciled.nested].map(([key, inner]) => [key, assertionVariables(inner)])),
  };
}

export const ASSERTION_SCOPE: Scope<JsonObject, Variable<JsonObject>> = {
  variable(name) {
    const type = TYPES.get(name);
    return (
      type && {
        type,
        read: (variables) =>
          variables[name]
            ? readValue(variables[name], UNTYPED)
            : new Failure(`"${name}" needs a test with ${OF_OPERATIONS.includes(name) ? "an Operation" : "an xr"}`),
      }
    );
  },
  names: () => [...TYPES.keys()],
};

/** An assertion may be written inside `${}`. Spaces replace the `${`, so that every offset stays the same. */
export const assertionSource = ({ value }: Located<Json>): string =>
  String(value).replace(/^(\s*)\$\{(.*)\}\s*$/s, "$1  $2");

function at(assertion: Located<Json>, code: string, range: Range, message: string, hint?: string): Finding {
  return findingOf(assertion, { code, place: { path: [] }, range, message, hint });
}

/** Gives the mistakes that can be found in an assertion without running it. */
export function compileAssertion(assertion: Located<Json>): Finding[] {
  const source = assertionSource(assertion);
  const compiled = compileExpression(source, ASSERTION_SCOPE);
  if (compiled.kind === "invalid") {
    const names = `The names here are ${[...TYPES.keys()].join(", ")}.`;
    return compiled.problems.map(({ code, range, message, hint }) =>
      at(assertion, code, range, message, hint ?? (code === "unknown-name" ? names : undefined)),
    );
  }
  if (["bool", "dyn"].includes(compiled.type.kind)) return [];
  return [
    at(
      assertion,
      "type-mismatch",
      parse(source).range,
      `An assertion must be a bool, and this is ${typeName(compiled.type)}.`,
    ),
  ];
}

/** Gives the text with a test's credentials masked. */
export type Mask = (text: string) => string;

/** Why an assertion that compiles does not hold, at the part that is to blame. */
export function failureOf(assertion: Located<Json>, variables: JsonObject, mask: Mask): Finding | undefined {
  const source = assertionSource(assertion);
  const textOf = ({ start, end }: Range): string => source.slice(start, end);
  const valueOf = ({ range }: Expr): Result => run(" ".repeat(range.start) + textOf(range), variables);
  const result = run(source, variables);
  if (result === true) return undefined;
  const whole = parse(source);
  if (result instanceof Fault) {
    return at(assertion, "assertion-failed", result.at ?? whole.range, faultText(result, mask));
  }
  const parts = whole.kind === "logical" && whole.operator === "&&" ? whole.operands : [];
  const culprit = parts.find((part) => valueOf(part) === false) ?? whole;
  const onlyKeys = culprit.kind === "call" || (culprit.kind === "binary" && culprit.operator === "in");
  const seen = sidesOf(culprit).flatMap((side) => {
    const shown = isConstant(side) ? undefined : show(valueOf(side), onlyKeys, mask);
    return shown === undefined ? [] : `${textOf(side.range)} ${shown}`;
  });
  const summary = result === false ? "This is false" : "This is not a bool";
  return at(
    assertion,
    "assertion-failed",
    culprit.range,
    `${summary}${seen.length > 0 ? ": " : ""}${seen.join(", and ")}.`,
  );
}

/** The parts of an expression whose values help to explain its result. */
function sidesOf(expr: Expr): Expr[] {
  if (expr.kind === "binary") return [expr.left, expr.right];
  return expr.kind === "call" && expr.target ? [expr.target] : [];
}

function run(source: string, variables: JsonObject): Result {
  const compiled = compileExpression(source, ASSERTION_SCOPE);
  try {
    return compiled.kind === "compiled"
      ? compiled.run(variables, new Budget(BUDGET))
      : new Failure("it does not compile");
  } catch (error) {
    if (!(error instanceof BudgetExceeded)) throw error;
    return new Failure("it needs more steps than an evaluation's budget allows");
  }
}

function isConstant(expr: Expr): boolean {
  if (expr.kind === "list") return expr.elements.every(({ value }) => isConstant(value));
  return expr.kind === "map" ? expr.entries.every(({ value }) => isConstant(value)) : expr.kind === "literal";
}

const MAX_SHOWN = 400;

function show(value: Result, onlyKeys: boolean, mask: Mask): string | undefined {
  if (value instanceof Fault) return undefined;
  const isKeys = onlyKeys && value instanceof CelMap;
  const json = isKeys ? value.keys().map(String) : writeValue(value, new Budget(Infinity));
  if (json instanceof Fault) return undefined;
  const text = mask(JSON.stringify(json) ?? "absent");
  return `${isKeys ? "has the keys" : "is"} ${text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}...` : text}`;
}

function faultText(fault: Fault, mask: Mask): string {
  if (!(fault instanceof Missing)) return mask(sentence((fault as Failure).cause));
  const around = fault.container === undefined ? undefined : show(fault.container, true, mask);
  return `This is absent${around ? `: what should hold it ${around}` : ""}.`;
}
