// What `crossplane operation render` prints, without the parts that vary from run to run.
import { objectAt, type JsonObject } from "../../json";
import { nameOf, namespaceOf } from "../../kube";
import { contextDocument, resultDocument, type RenderOptions } from "../pipeline/documents";
import { condition } from "../pipeline/xr";
import { OPERATIONS_GROUP } from "./operation";
import type { Operated } from "./run";

const CONDITIONS = [
  condition("Succeeded", "True", "PipelineSuccess"),
  condition("ValidPipeline", "True", "ValidPipeline"),
  condition("Synced", "True", "ReconcileSuccess"),
];

export function operationDocuments(operated: Operated, options: RenderOptions): JsonObject[] {
  const { run, writes } = operated;
  return [
    finishedOperation(operated, options),
    ...writes.map(({ sent }) => sent),
    ...(options.includeFunctionResults ? resultsOf(operated) : []),
    ...(options.includeContext ? [contextDocument(run.context)] : []),
  ];
}

function finishedOperation({ inputs, run, writes }: Operated, { includeFullOperation }: RenderOptions): JsonObject {
  const { name, operation } = inputs.composition;
  const appliedResourceRefs = writes.map(({ sent }) => referenceTo(sent));
  const pipeline = run.responses.flatMap(({ name, response: { output } }) => (output ? { step: name, output } : []));
  return {
    apiVersion: `${OPERATIONS_GROUP}/v1alpha1`,
    kind: "Operation",
    metadata: { name },
    ...(includeFullOperation && { spec: objectAt(operation?.spec.value) ?? {} }),
    status: {
      conditions: CONDITIONS,
      ...(appliedResourceRefs.length > 0 && { appliedResourceRefs }),
      ...(pipeline.length > 0 && { pipeline }),
    },
  };
}

function referenceTo(object: JsonObject): JsonObject {
  const namespace = namespaceOf(object);
  const { apiVersion = "", kind = "" } = object;
  return { apiVersion, kind, name: nameOf(object), ...(namespace && { namespace }) };
}

function resultsOf({ run }: Operated): JsonObject[] {
  return run.responses.flatMap(({ name, response }) =>
    response.results.map(({ severity, message }) =>
      resultDocument(severity, "RunPipelineStep", `Pipeline step "${name}": ${message}`),
    ),
  );
}
