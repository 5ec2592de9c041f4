// Finds what is legal in a graph, but is seldom what its author meant.
import { didYouMean, reachable } from "../../basics";
import { objectAt, type JsonObject } from "../../json";
import type { Kind } from "../../kube";
import { shapeOfKind, type Shape } from "../../schema";
import { within } from "../diagnostic";
import { readGraph } from "../input/read";
import { isDef, type Plan, type ValueTemplate } from "../plan";
import { changingKeys } from "./changing-keys";
import { lateProtections, unorderedDeletions } from "./deletion";
import { failingCalls } from "./function-calls";
import { mistakesInImports } from "./imports";
import { marshalledOptionals } from "./marshalling";
import { missingInputs } from "./missing-inputs";
import { unguardedFields } from "./optional-fields";
import { outerExpressions } from "./plan-expressions";
import { skippedTargets } from "./skipped-targets";
import { mistakesInText } from "./text";
import type { LintWarning } from "./warning";

export type { LintWarning };

export interface Surroundings {
  /** The XR's kind and schema, if those are known. */
  readonly composite: { kind: Kind; schema: JsonObject } | undefined;
  /** Where the graph runs. Only the steps of this function count as first or later. A `module` is checked with no use. */
  readonly role: "first-step" | "later-step" | "krm-function" | "module";
}

/** `written` is the graph that the plan was compiled from. */
export function lint(plan: Plan, written: JsonObject, { composite, role }: Surroundings): LintWarning[] {
  const status = composite && shapeOfKind(composite.kind, composite.schema, "schema").child("status");
  return [
    ...unguardedFields(plan, composite?.schema),
    ...failingCalls(plan),
    ...marshalledOptionals(plan, composite?.schema),
    ...mistakesInText(plan),
    ...unusedDefs(plan),
    ...mistakesInImports(readGraph(written)),
    ...missingInputs(plan),
    ...skippedTargets(plan),
    ...(plan.runsIn === "composition" ? riskyDeletions(plan, role) : []),
    ...(status && plan.status ? undeclaredStatus(plan.status, status) : []),
  ];
}

function riskyDeletions(plan: Plan, role: Surroundings["role"]): LintWarning[] {
  return [
    ...unorderedDeletions(plan),
    ...(role === "krm-function" || role === "module" ? [] : changingKeys(plan)),
    ...(role === "later-step" ? lateProtections(plan) : []),
  ];
}

function unusedDefs(plan: Plan): LintWarning[] {
  // A module's outputs are there for any use, whether this one reads them or not.
  const readers = plan.nodes.filter((node) => !isDef(node) || node.role);
  const roots = [
    ...[...readers, ...outerExpressions(plan)].flatMap(({ dependencies }) => dependencies),
    ...readers.flatMap((node) => (node.kind === "template" ? node.dependsOn : [])),
  ];
  const used = reachable(roots, (index) => plan.nodes[index]?.dependencies ?? []);
  const usedIds = new Set([...used].map((index) => plan.nodes[index]?.id));
  return plan.nodes.flatMap((node): LintWarning[] => {
    const isWhole = node.label === node.id;
    if (!isDef(node) || node.role || used.has(node.index)) return [];
    // A def of which nothing is used gets one warning as a whole. Otherwise each unused field gets its own.
    const isReported = usedIds.has(node.id) ? !isWhole : isWhole;
    if (!isReported) return [];
    const field = node.label.slice(node.id.length + 1);
    const place = isWhole ? within(node.place, "id") : { ...within(node.place, "def", field), inKey: true };
    return [{ code: "unused-def", place, message: `No resource or output uses "${node.label}".` }];
  });
}

function undeclaredStatus(template: ValueTemplate, shape: Shape): LintWarning[] {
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
