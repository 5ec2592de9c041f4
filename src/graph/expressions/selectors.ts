import { didYouMean } from "../../basics";
import { listAt, textAt, type JsonObject } from "../../json";
import { LABEL_OPERATORS } from "../../kube";
import { Shape } from "../../schema";
import { within, type Place } from "../diagnostic";
import type { ValueTemplate } from "../plan";
import { asIdentity, type Scope } from "./scope";
import { compileValue } from "./value-templates";

const TEXT = { type: "string" };
const objectWith = (properties: JsonObject): JsonObject => ({ type: "object", properties });

const SELECTOR = new Shape(
  objectWith({
    name: TEXT,
    namespace: TEXT,
    selector: objectWith({
      matchLabels: { type: "object", additionalProperties: TEXT },
      matchExpressions: {
        type: "array",
        items: objectWith({ key: TEXT, operator: TEXT, values: { type: "array", items: TEXT } }),
      },
    }),
  }),
  { path: "metadata" },
);

/** The `name`, `namespace` and `selector` by which a ref or a target picks objects. */
export function compileSelector(scope: Scope, metadata: JsonObject, place: Place): ValueTemplate {
  listAt(metadata, "selector", "matchExpressions").forEach((requirement, index) => {
    const operator = textAt(requirement, "operator") ?? "";
    if (LABEL_OPERATORS.includes(operator) || operator.includes("${")) return;
    scope.compilation.report({
      code: "wrong-shape",
      place: within(place, "selector", "matchExpressions", index, "operator"),
      message: `This must be one of: ${LABEL_OPERATORS.join(", ")}.`,
      hint: didYouMean(operator, LABEL_OPERATORS),
    });
  });
  return compileValue(asIdentity(scope), metadata, place, SELECTOR);
}
