import { isOverflow } from "../basics";
import { BudgetExceeded } from "../cel";
import { jsonEquals, type JsonObject } from "../json";
import { distinctKinds, type Kind } from "../kube";
import { hasBuiltInShape, shapeOfComposite, shapeOfKind, UNTYPED, type Schemas, type Shape } from "../schema";
import { Compilation, TooManyMistakes } from "./compilation";
import { inSourceOrder, type Diagnostic } from "./diagnostic";
import { destinationsByKind } from "./expressions/destinations";
import { outermostScope } from "./expressions/scope";
import { COMPILE_BUDGET, DEFAULT_LIMITS, type Limits } from "./input/limits";
import { itemsOfSection, kindsIn, readGraph, sectionOf, type Graph } from "./input/read";
import { checkKeysDiffer } from "./modules/distinct-keys";
import { compileDefinitions } from "./modules/imports";
import { Names } from "./names";
import { circlesAmong } from "./nodes/circles";
import { declareNodes } from "./nodes/declare";
import { orderNodes } from "./nodes/order";
import { isDef, type ModuleUse, type Node, type Plan, type RunsIn } from "./plan";
import { compileOutputs } from "./sections/outputs";
import { compilePatch } from "./sections/patches";
import { compileValidation } from "./sections/validations";

export interface Setting extends Schemas {
  /** The graph is a step of an Operation. `composite` is then the kind that is watched, if one is. */
  readonly isOperation?: boolean;
}

interface CompileOptions extends Setting {
  readonly limits: Limits;
  /** Is given the state of the run before it starts. */
  readonly observe?: (compilation: Compilation) => void;
}

export type Compiled =
  | { readonly kind: "compiled"; readonly plan: Plan }
  | { readonly kind: "invalid"; readonly diagnostics: readonly Diagnostic[] };

/** Reads and compiles a ResourceGraph, for a host that has chosen its schemas beforehand. */
export function compileInput(input: JsonObject, setting: Setting, limits = DEFAULT_LIMITS): Compiled {
  return compileGraph(readGraph(input), { ...setting, limits });
}

/** Gives a plan, or every mistake in the graph. */
export function compileGraph(graph: Graph, options: CompileOptions): Compiled {
  const compilation = new Compilation(
    options.limits,
    sectionOf(graph, "options")?.pruneEmpty === true,
    runsInOf(options),
  );
  options.observe?.(compilation);
  try {
    const plan = planOf(graph, compilation, options);
    if (graph.diagnostics.length + compilation.diagnostics.length === 0) return { kind: "compiled", plan };
  } catch (error) {
    if (error instanceof BudgetExceeded || isOverflow(error)) compilation.diagnostics.push(TOO_LARGE);
    else if (!(error instanceof TooManyMistakes)) throw error;
  }
  const further = compilation.diagnostics.filter((diagnostic) => !repeatsUnknownKey(graph, diagnostic));
  return { kind: "invalid", diagnostics: inSourceOrder([...graph.diagnostics, ...further]) };
}

/** The keys of a selector are checked with the shape of the graph, and again when its values are compiled. */
function repeatsUnknownKey({ diagnostics }: Graph, { code, place }: Diagnostic): boolean {
  if (code !== "unknown-field") return false;
  return diagnostics.some((other) => other.code === "unknown-key" && jsonEquals(other.place.path, place.path));
}

function runsInOf({ isOperation, composite }: Setting): RunsIn {
  if (!isOperation) return "composition";
  return composite ? "watch-operation" : "operation";
}

const TOO_LARGE: Diagnostic = {
  code: "graph-too-large",
  place: { path: [] },
  message: "It has too many expressions, or they are too deeply linked, to be checked.",
  hint: "Split it into several steps.",
};

/** The plan means nothing if a mistake was reported on the way. */
function planOf(
  graph: Graph,
  compilation: Compilation,
  { composite: compositeKind, schemaOf, limits }: CompileOptions,
): Plan {
  const { runsIn, isOperation } = compilation;
  const shapeOf = isOperation ? shapeOfWatched : shapeOfComposite;
  const composite = compositeKind ? shapeOf(compositeKind, schemaOf(compositeKind)) : UNTYPED;
  const definitions = compileDefinitions(compilation, graph);
  const scope = outermostScope(compilation, composite.type, new Names(definitions));
  declareNodes(scope, graph, schemaOf)();
  const uses = compilation.files.flatMap(({ scope }) => scope.names.use ?? []);
  compilation.files.push({ scope, file: graph });
  const destinations = destinationsByKind(
    compilation.nodes,
    isOperation && compositeKind ? { type: compositeKind, shape: composite } : undefined,
  );
  const patches = compilation.files.flatMap(({ scope, file }) =>
    itemsOfSection(file, "patches", scope.names.use).map(([input, place]) =>
      compilePatch(scope, input, place, destinations),
    ),
  );
  const validations = compilation.files.flatMap(({ scope, file }) =>
    itemsOfSection(file, "validations", scope.names.use).map(([input, place]) =>
      compileValidation(scope, input, place),
    ),
  );
  const outputs = compileOutputs(scope, graph, composite);
  const order = inOrder(compilation);
  const nodes = order.toSorted((a, b) => a.index - b.index);
  const templates = nodes.filter((node) => node.kind === "template");
  if (uses.length > 0) checkKeysDiffer(compilation, templates);
  const options = isOperation ? undefined : sectionOf(graph, "options");
  return {
    order,
    nodes,
    runsIn,
    composite,
    functions: definitions.callable,
    uses,
    validations,
    patches,
    ...outputs,
    autoReady: options?.autoReady === true,
    orderedDeletion: options?.orderedDeletion === true,
    untyped: kindsWithSchemas(graph, compositeKind).filter((kind) => schemaOf(kind) === undefined),
    refDepth: refDepthOf(order),
    circles: circlesAmong(order, compilation),
    limits,
    slots: slotsOf(nodes),
    cost: COMPILE_BUDGET - compilation.budget.remaining,
  };
}

/** Unlike an XR, the watched object is read with its status. */
function shapeOfWatched(kind: Kind, schema: JsonObject | undefined): Shape {
  return shapeOfKind(kind, schema, "schema");
}

function slotsOf(nodes: readonly Node[]): number[] {
  const counts = new Map<ModuleUse | undefined, number>();
  return nodes.map(({ use }) => {
    const slot = counts.get(use?.repetition) ?? 0;
    counts.set(use?.repetition, slot + 1);
    return slot;
  });
}

/** The kinds whose schemas the compiler will look up, in an order that does not vary. */
export function kindsWithSchemas(graph: Graph, composite: Kind | undefined): Kind[] {
  const kinds = [...(composite ? [composite] : []), ...kindsIn(graph)].filter((kind) => !hasBuiltInShape(kind));
  return distinctKinds(kinds);
}

function inOrder(compilation: Compilation): Node[] {
  const nodesAt = (indexes: readonly number[]): Node[] => indexes.flatMap((index) => compilation.nodes[index] ?? []);
  const ordering = orderNodes(compilation.nodes.map((_, index) => compilation.predecessors(index)));
  if (ordering.kind === "ordered") return nodesAt(ordering.order);
  for (const cycle of ordering.cycles.map(nodesAt)) {
    compilation.reportCycle(
      cycle.map(({ label }) => label),
      cycle[0]?.place ?? { path: [] },
      // A gate stands for its use, which `runtime.optional` can read.
      { isAmongDefs: cycle.every((node) => isDef(node) && node.role !== "gate") },
    );
  }
  return [];
}

function refDepthOf(order: readonly Node[]): number {
  const depths: number[] = [];
  let deepest = 0;
  for (const node of order) {
    const below = node.dependencies.reduce((most, index) => Math.max(most, depths[index] ?? 0), 0);
    depths[node.index] = below + (node.kind === "ref" ? 1 : 0);
    deepest = Math.max(deepest, depths[node.index] ?? 0);
  }
  return deepest;
}
