import { embedText } from "../../cel";
import { excerpt, MASK, pathText, type Diagnostic, type TextPart, type Validation } from "../../graph";
import { RunFrame, type Local } from "../expressions/frame";
import { exclusionAmong } from "../nodes/inclusion";
import { checkDependencies } from "../nodes/readiness";
import type { NodeResolver } from "../nodes/resolver";
import type { ValidationResult } from "../outcome";
import type { Outcomes } from "../resources/outcomes";
import { concerning, matcherOf, selfOf } from "../resources/targets";
import { Excluded, Failed, isUnresolved, Waiting } from "../unresolved";

const MAX_MESSAGE = 1000;

/** The verdicts of the rules that have no target. A rule that passes or is skipped has none. */
export function checkInputs(run: NodeResolver): ValidationResult[] {
  return run.plan.rules.flatMap((rule) => (rule.target ? [] : (check(run, rule, []) ?? [])));
}

/** The verdicts of the rules with a target, on everything that is rendered. */
export function checkOutputs(run: NodeResolver, ledger: Outcomes): ValidationResult[] {
  return run.plan.rules.flatMap((rule): ValidationResult[] => {
    if (!rule.target || exclusionAmong(run, [...rule.target.needs, ...rule.test.needs])) return [];
    const matcher = matcherOf(run, rule.target);
    if (matcher instanceof Failed) return [verdictOn(rule, matcher)];
    run.budget.spend(4 * ledger.outcomes.size);
    return ledger.rendered().flatMap(([key, output]) => {
      const matches = matcher.matches(key, output);
      if (matches === false || matches instanceof Excluded) return [];
      const verdict = matches === true ? check(run, rule, [selfOf(output)]) : verdictOn(rule, matches);
      return verdict?.kind === "failed"
        ? { ...verdict, diagnostic: concerning(verdict.diagnostic, key, output) }
        : (verdict ?? []);
    });
  });
}

function check(run: NodeResolver, rule: Validation, locals: readonly Local[]): ValidationResult | undefined {
  const holds = checkDependencies(run, rule.test.needs) ?? new RunFrame(run, locals).test(rule.test);
  if (holds === true || holds instanceof Excluded) return undefined;
  run.budget.spend(64 + 8 * rule.message.length);
  const absent = holds instanceof Waiting ? unsetField(holds) : undefined;
  if (holds !== false && absent === undefined) return verdictOn(rule, holds);
  const text = rule.message.map((part) => messagePart(part, new RunFrame(run, locals))).join("");
  run.budget.spendOnOutput(text.length);
  const message = text.length > MAX_MESSAGE ? `${text.slice(0, MAX_MESSAGE).toWellFormed()}...` : text;
  const diagnostic: Diagnostic = {
    code: "rule-failed",
    place: rule.place,
    message,
    hint: absent && `(${absent} is not set.)`,
  };
  return { kind: "failed", fatal: rule.fatal, diagnostic };
}

/** Leaving a field out must neither pass a rule nor stall the graph, even when the rule reads it through a def. */
function unsetField(wait: Waiting): string | undefined {
  const { awaited, detail } = wait.detail.through ?? wait;
  return detail.absentFrom === undefined ? undefined : awaited;
}

function verdictOn({ fatal, place }: Validation, halt: Waiting | Failed): ValidationResult {
  // An error in a rule is a mistake in the graph, whatever the rule's severity.
  if (halt instanceof Failed) return { kind: "failed", fatal: true, diagnostic: halt.diagnostic };
  return { kind: "waiting", fatal, rule: pathText(place.path), wait: halt };
}

/** A part that cannot be evaluated is shown as written: the rule has failed all the same. */
function messagePart(part: TextPart, frame: RunFrame): string {
  if (typeof part === "string") return part;
  const text = frame.evaluate<string>(part, embedText);
  if (frame.sawSecret) return MASK;
  return isUnresolved(text) ? `\${${excerpt(part.source)}}` : text.slice(0, MAX_MESSAGE + 1);
}
