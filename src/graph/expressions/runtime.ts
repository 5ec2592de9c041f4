import { didYouMean } from "../../basics";
import {
  BOOL,
  DYN,
  listOf,
  mapOf,
  objectOf,
  optionalOf,
  STRING,
  TIMESTAMP,
  type Expr,
  type ProblemCode,
  type Type,
} from "../../cel";
import { bind, type Binding } from "../compilation";
import { rewriteNewCondition } from "./conditions";
import { ENTER_MASKED_PART, LEAVE_MASKED_PART, withMaskedCondition } from "./masking";
import type { Interception, Scope } from "./scope";

const ANY_MAP = mapOf(STRING, DYN);
const STATE = objectOf(
  "runtime state",
  new Map([
    ["composite", ANY_MAP],
    ["resources", ANY_MAP],
  ]),
);

const FIELDS = new Map([
  ["environment", bind({ kind: "environment" }, ANY_MAP)],
  ["observed", bind({ kind: "observed" }, STATE)],
  ["desired", bind({ kind: "desired" }, STATE)],
  ["credentials", bind({ kind: "credentials" }, mapOf(STRING, mapOf(STRING, STRING)))],
  ["required", bind({ kind: "required" }, mapOf(STRING, listOf(DYN)))],
  ["now", bind({ kind: "now" }, TIMESTAMP)],
]);

/** Members that only a rewritten expression can name. */
const HIDDEN = new Map<string, Binding>([
  ["@composite", bind({ kind: "composite" }, DYN)],
  [ENTER_MASKED_PART, bind({ kind: "enter-masked-part" }, BOOL)],
  [LEAVE_MASKED_PART, bind({ kind: "leave-masked-part" }, BOOL)],
]);

/** The members whose argument is a node's id, and not a value. */
const TAKING_AN_ID = ["optional", "connectionDetails"];

export const RUNTIME_CALLS: readonly string[] = [...TAKING_AN_ID, "condition", "newCondition"];

/** The type of every field that exists somewhere. Only a module has `keyPrefix`. */
export const RUNTIME_FIELDS: ReadonlyMap<string, Type> = new Map([
  ...[...FIELDS].map(([name, { type }]) => [name, type] as const),
  ["keyPrefix", STRING],
]);

const MEMBERS = [...FIELDS.keys(), ...RUNTIME_CALLS];

type Call = Extract<Expr, { kind: "call" }>;

/** Resolves `runtime.<member>`. Some members take an id, not a value, so this happens before their arguments are checked. */
export function interceptRuntime(
  scope: Scope,
  expr: Expr,
  isFree: (name: string) => boolean,
  source: string,
): Interception {
  const hidden = expr.kind === "call" ? HIDDEN.get(expr.name) : undefined;
  if (hidden) return { variable: hidden };
  const receiver = receiverOf(expr);
  if (receiver?.kind !== "ident" || receiver.name !== "runtime" || !isFree("runtime")) return undefined;
  if (expr.kind === "call" && expr.name === "condition") return rewriteCondition(scope, expr, isFree);
  if (scope.localsOnlyReason) {
    return refuse(expr, "unknown-name", `"runtime" cannot be read here: ${scope.localsOnlyReason}.`);
  }
  if (expr.kind === "call") return interceptCall(scope, expr, isFree, source);
  const name = expr.kind === "select" ? expr.field : "";
  const { module } = scope.names;
  if (name === "keyPrefix") {
    return module
      ? { variable: module.keyPrefix }
      : refuse(expr, "unknown-field", "runtime.keyPrefix exists only in a module.");
  }
  const variable = FIELDS.get(name);
  if (variable && module) {
    return refuse(expr, "unknown-name", `A module cannot read runtime.${name}.`, "Pass what it needs as an input.");
  }
  if (name === "now" && !scope.compilation.isOperation) {
    const message = "runtime.now exists only in an Operation: a Composition's output must not change by itself.";
    return refuse(expr, "unknown-field", message);
  }
  return variable ? { variable } : refuse(expr, "unknown-field", `runtime has no field "${name}".`, memberHint(name));
}

/** What a valid call of a member of `runtime` reads: the node whose id it is given, or the values of some expressions. */
export function inputsOfRuntimeCall({ name, args }: Call): { id: string } | { values: readonly Expr[] } {
  const [first] = args;
  if (TAKING_AN_ID.includes(name) && first?.kind === "ident") return { id: first.name };
  // The keys of this map are bare words, and no variables.
  if (name === "newCondition" && first?.kind === "map") return { values: first.entries.map(({ value }) => value) };
  return { values: args };
}

/** What stands before the dot. */
function receiverOf(expr: Expr): Expr | undefined {
  if (expr.kind === "select") return expr.operand;
  return expr.kind === "call" ? expr.target : undefined;
}

function interceptCall(scope: Scope, call: Call, isFree: (name: string) => boolean, source: string): Interception {
  if (TAKING_AN_ID.includes(call.name)) return interceptNodeCall(scope, call, isFree, source);
  if (call.name !== "newCondition") {
    return refuse(call, "unknown-function", `runtime has no function "${call.name}".`, memberHint(call.name));
  }
  return scope.makesConditions
    ? rewriteNewCondition(call)
    : refuse(call, "unknown-function", "runtime.newCondition exists only in status.conditions.");
}

function interceptNodeCall(
  { compilation, names }: Scope,
  call: Call,
  isFree: (name: string) => boolean,
  source: string,
): Interception {
  const [argument] = call.args;
  const usage = `runtime.${call.name} takes the id of`;
  if (call.args.length !== 1 || argument?.kind !== "ident" || !isFree(argument.name)) {
    return refuse(call, "invalid-argument", `${usage} a resource, as in runtime.${call.name}(db).`);
  }
  const node = names.declared.get(argument.name);
  if (node === undefined) {
    const hint = compilation.didYouMean(argument.name, names.declared.keys());
    return refuse(argument, "unknown-name", `No resource has the id "${argument.name}".`, hint);
  }
  const { index } = node;
  if (call.name === "optional") {
    if (node.kind === "def") {
      return refuse(argument, "invalid-argument", `${usage} a template, a ref or a module, not a def.`);
    }
    const read = node.gathered?.(source, argument.name) ?? node;
    return { variable: bind({ kind: "optional", index: read.index }, optionalOf(read.type())) };
  }
  if (node.many || (node.kind !== "template" && node.kind !== "broken")) {
    return refuse(argument, "invalid-argument", `${usage} a template without forEach.`);
  }
  return { variable: bind({ kind: "connection-details", index }, mapOf(STRING, STRING)) };
}

/** `schema` has no status, so here it stands for the whole observed composite resource. */
function rewriteCondition(scope: Scope, call: Call, isFree: (name: string) => boolean): Interception {
  const [object, type, ...rest] = call.args;
  if (object === undefined || type === undefined || rest.length > 0) {
    return refuse(
      call,
      "invalid-argument",
      'runtime.condition takes an object and a type, as in runtime.condition(db, "Ready").',
    );
  }
  const isSchema =
    object.kind === "ident" &&
    object.name === "schema" &&
    isFree("schema") &&
    !scope.localsOnlyReason &&
    !scope.names.module &&
    scope.compilation.runsIn !== "operation";
  const subject: Expr = isSchema ? { ...call, name: "@composite", target: undefined, args: [] } : object;
  const reading: Expr = { ...call, name: "runtime.condition", target: undefined, args: [subject, type] };
  return { rewritten: scope.makesConditions ? withMaskedCondition(reading) : reading };
}

function memberHint(name: string): string {
  return didYouMean(name, MEMBERS) ?? `Its members are ${MEMBERS.join(", ")}.`;
}

function refuse({ range }: Expr, code: ProblemCode, message: string, hint?: string): Interception {
  return { problem: { code, range, message, hint } };
}
