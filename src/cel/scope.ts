import type { Range } from "../basics";
import type { Expr } from "./ast";
import type { Result } from "./faults";
import type { Overload } from "./library/declare";
import type { Problem } from "./problem";
import type { Type } from "./types";

/** Something of the host's that an expression can read. `Context` is whatever the host passes to `run`. */
export interface Variable<Context> {
  readonly type: Type;
  read(context: Context): Result;
}

export type Interception<V> = { readonly variable: V } | { readonly rewritten: Expr } | { readonly problem: Problem };

/** What the names in one expression mean. */
export interface Scope<Context, V extends Variable<Context>> {
  /**
   * A free name: undefined when it is unknown, and a message when it is known but not allowed here. Being asked for a
   * name does not mean that it is read.
   */
  variable(name: string): V | string | undefined;
  /** The candidates for "did you mean". */
  names(): readonly string[];
  /** The host's own global functions, tried when the library has none of that name. */
  functions?(name: string): readonly Overload[] | undefined;
  /** Offered every select and call, outermost first, before it is checked. A rewritten node is not offered again. */
  intercept?(expr: Expr, isLocal: (name: string) => boolean): Interception<V> | undefined;
}

/** A use of a variable, whether or not its branch is ever taken. */
export interface Read<V> {
  readonly variable: V;
  readonly range: Range;
}
