import { Writable } from "node:stream";
import { groupBy } from "../../basics";
import { MASK, pathText } from "../../graph";
import { listAt, textAt, type Json } from "../../json";
import { composedManagers, nameOf, ownershipOf } from "../../kube";
import {
  actionsOf,
  printable,
  SecretData,
  type Action,
  type FieldChange,
  type Paint,
  type ReconcileInputs,
} from "../../offline";
import { yamlText } from "../../yaml";
import type { ReconcileFlags } from "../flags/offline";
import { loadReconcileInputs } from "../inputs";
import type { Io } from "../io";
import { reconcileAndReport, reportWaiting } from "../reconciling";
import { counted, paintFor, say } from "../terminal";

/** Deletions come last, next to the summary, where they cannot scroll away. */
const HEADINGS = {
  create: ["green", "+ create"],
  change: ["yellow", "~ change"],
  hold: ["cyan", "= hold"],
  delete: ["red", "- DELETE"],
} as const;

export async function plan(
  args: string[],
  flags: ReconcileFlags & { failOnDelete?: boolean },
  io: Io,
): Promise<number> {
  const inputs = await loadReconcileInputs(args, flags, io);
  const maskingIo = withSecretsMasked(io, new SecretData(inputs));
  const reconciled = reconcileAndReport(inputs, flags, maskingIo);
  if (!reconciled) return 1;
  warnOfMissingInput(inputs, io);
  reportWaiting(reconciled, maskingIo);
  const actions = actionsOf(reconciled);
  const paint = paintFor(io.stdout, io.env);
  const byKind = groupBy<Action, string>(actions, ({ kind }) => kind);
  const actionsTo = (kind: string): Action[] => byKind.get(kind) ?? [];
  for (const [kind, [colour, heading]] of Object.entries(HEADINGS)) {
    for (const action of actionsTo(kind)) {
      const lines = detailsOf(action, paint).map((line) => `    ${line}\n`);
      io.stdout.write(`${paint(colour, heading)} ${paint("bold", printable(action.title))}\n${lines.join("")}\n`);
    }
  }
  const counts = Object.keys(HEADINGS).map((kind) => `${actionsTo(kind).length} to ${kind}`);
  io.stdout.write(`Plan: ${counts.join(", ")}, ${actionsTo("keep").length} unchanged.\n`);
  if (!flags.failOnDelete || actionsTo("delete").length === 0) return 0;
  say(io, "error", `${counted(actionsTo("delete").length, "resource")} would be deleted.`);
  return 1;
}

/** Warnings and errors end up in the same pull request as the plan. Each is written in one piece. */
function withSecretsMasked(io: Io, data: SecretData): Io {
  const stderr = new Writable({
    write(message: Buffer, _encoding, done) {
      io.stderr.write(data.maskedWithin(message.toString()));
      done();
    },
  });
  return { ...io, stderr: Object.assign(stderr, { isTTY: "isTTY" in io.stderr && io.stderr.isTTY }) };
}

function detailsOf(action: Action, paint: Paint): string[] {
  if (action.kind === "change") return action.changes.map((change) => changeText(change, paint));
  if (action.kind === "create") return yamlText(action.resource).replaceAll(`'${MASK}'`, MASK).split("\n").slice(0, -1);
  return action.kind === "keep" ? [] : [printable(`because ${action.why}`)];
}

function changeText({ path, before, after }: FieldChange, paint: Paint): string {
  const field = printable(pathText(path));
  const from = shown(before);
  const to = shown(after);
  if (before === undefined) return paint("green", `+ ${field}: ${to}`);
  return after === undefined ? paint("red", `- ${field}: ${from}`) : paint("yellow", `~ ${field}: ${from} -> ${to}`);
}

function shown(value: Json | undefined): string {
  return printable(JSON.stringify(value) ?? "").replaceAll(`"${MASK}"`, MASK);
}

/** The plan cannot show the deletion of a resource, or the removal of a field, that the input does not tell it of. */
function warnOfMissingInput({ xr, live }: ReconcileInputs, io: Io): void {
  const objects = [...live.values()].map(({ resource }) => resource);
  const given = new Set(objects.map((object) => `${object.kind} ${nameOf(object)}`));
  const listed = [...listAt(xr, "spec", "crossplane", "resourceRefs"), ...listAt(xr, "spec", "resourceRefs")];
  // Only their kinds are shown, since a name may have come from a secret.
  const absent = listed
    .filter((ref) => !given.has(`${textAt(ref, "kind")} ${textAt(ref, "name")}`))
    .map((ref) => textAt(ref, "kind"));
  if (absent.length > 0) {
    const kinds = [...new Set(absent)].join(", ");
    say(
      io,
      "warning",
      `The XR lists ${counted(absent.length, "resource")} that the input lacks (${kinds}), so a deletion may go unseen.`,
    );
  }
  const managers = composedManagers(xr);
  if (objects.some((object) => !ownershipOf(object, managers))) {
    say(io, "note", "Fields that would be removed show only with kubectl get --show-managed-fields.");
  }
}
