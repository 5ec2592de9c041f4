import { listAt, objectAt, type Json, type JsonObject } from "../cel/json";
import { compileGraph, kindsWithSchemas, type Compiled } from "../graph/compile";
import { readGraph, type Graph } from "../graph/input";
import type { Limits } from "../graph/limits";
import { kindKey, type Kind } from "../schema/kinds";
import type { Call } from "./call";
import type { PlanCache } from "./plan-cache";
import type { Asking, SchemaAnswer } from "./requirements";

/** A graph with as many of its schemas as the request carries. Making one asks for them all. */
export class Planning {
  private readonly graph: Graph;
  private readonly answers: ReadonlyMap<string, SchemaAnswer>;

  constructor(
    private readonly call: Call,
    asking: Asking,
    private readonly limits: Limits,
  ) {
    this.graph = readGraph(call.input);
    this.answers = new Map(
      kindsWithSchemas(this.graph, call.compositeKind).map((kind) => [kindKey(kind), asking.schemaOf(kind)]),
    );
  }

  /** No more schemas are on their way. */
  get isComplete(): boolean {
    return ![...this.answers.values()].some(({ kind }) => kind === "asked");
  }

  get hasRefs(): boolean {
    return listAt(this.graph.written, "resources").some((node) => objectAt(node, "externalRef"));
  }

  compile(): Compiled {
    const schemaOf = (kind: Kind): JsonObject | undefined => {
      const answer = this.answers.get(kindKey(kind));
      return answer?.kind === "found" ? answer.schema : undefined;
    };
    return compileGraph(this.graph, { composite: this.call.compositeKind, schemaOf, limits: this.limits });
  }

  /** A schema that is missing now may be there at the next reconcile, so a plan without one is not kept. */
  remember(compiled: Compiled, cache: PlanCache): void {
    const answers = [...this.answers.values()];
    if (compiled.kind === "invalid" || answers.some((answer) => answer.kind === "absent" && !answer.lasting)) {
      cache.drop(this.call.digest);
      return;
    }
    const schemas = answers.flatMap((answer) => (answer.kind === "found" ? answer.schema : []));
    cache.store(
      this.call.digest,
      compiled.plan,
      () => COMPILED_GROWTH * heapBytes(this.call.input) + heapBytes(schemas),
    );
  }
}

/** How much more memory a plan takes than its input. */
const COMPILED_GROWTH = 12;

/** An estimate of the memory that a value takes. */
function heapBytes(value: Json): number {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? 16 + value.length : 8;
  let bytes = 48;
  for (const key in value) bytes += 16 + heapBytes((value as JsonObject)[key] ?? null);
  return bytes;
}
