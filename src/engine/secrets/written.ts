// Which fields of a resource the graph writes secrets to, going by its text alone.
import type { Budget } from "../../cel";
import {
  expressionsIn,
  isInside,
  type Expression,
  type Patch,
  type TemplateNode,
  type ValueTemplate,
} from "../../graph";
import type { JsonObject } from "../../json";
import type { Kind } from "../../kube";
import { COST } from "../costs";
import { exposes, readsOf } from "./exposure";
import { fieldsFilledBy, isHidden, type FieldPattern } from "./fields";

type IsSecret = (expression: Expression) => boolean;

const KEY_ANNOTATION = ["metadata", "annotations", "crossplane.io/composition-resource-name"];
const NAME = ["metadata", "name"];
const EXTERNAL_NAME = ["metadata", "annotations", "crossplane.io/external-name"];

export function writtenByTemplate({ body, key, use }: TemplateNode, isSecret: IsSecret): FieldPattern[] {
  const fields = fieldsFilledBy(expressionsIn(body).filter(isSecret), body);
  const partsOfKey = expressionsIn(key).concat(use?.computedPrefix ?? []);
  // The name is made from `generateName`, and Crossplane records the key and the name in annotations.
  if (isHidden(fields, ["metadata", "generateName"])) fields.push(NAME);
  if (isHidden(fields, NAME)) fields.push(EXTERNAL_NAME, KEY_ANNOTATION);
  else if (partsOfKey.some(isSecret)) fields.push(KEY_ANNOTATION);
  return fields;
}

/** `before` are the resource's secret fields so far. A patch can copy those, through `self` or `each`. */
export function writtenByPatch(
  { body, set }: Patch,
  before: readonly FieldPattern[],
  isSecret: IsSecret,
  budget: Budget,
): FieldPattern[] {
  const writesSecret = (expression: Expression, each: FieldPattern = []): boolean => {
    budget.spend(COST.inspectedVariable);
    if (isSecret(expression)) return true;
    if (before.length === 0) return false;
    return readsOf(expression).some(({ root, path, isTest }) => {
      const start = root === "each" ? each.map((step) => step ?? null) : [];
      return (root === "self" || root === "each") && exposes({ path: [...start, ...path], isTest }, before, budget);
    });
  };
  const inBody = expressionsIn(body).filter((expression) => writesSecret(expression));
  const fields = body ? fieldsFilledBy(inBody, body) : [];
  for (const { path, value } of set) {
    const field = path.map((step) => (step.kind === "key" ? step.key : undefined));
    if (expressionsIn(value).some((expression) => writesSecret(expression, field))) fields.push(field);
  }
  return fields;
}

/** Whether a patch can reach resources of this kind. `id` is that of their template, and an earlier step's have none. */
export function mayReach({ target, exemptIds, use }: Patch, type: Kind | JsonObject, id: string | undefined): boolean {
  if (use && !isInside(use, id)) return false;
  if (id !== undefined && exemptIds.has(id)) return false;
  if (target.ids && !target.ids.has(id ?? "")) return false;
  return mayBe(target.apiVersion, type.apiVersion) && mayBe(target.kind, type.kind);
}

/** False only if the graph spells out another value. */
function mayBe(written: ValueTemplate | undefined, value: unknown): boolean {
  return written?.kind !== "literal" || written.value === value;
}
