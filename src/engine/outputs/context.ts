import { setOwn, type JsonDraft, type JsonObject } from "../../json";
import { RunFrame } from "../expressions/frame";
import { renderValue } from "../expressions/render-value";
import { checkDependencies } from "../nodes/dependencies";
import type { NodeResolver } from "../nodes/resolver";
import { Failed, isUnresolved } from "../unresolved";

/** The keys that the graph writes to the pipeline's context. A key whose value waits is left out. */
export function contextOf(resolver: NodeResolver): JsonObject | Failed {
  const context: JsonDraft = {};
  for (const [key, template] of resolver.plan.context) {
    const value = checkDependencies(resolver, template.dependencies) ?? renderValue(template, new RunFrame(resolver));
    if (value instanceof Failed) return value;
    if (value !== undefined && !isUnresolved(value)) setOwn(context, key, value);
  }
  return context;
}
