import type { Range } from "../basics";
import type { ProblemCode } from "../cel";
import type { JsonObject, Path } from "../json";
import { MAX_MISTAKES } from "./input/limits";

/** Somewhere in the input. */
export interface Place {
  /** The id of the node that holds it, if one does. In the rest of a module, it is the id of the use. */
  readonly id?: string;
  /** From the root of the ResourceGraph. */
  readonly path: Path;
  /** The place is the last key of the path, and not the value under that key. */
  readonly inKey?: boolean;
}

export type Code =
  | ProblemCode
  | "graph-too-large"
  | "unknown-key"
  | "missing-key"
  | "wrong-shape"
  | "invalid-name"
  | "duplicate-name"
  | "invalid-node"
  | "not-bundled"
  | "invalid-input"
  | "not-standalone"
  | "misplaced-omit"
  | "unused-iterator"
  | "too-many-dimensions"
  | "cycle"
  | "invalid-path"
  | "invalid-target"
  | "unfixable-rule"
  | "evaluation-failed"
  | "collection-too-large"
  | "message-too-large"
  | "step-failed"
  | "invalid-key"
  | "invalid-metadata"
  | "kind-changed"
  | "invalid-condition"
  | "rule-failed"
  | "no-match"
  | "wrong-pipeline"
  | "cannot-wait"
  | "cannot-apply"
  | "invalid-output"
  | "budget-exceeded";

/** A mistake in a graph, found when compiling or evaluating it. It quotes the graph, never the data. */
export interface Diagnostic {
  readonly code: Code;
  readonly place: Place;
  /** The expression at fault, without its `${}`. */
  readonly expression?: string;
  /** Where the fault is within the text at `place`. */
  readonly range?: Range;
  /** The resource that a patch or a validation was running on. */
  readonly resource?: {
    /** It may come from a secret, so print `shown`. */
    readonly key: string;
    readonly shown: string;
    /** Its type, name and namespace, unless one of them comes from a secret. */
    readonly object?: JsonObject;
  };
  readonly message: string;
  readonly hint?: string;
}

/** Stands in a message for anything that was read from a Secret or from connection details. */
export const MASK = "***";

const MAX_REPORTED = 20;
const MAX_QUOTED = 120;
const SECTIONS = [
  "options",
  "imports",
  "functions",
  "validations",
  "resources",
  "patches",
  "status",
  "context",
  "output",
  "connectionDetails",
  "writeConnectionSecretToRef",
];

export function within(place: Place, ...steps: Path): Place {
  // A plan keeps a path for each value, and a spread would leave room to grow in every one.
  return { id: place.id, path: place.path.concat(steps) };
}

/** The author's text on one line, cut to a length that a condition can carry. */
export function excerpt(source: string): string {
  const line = source
    .slice(0, MAX_QUOTED * 8)
    .replace(/\s+/g, " ")
    .trim();
  return line.length > MAX_QUOTED ? `${line.slice(0, MAX_QUOTED).toWellFormed()}...` : line;
}

/** A function's name at the start keeps its spelling. The cause may already end with a full stop. */
export function sentence(cause: string): string {
  const text = /^[\w.]+\(\)/.test(cause) ? cause : cause.charAt(0).toUpperCase() + cause.slice(1);
  return text.endsWith(".") ? text : `${text}.`;
}

export function pathText(path: Path): string {
  return path
    .map((step, index) => {
      if (typeof step === "number") return `[${step}]`;
      if (!/^[\w-]+$/.test(step)) return `[${JSON.stringify(excerpt(step))}]`;
      return index === 0 ? excerpt(step) : `.${excerpt(step)}`;
    })
    .join("");
}

/** The path from the root of the module that it leads into, or from that of the graph if it leads into none. */
export function pathInFile(path: Path): Path {
  let start = 0;
  while (path[start] === "imports" && path[start + 2] === "source") start += 3;
  return path.slice(start);
}

/** The part of a path that comes before `pathInFile`. */
export function pathToFile(path: Path): Path {
  return path.slice(0, path.length - pathInFile(path).length);
}

/** What messages call a place, such as `validations[0]` or `resource "net/vpc", template`. */
export function placeText({ id, path }: Place): string {
  if (id === undefined) return path.length === 0 ? "the graph" : pathText(path);
  const own = pathInFile(path);
  if (own[0] !== "resources") return `module "${excerpt(id)}", ${pathText(own)}`;
  return [`resource "${excerpt(id)}"`, pathText(own.slice(2))].filter(Boolean).join(", ");
}

export function describe({ code, place, expression, resource, message, hint }: Diagnostic): string {
  const where = [placeText(place), resource && `on ${resource.shown}`, expression && `in \${${excerpt(expression)}}`];
  return `${where.filter(Boolean).join(", ")}: ${[message, hint].filter(Boolean).join(" ")} [${code}]`;
}

export function describeAll(diagnostics: readonly Diagnostic[]): string {
  const lines = diagnostics.slice(0, MAX_REPORTED).map(describe);
  const rest = diagnostics.length - MAX_REPORTED;
  if (rest > 0) lines.push(`And ${diagnostics.length >= MAX_MISTAKES ? "at least " : ""}${rest} more.`);
  return lines.join("\n");
}

/** Crossplane does not keep the order of a map's keys, so this is written order for lists, and by key for maps. */
export function inSourceOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const section = ({ place }: Diagnostic): number => SECTIONS.indexOf(String(place.path[0]));
  return diagnostics.toSorted(
    (a, b) =>
      section(a) - section(b) ||
      comparePaths(a.place.path, b.place.path) ||
      (a.range?.start ?? 0) - (b.range?.start ?? 0),
  );
}

function comparePaths(a: Path, b: Path): number {
  for (const [index, step] of a.entries()) {
    const other = b[index];
    if (other === undefined) return 1;
    if (step !== other) return step < other ? -1 : 1;
  }
  return a.length - b.length;
}
