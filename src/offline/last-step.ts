import type { LintWarning } from "../graph";
import { textAt } from "../json";
import type { Composition } from "./files/composition";
import { findingOf, type Finding } from "./report/findings";

/** It leaves the XR's readiness alone. Only a name shows which function a step runs. */
const AUTO_READY = /auto-?ready/i;

/**
 * Most functions write the XR back without the `ready: false` that we set while something waits. A later step of ours sets
 * it again, from the note in the context. This warns if another function has the last word.
 */
export function missingLastStep({ document, steps }: Composition): Finding[] {
  const last = steps.at(-1);
  if (last === undefined) return [];
  const pipeline = document.at("spec", "pipeline").items();
  const functionAt = (index: number): string => textAt(pipeline[index]?.value, "functionRef", "name") ?? "";
  const other = pipeline.find((_, index) => index > last.index && !AUTO_READY.test(functionAt(index)));
  if (other === undefined) return [];

  const names = new Set(pipeline.map(({ value }) => textAt(value, "step")));
  let name = "restore-readiness";
  while (names.has(name)) name += "-again";
  const input = `{apiVersion: ${textAt(last.input.value, "apiVersion")}, kind: ResourceGraph}`;
  const warning: LintWarning = {
    code: "erased-readiness",
    place: { path: ["step"] },
    message: `This step can erase the "ready: false" that "${last.name}" sets, so the XR may be Ready while resources wait.`,
    hint: `End the pipeline with an empty step, which restores it: {step: ${name}, functionRef: {name: ${functionAt(last.index)}}, input: ${input}}`,
  };
  return [findingOf(other, warning, "warning")];
}
