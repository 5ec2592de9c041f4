import { textAt, type Json, type JsonObject } from "../json";

export const LABEL_OPERATORS = ["In", "NotIn", "Exists", "DoesNotExist"];

/** The `matchLabels` and `matchExpressions` of a Kubernetes label selector. */
export interface LabelSelector {
  readonly labels: ReadonlyMap<string, string>;
  readonly requirements: readonly Requirement[];
}

interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values: readonly Json[];
}

export function matchesSelector({ labels, requirements }: LabelSelector, object: JsonObject): boolean {
  const labelOf = (key: string): string | undefined => textAt(object, "metadata", "labels", key);
  for (const [key, value] of labels) if (labelOf(key) !== value) return false;
  return requirements.every((requirement) => meets(requirement, labelOf(requirement.key)));
}

function meets({ operator, values }: Requirement, label: string | undefined): boolean {
  switch (operator) {
    case "In":
      return label !== undefined && values.includes(label);
    case "NotIn":
      return label === undefined || !values.includes(label);
    case "Exists":
      return label !== undefined;
    default:
      return label === undefined;
  }
}
