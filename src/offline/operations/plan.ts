// What an Operation would do. It can only create and change.
import { masked } from "../../engine";
import { patched, type JsonObject } from "../../json";
import type { Kind } from "../../kube";
import { nameText, objectNameOf, type Action } from "../diff/actions";
import { yamlLines } from "../diff/change-text";
import { detailsOf, HEADINGS } from "../diff/diff-text";
import { wholeChanges } from "../diff/field-changes";
import { maskedChanges } from "../diff/masked-changes";
import type { SecretData } from "../diff/secret-data";
import { wrappedSecretFields } from "../diff/wrapped-secrets";
import { ranOtherFunctions } from "../pipeline/runner";
import { printable, type Paint } from "../report/findings";
import type { Operated } from "./run";

export function operationActions({ inputs, run, writes }: Operated, data: SecretData): Action[] {
  // Another function does not say where it has copied a Secret's data to.
  if (ranOtherFunctions(run)) data.add(writes.map(({ sent }) => sent));
  return writes.map(({ key, sent, live, stored, secretFields, hidesName }): Action => {
    const fields = [...secretFields, ...[live, sent].flatMap((one) => wrappedSecretFields(one?.spec, ["spec"]))];
    const subject = { key, shownKey: "", object: objectNameOf(sent, hidesName, data), ignored: [] };
    if (!live) {
      const resource = data.masked(masked(patched(sent, { apiVersion: null, kind: null }), fields, []));
      return { ...subject, kind: "create", resource };
    }
    const facts = inputs.kindFacts(sent as JsonObject & Kind);
    // The live object may have been given with no namespace.
    const found = wholeChanges(live, stored, facts).filter(({ path }) => path.join(".") !== "metadata.namespace");
    const changes = maskedChanges(found, fields, data);
    return changes.length > 0
      ? { ...subject, kind: "change", changes, liveVersion: undefined }
      : { ...subject, kind: "keep" };
  });
}

export function operationPlanText(
  { run }: Operated,
  actions: readonly Action[],
  data: SecretData,
  paint: Paint,
): string {
  const block = (heading: string, title: string, lines: readonly string[]): string =>
    `${heading} ${paint("bold", printable(title))}\n${lines.map((line) => `    ${line}\n`).join("")}\n`;
  const outputs = run.responses.flatMap(({ name, response: { output } }) => {
    if (!output) return [];
    return block(paint("cyan", "? output"), name, yamlLines(data.masked(output)));
  });
  const writes = actions.map((action) =>
    block(paint(...HEADINGS[action.kind]), nameText(action.object), detailsOf(action, paint)),
  );
  const count = (wanted: Action["kind"]): number => actions.filter(({ kind }) => kind === wanted).length;
  return [...outputs, ...writes, `Plan: ${count("create")} to create, ${count("change")} to change.\n`].join("");
}
