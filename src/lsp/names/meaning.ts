import type { Span } from "../../basics";
import { typeName, type Scope, type Type, type Variable } from "../../cel";
import type { Json, JsonObject } from "../../json";
import type { Located } from "../../offline";

/** What a name stands for. Completion, hover, navigation and rename all go by this. */
export interface Meaning {
  readonly kind: "node" | "variable" | "import" | "library" | "function" | "method" | "field" | "value";
  readonly name: string;
  /** Its type, or how it is called. */
  readonly detail: string;
  /** Markdown. */
  readonly docs?: string;
  readonly type?: Type;
  /** Two names stand for the same thing when these are the same. */
  readonly declaration?: () => Span | undefined;
  /** Where "go to definition" leads, if not to the declaration. */
  readonly definition?: () => Span | undefined;
  /** What is written for its value, or for each element of it. If that is a map, its keys declare the fields. */
  readonly written?: Located<Json>;
  /** For a node: its entry in `resources`. */
  readonly entry?: Located<Json>;
  /** Only the file that declares it can use it. */
  readonly isPrivate?: boolean;
}

/** What the expressions of one text can name, besides the built-in functions. */
export interface Names {
  /** `source` is the expression that is to be checked. */
  scope(source: string): Scope<unknown, Variable<unknown>>;
  readonly variableNames: readonly string[];
  variable(name: string): Meaning | undefined;
  functions(): Meaning[];
  imports(): (Meaning & { functions(): Meaning[] })[];
  /** Whether the text is in a graph, and so has `runtime`. */
  readonly hasRuntime: boolean;
  /** Where the property with this schema and name is written, if that is in an XRD or in a module. */
  placeOfSchema(node: JsonObject, name: string): Span | undefined;
}

/** A type as `check` spells it, but for an object, whose name there is only the way to it. */
export function typeText(type: Type): string {
  if (type.kind === "list") return `list(${typeText(type.element)})`;
  if (type.kind === "optional") return `optional(${typeText(type.value)})`;
  if (type.kind === "map") return `map(${typeText(type.key)}, ${typeText(type.value)})`;
  return type.kind === "object" ? "object" : typeName(type);
}

export const withoutOptional = (type: Type): Type => (type.kind === "optional" ? type.value : type);

/** The place of the key under which a value is written. */
export const keySpan = (value: Located<Json>): Span => value.span({ path: [], inKey: true });
