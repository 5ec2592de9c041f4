import type { Step } from "../local/composition";
import { probe } from "../local/probe";
import type { Scene } from "../local/scene";
import { yamlText } from "../local/yaml-writer";
import { loadScene } from "./inputs";
import type { Io } from "./io";
import type { SceneFlags } from "./offline-flags";
import { reportFatal, reportFindings, simulateAloud } from "./reconciling";
import { paintFor, say } from "./terminal";
import { UsageError } from "./usage-error";

export async function evaluate(
  [text = "", ...files]: string[],
  flags: SceneFlags & { step?: string },
  io: Io,
): Promise<number> {
  let scene = await loadScene(files, flags, io);
  if (flags.simulate) {
    const result = simulateAloud(scene, io);
    if (result.kind === "fatal") {
      reportFatal(result, io);
      return 1;
    }
    scene = result.scene;
  }
  const probed = probe(scene, stepOf(scene, flags.step), text);
  if (probed.kind === "failed") {
    reportFindings(probed.findings, io);
    return 1;
  }
  // As a comment, so that the output is the value to whatever reads YAML.
  io.stdout.write(`${paintFor(io.stdout, io.env)("dim", `# ${probed.type}`)}\n`);
  if (probed.kind !== "value") say(io, probed.kind === "waiting" ? "waiting" : "note", probed.why);
  else
    io.stdout.write(
      probed.value === undefined ? "# No value: a field that holds this is left out.\n" : yamlText(probed.value),
    );
  return probed.kind === "value" ? 0 : 1;
}

function stepOf({ composition: { steps } }: Scene, name: string | undefined): Step {
  const step = steps.findLast((step) => name === undefined || step.name === name);
  if (!step) throw new UsageError(`--step must be one of ${steps.map((step) => step.name).join(", ")}, not "${name}".`);
  return step;
}
