import { OPERATORS, type ValueTemplate } from "../../graph";
import { listAt, objectAt, textAt, valueAt, type Json, type JsonObject } from "../../json";
import type { NodeResolver } from "../nodes/resolver";
import { isUnresolved, type Unresolved } from "../unresolved";
import { RunFrame } from "./frame";
import { renderValue } from "./render-value";

/** The evaluated `metadata` of a ref or a target. */
export interface Selection {
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  /** Undefined when there is no selector. */
  readonly labels: ReadonlyMap<string, string> | undefined;
  readonly requirements: readonly Requirement[];
  readonly secret: boolean;
}

interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values: readonly Json[];
}

/** With `lenient`, a name or namespace that is not text counts as absent, as it does for function-kro's refs. */
export function selectionOf(run: NodeResolver, form: ValueTemplate, lenient = false): Selection | Unresolved {
  const frame = new RunFrame(run);
  const metadata = renderValue(form, frame);
  if (isUnresolved(metadata)) return metadata;
  const selector = objectAt(metadata, "selector");
  const labels = Object.entries(objectAt(selector, "matchLabels") ?? {}).map(
    ([key, value]) => [key, value ?? ""] as const,
  );
  const requirements = listAt(selector, "matchExpressions").map((requirement) => ({
    key: textAt(requirement, "key") ?? "",
    operator: textAt(requirement, "operator") ?? "",
    values: listAt(requirement, "values"),
  }));
  const texts = [
    ...(lenient ? [] : ["name", "namespace"]).map((key) => valueAt(metadata, key) ?? ""),
    ...labels.map(([, value]) => value),
    ...requirements.flatMap(({ values }) => values),
  ];
  if (texts.some((text) => typeof text !== "string")) return frame.fail(form.place, "Names and labels must be text.");
  if (requirements.some(({ operator }) => !OPERATORS.includes(operator))) {
    return frame.fail(form.place, `An operator must be one of: ${OPERATORS.join(", ")}.`);
  }
  return {
    name: textAt(metadata, "name"),
    namespace: textAt(metadata, "namespace") || undefined,
    labels: selector && new Map(labels as [string, string][]),
    requirements,
    secret: frame.sawSecret,
  };
}

/** What matching one object takes. */
export function matchingCost({ labels, requirements }: Selection): number {
  return requirements.reduce((sum, { values }) => sum + 4 + values.length, 4 * (labels?.size ?? 0));
}

export function matchesLabels({ labels, requirements }: Selection, object: JsonObject): boolean {
  const labelOf = (key: string): string | undefined => textAt(object, "metadata", "labels", key);
  for (const [key, value] of labels ?? []) if (labelOf(key) !== value) return false;
  return requirements.every(({ key, operator, values }) => {
    const value = labelOf(key);
    const holds = value !== undefined && (operator.endsWith("In") ? values.includes(value) : true);
    return holds === (operator === "In" || operator === "Exists");
  });
}
