import type { Budget } from "../budget";
import type { Result } from "../faults";
import type { ListType, MapType, OpaqueType, OptionalType, SimpleType, Type } from "../types";
import type { CelMap, Duration, List, Optional, Timestamp, TypeValue, Uint, Value } from "../values";

interface SimpleNatives {
  dyn: Value;
  null: null;
  bool: boolean;
  int: bigint;
  uint: Uint;
  double: number;
  string: string;
  bytes: Uint8Array;
  timestamp: Timestamp;
  duration: Duration;
  type: TypeValue;
}

/** What a parameter of a type holds at run time. Only the outer kind is verified, so a list's elements may be anything. */
type Native<T> =
  T extends SimpleType<infer Kind>
    ? SimpleNatives[Kind]
    : T extends ListType
      ? List
      : T extends MapType
        ? CelMap
        : T extends OptionalType
          ? Optional
          : T extends OpaqueType<infer Class>
            ? Class
            : Value;

type Implementation<Params extends readonly Type[]> = (
  budget: Budget,
  ...args: { [Index in keyof Params]: Native<Params[Index]> }
) => Result;

/** One signature of a function with its implementation: the only declaration that the checker and the compiler need. */
export interface Overload {
  /** As written in an expression: `size`, or `lists.range` for a function in a namespace. */
  readonly name: string;
  /** A method takes its receiver as its first parameter. */
  readonly style: "function" | "method";
  readonly params: readonly Type[];
  readonly result: Type;
  readonly run: (budget: Budget, ...args: Value[]) => Result;
}

function declare(style: Overload["style"]) {
  return <const Params extends readonly Type[]>(
    name: string,
    params: Params,
    result: Type,
    run: Implementation<Params>,
  ): Overload => ({ name, style, params, result, run: run as Overload["run"] });
}

export const fn = declare("function");
export const method = declare("method");
