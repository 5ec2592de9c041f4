// The steps of a test of an Operation.
import { spanText } from "../../basics";
import { isJsonObject, patched, type Json, type JsonObject } from "../../json";
import { documentsOf, type Located } from "../files/documents";
import { asStored } from "../pipeline/objects";
import {
  contentsOf,
  fatalOutcome,
  labelOf,
  requiredBy,
  type SharedInputs,
  type StepRunner,
  type TestRun,
} from "../testing/step-runner";
import type { Test, TestStep } from "../testing/test-schema";
import { operationDocuments } from "./documents";
import { operationInputsOf, parseTime, type OperationInputs } from "./inputs";
import { judgeOperated } from "./judge";
import { afterOperating, runOperation, type Operated } from "./run";

/** Each step is one Operation, and sees what those before it applied. */
export function operationStepRunner(test: Located<Json>, shared: SharedInputs, run: TestRun): StepRunner {
  run.coverage.expect(shared.composition);
  const { watchedResource, context } = test.value as Test;
  let inputs = operationInputsOf({
    ...shared,
    observed: [],
    required: requiredBy(test),
    context: (context ?? {}) as JsonObject,
    watched: watchedResource ? contentsOf(test.at("watchedResource")) : undefined,
    now: timeAt(test.at("now")),
  });
  return async (step) => {
    inputs = { ...withStepPatches(inputs, step), now: timeAt(step.at("now")) ?? inputs.now };
    const result = await runOperation(inputs);
    if (result.kind === "fatal") {
      // Without its object, a WatchOperation runs as if it had no watch, and would be blamed for that.
      if (shared.composition.operation?.watchedKind && !watchedResource && !(step.value as TestStep).fails) {
        throw test.error("Give the watched object with watchedResource.");
      }
      return fatalOutcome(result);
    }
    run.coverage.note(result);
    inputs = afterOperating(result);
    return {
      kind: "output",
      variables: variablesOf(result, inputs),
      documents: operationDocuments(result, {}),
      readSnapshot: documentsOf,
      findings: judgeOperated(result),
    };
  };
}

function timeAt(written: Located<Json>): number | undefined {
  return written.value === null ? undefined : parseTime(String(written.value), spanText(written.span()));
}

function withStepPatches(start: OperationInputs, step: Located<Json>): OperationInputs {
  let inputs = start;
  for (const [label, patch] of Object.entries((step.value as TestStep).resources ?? {})) {
    const labels = new Set(inputs.others.map(labelOf));
    if (!labels.has(label)) {
      const known = labels.size > 0 ? `There are ${[...labels].join(", ")}.` : "Give some with requiredResources.";
      throw step.at("resources", label).error(`The cluster has no ${label}. ${known}`);
    }
    const change = (object: JsonObject): JsonObject[] => {
      if (labelOf(object) !== label) return [object];
      return isJsonObject(patch as Json) ? [asStored(patched(object, patch as JsonObject))] : [];
    };
    inputs = { ...inputs, others: inputs.others.flatMap(change), watched: inputs.watched?.flatMap(change) };
  }
  return inputs;
}

/** The values of the names that assertions read. */
function variablesOf({ run, writes }: Operated, after: OperationInputs): JsonObject {
  const byLabel = (objects: readonly JsonObject[]): JsonObject =>
    Object.fromEntries(objects.map((object) => [labelOf(object), object]));
  const responses = run.responses.map(({ response }) => response);
  return {
    resources: byLabel(writes.map(({ sent }) => sent)),
    cluster: byLabel(after.others),
    output: Object.fromEntries(responses.flatMap(({ output }) => Object.entries(output ?? {}))),
    warnings: responses
      .flatMap(({ results }) => results)
      .flatMap(({ severity, reason, message }) =>
        severity === "warning" && reason !== "SchemaMissing" ? message : [],
      ),
    context: run.context,
  };
}
