// Finds what is legal in a graph, but is seldom what its author meant.
import type { JsonObject } from "../../json";
import type { Kind } from "../../kube";
import { shapeOfKind } from "../../schema";
import { readGraph } from "../input/read";
import type { Plan } from "../plan";
import { changingKeys } from "./changing-keys";
import { lateProtections, unorderedDeletions } from "./deletion";
import { failingCalls } from "./function-calls";
import { mistakesInImports } from "./imports";
import { marshalledOptionals } from "./marshalling";
import { missingInputs } from "./missing-inputs";
import { unguardedFields } from "./optional-fields";
import { skippedTargets } from "./skipped-targets";
import { mistakesInText } from "./text";
import { undeclaredStatus } from "./undeclared-status";
import { unusedDefs } from "./unused-defs";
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
