// Which fields of an object a graph fills from the cluster, and not from the XR or from its own text.
import { reachable } from "../../basics";
import { fieldsFilledBy, isHidden, type FieldPattern } from "../../engine";
import {
  expressionsIn,
  expressionsInLists,
  isDef,
  valueExpressions,
  type Expression,
  type Plan,
  type TemplateNode,
  type ValueTemplate,
  type VariableRef,
} from "../../graph";
import { isJsonList, isJsonObject, type Json, type Path } from "../../json";
import { UNKNOWN } from "../../judge";
import { patchesReaching, type PlannedStep } from "./targets";

/** Tells whether a variable is one of those that are looked for. */
export type Source = (variable: VariableRef, plan: Plan) => boolean;

const nodeKindOf = (variable: VariableRef, plan: Plan): string | undefined =>
  "index" in variable ? plan.nodes[variable.index]?.kind : undefined;

/** What `--simulate` makes up, and what an earlier step may have passed on from it. */
export const composedResources: Source = (variable, plan) =>
  nodeKindOf(variable, plan) === "template" ||
  ["connection-details", "composite", "observed", "desired", "context"].includes(variable.kind);

/** What an earlier step may have passed on. The engine follows a secret only within one step. */
export const earlierSteps: Source = ({ kind }) => ["composite", "desired", "context"].includes(kind);

export const anyObject: Source = (variable, plan) =>
  composedResources(variable, plan) || nodeKindOf(variable, plan) === "ref";

/** The fields of a value that read a source in any branch, even through defs and modules. */
export function fieldsReading(source: Source, template: ValueTemplate, plan: Plan, localsDo = false): FieldPattern[] {
  const reading = expressionsIn(template).filter(
    (expression) =>
      reads(source, [expression], plan) || (localsDo && expression.reads.some(({ kind }) => kind === "local")),
  );
  return fieldsFilledBy(reading, template);
}

/** The same for the resources of a node of the first of these steps, with their patches. */
export function resourceFieldsReading(
  source: Source,
  node: TemplateNode,
  steps: readonly PlannedStep[],
): FieldPattern[] {
  const { plan } = steps[0] as PlannedStep;
  const fields = fieldsReading(source, node.body, plan, reads(source, expressionsInLists(node.forEach), plan));
  for (const { plan, patch } of patchesReaching(node, steps)) {
    // A patch's `self` holds all the fields that were found so far.
    const selfDoes = fields.length > 0;
    if (patch.body) fields.push(...fieldsReading(source, patch.body, plan, selfDoes));
    for (const { path, value } of patch.set) {
      const prefix = path.map((step) => (step.kind === "key" ? step.key : undefined));
      fields.push(...fieldsReading(source, value, plan, selfDoes).map((field) => [...prefix, ...field]));
    }
  }
  return fields;
}

function reads(source: Source, expressions: readonly Expression[], plan: Plan): boolean {
  const all = reachable(expressions, (expression) =>
    // `runtime.optional` of a module reads defs, which are not among the dependencies.
    expression.reads.flatMap((variable) => {
      const node = "index" in variable ? plan.nodes[variable.index] : undefined;
      return isDef(node) ? valueExpressions(node) : [];
    }),
  );
  return [...all].some((expression) => expression.reads.some((variable) => source(variable, plan)));
}

export function withUnknown(value: Json, fields: readonly FieldPattern[], path: Path = []): Json {
  if (isHidden(fields, path)) return UNKNOWN;
  if (isJsonList(value)) return value.map((item, index) => withUnknown(item, fields, [...path, index]));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, entry]) => [key, withUnknown(entry, fields, [...path, key])]),
  );
}
