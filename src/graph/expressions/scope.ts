import { DYN, mapOf, STRING, type Expr, type Problem, type Scope as CelScope, type Type } from "../../cel";
import { bind, type Binding, type Compilation } from "../compilation";
import type { Declared, Names } from "../names";
import { excerpt, type Place } from "../diagnostic";
import type { Frame } from "../plan";
import { CONDITION_FUNCTIONS } from "./conditions";
import { importedFunction, interceptImportCall, interceptInput } from "./modules";
import { interceptRuntime } from "./runtime";
import { fieldOfName } from "./syntax";

/** What the expressions in one part of a graph may use. */
export interface Scope {
  readonly compilation: Compilation;
  readonly names: Names;
  /** The type of `schema`. */
  readonly composite: Type;
  /** Iterators, parameters and the like. Text in place of a binding says why the name cannot be used here. */
  readonly locals?: ReadonlyMap<string, Binding | string>;
  /** Within a field of a def: its id, and its fields. With `forEach`, they are those of the same item. */
  readonly siblings?: { readonly id: string; readonly fields: ReadonlyMap<string, () => Binding> };
  /** If expressions here may read nothing but the locals, the reason. */
  readonly localsOnlyReason?: string;
  /** Names this part of the graph, when `omit()` makes no sense in it. */
  readonly withoutOmit?: string;
  readonly makesConditions?: boolean;
  /** Text here says which object is meant, so an empty optional cannot leave it out. */
  readonly isIdentity?: boolean;
  /** Where an object's metadata is written, whose name and namespace are identities. */
  readonly metadataPlace?: Place;
  /** Whether written maps and lists are left out when all that is in them is. */
  readonly prunes?: boolean;
  /** Whether written lists lose their omitted elements at once, and not only when they are rendered. */
  readonly dropsOmitted?: boolean;
}

export type Interception = { variable: Binding } | { rewritten: Expr } | { problem: Problem } | undefined;

const CONTEXT = bind({ kind: "context" }, mapOf(STRING, DYN));
const MADE_SECRET = bind({ kind: "made-secret" }, DYN);

/** What to say of a name that has a meaning in other parts of a graph. */
const ELSEWHERE = new Map([
  ["each", `"each" exists only in a collection's readyWhen and in the value of a patch's set.`],
  ["self", `"self" exists only in a patch and in a validation that has a target.`],
  ["runtime", `"runtime" is not a value: use one of its members, such as runtime.environment.`],
]);

/** Every field is spelled out, since V8 copies a scope many times faster when the copy adds none. */
export function outermostScope(compilation: Compilation, composite: Type, names: Names): Scope {
  return {
    compilation,
    names,
    composite,
    locals: undefined,
    siblings: undefined,
    localsOnlyReason: undefined,
    withoutOmit: undefined,
    makesConditions: false,
    isIdentity: false,
    metadataPlace: undefined,
    prunes: false,
    dropsOmitted: false,
  };
}

export function withLocals(scope: Scope, locals: readonly (readonly [string, Type])[]): Scope {
  return { ...scope, locals: new Map(locals.map(([name, type], slot) => [name, bind({ kind: "local", slot }, type)])) };
}

export function asIdentity(scope: Scope): Scope {
  return { ...scope, isIdentity: true };
}

/** Whether a path leads to the name or the namespace in the metadata at another path. */
export function isIdentityField(path: readonly unknown[], metadata: readonly unknown[]): boolean {
  const field = path.at(-1);
  if (field !== "name" && field !== "namespace") return false;
  return path.length === metadata.length + 1 && metadata.every((step, at) => step === path[at]);
}

/** `source` is the expression that is to be checked. */
export function celScope(scope: Scope, source: string): CelScope<Frame, Binding> {
  const { compilation, names, locals, localsOnlyReason } = scope;
  const { definitions } = names;
  return {
    checkBudget: compilation.checkBudget,
    madeSecret: MADE_SECRET,
    variable: (name) => locals?.get(name) ?? lookUp(scope, name, source),
    parse: names.module && ((text) => compilation.parse(text)),
    names: () => [
      ...(locals?.keys() ?? []),
      ...(localsOnlyReason || names.module ? [] : ["schema", "context"]),
      ...(localsOnlyReason ? [] : names.declared.keys()),
    ],
    functions: (name) => {
      const overload =
        definitions.functions.get(name)?.() ?? CONDITION_FUNCTIONS.get(name) ?? importedFunction(definitions, name);
      return overload && [overload];
    },
    intercept: (expr, isLocal) => {
      const isFree = (name: string): boolean => !isLocal(name) && !locals?.has(name);
      return (
        interceptRuntime(scope, expr, isFree, source) ??
        interceptImportCall(scope, expr, isFree) ??
        interceptInput(scope, expr, isFree) ??
        interceptStatus(scope, expr, isFree) ??
        interceptDefField(scope, expr, isFree)
      );
    },
  };
}

function lookUp(scope: Scope, name: string, source: string): Binding | string | undefined {
  const { names, composite, localsOnlyReason } = scope;
  const node = names.declared.get(name);
  if (node === undefined && name !== "schema" && name !== "context") return ELSEWHERE.get(name);
  if (localsOnlyReason !== undefined) return `"${name}" cannot be read here: ${localsOnlyReason}.`;
  if (node !== undefined) return bindNode(node.many && node.gathered ? node.gathered(source, name) : node);
  if (names.module) return `A module cannot read "${name}". Pass what it needs as an input.`;
  return name === "schema" ? (whyNoSchema(scope) ?? bind({ kind: "schema" }, composite)) : CONTEXT;
}

/** Why `schema` means nothing in this file, or undefined if it has a meaning. */
export function whyNoSchema({ compilation, names }: Scope): string | undefined {
  if (names.module) return 'A module cannot reach "schema".';
  if (compilation.runsIn !== "operation") return undefined;
  return '"schema" is the object that a WatchOperation watches, and this Operation has no watch. Use an externalRef.';
}

export function bindNode(node: Declared): Binding {
  return bind({ kind: "node", index: node.index }, node.type());
}

function interceptStatus(
  { compilation, localsOnlyReason, names }: Scope,
  expr: Expr,
  isFree: (name: string) => boolean,
): Interception {
  if (expr.kind !== "select" || expr.field !== "status" || localsOnlyReason || names.module) return undefined;
  if (expr.operand.kind !== "ident" || expr.operand.name !== "schema" || !isFree("schema")) return undefined;
  if (compilation.isOperation) return undefined;
  const message = "schema is the composite resource without its status.";
  const hint = "Read the resource that the value comes from, or runtime.observed.composite.status.";
  return { problem: { code: "unknown-field", range: expr.range, message, hint } };
}

/** Each field of a def is a node of its own, so that reading one neither waits for nor depends on the others. */
function interceptDefField(scope: Scope, expr: Expr, isFree: (name: string) => boolean): Interception {
  const selected = scope.localsOnlyReason ? undefined : fieldOfName(expr);
  if (selected === undefined) return undefined;
  const { id, name } = selected;
  const siblings = id === scope.siblings?.id ? scope.siblings.fields : undefined;
  // Outside the def, an index reads all of it, and so is excluded along with any of its fields.
  const node = scope.names.declared.get(id);
  const fields = siblings ?? (expr.kind === "select" || node?.kind === "module" ? node?.fields : undefined);
  if (fields === undefined || !isFree(id)) return undefined;
  const field = fields.get(name);
  if (field !== undefined) return { variable: typeof field === "function" ? field() : bindNode(field) };
  const message = `"${id}" has no ${node?.kind === "module" ? "output" : "field"} "${excerpt(name)}".`;
  return {
    problem: {
      code: "unknown-field",
      range: expr.range,
      message,
      hint: scope.compilation.didYouMean(name, fields.keys()),
    },
  };
}
