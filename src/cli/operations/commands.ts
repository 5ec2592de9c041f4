// `render`, `plan`, `eval` and `graph`, for an Operation.
import {
  brokenGates,
  evalInOperation,
  operationActions,
  operationDocuments,
  operationPlanText,
  SecretData,
  type RenderOptions,
} from "../../offline";
import { yamlStream } from "../../yaml";
import { reportEvaluated, stepOf } from "../commands/eval";
import { printDrawing, stepsWithoutStates, stepsWithStates, type GraphFlags } from "../commands/graph";
import type { PlanFlags } from "../fleet";
import type { Io } from "../io";
import { paintFor, say, withSecretsMasked } from "../terminal";
import { UsageError } from "../usage-error";
import { loadOperationInputs, operateAndReport, requireWatched, type Flags } from "./operating";

async function render(files: string[], flags: Flags & RenderOptions, io: Io): Promise<number> {
  const operated = await operateAndReport(await loadOperationInputs(files, flags, io), flags, io);
  if (operated) io.stdout.write(yamlStream(operationDocuments(operated, flags)));
  return operated ? 0 : 1;
}

async function plan(files: string[], flags: Flags & PlanFlags, io: Io): Promise<number> {
  if (flags.format !== "text") throw new UsageError(`--format ${flags.format} is for XRs, and this is an Operation.`);
  const inputs = await loadOperationInputs(files, flags, io);
  const data = new SecretData(inputs);
  const operated = await operateAndReport(inputs, flags, withSecretsMasked(io, data));
  if (!operated) return 1;
  const actions = operationActions(operated, data);
  io.stdout.write(operationPlanText(operated, actions, data, paintFor(io.stdout, io.env)));
  const errors = brokenGates(actions, [], flags);
  for (const error of errors) say(io, "error", error);
  return errors.length > 0 ? 1 : 0;
}

async function evaluate([text = "", ...files]: string[], flags: Flags & { step?: string }, io: Io): Promise<number> {
  const inputs = await loadOperationInputs(files, flags, io);
  const evaluated = await evalInOperation(inputs, stepOf(inputs, flags.step), text);
  if (evaluated.kind === "failed") requireWatched(inputs);
  return reportEvaluated(evaluated, io);
}

/** The nodes have states only if there are objects to run on. Nothing runs for a watched object that is gone. */
async function graph(files: string[], flags: Flags & GraphFlags, io: Io): Promise<number> {
  const inputs = await loadOperationInputs(files, flags, io);
  const isWatchedGone = inputs.watched?.length === 0;
  if (inputs.others.length > 0 && !isWatchedGone) {
    const operated = await operateAndReport(inputs, flags, io);
    return printDrawing(operated && stepsWithStates(operated), flags, io);
  }
  const setting = { composite: inputs.composition.operation?.watchedKind, schemaOf: inputs.schemas, isOperation: true };
  return printDrawing(stepsWithoutStates(inputs.composition, setting, flags, io), flags, io);
}

export const COMMANDS = { render, plan, eval: evaluate, graph };
