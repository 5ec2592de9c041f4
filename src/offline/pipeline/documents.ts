// What `crossplane render` prints.
import type { Response } from "../../crossplane";
import { merged, type JsonObject } from "../../json";
import { namespaceWarnings, withNested, type Reconciled } from "./reconcile";
import { unreadyKeys } from "./xr";

export interface RenderOptions {
  readonly includeFullXr?: boolean;
  readonly includeFullOperation?: boolean;
  readonly includeFunctionResults?: boolean;
  readonly includeContext?: boolean;
}

type Severity = Response["results"][number]["severity"];

const RENDER_API = "render.crossplane.io/v1beta1";

export function contextDocument(fields: JsonObject): JsonObject {
  return { apiVersion: RENDER_API, kind: "Context", fields };
}

export function resultDocument(severity: Severity, reason: string, message: string): JsonObject {
  return {
    apiVersion: RENDER_API,
    kind: "Result",
    severity: severity === "normal" ? "Normal" : "Warning",
    reason,
    message,
  };
}

/** The resources of nested XRs follow those of their parent. */
export function renderedDocuments(reconciled: Reconciled, options: RenderOptions): JsonObject[] {
  const { inputs, run, xr } = reconciled;
  return [
    options.includeFullXr ? merged(inputs.givenXr, xr) : xr,
    ...withNested(reconciled).flatMap(({ composed }) => [...composed.values()]),
    ...(options.includeFunctionResults ? withNested(reconciled).flatMap(resultsOf) : []),
    ...(options.includeContext ? [contextDocument(run.context)] : []),
  ];
}

function resultsOf(reconciled: Reconciled): JsonObject[] {
  const { inputs, run } = reconciled;
  return [
    resultDocument("normal", "SelectComposition", `Successfully selected composition: ${inputs.composition.name}`),
    ...run.responses.flatMap(({ name, response }) =>
      response.results.map(({ severity, reason = "ComposeResources", message }) =>
        resultDocument(severity, reason, `Pipeline step "${name}": ${message}`),
      ),
    ),
    ...namespaceWarnings(reconciled).map((message) => resultDocument("warning", "NamespaceOverridden", message)),
    ...unreadyKeys(run).map((key) =>
      resultDocument("normal", "ComposeResources", `Composed resource "${key}" is not yet ready`),
    ),
  ];
}
