// The fields that the expressions of a plan read, by the graph's names for them. CEL's checker finds them.
import type { Range } from "../../basics";
import {
  DYN,
  fieldReadsOf,
  fn,
  type FieldPath,
  type FieldRead as CelFieldRead,
  type FieldStep,
  type Scope,
  type Variable,
} from "../../cel";
import { inputsOfRuntimeCall } from "../expressions/runtime";

export type { FieldStep };

export interface FieldRead extends Pick<FieldPath<unknown>, "path" | "needed"> {
  /** Where the path starts: a node's id, `schema` and so on, or `details:<id>` for a node's connection details. */
  readonly root: string;
  readonly range: Range;
  readonly isTest?: boolean;
  readonly satisfyingValue?: CelFieldRead<unknown>["satisfyingValue"];
}

/** The field that each iterator, or `each`, stands for. It is undefined for one whose value is computed. */
export type Aliases = ReadonlyMap<string, FieldRead | undefined>;

/** `source` is that of an expression in a plan. It is empty for one that the compiler added, which reads nothing. */
export function fieldReads(source: string, aliases: Aliases = new Map()): FieldRead[] {
  return fieldReadsOf(source, UNTYPED_SCOPE).reads.flatMap(({ variable: { root }, ...read }) => {
    if (!aliases.has(root)) return { ...read, root };
    const alias = aliases.get(root);
    return alias ? { ...read, ...extended(alias, read) } : [];
  });
}

/** The field that each item of a list stands for, if the list that `source` gives is itself a field. */
export function fieldOfItems(source: string): FieldRead | undefined {
  const list = fieldReadsOf(source, UNTYPED_SCOPE).result;
  if (!list) return undefined;
  const item = extended({ ...list, root: list.variable.root }, { path: [null], needed: 1 });
  return { ...item, range: { start: 0, end: source.length } };
}

type Field = Pick<FieldRead, "root" | "path" | "needed">;

function extended({ root, path, needed }: Field, rest: Omit<Field, "root">): Field {
  return { root, path: [...path, ...rest.path], needed: needed === path.length ? needed + rest.needed : needed };
}

interface Root extends Variable<unknown> {
  readonly root: string;
}

const neverRun = (): null => null;
const rootNamed = (root: string): Root => ({ root, type: DYN, read: neverRun });

/**
 * A plan keeps neither checked trees nor scopes, because the server caches plans and never asks what they read. So an
 * expression is checked again here. It is known to be valid, and so any name can be taken for one of type dyn.
 */
const UNTYPED_SCOPE: Scope<unknown, Root> = {
  variable: rootNamed,
  names: () => [],
  functions: (name) => [fn(name, [DYN], DYN, neverRun, { variadic: true })],
  intercept(expr) {
    if (expr.kind !== "call" || expr.target?.kind !== "ident" || expr.target.name !== "runtime") return undefined;
    const inputs = inputsOfRuntimeCall(expr);
    if ("id" in inputs) {
      return { variable: rootNamed(expr.name === "connectionDetails" ? `details:${inputs.id}` : inputs.id) };
    }
    return { rewritten: { ...expr, name: `runtime.${expr.name}`, target: undefined, args: inputs.values } };
  },
};
