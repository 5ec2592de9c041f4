import { hasBuiltInShape, kindKey, shapeOfComposite, type Kind } from "../schema/kinds";
import { UNTYPED } from "../schema/shape";
import { Compilation } from "./compilation";
import { inSourceOrder, type Diagnostic } from "./diagnostic";
import { compileFunctions } from "./functions";
import { entriesOf, kindsIn, sectionOf, type Graph } from "./input";
import type { Limits } from "./limits";
import { compileNodes, type SchemaLookup } from "./nodes";
import { orderNodes } from "./order";
import { compileOutputs } from "./outputs";
import { compilePatch } from "./patches";
import type { Node, Plan } from "./plan";
import { compileRule } from "./rules";
import type { Scope } from "./scope";

export interface CompileOptions {
  /** The kind of `schema`, when it is known. */
  readonly composite: Kind | undefined;
  readonly schemaOf: SchemaLookup;
  readonly limits: Limits;
}

export type Compiled =
  | { readonly kind: "compiled"; readonly plan: Plan }
  | { readonly kind: "invalid"; readonly diagnostics: readonly Diagnostic[] };

/** Gives a plan, or every mistake in the graph. */
export function compileGraph(graph: Graph, { composite: compositeKind, schemaOf, limits }: CompileOptions): Compiled {
  const compilation = new Compilation(limits);
  const composite = compositeKind ? shapeOfComposite(compositeKind, schemaOf(compositeKind)) : UNTYPED;
  const scope: Scope = { compilation, composite: composite.type };
  compileFunctions(scope, entriesOf(graph, "functions"));
  compileNodes(scope, graph, schemaOf);
  const patches = entriesOf(graph, "patches").map(([input, place]) => compilePatch(scope, input, place));
  const rules = entriesOf(graph, "validations").map(([input, place]) => compileRule(scope, input, place));
  const outputs = compileOutputs(scope, graph);
  const order = inOrder(compilation);
  const diagnostics = [...graph.diagnostics, ...compilation.diagnostics];
  if (diagnostics.length > 0) return { kind: "invalid", diagnostics: inSourceOrder(diagnostics) };

  const options = sectionOf(graph, "options");
  const plan: Plan = {
    order,
    nodes: order.toSorted((a, b) => a.index - b.index),
    composite,
    rules,
    patches,
    ...outputs,
    autoReady: options?.autoReady === true,
    orderedDeletion: options?.orderedDeletion === true,
    untyped: kindsWithSchemas(graph, compositeKind).filter((kind) => schemaOf(kind) === undefined),
    refDepth: refDepthOf(order),
    limits,
  };
  return { kind: "compiled", plan };
}

/** The kinds whose schemas the compiler will look up, in an order that does not vary. */
export function kindsWithSchemas(graph: Graph, composite: Kind | undefined): Kind[] {
  const kinds = [...(composite ? [composite] : []), ...kindsIn(graph)].filter((kind) => !hasBuiltInShape(kind));
  return [...new Map(kinds.map((kind) => [kindKey(kind), kind])).values()];
}

function inOrder(compilation: Compilation): Node[] {
  const nodesAt = (indexes: readonly number[]): Node[] => indexes.flatMap((index) => compilation.nodes[index] ?? []);
  const ordering = orderNodes(compilation.nodes.map((_, index) => compilation.predecessors(index)));
  if (ordering.kind === "ordered") return nodesAt(ordering.order);
  for (const cycle of ordering.cycles.map(nodesAt)) {
    compilation.reportCycle(
      cycle.map(({ label }) => label),
      cycle[0]?.place ?? { path: [] },
    );
  }
  return [];
}

function refDepthOf(order: readonly Node[]): number {
  const depths: number[] = [];
  let deepest = 0;
  for (const node of order) {
    const below = node.needs.reduce((most, index) => Math.max(most, depths[index] ?? 0), 0);
    depths[node.index] = below + (node.kind === "ref" ? 1 : 0);
    deepest = Math.max(deepest, depths[node.index] ?? 0);
  }
  return deepest;
}
