import { Budget, BudgetExceeded } from "../cel/budget";
import { setOwn, type JsonDraft, type JsonObject } from "../cel/json";
import type { Diagnostic } from "../graph/diagnostic";
import { BUDGET } from "../graph/limits";
import type { Node, Plan } from "../graph/plan";
import { conditionsOf } from "./conditions";
import { settleConnection, type Connection } from "./connection";
import { valueOfDef } from "./defs";
import { RunFrame } from "./frame";
import { Excluded, Failed, isHalt, Waiting } from "./halt";
import { inclusionOf } from "./inclusion";
import { Ledger } from "./ledger";
import { claimLeftovers } from "./leftovers";
import { identityOf } from "./objects";
import type { Aborted, Evaluated, Evaluation, NodeState, Verdict } from "./outcome";
import { applyPatches } from "./patches";
import { gate } from "./readiness";
import { objectsOfRef } from "./refs";
import { render } from "./render";
import { checkInputs, checkOutputs } from "./rules";
import { Run } from "./run";
import { hasSecretName } from "./secrecy";
import type { Snapshot } from "./snapshot";
import { statusOf } from "./status";
import { settleTemplate, type Settled } from "./templates";
import { claimUsages } from "./usages";

/** Gives the outcome of every resource, or the reasons why there can be none. */
export function evaluate(plan: Plan, snapshot: Snapshot, budget = BUDGET): Evaluation {
  return withinBudget(new Run(plan, snapshot, new Budget(budget)), evaluateAll);
}

/** Looks up the refs and renders nothing, so that a host learns early what it has to fetch. */
export function scoutRefs(plan: Plan, snapshot: Snapshot): void {
  // It only saves a round, so a runaway graph gets little time here.
  withinBudget(new Run(plan, snapshot, new Budget(BUDGET / 10)), (run) =>
    plan.order.forEach((node) => node.kind === "ref" && objectsOfRef(run, node)),
  );
}

export function withinBudget<T>(run: Run, work: (run: Run) => T): T | Aborted {
  try {
    return work(run);
  } catch (error) {
    // A RangeError is the stack or a string reaching its limit.
    if (!(error instanceof BudgetExceeded || error instanceof RangeError)) throw error;
    const message = "The graph needs more steps or builds larger values than one evaluation's budget allows.";
    const hint = "Look here for nested loops, or values that grow with each use.";
    return { kind: "failed", diagnostics: [{ code: "budget-exceeded", place: run.place, message, hint }] };
  }
}

function evaluateAll(run: Run): Evaluation {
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

function abort(diagnostics: readonly Diagnostic[]): Aborted {
  return { kind: "failed", diagnostics };
}

/** The value of a def or a ref. Taking them in the plan's order keeps the engine from recursing far. */
function inputOf(run: Run, node: Node): unknown {
  if (node.kind === "template") return inclusionOf(run, node);
  return node.kind === "ref" ? objectsOfRef(run, node) : valueOfDef(run, node);
}

/** While a Fatal rule cannot be decided, nothing may change. */
function blockerIn(verdicts: readonly Verdict[]): Waiting | undefined {
  const verdict = verdicts.find(({ kind, fatal }) => kind === "waiting" && fatal);
  return verdict?.kind === "waiting" ? new Waiting(`${verdict.wait.awaited} (for ${verdict.rule})`) : undefined;
}

interface Resources {
  readonly ledger: Ledger;
  readonly connection: Connection;
}

function settleResources(run: Run, blocker: Waiting | undefined): Resources | Failed {
  const ledger = new Ledger(run.snapshot);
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
function passOnEarlier({ snapshot }: Run, ledger: Ledger): void {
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

function outputsOf(run: Run, { ledger, connection }: Resources, verdicts: readonly Verdict[]): Evaluated | Failed {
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

function contextOf(run: Run): JsonObject | Failed {
  const context: JsonDraft = {};
  for (const [key, form] of run.plan.context) {
    const value = gate(run, form.needs) ?? render(form, new RunFrame(run));
    if (value instanceof Failed) return value;
    if (value !== undefined && !isHalt(value)) setOwn(context, key, value);
  }
  return context;
}

function stateOf(run: Run, ledger: Ledger, node: Node): NodeState {
  const input = inputOf(run, node);
  if (input instanceof Excluded) return "excluded";
  return isHalt(input) || ledger.isStalled(node.id) ? "waiting" : "rendered";
}
