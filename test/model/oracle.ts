// What one step must answer, by the documented rules alone. It shares no code with the product.
import type { Message } from "../support/wire";
import type { Applied } from "./cluster";
import { readsOf, templatesOf, withAncestors, type Graph, type Template, type Term } from "./graph";
import { numbered, objectOf } from "./input";
import {
  all,
  EXCLUDED,
  FAILS,
  isKnown,
  reasonAbout,
  UNSET,
  UNSET_IN_DEF,
  type Facts,
  type Value,
} from "./oracle-nodes";

export type Fate =
  | { is: "rendered"; object: Message; ready: boolean | undefined }
  | { is: "held" | "held by policy"; ready: boolean | undefined | typeof ANY_READINESS }
  /** The rules allow both holding it and letting it go. */
  | { is: "open" }
  | { is: "released"; because: "excluded" | "item gone" | "terminating" };

export interface Situation extends Facts {
  applied: Applied;
  /** What the step before left. */
  earlier: {
    resources: Message;
    ready: Message;
    details: Message;
    held: Set<string>;
    /** Held only in case no later step claims them. */
    provisional: Set<string>;
    isDetailPending: boolean;
    frozen: boolean;
    /** Its context key waits for one of its templates. */
    contextAwaitsResource: boolean;
    exists: boolean;
  };
}

export interface Expectation {
  fatal: "must" | "may" | "no";
  /** A key that has no fate belongs to no node. */
  fates: Map<string, Fate>;
  /** The node of each key that stays. */
  owners: Map<string, Template>;
  waiting: Set<string>;
  /** Some node waits that cannot tell its keys. */
  isGuessing: boolean;
  /** A Fatal rule waits. */
  frozen: boolean;
  validated: string | undefined;
  context: string | undefined;
  details: Message;
  isDetailPending: boolean;
}

export const ANY_READINESS = null;

export const isUsage = (key: string) => key.endsWith("-usage");

const SECRET_KEY = "connection-secret";
const PROTECTED = "kro.fn.crossplane.io/protected";
const INDEX = "kro.run/collection-index";

const known = (values: Record<string, Value>) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => isKnown(value)));
const isPending = (value: Value<unknown>) => !isKnown(value) && value !== EXCLUDED;

export function expectationOf(graph: Graph, situation: Situation): Expectation {
  const { world, observed, applied, earlier } = situation;
  const { value, gate, inclusion, itemsOf, isReady, isHealthy, mayCreate } = reasonAbout(situation);
  const fates = new Map<string, Fate>();
  const owners = new Map<string, Template>();
  const waiting = new Set<string>();
  const templates = templatesOf(graph.nodes);

  const verdicts = graph.rules.map(({ severity, of }) => {
    const text = value(of);
    if (text === EXCLUDED) return "TRUE";
    if (text === UNSET || text === UNSET_IN_DEF || text === "bad") return "FALSE";
    // In CEL, false && anything is false.
    if (severity === "Warning" && world.spec.broken && isKnown(gate(of))) return "FALSE";
    return isKnown(text) ? "TRUE" : "UNKNOWN";
  });
  const fatalVerdicts = verdicts.filter((_, index) => graph.rules[index].severity === "Fatal");
  const frozen = earlier.frozen || fatalVerdicts.includes("UNKNOWN");
  const readsContext = (term: Term): boolean => term.is === "context" || ("of" in term && readsContext(term.of));
  const undecided = graph.rules.filter(({ severity }, index) => severity === "Fatal" && verdicts[index] === "UNKNOWN");
  const needsEarlierCreated =
    !earlier.frozen && earlier.contextAwaitsResource && undecided.every(({ of }) => readsContext(of));
  let mustFail = fatalVerdicts.includes("FALSE");

  /** The annotations that patches give to a resource. */
  function patchesOn(kind: string, node?: Template): Value<Message> {
    const entries = graph.patches.flatMap((patch, index) => {
      const isSpared = node && withAncestors(readsOf(patch.value)).includes(node);
      const text = value(patch.value);
      return patch.kind !== kind || isSpared || text === EXCLUDED ? [] : [[`${graph.name}${index}`, text] as const];
    });
    return entries.every(([, text]) => isKnown(text)) ? Object.fromEntries(entries) : UNSET;
  }

  function readiness(node: Template, key: string) {
    if (graph.autoReady) return isHealthy(node, key);
    return node.readyWhen ? isReady(node, key) : undefined;
  }

  function keep(node: Template, key: string, fate: Fate) {
    fates.set(key, fate);
    owners.set(key, node);
  }
  const hold = (node: Template, key: string) => keep(node, key, { is: "held", ready: readiness(node, key) });

  function decide(node: Template) {
    const items = itemsOf(node);
    if (inclusion(node) === EXCLUDED) return "excluded";
    const values = all(node.values.map(value));
    // With no items nothing is evaluated, but the nodes that would be read must still be ready.
    const isEmpty = isKnown(items) && items.length === 0;
    const contents = isEmpty ? [...node.values, ...(node.key ? [node.key] : [])].map(gate) : [values];
    const inputs = all<unknown>([inclusion(node), items, ...contents]);
    mustFail ||= inputs === FAILS && !frozen && mayCreate(node);
    if (frozen || !isKnown(inputs)) {
      waiting.add(node.id);
      if (isKnown(items)) for (const { key } of items) if (key in observed) hold(node, key);
      return isKnown(items) ? "waiting" : "keyless";
    }
    // Patches come last: one that waits holds its targets, but the collection has rendered.
    const annotations = patchesOn(node.kind, node);
    (items as Exclude<typeof items, symbol>).forEach(({ key, name }, index) => {
      if (!isKnown(annotations) || !(key in observed || mayCreate(node))) {
        waiting.add(node.id);
        if (key in observed) hold(node, key);
        return;
      }
      const emptied = applied[key]?.spec?.extra?.note === undefined ? {} : undefined;
      const object = objectOf(
        node.kind,
        name,
        values as string[],
        world.spec.note ? { note: world.spec.note } : emptied,
      );
      // A default that a hold has claimed must be let go of before the map can be applied empty again.
      if (applied[key]?.spec?.backup?.mode) delete object.spec.backup;
      if (node.forEach) object.metadata.labels = { [INDEX]: String(index) };
      const marks = { ...annotations, ...(node.policy === "protect" && { [PROTECTED]: "true" }) };
      keep(node, key, { is: "rendered", object: annotated(object, marks), ready: readiness(node, key) });
    });
    return "rendered";
  }

  const states = new Map(templates.map((node) => [node, decide(node)]));

  const isTakenEarlier = (key: string) => key in earlier.resources && !earlier.provisional.has(key);

  /** A node with no `key` knows its resources by their keys. One with a `key` can only go by their kind. */
  function claim(node: Template, key: string) {
    const state = states.get(node);
    const items = itemsOf(node);
    const isOwn = node.key
      ? isKnown(items) && items.some((item) => item.key === key)
      : key === node.id || (key.startsWith(`${node.id}-${node.id}-`) && !isUsage(key));
    const isAlike = node.key && observed[key].kind === node.kind && !isTakenEarlier(key);
    const isFormerKey = node.policy && key.startsWith(`key.${node.id}.`);
    const mayBeOwn = isOwn || (isAlike && (node.forEach || frozen || !isKnown(items) || isFormerKey));
    // Only a node that waits takes a resource back from an earlier step, which may be holding it on a guess.
    if (!mayBeOwn || (isTakenEarlier(key) && (state === "excluded" || state === "rendered"))) return;
    if (frozen) waiting.add(node.id);
    if (frozen || state === "keyless" || (state === "waiting" && (node.forEach || node.policy))) hold(node, key);
    else if (node.policy) keep(node, key, { is: "held by policy", ready: true });
    else if (isOwn) fates.set(key, { is: "released", because: state === "excluded" ? "excluded" : "item gone" });
  }

  // A claim by key beats a guess by kind. Among guesses, a node that waits comes first, then one with a policy.
  const isWaiting = (node: Template) => states.get(node) === "waiting" || states.get(node) === "keyless";
  function rank(node: Template) {
    if (!node.key) return 0;
    if (frozen || (isWaiting(node) && (node.forEach || states.get(node) === "keyless"))) return 1;
    if (node.policy) return node.forEach || !isKnown(itemsOf(node)) ? 2 : 3;
    return 4;
  }
  const claimants = templates.toSorted((a, b) => rank(a) - rank(b));
  for (const key of Object.keys(observed)) {
    for (const node of claimants) if (!fates.has(key)) claim(node, key);
    const wouldGo = fates.has(key) ? fates.get(key)!.is === "released" : !(key in earlier.resources);
    if (!wouldGo) continue;
    if (observed[key].metadata.annotations[PROTECTED]) fates.set(key, { is: "held by policy", ready: true });
    // A Usage may delay the deletion of what it protects. Whether it must is judged on the whole pipeline's answer.
    else if (Object.keys(observed).some((other) => other.endsWith(`-${key}-usage`))) fates.set(key, { is: "open" });
    else if (frozen && !fates.has(key) && !earlier.exists) fates.set(key, { is: "open" });
    else if (frozen && !fates.has(key) && !isUsage(key)) fates.set(key, { is: "held", ready: ANY_READINESS });
    if (
      frozen &&
      earlier.exists &&
      !owners.has(key) &&
      fates.get(key)?.is === "held" &&
      !observed[key].metadata.deletionTimestamp
    )
      waiting.add("");
  }

  for (const [key, object] of Object.entries<Message>(earlier.resources)) {
    if (owners.has(key) || (earlier.provisional.has(key) && fates.has(key))) continue;
    // The step before may be holding one of this step's Usages on a guess.
    const mayBeOwnUsage = graph.orderedDeletion && [...owners.keys()].some((own) => key.startsWith(`${own}-`));
    if (earlier.provisional.has(key) && !isUsage(key) && !observed[key].metadata.annotations[PROTECTED]) {
      fates.set(key, { is: "open" });
      continue;
    }
    if (isUsage(key) && (mayBeOwnUsage || frozen || earlier.provisional.has(key))) {
      fates.set(key, { is: "open" });
      continue;
    }
    const unlessFrozen = frozen && (key in observed || !needsEarlierCreated) ? UNSET : patchesOn(object.kind);
    const annotations = earlier.held.has(key) ? {} : unlessFrozen;
    const ready = earlier.ready[key];
    if (isKnown(annotations)) fates.set(key, { is: "rendered", object: annotated(object, annotations), ready });
    else if (key in observed) fates.set(key, { is: "held", ready });
    if (!isKnown(annotations)) waiting.add("");
  }

  const ownDetails = numbered(graph.name, graph.details.map(value));
  const details = { ...earlier.details, ...known(ownDetails) };
  const isDetailPending = earlier.isDetailPending || Object.values(ownDetails).some(isPending);
  if (graph.writesSecret && (frozen || isDetailPending)) {
    waiting.add("");
    if (SECRET_KEY in observed) fates.set(SECRET_KEY, { is: "held", ready: true });
  } else if (graph.writesSecret) fates.set(SECRET_KEY, { is: "rendered", object: secretOf(details), ready: true });

  // What someone has deleted is sent only if it renders.
  for (const [key, { is }] of fates) {
    const isTerminating = observed[key]?.metadata.deletionTimestamp !== undefined;
    if (is !== "rendered" && isTerminating) fates.set(key, { is: "released", because: "terminating" });
  }

  const context = graph.context && value(graph.context);
  return {
    fatal: mustFail ? "must" : world.spec.broken ? "may" : "no",
    fates,
    owners,
    waiting,
    isGuessing: templates.some((node) => node.key && isWaiting(node)),
    frozen,
    validated: ["FALSE", "UNKNOWN", "TRUE"].find((status) => verdicts.some((verdict) => verdict === status)),
    context: typeof context === "string" ? context : undefined,
    details,
    isDetailPending,
  };
}

function annotated(object: Message, added: Message): Message {
  if (Object.keys(added).length === 0) return object;
  return { ...object, metadata: { ...object.metadata, annotations: { ...object.metadata?.annotations, ...added } } };
}

const secretOf = (details: Message) => ({
  apiVersion: "v1",
  kind: "Secret",
  type: "connection.crossplane.io/v1alpha1",
  metadata: { name: "connection", namespace: "default" },
  data: Object.fromEntries(Object.entries(details).map(([key, text]) => [key, Buffer.from(text).toString("base64")])),
});
