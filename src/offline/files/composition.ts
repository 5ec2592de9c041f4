import { graphAround } from "../../graph";
import { textAt, type Json, type JsonObject } from "../../json";
import { kindOf, type Kind } from "../../kube";
import type { Located } from "./documents";

export interface PipelineStep {
  readonly name: string;
  /** Its position in the pipeline, among the steps of all functions. */
  readonly index: number;
  readonly input: Located;
}

/** A Composition or an Operation, or a bare ResourceGraph or a module as a pipeline of one step. */
export interface Composition {
  readonly name: string;
  readonly document: Located;
  /** The XR's kind. It is undefined for a bare ResourceGraph and a module, which do not name one. */
  readonly compositeKind: Kind | undefined;
  /** Only those that run a graph. */
  readonly steps: readonly PipelineStep[];
  /** Set if it is an Operation of any kind. `spec` is that of the Operations that it makes. */
  readonly operation?: { readonly spec: Located<Json>; readonly watchedKind: Kind | undefined };
}

export function pipelineOf({ document, operation }: Pick<Composition, "document" | "operation">): Located<Json> {
  return (operation?.spec ?? document.at("spec")).at("pipeline");
}

export const MODULE_KIND = "ResourceGraphModule";

export const isModule = ({ value }: Located): boolean => value.kind === MODULE_KIND;

export function compositionOf(document: Located): Composition | undefined {
  const name = textAt(document.value, "metadata", "name") ?? "graph";
  if (isModule(document) || isGraph(document.value)) {
    const input = isModule(document) ? asGraph(document, name) : document;
    return { name, document, compositeKind: undefined, steps: [{ name, index: 0, input }] };
  }
  if (document.value.kind !== "Composition" && document.value.kind !== "CompositionRevision") return undefined;
  const compositeKind = kindOf(document.at("spec", "compositeTypeRef").value);
  return { name, document, compositeKind, steps: stepsIn(pipelineOf({ document })) };
}

export function stepsIn(pipeline: Located<Json>): PipelineStep[] {
  return pipeline.items().flatMap((step, index) => {
    const name = textAt(step.value, "step") ?? String(index + 1);
    const input = step.at("input");
    return input.isObject() && isGraph(input.value) ? { name, index, input } : [];
  });
}

/** A graph that uses the module once. Nobody wrote that graph, so each of its places is shown in the module. */
export function asGraph(module: Located, name: string): Located {
  // A KRM function marks what it makes with the graph's name.
  return module.replacedBy({ ...graphAround(module.value), metadata: { name } }, (pointer) => {
    const [section, key, field, ...path] = pointer.path;
    if (section === "imports" && field === "source") return module.span({ ...pointer, path });
    if (section === "status") return module.span({ path: key === undefined ? ["outputs"] : ["outputs", key] });
    return module.span({ path: field === "inputs" ? ["inputs"] : [] });
  });
}

/**
 * The function may be installed under any name, so only a step's input shows that the step is ours. An input with just
 * our kind or just our group counts too, so that the typo in the other is reported.
 */
function isGraph(input: JsonObject): boolean {
  const isOurGroup = textAt(input, "apiVersion")?.startsWith("kro.fn.crossplane.io/") === true;
  const kind = textAt(input, "kind");
  return kind === "ResourceGraph" || (isOurGroup && kind !== "ResourceGraphTest");
}
