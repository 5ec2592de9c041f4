import { compileGraph, kindsWithSchemas, readGraph, type Compiled, type Graph, type Limits } from "../../graph";
import { listAt, objectAt, valueAt, type JsonObject } from "../../json";
import { kindKey, type Kind } from "../../kube";
import type { Call } from "../call";
import type { PlanCache } from "./cache";
import type { RequirementTracker, SchemaAnswer } from "./requirements";

/** A graph with as many of its schemas as the request carries. The constructor asks Crossplane for all of them. */
export class Planning {
  private readonly graph: Graph;
  private readonly answers: ReadonlyMap<string, SchemaAnswer>;

  constructor(
    private readonly call: Call,
    tracker: RequirementTracker,
    private readonly limits: Limits,
  ) {
    this.graph = readGraph(call.input);
    this.answers = new Map(
      kindsWithSchemas(this.graph, call.compositeKind).map((kind) => [kindKey(kind), tracker.schemaOf(kind)]),
    );
  }

  /** No more schemas are on their way. */
  get isComplete(): boolean {
    return ![...this.answers.values()].some(({ kind }) => kind === "asked");
  }

  /** Refs fetch objects, and so does `orderedDeletion`, to see whether a Usage's user is gone. */
  get mayFetchObjects(): boolean {
    const { written } = this.graph;
    const hasRefs = listAt(written, "resources").some((node) => objectAt(node, "externalRef"));
    return hasRefs || valueAt(written, "options", "orderedDeletion") === true;
  }

  /** Compiles the graph. The plan is cached only if it has every schema that this Crossplane can supply, since a missing one may be there next time. */
  compile(cache: PlanCache): Compiled {
    const { digest, input, compositeKind: composite } = this.call;
    const answers = [...this.answers];
    const isWhole = answers.every(
      ([, answer]) => answer.kind === "found" || (answer.kind === "absent" && answer.lasting),
    );
    const schemas = new Map<string, JsonObject>();
    for (const [kind, answer] of answers) if (answer.kind === "found") schemas.set(kind, answer.schema);
    const schemaOf = (kind: Kind): JsonObject | undefined => schemas.get(kindKey(kind));
    const compiled = compileGraph(this.graph, { composite, schemaOf, limits: this.limits });
    if (isWhole && compiled.kind === "compiled") cache.store(digest, compiled.plan, input, [...schemas.values()]);
    else if (this.isComplete) cache.drop(digest);
    return compiled;
  }
}
