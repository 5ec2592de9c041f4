import type { LintWarning } from "../graph";
import { textAt, type Json } from "../json";
import { pipelineOf, type Composition, type PipelineStep } from "./files/composition";
import type { Located } from "./files/documents";
import { findingOf, type Finding } from "./report/findings";

/** It leaves the XR's readiness alone. Only a name shows which function a step runs. */
const AUTO_READY = /auto-?ready/i;

const functionOf = (step: Located<Json> | undefined): string => textAt(step?.value, "functionRef", "name") ?? "";

/** The first step of another function after this one, that may change what this one wrote. */
export function otherStepAfter(composition: Composition, step: PipelineStep): Located<Json> | undefined {
  const isOurs = (index: number): boolean => composition.steps.some((ours) => ours.index === index);
  return pipelineOf(composition)
    .items()
    .find((other, index) => index > step.index && !isOurs(index) && !AUTO_READY.test(functionOf(other)));
}

/**
 * Most functions write the XR back without the `ready: false` that we set while something waits. A later step of ours sets
 * it again, from the note in the context. This warns if another function has the last word.
 */
export function missingLastStep(composition: Composition): Finding[] {
  const last = composition.steps.at(-1);
  if (last === undefined) return [];
  const pipeline = pipelineOf(composition).items();
  const other = otherStepAfter(composition, last);
  if (other === undefined) return [];

  const names = new Set(pipeline.map(({ value }) => textAt(value, "step")));
  let name = "restore-readiness";
  while (names.has(name)) name += "-again";
  const input = `{apiVersion: ${textAt(last.input.value, "apiVersion")}, kind: ResourceGraph}`;
  const warning: LintWarning = {
    code: "erased-readiness",
    place: { path: ["step"] },
    message: `This step can erase the "ready: false" that "${last.name}" sets, so the XR may be Ready while resources wait.`,
    hint: `End the pipeline with an empty step, which restores it: {step: ${name}, functionRef: {name: ${functionOf(pipeline[last.index])}}, input: ${input}}`,
  };
  return [findingOf(other, warning, "warning")];
}
