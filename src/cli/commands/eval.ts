import { evalInStep, type PipelineStep, type ReconcileInputs } from "../../offline";
import { yamlText } from "../../yaml";
import type { ReconcileFlags } from "../flags/offline";
import { loadReconcileInputs } from "../inputs";
import type { Io } from "../io";
import { reportFatal, reportFindings, simulateAndReport } from "../reconciling";
import { paintFor, say } from "../terminal";
import { UsageError } from "../usage-error";

export async function evaluate(
  [text = "", ...files]: string[],
  flags: ReconcileFlags & { step?: string },
  io: Io,
): Promise<number> {
  let scene = await loadReconcileInputs(files, flags, io);
  if (flags.simulate) {
    const result = simulateAndReport(scene, io);
    if (result.kind === "fatal") {
      reportFatal(result, io);
      return 1;
    }
    scene = result.scene;
  }
  const probed = evalInStep(scene, stepOf(scene, flags.step), text);
  if (probed.kind === "failed") {
    reportFindings(probed.findings, io);
    return 1;
  }
  // As a comment, so that the output is the value to whatever reads YAML.
  io.stdout.write(`${paintFor(io.stdout, io.env)("dim", `# ${probed.type}`)}\n`);
  if (probed.kind !== "value") say(io, probed.kind === "waiting" ? "waiting" : "note", probed.why);
  else {
    io.stdout.write(
      probed.value === undefined ? "# No value: a field that holds this is left out.\n" : yamlText(probed.value),
    );
  }
  return probed.kind === "value" ? 0 : 1;
}

function stepOf({ composition: { steps } }: ReconcileInputs, name: string | undefined): PipelineStep {
  const step = steps.findLast((step) => name === undefined || step.name === name);
  if (!step) throw new UsageError(`--step must be one of ${steps.map((step) => step.name).join(", ")}, not "${name}".`);
  return step;
}
