// Plans a fleet from any source, prints the report and decides the exit code.
import {
  brokenGates,
  fleetJson,
  fleetMarkdown,
  fleetText,
  hasFailed,
  planFleet,
  type FleetEntry,
  type FleetOptions,
  type FleetSource,
  type Gates,
} from "../offline";
import type { ReconcileFlags } from "./flags/offline";
import type { Io } from "./io";
import { counted, paintFor, progressLine, say } from "./terminal";

export interface PlanFlags extends ReconcileFlags, Gates {
  readonly format: "text" | "markdown" | "json";
  readonly against?: string;
}

export interface Fleet extends Pick<FleetOptions, "context" | "concurrency" | "startFrom"> {
  readonly entries: Iterable<FleetEntry> | AsyncIterable<FleetEntry>;
  readonly source: FleetSource;
  /** How many entries there are, if that is known. */
  readonly total?: number;
}

export async function reportFleet(
  { entries, source, total, ...options }: Fleet,
  flags: PlanFlags,
  io: Io,
): Promise<number> {
  const { server, functions, strict } = flags;
  const showProgress = progressLine(io);
  const onProgress = (done: number): void =>
    showProgress(`Planned ${total === undefined ? counted(done, "XR") : `${done} of ${counted(total, "XR")}`}`);
  const plans = await planFleet(entries, source, { ...options, server, functions, strict, onProgress }).finally(() =>
    showProgress(""),
  );
  const planned = plans.flatMap((plan) => (plan.kind === "planned" ? plan : []));
  const gates = brokenGates(
    planned.flatMap(({ actions }) => actions),
    planned.flatMap(({ own }) => own ?? []),
    flags,
  );
  const reports = {
    text: () => fleetText(plans, paintFor(io.stdout, io.env)),
    markdown: () => fleetMarkdown(plans),
    json: () => fleetJson(plans, gates),
  };
  io.stdout.write(reports[flags.format]());
  const failed = plans.filter(hasFailed).length;
  const errors = [...(failed > 0 ? [`${counted(failed, "XR")} failed.`] : []), ...gates];
  for (const error of errors) say(io, "error", error);
  return errors.length > 0 ? 1 : 0;
}
