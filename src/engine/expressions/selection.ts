import type { ValueTemplate } from "../../graph";
import { listAt, objectAt, textAt, valueAt } from "../../json";
import { LABEL_OPERATORS, type LabelSelector } from "../../kube";
import { COST } from "../costs";
import { isUnresolved, type Unresolved } from "../unresolved";
import { RunFrame, type Environment } from "./frame";
import { renderValue } from "./render-value";

/** The evaluated `metadata` of a ref or a target. */
export interface Selection {
  readonly name: string | undefined;
  readonly namespace: string | undefined;
  readonly selector: LabelSelector | undefined;
  /** Some of it was read from a secret. */
  readonly secret: boolean;
}

/** With `lenient`, a name or namespace that is not text counts as absent, as it does for function-kro's refs. */
export function selectionOf(
  environment: Environment,
  template: ValueTemplate,
  { lenient = false } = {},
): Selection | Unresolved {
  const frame = new RunFrame(environment);
  const metadata = renderValue(template, frame);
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
  if (texts.some((text) => typeof text !== "string")) {
    return frame.fail(template.place, "Names and labels must be text.");
  }
  if (requirements.some(({ operator }) => !LABEL_OPERATORS.includes(operator))) {
    return frame.fail(template.place, `An operator must be one of: ${LABEL_OPERATORS.join(", ")}.`);
  }
  return {
    name: textAt(metadata, "name"),
    namespace: textAt(metadata, "namespace") || undefined,
    selector: selector && { labels: new Map(labels as [string, string][]), requirements },
    secret: frame.sawSecret,
  };
}

/** What it costs to match one object against a selector. */
export function matchingCost(selector: LabelSelector | undefined): number {
  if (selector === undefined) return 0;
  const ofLabels = COST.labelMatch * selector.labels.size;
  return selector.requirements.reduce((sum, { values }) => sum + COST.labelMatch + values.length, ofLabels);
}
