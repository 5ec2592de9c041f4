import type { Json, JsonObject, Path } from "../../json";
import type { Located } from "../../offline";
import type { Meaning, Names } from "../names/meaning";
import type { Spot } from "../text/yaml-file";

/** A graph, a module or a test file, as the features of the editor see it. Every path starts at `root`. */
export interface Subject {
  /** With the modules that it imports in it. */
  readonly root: Located;
  /** The path to what the file says. It is empty except for a module, which is compiled inside a graph that uses it. */
  readonly ownPath: Path;
  /** The schema of the value at a path, for its keys and choices. */
  schemaAt(path: Path): JsonObject | undefined;
  /** What the value at a path could name, which no schema says. `typed` is its text so far. */
  choicesAt(path: Path, typed: string): Meaning[];
  /** What a whole key or value names, if it is more than a property of the schema. */
  meaningAt(spot: Spot): Meaning | undefined;
  /** Whether the text there is an expression that needs no `${}`. */
  isAssertion(path: Path): boolean;
  /** Undefined where a text holds no expressions. */
  namesAt(spot: Spot): Names | undefined;
  /** Whether those names are just what the compiler sees. Next to a mistake, they are only those of the whole file. */
  isCompiled(spot: Spot): boolean;
  readonly placeOfSchema: Names["placeOfSchema"];
}

/** A path as text, with `*` for each position in a list, such as `resources.*.id`. */
export const patternOf = (path: Path): string => path.map((step) => (typeof step === "number" ? "*" : step)).join(".");

/** The key or the text that is at a spot. */
export function textOf(root: Located<Json>, { path, inKey }: Spot): string | undefined {
  const text = inKey ? path.at(-1) : root.at(...path).value;
  return typeof text === "string" ? text : undefined;
}
