import type { Evaluated } from "../../engine";
import { describeAll, type Diagnostic, type Plan } from "../../graph";
import { listAt } from "../../json";
import type { Call } from "../call";
import { writtenContext } from "../context";
import type { Condition, Request, Response, State, StepResult } from "../messages";
import type { Decision } from "../plans/decide";
import type { RequirementTracker } from "../plans/requirements";
import {
  conditionsOf,
  renderedCondition,
  validatedCondition,
  waitingSentences,
  warning,
  warningsOf,
} from "./conditions";
import { desiredState, dispositionOf, unchangedState } from "./desired";

/** Crossplane reconciles again after this long, which is how a change to a ref is noticed. */
const TTL_SECONDS = 60;

export function responseTo(call: Call, decision: Decision): Response {
  const { asking } = decision;
  switch (decision.kind) {
    case "evaluated":
      return evaluatedResponse(call, asking, decision.plan, decision.evaluation);
    case "fetching":
      return unchangedResponse(call, asking, "The schemas are being fetched.", []);
    case "failed":
      return failedResponse(call, asking, decision.diagnostics);
  }
}

/** Crossplane applies nothing of a fatal response, and ends the loop. */
export function fatalResponse(request: Request, message: string, conditions: readonly Condition[] = []): Response {
  const results: StepResult[] = [{ severity: "fatal", message }];
  return {
    tag: request.tag,
    ttlSeconds: TTL_SECONDS,
    desired: { composite: undefined, resources: new Map() },
    results,
    context: undefined,
    conditions,
  };
}

function failedResponse(call: Call, asking: RequirementTracker, diagnostics: readonly Diagnostic[]): Response {
  const message = describeAll(diagnostics);
  // What is still to come may cure the failure, or add to it, but a runaway would only run again in each round.
  const isRunaway = diagnostics.some(({ code }) => code === "budget-exceeded" || code === "graph-too-large");
  if (!asking.isAnswered && !isRunaway) {
    return unchangedResponse(call, asking, message, [warning("GraphFailed", message)]);
  }
  const broken = diagnostics.filter(({ code }) => code === "rule-failed");
  const conditions =
    broken.length > 0
      ? [validatedCondition(broken.map((diagnostic) => ({ kind: "failed", fatal: true, diagnostic })))]
      : [];
  // 1.15 and 1.16 go on looping after a fatal result, with its context, until the requirements settle.
  const fatal = fatalResponse(call.request, message, conditions);
  const ttlSeconds = asking.isAnswered ? fatal.ttlSeconds : undefined;
  return { ...fatal, ttlSeconds, context: call.context.whole, requirements: asking.requirements };
}

/** For a call that should not be the last. An older Crossplane may apply it all the same, so it must change nothing. */
function unchangedResponse(
  call: Call,
  asking: RequirementTracker,
  why: string,
  results: readonly StepResult[],
): Response {
  const { request, context, live, digest } = call;
  const waiting = [...context.waiting, why];
  // What earlier steps want has been through none of this step's patches and rules.
  const isGuarded = ["patches", "validations"].some((section) => listAt(call.input, section).length > 0);
  const passed: State["resources"] = isGuarded && asking.mayBeOnlyCall ? new Map() : request.desired.resources;
  const held = [...live.keys()].filter((key) => !passed.has(key) || context.held.includes(key));
  const note = { held: held.sort(), waiting, masked: context.masked };
  const conditions = [renderedCondition(waiting)];
  return {
    tag: request.tag,
    desired: unchangedState(call, passed),
    results,
    context: asking.mayBeOnlyCall ? writtenContext(context, {}, note, digest) : context.whole,
    requirements: asking.requirements,
    conditions,
  };
}

function evaluatedResponse(call: Call, asking: RequirementTracker, plan: Plan, evaluation: Evaluated): Response {
  const { request, context, digest } = call;
  const waiting = [...context.waiting, ...waitingSentences(evaluation.stalled)];
  const mayBeLast = asking.isAnswered || asking.mayBeOnlyCall;
  const masked: string[] = [];
  for (const [key, { secretKey }] of evaluation.outcomes) if (secretKey) masked.push(key);
  const note = {
    held: heldKeys(call, evaluation),
    waiting,
    masked: masked.sort(),
    awaitedDetail: evaluation.awaitedDetail,
  };
  return {
    tag: request.tag,
    // A response cache inside the loop would replay a response with a TTL for the next call.
    ttlSeconds: asking.isAnswered ? TTL_SECONDS : undefined,
    desired: desiredState(call, evaluation, waiting.length > 0),
    results: warningsOf(plan, evaluation),
    context: mayBeLast
      ? writtenContext(context, evaluation.context, note, asking.isSettled ? undefined : digest)
      : context.whole,
    requirements: asking.requirements,
    conditions: conditionsOf(plan, evaluation, waiting),
  };
}

/** What this step holds, and what earlier ones hold that it passes on. */
function heldKeys({ live, context }: Call, { outcomes }: Evaluated): string[] {
  const held = context.held.filter((key) => {
    const outcome = outcomes.get(key);
    return outcome?.kind === "rendered" && outcome.passedOn;
  });
  for (const [key, outcome] of outcomes) {
    if (outcome.kind !== "rendered" && dispositionOf(outcome, live.has(key)).kind === "held") held.push(key);
  }
  return held.sort();
}
