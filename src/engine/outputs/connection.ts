import { embedText, Fault, Omitted, Optional, type Value } from "../../cel";
import { evaluateValue, type ValueTemplate } from "../../graph";
import { setOwn, type JsonDraft } from "../../json";
import { namespaceOf } from "../../kube";
import { COST } from "../costs";
import { RunFrame } from "../expressions/frame";
import { selectionOf } from "../expressions/selection";
import { CONNECTION_SECRET_KEY } from "../keys";
import { checkDependencies } from "../nodes/dependencies";
import type { NodeResolver } from "../nodes/resolver";
import type { Evaluated } from "../outcome";
import type { Outcomes } from "../resources/outcomes";
import { Excluded, Failed, Waiting, type Unresolved } from "../unresolved";

const SECRET = { apiVersion: "v1", kind: "Secret", type: "connection.crossplane.io/v1alpha1" };
const TEMPLATE = { ...SECRET, metadata: { name: "", namespace: "" }, data: "" };

export type Connection = Pick<Evaluated, "connectionDetails" | "awaitedDetail">;

/** Gives the connection details, merged over earlier steps', and records the Secret that holds them if there is one. */
export function addConnection(
  resolver: NodeResolver,
  outcomes: Outcomes,
  undecided: Waiting | undefined,
): Connection | Failed {
  const details = new Map(resolver.snapshot.earlier.connectionDetails);
  const earlier = resolver.snapshot.earlier.awaitedDetail;
  let wait = earlier === undefined ? undefined : new Waiting(earlier);
  for (const [name, template] of resolver.plan.connectionDetails) {
    const detail = checkDependencies(resolver, template.dependencies) ?? detailOf(template, new RunFrame(resolver));
    if (detail instanceof Failed) return detail;
    if (detail instanceof Waiting) wait ??= detail;
    if (detail instanceof Uint8Array) details.set(name, detail);
  }
  const { connectionSecret } = resolver.plan;
  const failure = connectionSecret && addSecret(resolver, outcomes, connectionSecret, details, undecided, wait);
  return failure ?? { connectionDetails: details, awaitedDetail: wait?.awaited };
}

function detailOf(template: ValueTemplate, frame: RunFrame): Uint8Array | undefined | Unresolved {
  const toBytes = (value: Value): Uint8Array | undefined | Fault => {
    const inner = value instanceof Optional ? value.value : value;
    if (inner === undefined || inner instanceof Omitted) return undefined;
    const text = inner instanceof Uint8Array ? inner : embedText(inner);
    if (text instanceof Fault) return text;
    frame.budget.spendOnText(text.length * COST.bytesPerCharacter);
    return Buffer.from(text);
  };
  if (template.kind === "expression") return frame.evaluate(template.expression, toBytes);
  const text = evaluateValue(template, frame);
  return (text instanceof Fault ? text : toBytes(text)) as Uint8Array | Unresolved;
}

function addSecret(
  resolver: NodeResolver,
  outcomes: Outcomes,
  template: ValueTemplate,
  details: ReadonlyMap<string, Uint8Array>,
  undecided: Waiting | undefined,
  awaitedDetail: Waiting | undefined,
): Failed | undefined {
  const { place } = template;
  const selection = checkDependencies(resolver, template.dependencies) ?? selectionOf(resolver, template);
  if (selection instanceof Failed) return selection;
  const addWaiting = (wait: Waiting): Failed | undefined =>
    outcomes.add(
      CONNECTION_SECRET_KEY,
      { kind: "waiting", id: undefined, wait, template: TEMPLATE, ready: true },
      place,
    );
  if (selection instanceof Waiting) return addWaiting(selection);
  if (selection instanceof Excluded) {
    if (!resolver.snapshot.live.has(CONNECTION_SECRET_KEY) || outcomes.byKey.has(CONNECTION_SECRET_KEY)) {
      return undefined;
    }
    if (undecided) return addWaiting(undecided);
    const reason = { kind: "excluded", by: selection.by, condition: selection.condition } as const;
    outcomes.set(CONNECTION_SECRET_KEY, { kind: "unwanted", id: undefined, reason });
    return undefined;
  }
  const { name, namespace = namespaceOf(resolver.snapshot.composite) } = selection;
  if (!name) return new Failed({ code: "evaluation-failed", place, message: "The Secret's name is empty." });
  if (namespace === "") {
    return new Failed({
      code: "missing-key",
      place,
      message: "The Secret needs a namespace, as the composite resource has none.",
    });
  }
  // Writing the Secret without one of its details would take that detail away from whoever uses it.
  const wait = undecided ?? awaitedDetail;
  if (wait) return addWaiting(wait);
  const data: JsonDraft = {};
  for (const [key, bytes] of details) setOwn(data, key, Buffer.from(bytes).toString("base64"));
  const resource = { ...SECRET, metadata: { name, namespace }, data };
  const secrets = selection.secret ? [["metadata"]] : [];
  return outcomes.add(
    CONNECTION_SECRET_KEY,
    { kind: "rendered", id: undefined, resource, ready: true, secrets },
    place,
  );
}
