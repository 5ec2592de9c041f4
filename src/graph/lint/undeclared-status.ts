import { didYouMean } from "../../basics";
import { objectAt } from "../../json";
import type { Shape } from "../../schema";
import { within } from "../diagnostic";
import type { ValueTemplate } from "../plan";
import type { LintWarning } from "./warning";

/** Warns of each field that `status` writes and the XRD lacks. */
export function undeclaredStatus(template: ValueTemplate, shape: Shape): LintWarning[] {
  if (template.kind === "list") return template.items.flatMap((item) => undeclaredStatus(item, shape.element));
  const { place } = template;
  const literal = template.kind === "literal" ? Object.entries(objectAt(template.value) ?? {}) : [];
  const entries =
    template.kind === "map"
      ? template.entries
      : literal.map(([key, value]) => ({ key, value: { ...template, value, place: within(place, key) } }));
  return entries.flatMap(({ key, value }): LintWarning[] => {
    if (typeof key !== "string") return [];
    const child = shape.child(key);
    if (child) return undeclaredStatus(value, child);
    const message = `The XRD's status has no field "${key}" here, so the API server will not store it.`;
    const hint = didYouMean(key, shape.propertyNames()) ?? "Add it to the XRD.";
    return [{ code: "undeclared-status", place: { ...value.place, inKey: true }, message, hint }];
  });
}
