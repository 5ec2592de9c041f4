import type { Range } from "../basics";
import type { Expr } from "./ast";
import type { Budget } from "./budget";
import type { Result } from "./faults";
import type { Overload } from "./library/declare";
import type { Problem } from "./problem";
import type { Type } from "./types";

/** A value that the host offers to expressions. `Context` is whatever the host passes to `run`. */
export interface Variable<Context> {
  readonly type: Type;
  read(context: Context): Result;
}

export type Interception<V> = { readonly variable: V } | { readonly rewritten: Expr } | { readonly problem: Problem };

/** What the names in one expression mean. */
export interface Scope<Context, V extends Variable<Context>> {
  /**
   * Looks up a name that no macro binds. It gives undefined for an unknown name, and a message for one that is known
   * but not allowed here. The checker also asks about names that the expression does not read.
   */
  variable(name: string): V | string | undefined;
  /** The candidates for "did you mean". */
  names(): readonly string[];
  /** The host's own global functions, tried when the library has none of that name. */
  functions?(name: string): readonly Overload[] | undefined;
  /**
   * Lets the host replace or refuse a selection, an index or a call before it is checked. Outer nodes are offered
   * first, and a rewritten node is not offered again. An index cannot be rewritten.
   */
  intercept?(expr: Expr, isLocal: (name: string) => boolean): Interception<V> | undefined;
  /** Stands in for the parser, for a host that compiles one text in several scopes. */
  parse?(source: string): Expr;
  /** Is read with each call of a function that gives a secret, so that the host can treat both alike. */
  readonly madeSecret?: V;
  /** Pays for checking constant patterns. Once it is spent, a mistake in a pattern shows only when that runs. */
  readonly checkBudget?: Budget;
}

/** A use of a variable, whether or not its branch is ever taken. */
export interface Read<V> {
  readonly variable: V;
  readonly range: Range;
}
