import { isHidden, masked, type FieldPattern } from "../../engine";
import { MASK } from "../../graph";
import { jsonEquals, type Json } from "../../json";
import type { FieldChange } from "./field-changes";
import type { SecretData } from "./secret-data";

/** The changes to one resource as a plan may show them. `fields` are those that the graph writes a secret to. */
export function maskedChanges(
  changes: readonly FieldChange[],
  fields: readonly FieldPattern[],
  data: SecretData,
): FieldChange[] {
  const all = changes.map((change) => maskedChange(change, fields, data));
  // The changes within one secret value have become alike.
  return all.filter((change, at) => at === 0 || JSON.stringify(change) !== JSON.stringify(all[at - 1]));
}

function maskedChange(change: FieldChange, fields: readonly FieldPattern[], data: SecretData): FieldChange {
  // The keys within a secret value are secret too.
  const depth = change.path.findIndex((_, at) => isHidden(fields, change.path.slice(0, at + 1))) + 1;
  const path = change.path.map((step) => (typeof step === "string" && data.isIn(step) ? MASK : step));
  if (depth > 0 && depth < path.length) return { path: path.slice(0, depth), before: MASK, after: MASK };

  const mask = (value: Json | undefined): Json | undefined =>
    value === undefined ? undefined : data.masked(masked(value, fields, change.path));
  const after = mask(change.after);
  if (change.before === undefined) return { path, before: undefined, after };
  // The old value may be a former secret, which no Secret holds any more: its field was renamed, or it was rotated.
  const mayBeFormerSecret = after === undefined ? fields.length > 0 : !jsonEquals(after, change.after);
  return { path, before: mayBeFormerSecret ? MASK : mask(change.before), after };
}
