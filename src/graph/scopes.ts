// What the names mean in each part of a graph. An editor needs that most while the graph has mistakes, and so has no plan.
import { DYN } from "../cel";
import type { JsonObject, Path } from "../json";
import type { Compilation } from "./compilation";
import { compileGraph, type Setting } from "./compile";
import { pathToFile } from "./diagnostic";
import { outermostScope, type Scope } from "./expressions/scope";
import type { Limits } from "./input/limits";
import { readGraph } from "./input/read";
import { Names } from "./names";
import type { Node } from "./plan";

/** A module that is used many times has the scopes of one of its uses. */
export interface Scopes {
  /** The nodes that are sound enough to compile. */
  readonly nodes: readonly Node[];
  /** Undefined for a text that was not compiled, as in a node that lacks its kind. */
  ofText(path: Path, inKey: boolean): Scope | undefined;
  /** The scope of the graph or the module that a path leads into. */
  ofFile(path: Path): Scope | undefined;
}

export function scopesOf(input: JsonObject, setting: Setting, limits: Limits): Scopes {
  const keyOf = (path: Path, inKey = false): string => JSON.stringify([path, inKey]);
  const byText = new Map<string, Scope>();
  let run: Compilation | undefined;
  const observe = (compilation: Compilation): void => {
    run = compilation;
    // The cursor may be past any number of mistakes.
    compilation.maxMistakes = Infinity;
    // The compiler adds to the locals of a forEach as it goes.
    compilation.onText = (scope, { path, inKey }) =>
      byText.set(keyOf(path, inKey), { ...scope, locals: new Map(scope.locals) });
  };
  compileGraph(readGraph(input), { ...setting, limits, observe });
  const byFile = new Map(run?.files.map(({ file, scope }) => [keyOf(file.root), scope]));
  // A module that no node uses has only its functions and imports.
  for (const scope of byFile.values()) {
    for (const module of scope.names.definitions.imports.values()) {
      if (!module || byFile.has(keyOf(module.file.root))) continue;
      byFile.set(keyOf(module.file.root), outermostScope(scope.compilation, DYN, new Names(module.definitions)));
    }
  }
  return {
    nodes: run?.nodes.filter((node) => node !== undefined) ?? [],
    ofText: (path, inKey) => byText.get(keyOf(path, inKey)),
    ofFile: (path) => byFile.get(keyOf(pathToFile(path))),
  };
}
