import { didYouMean, reachable } from "../basics";
import { Budget, DYN, parse, type compileExpression, type Expr, type Result, type Type } from "../cel";
import { COMPILE_COST } from "./costs";
import { pathInFile, type Diagnostic, type Place } from "./diagnostic";
import type { Scope } from "./expressions/scope";
import type { Graph } from "./input/read";
import { CHECK_BUDGET, COMPILE_BUDGET, MAX_FORWARD_CHAIN, MAX_MISTAKES, type Limits } from "./input/limits";
import type { Dependencies, Frame, Node, RunsIn, VariableRef } from "./plan";

/** What a name means to the checker and to the engine. */
export interface Binding {
  readonly type: Type;
  readonly ref: VariableRef;
  read(frame: Frame): Result;
}

export type CompiledExpression = ReturnType<typeof compileExpression<Frame, Binding>>;

export function bind(ref: VariableRef, type: Type): Binding {
  return { type, ref, read: (frame) => frame.read(ref) };
}

export class TooManyMistakes {}

/** The state of one run of the compiler. None of it outlives the run. */
export class Compilation {
  readonly diagnostics: Diagnostic[] = [];
  /** Also counts those that `diagnostics` leaves out as repeats. */
  mistakesFound = 0;
  /** Each use of a module, after those inside it, and at last the graph itself. */
  readonly files: { readonly scope: Scope; readonly file: Graph }[] = [];
  /** By index. There is a hole where a node is too broken to compile. */
  readonly nodes: (Node | undefined)[] = [];
  readonly budget = new Budget(COMPILE_BUDGET);
  readonly checkBudget = new Budget(CHECK_BUDGET);
  /** Is told of each text that may hold expressions, before it is compiled. */
  onText: ((scope: Scope, place: Place) => void) | undefined = undefined;
  maxMistakes = MAX_MISTAKES;
  private readonly inProgress: string[] = [];
  private readonly parsed = new Map<string, Expr>();
  private readonly reportedInModules = new Set<string>();
  private suggestions = 0;

  constructor(
    readonly limits: Limits,
    /** The graph's `options.pruneEmpty`. */
    readonly pruneEmpty = false,
    readonly runsIn: RunsIn = "composition",
  ) {}

  get isOperation(): boolean {
    return this.runsIn !== "composition";
  }

  report(diagnostic: Diagnostic): undefined {
    this.mistakesFound++;
    if (this.isRepeated(diagnostic)) return undefined;
    if (this.diagnostics.push(diagnostic) >= this.maxMistakes) throw new TooManyMistakes();
    return undefined;
  }

  /** A mistake in a module is found again in each use. */
  private isRepeated({ code, place, range, message }: Diagnostic): boolean {
    if (place.path[0] !== "imports") return false;
    const key = JSON.stringify([code, place.path, place.inKey, range, withLocalIds(message, place)]);
    if (this.reportedInModules.has(key)) return true;
    this.reportedInModules.add(key);
    return false;
  }

  /** Parses each text once, however many uses of a module compile it. */
  parse(source: string): Expr {
    const expr = this.parsed.get(source) ?? parse(source);
    this.parsed.set(source, expr);
    return expr;
  }

  /** Adds a node. In a module it depends on the gate too, so it is excluded and waits along with the use. */
  define(node: Node): void {
    const gate = node.use?.gate;
    const needsGate = gate !== undefined && !node.dependencies.includes(gate);
    this.nodes[node.index] = needsGate ? { ...node, dependencies: [gate, ...node.dependencies] } : node;
  }

  /** Suggests a name, but only so many times: one expression may hold thousands of typos, and each search takes time. */
  didYouMean(word: string, candidates: Iterable<string>): string | undefined {
    return this.suggestions++ < MAX_MISTAKES ? didYouMean(word, candidates) : undefined;
  }

  /** `labels` starts and ends with the same node. Among defs, `runtime.optional` is no cure, since it cannot read one. */
  reportCycle(labels: readonly string[], place: Place, { isAmongDefs }: { isAmongDefs: boolean }): void {
    const shown = labels.length > 20 ? [...labels.slice(0, 10), "...", ...labels.slice(-10)] : labels;
    const readsItself = labels.length === 2;
    const message = readsItself
      ? `"${labels[0]}" depends on itself.`
      : `These depend on each other: ${shown.join(" -> ")}.`;
    const cure = readsItself
      ? "To read a resource's own live state, use runtime.optional(id)."
      : "runtime.optional(id) reads one without depending on it.";
    const hint = isAmongDefs ? "A value cannot be computed from itself." : cure;
    this.report({ code: "cycle", place, message, hint });
  }

  reserveIndex(): number {
    return this.nodes.push(undefined) - 1;
  }

  /** What must come before a node: all that it reads, and its `dependsOn`. */
  predecessors(index: number): Dependencies {
    const node = this.nodes[index];
    return node?.kind === "template" ? [...node.dependencies, ...node.dependsOn] : (node?.dependencies ?? []);
  }

  /** These nodes, and all that must come before them. `more` gives other nodes that count as coming before one. */
  ancestry(dependencies: Dependencies, more?: (node: Node) => Dependencies): Node[] {
    const indexes = reachable(dependencies, (index) => {
      const node = this.nodes[index];
      const predecessors = node && more ? [...this.predecessors(index), ...more(node)] : this.predecessors(index);
      this.budget.spend(COMPILE_COST.ancestor + COMPILE_COST.edge * predecessors.length);
      return predecessors;
    });
    return [...indexes].flatMap((index) => this.nodes[index] ?? []);
  }

  /**
   * Puts off compiling something until its type is needed. If it turns out to need its own type, `onCycle` gets the
   * names along the way.
   */
  inferred(name: string, place: Place, compile: () => Type, onCycle?: (names: string[]) => void): () => Type {
    let type: Type | undefined;
    return () => {
      if (type !== undefined) return type;
      const position = this.inProgress.indexOf(name);
      if (position >= 0) {
        onCycle?.([...this.inProgress.slice(position), name]);
        type = DYN;
        return type;
      }
      if (this.inProgress.length === MAX_FORWARD_CHAIN) {
        const message = `More than ${MAX_FORWARD_CHAIN} defs or functions each need one that is written later.`;
        this.report({
          code: "graph-too-large",
          place,
          message,
          hint: "Write them in the order in which they are needed.",
        });
        return DYN;
      }
      this.inProgress.push(name);
      type = compile();
      this.inProgress.pop();
      return type;
    };
  }
}

/** A message about a module, without the id of the use before the ids of its nodes. */
function withLocalIds(message: string, { id = "", path }: Place): string {
  const prefix = pathInFile(path)[0] === "resources" ? id.slice(0, id.lastIndexOf("/") + 1) : `${id}/`;
  return message.replaceAll(` ${prefix}`, " ").replaceAll(`"${prefix}`, '"');
}

export const NO_DEPENDENCIES: Dependencies = [];

export function dependenciesOfAll(
  parts: readonly ({ readonly dependencies: Dependencies } | string | undefined)[],
): Dependencies {
  let first = NO_DEPENDENCIES;
  let all: Set<number> | undefined;
  for (const part of parts) {
    if (typeof part !== "object" || part.dependencies.length === 0) continue;
    if (first.length === 0) first = part.dependencies;
    else for (const index of part.dependencies) (all ??= new Set(first)).add(index);
  }
  return all ? [...all] : first;
}
