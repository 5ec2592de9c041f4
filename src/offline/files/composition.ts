import { textAt, type JsonObject } from "../../json";
import { kindOf, type Kind } from "../../kube";
import type { Located } from "./documents";

export interface PipelineStep {
  readonly name: string;
  readonly input: Located;
}

/** A Composition, or a bare ResourceGraph as a pipeline of one step. */
export interface Composition {
  readonly name: string;
  readonly written: Located;
  /** A bare ResourceGraph does not say. */
  readonly compositeKind: Kind | undefined;
  readonly steps: readonly PipelineStep[];
  /** The names of other functions' steps. */
  readonly skipped: readonly string[];
}

export function compositionOf(written: Located): Composition | undefined {
  const name = textAt(written.value, "metadata", "name") ?? "graph";
  if (isGraph(written.value)) {
    return { name, written, compositeKind: undefined, steps: [{ name, input: written }], skipped: [] };
  }
  if (written.value.kind !== "Composition" && written.value.kind !== "CompositionRevision") return undefined;
  const steps: PipelineStep[] = [];
  const skipped: string[] = [];
  for (const [index, step] of written.at("spec", "pipeline").items().entries()) {
    const name = textAt(step.value, "step") ?? String(index + 1);
    const input = step.at("input");
    if (input.isObject() && isGraph(input.value)) steps.push({ name, input });
    else skipped.push(name);
  }
  return { name, written, compositeKind: kindOf(written.at("spec", "compositeTypeRef").value), steps, skipped };
}

/** The function may be installed under any name, so only the input tells. Half a match is a slip, to be reported. */
function isGraph(input: JsonObject): boolean {
  const isOurGroup = textAt(input, "apiVersion")?.startsWith("kro.fn.crossplane.io/") === true;
  const kind = textAt(input, "kind");
  return kind === "ResourceGraph" || (isOurGroup && kind !== "ResourceGraphTest");
}
