import { isOverflow } from "../basics";
import { Budget, BudgetExceeded } from "../cel";
import { BUDGET, type Diagnostic, type Node, type Plan } from "../graph";
import { setOwn, type JsonDraft, type JsonObject } from "../json";
import { identityOf } from "../kube";
import { RunFrame } from "./expressions/frame";
import { renderValue } from "./expressions/render-value";
import { hasSecretName } from "./expressions/secrets";
import { valueOfDef } from "./nodes/defs";
import { inclusionOf } from "./nodes/inclusion";
import { checkDependencies } from "./nodes/readiness";
import { objectsOfRef } from "./nodes/refs";
import { NodeResolver } from "./nodes/resolver";
import type { Evaluated, Evaluation, EvaluationFailed, NodeState, ValidationResult } from "./outcome";
import { conditionsOf } from "./outputs/conditions";
import { settleConnection, type Connection } from "./outputs/connection";
import { statusOf } from "./outputs/status";
import { checkInputs, checkOutputs } from "./outputs/validations";
import { Outcomes } from "./resources/outcomes";
import { claimLeftovers } from "./resources/ownership";
import { applyPatches } from "./resources/patches";
import { settleTemplate, type Settled } from "./resources/templates";
import { claimUsages } from "./resources/usages";
import type { Snapshot } from "./snapshot";
import { Excluded, Failed, isUnresolved, Waiting } from "./unresolved";

/** Gives the outcome of every resource, or the reasons why there can be none. */
export function evaluate(plan: Plan, snapshot: Snapshot, budget = BUDGET): Evaluation {
  return withinBudget(new NodeResolver(plan, snapshot, new Budget(budget)), evaluateAll);
}

/** Looks up the refs and renders nothing, so that a host learns early what it has to fetch. */
export function prefetchRefs(plan: Plan, snapshot: Snapshot): void {
  // It only saves a round, so a runaway graph gets little time here.
  withinBudget(new NodeResolver(plan, snapshot, new Budget(BUDGET / 10)), (run) =>
    plan.order.forEach((node) => node.kind === "ref" && objectsOfRef(run, node)),
  );
}

export function withinBudget<T>(run: NodeResolver, work: (run: NodeResolver) => T): T | EvaluationFailed {
  try {
    return work(run);
  } catch (error) {
    if (!(error instanceof BudgetExceeded || isOverflow(error))) throw error;
    const message = "The graph needs more steps or builds larger values than one evaluation's budget allows.";
    const hint = "Look here for nested loops, or values that grow with each use.";
    return { kind: "failed", diagnostics: [{ code: "budget-exceeded", place: run.place, message, hint }] };
  }
}

function evaluateAll(run: NodeResolver): Evaluation {
  const inputs = run.plan.order.map((node) => inputOf(run, node));
  const { cluster } = run.snapshot;
  const verdicts = cluster ? checkInputs(run) : [];
  let blocker = blockerIn(verdicts);
  let settled =
    (blocker ? undefined : inputs.find((input) => input instanceof Failed)) ?? settleResources(run, blocker);
  // Among files a rule judges the items as patched, which is how the next run will find them.
  if (!cluster) verdicts.push(...checkInputs(run));
  if (!(settled instanceof Failed)) verdicts.push(...checkOutputs(run, settled.ledger));
  // A failed rule is the better explanation: it may be the guard against the very error that followed.
  const broken = verdicts.flatMap((verdict) => (verdict.kind === "failed" ? verdict : []));
  if (broken.some(({ fatal }) => fatal)) return abort(broken.map(({ diagnostic }) => diagnostic));
  if (cluster && !blocker && (blocker = blockerIn(verdicts))) settled = settleResources(run, blocker);
  const outputs = settled instanceof Failed ? settled : outputsOf(run, settled, verdicts);
  return outputs instanceof Failed ? abort([outputs.diagnostic]) : outputs;
}

function abort(diagnostics: readonly Diagnostic[]): EvaluationFailed {
  return { kind: "failed", diagnostics };
}

/** The value of a def or a ref. Taking them in the plan's order keeps the engine from recursing far. */
function inputOf(run: NodeResolver, node: Node): unknown {
  if (node.kind === "template") return inclusionOf(run, node);
  return node.kind === "ref" ? objectsOfRef(run, node) : valueOfDef(run, node);
}

/** While a Fatal rule cannot be decided, nothing may change. */
function blockerIn(verdicts: readonly ValidationResult[]): Waiting | undefined {
  const verdict = verdicts.find(({ kind, fatal }) => kind === "waiting" && fatal);
  return verdict?.kind === "waiting" ? new Waiting(`${verdict.wait.awaited} (for ${verdict.rule})`) : undefined;
}

interface Resources {
  readonly ledger: Outcomes;
  readonly connection: Connection;
}

function settleResources(run: NodeResolver, blocker: Waiting | undefined): Resources | Failed {
  const ledger = new Outcomes(run.snapshot);
  const templates: Settled[] = [];
  for (const node of run.plan.order) {
    const settled = node.kind === "template" ? settleTemplate(run, ledger, node, blocker) : undefined;
    if (settled instanceof Failed) return settled;
    if (settled) templates.push(settled);
  }
  const connection = settleConnection(run, ledger, blocker);
  if (connection instanceof Failed) return connection;
  const guessed = claimLeftovers(run, ledger, templates, blocker);
  if (guessed instanceof Failed) return guessed;
  const clash = run.plan.orderedDeletion ? claimUsages(run, ledger, guessed) : undefined;
  if (clash) return clash;
  passOnEarlier(run, ledger);
  return applyPatches(run, ledger) ?? { ledger, connection };
}

/** Ours replace those of the same key and, among files, those that describe the same object. */
function passOnEarlier({ snapshot }: NodeResolver, ledger: Outcomes): void {
  const made = new Map(
    snapshot.cluster ? [] : ledger.rendered().map((entry) => [identityOf(entry[1].resource), entry]),
  );
  for (const [key, { resource, secretKey }] of snapshot.earlier.resources) {
    const ours = ledger.outcomes.get(key);
    const isReplaced = ours?.kind === "rendered" || (ours?.kind === "waiting" && snapshot.live.has(key));
    const twin = made.size > 0 ? made.get(identityOf(resource)) : undefined;
    if (twin) ledger.set(twin[0], { ...twin[1], replaces: key });
    if (isReplaced || twin) continue;
    ledger.set(key, {
      kind: "rendered",
      id: undefined,
      secretKey,
      resource,
      passedOn: true,
      ready: undefined,
      secrets: [],
    });
  }
}

function outputsOf(
  run: NodeResolver,
  { ledger, connection }: Resources,
  verdicts: readonly ValidationResult[],
): Evaluated | Failed {
  const status = statusOf(run);
  if (status instanceof Failed) return status;
  const conditions = conditionsOf(run);
  if (conditions instanceof Failed) return conditions;
  const context = contextOf(run);
  if (context instanceof Failed) return context;
  return {
    kind: "evaluated",
    outcomes: ledger.outcomes,
    stalled: ledger.stalled(),
    states: () => new Map(run.plan.order.map((node) => [node.id, stateOf(run, ledger, node)])),
    // With no budget left to find out, the name is taken for a secret.
    hasSecretName: (node) => withinBudget(run, () => hasSecretName(run, node)) !== false,
    verdicts,
    warnings: [...new Set(run.warnings)],
    status,
    conditions,
    context,
    ...connection,
    emptied: run.emptied,
  };
}

function contextOf(run: NodeResolver): JsonObject | Failed {
  const context: JsonDraft = {};
  for (const [key, form] of run.plan.context) {
    const value = checkDependencies(run, form.needs) ?? renderValue(form, new RunFrame(run));
    if (value instanceof Failed) return value;
    if (value !== undefined && !isUnresolved(value)) setOwn(context, key, value);
  }
  return context;
}

function stateOf(run: NodeResolver, ledger: Outcomes, node: Node): NodeState {
  const input = inputOf(run, node);
  if (input instanceof Excluded) return "excluded";
  return isUnresolved(input) || ledger.isStalled(node.id) ? "waiting" : "rendered";
}
