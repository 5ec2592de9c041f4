import { groupBy } from "../../basics";
import type { Evaluated, ValidationResult, WaitingNode } from "../../engine";
import { describeAll, type Plan } from "../../graph";
import type { Condition } from "../messages";

const MAX_LISTED = 20;
const MAX_NAMED = 100;

/**
 * One sentence for each thing that is awaited, naming the nodes that wait for it. Past the first few causes, nodes are only
 * named, and then only counted. The text holds nothing that varies between reconciles, or the XR would be rewritten each time.
 */
export function waitingSentences(waiting: readonly WaitingNode[]): string[] {
  const named = waiting.slice(0, MAX_NAMED);
  const listedCauses = new Set([...new Set(named.map(({ wait }) => wait.awaited))].slice(0, MAX_LISTED));
  const byCause = groupBy(named, ({ wait }) => (listedCauses.has(wait.awaited) ? `for ${wait.awaited}` : "too"));
  const sentences = [...byCause].map(
    ([cause, nodes]) => `${nodes.map(nameWithHeld).join(", ")} ${nodes.length > 1 ? "wait" : "waits"} ${cause}.`,
  );
  return waiting.length > MAX_NAMED ? [...sentences, `And ${waiting.length - MAX_NAMED} more.`] : sentences;
}

function nameWithHeld({ name, held }: WaitingNode): string {
  if (held === 0) return `"${name}"`;
  return held === 1 ? `"${name}" (held)` : `"${name}" (${held} held)`;
}

export function renderedCondition(waiting: readonly string[]): Condition {
  const base = { type: "ResourcesRendered", target: "compositeAndClaim" } as const;
  if (waiting.length === 0) return { ...base, status: "True", reason: "Rendered" };
  return { ...base, status: "False", reason: "Waiting", message: waiting.join(" ") };
}

export function conditionsOf(
  plan: Plan,
  { validationResults, conditions }: Evaluated,
  waiting: readonly string[],
): Condition[] {
  return [
    renderedCondition(waiting),
    ...(plan.validations.length + validationResults.length > 0 ? [validatedCondition(validationResults)] : []),
    ...conditions.map((condition): Condition => ({
      ...condition,
      message: condition.message || undefined,
      target: "compositeAndClaim",
    })),
  ];
}

export function validatedCondition(validationResults: readonly ValidationResult[]): Condition {
  const base = { type: "Validated", target: "compositeAndClaim" } as const;
  const failed = validationResults.flatMap((result) => (result.kind === "failed" ? result.diagnostic : []));
  if (failed.length > 0) return { ...base, status: "False", reason: "RuleFailed", message: describeAll(failed) };
  const waiting = new Set(
    validationResults.flatMap((result) =>
      result.kind === "waiting" ? `${result.name} waits for ${result.wait.awaited}.` : [],
    ),
  );
  if (waiting.size > 0) return { ...base, status: "Unknown", reason: "Waiting", message: listed([...waiting]) };
  return { ...base, status: "True", reason: "RulesPassed" };
}

function listed(sentences: readonly string[]): string {
  const rest = sentences.length - MAX_LISTED;
  return [...sentences.slice(0, MAX_LISTED), ...(rest > 0 ? [`And ${rest} more.`] : [])].join(" ");
}
