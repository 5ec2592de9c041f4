import { groupBy, type Span } from "../../basics";
import { isHidden, type FieldPattern } from "../../engine";
import { excerpt, MASK, pathText } from "../../graph";
import { isJsonList, isJsonObject, type Json } from "../../json";
import { isUnknown, UNKNOWN, type Objection } from "../../judge";
import type { Finding } from "../report/findings";

/** What a message must not show of an object. */
export interface Hidden {
  readonly fields: readonly FieldPattern[];
  /** Masks the secrets that are known by their values. */
  readonly mask: (text: string) => string;
}

const NOTHING_HIDDEN: Hidden = { fields: [], mask: (text) => text };

const MAX_PER_OBJECT = 50;

/** One object's first objections. A mistake in each item of a long list would bury all others, and be slow to report. */
export function firstOf(objections: readonly Objection[]): readonly Objection[] {
  const [last, ...rest] = objections.slice(MAX_PER_OBJECT - 1);
  if (!last || rest.length === 0) return objections;
  return [...objections.slice(0, MAX_PER_OBJECT - 1), { ...last, notShown: rest.length }];
}

/** An objection as a finding. `subject` names the object, as in `Database "db"`. */
export function findingFor(subject: string, objection: Objection, span: Span, hidden = NOTHING_HIDDEN): Finding {
  const { code, path, value, detailed } = objection;
  const { fields, mask } = hidden;
  // The keys below a secret field are part of the secret.
  const steps = path.map((step, index) => {
    if (typeof step === "number") return step;
    return isHidden(fields, path.slice(0, index)) ? MASK : mask(step.replaceAll(UNKNOWN, "${...}"));
  });
  const touchesSecret = (field: FieldPattern): boolean =>
    isHidden([field.slice(0, detailed?.about.length)], detailed?.about ?? []);
  const cause = detailed && !fields.some(touchesSecret) ? mask(detailed.cause) : objection.cause;
  const isSecret = isHidden(fields, path) || (value !== undefined && mask(String(value)) !== String(value));
  const shown = isSecret || value === undefined ? undefined : valueText(value, code === "wrong-type");
  const message = `${mask(subject)}: ${pathText(steps) || "the object"} ${cause}${shown ? `, but it is ${shown}` : ""}.`;
  const hint = sentences(isSecret ? undefined : objection.hint, notShownText(objection.notShown));
  return { severity: "warning", code, span, message, hint };
}

const sentences = (...parts: (string | undefined)[]): string | undefined =>
  parts.filter(Boolean).join(" ") || undefined;

const notShownText = (count = 0): string | undefined =>
  count > 0 ? `Further findings that are not shown: ${count}.` : undefined;

function valueText(value: Json, isTypeWrong: boolean): string | undefined {
  if (isJsonList(value)) return isTypeWrong ? "a list" : undefined;
  if (isJsonObject(value)) return isTypeWrong ? "a map" : undefined;
  if (isUnknown(value)) return isTypeWrong ? "text" : undefined;
  return excerpt(JSON.stringify(value));
}

/** The items of a collection share their mistakes, so each place in a file is reported once for each cause. */
export function oncePerPlace(found: readonly { finding: Finding; objection: Objection }[]): Finding[] {
  const groups = groupBy(found, ({ finding: { span }, objection: { cause, path } }) =>
    JSON.stringify([span.source.name, span.start, cause, path.findLast((step) => typeof step === "string")]),
  );
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (!first || others.length === 0) return first?.finding ?? [];
    const more = `The same holds ${others.length === 1 ? "once more" : `${others.length} more times`}.`;
    const notShown = others.reduce((sum, { objection }) => sum + (objection.notShown ?? 0), 0);
    return { ...first.finding, hint: sentences(first.finding.hint, more, notShownText(notShown)) };
  });
}
