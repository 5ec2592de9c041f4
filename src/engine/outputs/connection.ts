import { embedText, Fault, Omitted, Optional, type Value } from "../../cel";
import { evaluateValue, type ValueTemplate } from "../../graph";
import { setOwn, type JsonDraft } from "../../json";
import { namespaceOf } from "../../kube";
import { RunFrame } from "../expressions/frame";
import { selectionOf } from "../expressions/selection";
import { checkDependencies } from "../nodes/readiness";
import type { NodeResolver } from "../nodes/resolver";
import type { Evaluated } from "../outcome";
import type { Outcomes } from "../resources/outcomes";
import { Excluded, Failed, Waiting, type Unresolved } from "../unresolved";

const KEY = "connection-secret";
const SECRET = { apiVersion: "v1", kind: "Secret", type: "connection.crossplane.io/v1alpha1" };
const TEMPLATE = { ...SECRET, metadata: { name: "", namespace: "" }, data: "" };

export type Connection = Pick<Evaluated, "connectionDetails" | "awaitedDetail">;

/** Gives the connection details, merged over earlier steps', and records the Secret that holds them if there is one. */
export function settleConnection(
  run: NodeResolver,
  ledger: Outcomes,
  blocker: Waiting | undefined,
): Connection | Failed {
  const details = new Map(run.snapshot.earlier.connectionDetails);
  const earlier = run.snapshot.earlier.awaitedDetail;
  let wait = earlier === undefined ? undefined : new Waiting(earlier);
  for (const [name, form] of run.plan.connectionDetails) {
    const detail = checkDependencies(run, form.needs) ?? detailOf(form, new RunFrame(run));
    if (detail instanceof Failed) return detail;
    if (detail instanceof Waiting) wait ??= detail;
    if (detail instanceof Uint8Array) details.set(name, detail);
  }
  const { connectionSecret } = run.plan;
  const failure = connectionSecret && claimSecret(run, ledger, connectionSecret, details, blocker, wait);
  return failure ?? { connectionDetails: details, awaitedDetail: wait?.awaited };
}

function detailOf(form: ValueTemplate, frame: RunFrame): Uint8Array | undefined | Unresolved {
  const toBytes = (value: Value): Uint8Array | undefined | Fault => {
    const inner = value instanceof Optional ? value.value : value;
    if (inner === undefined || inner instanceof Omitted) return undefined;
    const text = inner instanceof Uint8Array ? inner : embedText(inner);
    if (text instanceof Fault) return text;
    frame.budget.spendOnText(text.length * 4);
    return Buffer.from(text);
  };
  if (form.kind === "expression") return frame.evaluate(form.expression, toBytes);
  const text = evaluateValue(form, frame);
  return (text instanceof Fault ? text : toBytes(text)) as Uint8Array | Unresolved;
}

function claimSecret(
  run: NodeResolver,
  ledger: Outcomes,
  form: ValueTemplate,
  details: ReadonlyMap<string, Uint8Array>,
  blocker: Waiting | undefined,
  awaitedDetail: Waiting | undefined,
): Failed | undefined {
  const { place } = form;
  const selection = checkDependencies(run, form.needs) ?? selectionOf(run, form);
  if (selection instanceof Failed) return selection;
  const hold = (wait: Waiting): Failed | undefined =>
    ledger.claim(KEY, { kind: "waiting", id: undefined, wait, template: TEMPLATE, ready: true }, place);
  if (selection instanceof Waiting) return hold(selection);
  if (selection instanceof Excluded) {
    if (!run.snapshot.live.has(KEY) || ledger.outcomes.has(KEY)) return undefined;
    if (blocker) return hold(blocker);
    const reason = { kind: "excluded", by: selection.by, condition: selection.condition } as const;
    ledger.set(KEY, { kind: "unwanted", id: undefined, reason });
    return undefined;
  }
  const { name, namespace = namespaceOf(run.snapshot.composite) } = selection;
  if (!name) return new Failed({ code: "evaluation-failed", place, message: "The Secret's name is empty." });
  if (namespace === "") {
    return new Failed({
      code: "missing-key",
      place,
      message: "The Secret needs a namespace, as the composite resource has none.",
    });
  }
  const pending = blocker ?? awaitedDetail;
  if (pending) return hold(pending);
  const data: JsonDraft = {};
  for (const [key, bytes] of details) setOwn(data, key, Buffer.from(bytes).toString("base64"));
  const resource = { ...SECRET, metadata: { name, namespace }, data };
  const secrets = selection.secret ? [["metadata"]] : [];
  return ledger.claim(KEY, { kind: "rendered", id: undefined, resource, ready: true, secrets }, place);
}
