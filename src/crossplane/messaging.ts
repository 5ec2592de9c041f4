import type { Evaluated, Stalled, Verdict } from "../engine/outcome";
import { describe, describeAll } from "../graph/diagnostic";
import type { Plan } from "../graph/plan";
import type { Condition, StepResult } from "./messages";

const MAX_LISTED = 20;

/** One sentence for each node that waits. It holds no time and no order that could vary, so that it settles. */
export function waitingSentences(stalled: readonly Stalled[]): string[] {
  return stalled.map(({ name, wait, held }) => {
    const holding = held === 0 ? "" : held === 1 ? " (held)" : ` (${held} held)`;
    return `"${name}"${holding} waits for ${wait.awaited}.`;
  });
}

export function renderedCondition(waiting: readonly string[]): Condition {
  const base = { type: "ResourcesRendered", target: "compositeAndClaim" } as const;
  if (waiting.length === 0) return { ...base, status: "True", reason: "Rendered" };
  return { ...base, status: "False", reason: "Waiting", message: listed(waiting) };
}

export function conditionsOf(plan: Plan, { verdicts, conditions }: Evaluated, waiting: readonly string[]): Condition[] {
  return [
    renderedCondition(waiting),
    ...(plan.rules.length > 0 ? [validatedCondition(verdicts)] : []),
    ...conditions.map((condition): Condition => ({
      ...condition,
      message: condition.message || undefined,
      target: "compositeAndClaim",
    })),
  ];
}

export function validatedCondition(verdicts: readonly Verdict[]): Condition {
  const base = { type: "Validated", target: "compositeAndClaim" } as const;
  const failed = verdicts.flatMap((verdict) => (verdict.kind === "failed" ? verdict.diagnostic : []));
  if (failed.length > 0) return { ...base, status: "False", reason: "RuleFailed", message: describeAll(failed) };
  const waiting = new Set(
    verdicts.flatMap((verdict) =>
      verdict.kind === "waiting" ? `${verdict.rule} waits for ${verdict.wait.awaited}.` : [],
    ),
  );
  if (waiting.size > 0) return { ...base, status: "Unknown", reason: "Waiting", message: listed([...waiting]) };
  return { ...base, status: "True", reason: "RulesPassed" };
}

export function warningsOf(plan: Plan, { outcomes, warnings }: Evaluated): StepResult[] {
  const results = warnings
    .slice(0, MAX_LISTED)
    .map((diagnostic) =>
      warning(diagnostic.code === "type-mismatch" ? "LabelsDropped" : "ReadinessFailed", describe(diagnostic)),
    );
  if (plan.untyped.length > 0) {
    const kinds = plan.untyped.map(({ apiVersion, kind }) => `${kind} (${apiVersion})`).join(", ");
    results.push(
      warning(
        "SchemaMissing",
        `No schema was found for ${kinds}, so their fields are not checked and are read by JSON shape.`,
      ),
    );
  }
  const retained = new Set<string>();
  for (const outcome of outcomes.values()) if (outcome.kind === "retained") retained.add(`"${outcome.id}"`);
  if (retained.size > 0) {
    const message = `Resources of ${[...retained].join(", ")} are no longer wanted, but are held because lifecycle.deletePolicy is hold.`;
    results.push(warning("ResourcesHeld", message));
  }
  return results;
}

export function warning(reason: string, message: string): StepResult {
  return { severity: "warning", reason, message };
}

function listed(sentences: readonly string[]): string {
  const rest = sentences.length - MAX_LISTED;
  return [...sentences.slice(0, MAX_LISTED), ...(rest > 0 ? [`And ${rest} more.`] : [])].join(" ");
}
