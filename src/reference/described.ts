import { FUNCTIONS, METHODS, NAMESPACES, signatureOf, typeName, type Overload, type Type } from "../cel";
import { RUNTIME_FIELDS } from "../graph";
import type { Entry, Style } from "./entry";
import { TABLES } from "./tables";
import { RUNTIME } from "./topics/runtime";

/** An entry with the types that the library declares for it. */
export interface Described {
  /** As it is typed: `size`, `lists.range`, `cel.bind` or `runtime.now`. */
  readonly name: string;
  readonly style: Style;
  /** With the names of the parameters: `s.split(separator, [pieces])`. */
  readonly usage: string;
  /** `string.split(string) -> list(string)`, or `runtime.now -> timestamp`. A macro and a call of `runtime` have none. */
  readonly signatures: readonly string[];
  /** Markdown. */
  readonly summary: string;
  readonly example?: { readonly expression: string; readonly result: string };
  /** The types that a method can be called on. They may hold type parameters, as `list(T)` does. */
  readonly receivers: readonly Type[];
}

const ENTRIES = [...Object.values(TABLES).flat(), ...RUNTIME];
const OVERLOADS = [FUNCTIONS, METHODS, ...NAMESPACES.values()].flatMap((families) => [...families.values()].flat());

/** One name and style has several of these where it means different things on different types. */
export const DESCRIBED: readonly Described[] = ENTRIES.map(describe);

function describe(entry: Entry): Described {
  const { name, style, usage, example } = entry;
  const overloads = OVERLOADS.filter((overload) => overload.name === name && entryFor(overload) === entry);
  const fieldType = RUNTIME_FIELDS.get(name.replace("runtime.", ""));
  const signatures =
    style === "field" && fieldType
      ? [`${name} -> ${typeName(fieldType)}`]
      : overloads.map((overload) => `${signatureOf(overload)} -> ${typeName(overload.result)}`);
  const summary = entry.isOnlyHere ? `${entry.summary} Not in function-kro.` : entry.summary;
  const receivers = entry.macroReceivers ?? receiversOf(overloads);
  return { name, style, usage, signatures, summary, example, receivers };
}

/** The entry for the overload's first parameter, or else the general one. */
function entryFor({ name, style, params: [first] }: Overload): Entry | undefined {
  const entries = ENTRIES.filter((entry) => entry.name === name && entry.style === style);
  const kind = first?.kind === "opaque" ? first.name : first?.kind;
  return entries.find((entry) => entry.firstParameter === kind) ?? entries.find((entry) => !entry.firstParameter);
}

function receiversOf(overloads: readonly Overload[]): Type[] {
  const types = overloads.filter(({ style }) => style === "method").flatMap(({ params }) => params.slice(0, 1));
  return [...new Map(types.map((type) => [typeName(type), type])).values()];
}
