import { expressionsIn, throughDefs, type Dependencies } from "../../graph";
import { setOwn, type JsonDraft, type JsonObject } from "../../json";
import { RunFrame } from "../expressions/frame";
import { renderValue } from "../expressions/render-value";
import { checkDependencies } from "../nodes/dependencies";
import type { NodeResolver } from "../nodes/resolver";
import type { Evaluated } from "../outcome";
import { Failed, isUnresolved, Waiting } from "../unresolved";

/** The keys that the graph writes to the pipeline's context. A key whose value waits is left out. */
export function contextOf(resolver: NodeResolver): Pick<Evaluated, "context" | "contextAwaitsResource"> | Failed {
  const context: JsonDraft = {};
  let contextAwaitsResource = false;
  for (const [key, template] of resolver.plan.context) {
    const value = checkDependencies(resolver, template.dependencies) ?? renderValue(template, new RunFrame(resolver));
    if (value instanceof Failed) return value;
    if (value !== undefined && !isUnresolved(value)) setOwn(context, key, value);
    if (value instanceof Waiting) contextAwaitsResource ||= readsTemplate(resolver, template.dependencies);
  }
  return { context, contextAwaitsResource };
}

/** The keys that may hold a secret once `written` is in the context. A later step must keep them out of its `output`. */
export function secretKeysOf({ plan, snapshot, readBack }: NodeResolver, written: JsonObject): string[] {
  const kept = [...(snapshot.secretContext ?? [])].filter((key) => !Object.hasOwn(written, key));
  const added = Object.keys(written).filter((key) => expressionsIn(plan.context.get(key)).some(readBack.mayGiveSecret));
  return [...kept, ...added].sort();
}

function readsTemplate(resolver: NodeResolver, dependencies: Dependencies): boolean {
  return throughDefs(resolver.plan, dependencies, resolver.budget).some(
    (index) => resolver.node(index).kind === "template",
  );
}
