import { compileInput, type Setting } from "../../graph";
import {
  dot,
  isModule,
  mermaid,
  pulledSchemas,
  type Composition,
  type DrawnStep,
  type Operated,
  type Reconciled,
} from "../../offline";
import { chooseSchemas } from "../../schema";
import type { ReconcileFlags } from "../flags/offline";
import { flagInputs, loadComposition, stdinFor } from "../inputs";
import type { Io } from "../io";
import { usingXr } from "../one-xr";
import { reconcileAndReport, reportFatal } from "../reconciling";
import { UsageError } from "../usage-error";

export interface GraphFlags extends ReconcileFlags {
  readonly format: "mermaid" | "dot";
}

export async function graph(files: string[], flags: GraphFlags, io: Io): Promise<number> {
  if (files.length > 3) throw new UsageError("graph takes a Composition, or an XR and a Composition.");
  const steps = await (files.length > 1 || flags.cluster ? withStates : withoutStates)(files, flags, io);
  return printDrawing(steps, flags, io);
}

/** `steps` is undefined if the graph's errors have been reported. Gives the exit code. */
export function printDrawing(steps: readonly DrawnStep[] | undefined, { format }: GraphFlags, io: Io): number {
  if (steps) io.stdout.write({ mermaid, dot }[format](steps));
  return steps ? 0 : 1;
}

async function withStates(files: string[], flags: ReconcileFlags, io: Io): Promise<DrawnStep[] | undefined> {
  const reconciled = await usingXr(files, flags, io, (inputs) => reconcileAndReport(inputs, flags, io));
  return reconciled && stepsWithStates(reconciled);
}

export function stepsWithStates({ inputs, run }: Reconciled | Operated): DrawnStep[] {
  return run.graphs.map(({ step, plan, evaluation }) => ({
    name: step.name,
    plan,
    states: evaluation.states(),
    isModule: isModule(inputs.composition.document),
  }));
}

async function withoutStates([path = ""]: string[], flags: ReconcileFlags, io: Io): Promise<DrawnStep[] | undefined> {
  if (flags.observedResources) throw new UsageError("To show each node's state, name the XR before the Composition.");
  const stdin = await stdinFor([path], flags, io);
  const { graphs, composition } = await loadComposition(path, stdin, io);
  const { compositeKind, document } = composition;
  const { xrd, schemaDocuments } = flagInputs(flags, stdin);
  const found = graphs.objects.map(({ value }) => value);
  const named = xrd?.objects.map(({ value }) => value) ?? [];
  const schemas = chooseSchemas({
    xrKind: compositeKind,
    found: [...pulledSchemas(document.source), ...found],
    given: schemaDocuments,
    xrd: named,
    guessKindFrom: [named, [...found, ...schemaDocuments, ...named]],
  });
  return stepsWithoutStates(composition, schemas, flags, io);
}

/** Undefined if a step has mistakes. */
export function stepsWithoutStates(
  { steps, document }: Composition,
  setting: Setting,
  flags: ReconcileFlags,
  io: Io,
): DrawnStep[] | undefined {
  const drawn = steps.flatMap((step) => {
    const compiled = compileInput(step.input.value, setting, flags.server.limits);
    if (compiled.kind === "compiled") return { name: step.name, plan: compiled.plan, isModule: isModule(document) };
    reportFatal({ step, diagnostics: compiled.diagnostics }, io);
    return [];
  });
  return drawn.length === steps.length ? drawn : undefined;
}
