// Finds the pipeline in an Operation, a CronOperation or a WatchOperation.
import { textAt } from "../../json";
import { groupOf, kindOf } from "../../kube";
import { compositionOf, pipelineOf, stepsIn, type Composition } from "../files/composition";
import type { Contents, Located } from "../files/documents";

export const OPERATIONS_GROUP = "ops.crossplane.io";

const KINDS = ["Operation", "CronOperation", "WatchOperation"];

export function operationOf(document: Located): Composition | undefined {
  const { value } = document;
  const kind = String(value.kind);
  if (groupOf(String(value.apiVersion)) !== OPERATIONS_GROUP || !KINDS.includes(kind)) return undefined;
  const operation = {
    spec: kind === "Operation" ? document.at("spec") : document.at("spec", "operationTemplate", "spec"),
    watchedKind: kind === "WatchOperation" ? kindOf(document.at("spec", "watch").value) : undefined,
  };
  return {
    name: textAt(value, "metadata", "name") ?? "operation",
    document,
    compositeKind: undefined,
    operation,
    steps: stepsIn(pipelineOf({ document, operation })),
  };
}

/** Anything that can hold a graph. */
export const compositionOrOperationOf = (document: Located): Composition | undefined =>
  compositionOf(document) ?? operationOf(document);

/** The one Operation in a file, if it has any. */
export function operationIn({ objects }: Contents): Composition | undefined {
  const found = objects.flatMap((object) => operationOf(object) ?? []);
  const [only, second] = found.filter(({ steps }) => steps.length > 0);
  if (second) throw second.document.error("This is a second Operation, and only one can run.");
  if (!only && found[0]) {
    throw found[0].document.error("No step of this Operation's pipeline has a ResourceGraph as its input.");
  }
  return only;
}
