import { embedText } from "../cel/write";
import { excerpt, MASK, pathText, type Diagnostic } from "../graph/diagnostic";
import type { Rule, TextPart } from "../graph/plan";
import { RunFrame, type Local } from "./frame";
import { Excluded, Failed, isHalt, Waiting } from "./halt";
import { exclusionAmong } from "./inclusion";
import type { Ledger } from "./ledger";
import type { Verdict } from "./outcome";
import { gate } from "./readiness";
import type { Run } from "./run";
import { concerning, matcherOf, selfOf } from "./targets";

const MAX_MESSAGE = 1000;

/** The verdicts of the rules that have no target. A rule that passes or is skipped has none. */
export function checkInputs(run: Run): Verdict[] {
  return run.plan.rules.flatMap((rule) => (rule.target ? [] : (check(run, rule, []) ?? [])));
}

/** The verdicts of the rules with a target, on everything that is rendered. */
export function checkOutputs(run: Run, ledger: Ledger): Verdict[] {
  return run.plan.rules.flatMap((rule): Verdict[] => {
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

function check(run: Run, rule: Rule, locals: readonly Local[]): Verdict | undefined {
  const holds = gate(run, rule.test.needs) ?? new RunFrame(run, locals).test(rule.test);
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

function verdictOn({ fatal, place }: Rule, halt: Waiting | Failed): Verdict {
  // An error in a rule is a mistake in the graph, whatever the rule's severity.
  if (halt instanceof Failed) return { kind: "failed", fatal: true, diagnostic: halt.diagnostic };
  return { kind: "waiting", fatal, rule: pathText(place.path), wait: halt };
}

/** A part that cannot be evaluated is shown as written: the rule has failed all the same. */
function messagePart(part: TextPart, frame: RunFrame): string {
  if (typeof part === "string") return part;
  const text = frame.evaluate<string>(part, embedText);
  if (frame.sawSecret) return MASK;
  return isHalt(text) ? `\${${excerpt(part.source)}}` : text.slice(0, MAX_MESSAGE + 1);
}
