import type { Type } from "../cel";

export type Style = "function" | "method" | "field";

/** What we say about one function. Its name is read from its usage, and its types come from the library. */
export interface Entry {
  /** As it is typed: `size`, `split`, `lists.range` or `runtime.now`. */
  readonly name: string;
  readonly style: Style;
  readonly usage: string;
  /** One sentence of Markdown. */
  readonly summary: string;
  /** The result is JSON, as it lands in a resource. */
  readonly example?: { readonly expression: string; readonly result: string };
  /** A macro has no overloads to tell what it can be called on. */
  readonly macroReceivers?: readonly Type[];
  /** See `on`. */
  readonly firstParameter?: string;
  /** function-kro lacks it. */
  readonly isOnlyHere?: boolean;
}

/** Entries by the name of their table in docs/functions.md. */
export type Tables = Readonly<Record<string, readonly Entry[]>>;

type Words = [usage: string, summary: string, example: string, result: string];

export function entryOf(style: Style, usage: string, summary: string): Entry {
  const [called = usage] = usage.split("(");
  const name = style === "method" ? called.slice(called.indexOf(".") + 1) : called;
  return { name, style, usage, summary };
}

function withExample(style: Style, ...[usage, summary, expression, result]: Words): Entry {
  return { ...entryOf(style, usage, summary), example: { expression, result } };
}

export const fn = (...words: Words): Entry => withExample("function", ...words);
export const method = (...words: Words): Entry => withExample("method", ...words);
export const macro = (...words: Words): Entry => ({ ...fn(...words), macroReceivers: [] });

export function methodMacro(macroReceivers: readonly Type[], ...words: Words): Entry {
  return { ...method(...words), macroReceivers };
}

/**
 * For a name that means different things on different types. The entry is about the overloads whose receiver or first
 * parameter is of this kind, such as `list`, or is the library's type of this name, such as `net.IP`.
 */
export function on(firstParameter: string, entry: Entry): Entry {
  return { ...entry, firstParameter };
}

export function onlyHere(entry: Entry): Entry {
  return { ...entry, isOnlyHere: true };
}
