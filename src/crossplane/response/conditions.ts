import type { Evaluated, ValidationResult, WaitingNode } from "../../engine";
import { describe, describeAll, type Plan } from "../../graph";
import type { Condition, StepResult } from "../messages";

const MAX_LISTED = 20;
const MAX_NAMED = 100;

/**
 * One sentence for each thing that is awaited, naming the nodes that wait for it. Past the first few, nodes are only
 * named, and then only counted. It holds no time and no order that could vary, so that it settles.
 */
export function waitingSentences(stalled: readonly WaitingNode[]): string[] {
  const byCause = new Map<string, string[]>();
  for (const { name, wait, held } of stalled.slice(0, MAX_NAMED)) {
    const cause = byCause.size < MAX_LISTED || byCause.has(`for ${wait.awaited}`) ? `for ${wait.awaited}` : "too";
    const named = `"${name}"${held === 0 ? "" : held === 1 ? " (held)" : ` (${held} held)`}`;
    if (!byCause.get(cause)?.push(named)) byCause.set(cause, [named]);
  }
  const sentences = [...byCause].map(
    ([cause, names]) => `${names.join(", ")} ${names.length > 1 ? "wait" : "waits"} ${cause}.`,
  );
  return stalled.length > MAX_NAMED ? [...sentences, `And ${stalled.length - MAX_NAMED} more.`] : sentences;
}

export function renderedCondition(waiting: readonly string[]): Condition {
  const base = { type: "ResourcesRendered", target: "compositeAndClaim" } as const;
  if (waiting.length === 0) return { ...base, status: "True", reason: "Rendered" };
  return { ...base, status: "False", reason: "Waiting", message: waiting.join(" ") };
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

export function validatedCondition(verdicts: readonly ValidationResult[]): Condition {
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
