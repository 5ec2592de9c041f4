// Compares one step's answer with the oracle's, and lists what is wrong.
import { isDeepStrictEqual } from "node:util";
import type { viewOf } from "../support/pipeline";
import type { Message } from "../support/wire";
import { asApplied } from "./cluster";
import { dependenciesOf, withAncestors, type Graph } from "./graph";
import { ANY_READINESS, isUsage, type Expectation, type Situation } from "./oracle";

export type View = ReturnType<typeof viewOf> & { reasons: string[]; awaited: string };

export const NOTE = "kro.fn.crossplane.io/held";

const differs = (what: string, got: unknown, want: unknown) =>
  isDeepStrictEqual(got, want) ? [] : [`${what} is ${JSON.stringify(got)}, not ${JSON.stringify(want)}`];

/** `waitedBefore` has the nodes that earlier steps wait for. */
export function faultsOf(view: View, want: Expectation, graph: Graph, situation: Situation, waitedBefore: string[]) {
  if (view.fatal) return want.fatal === "no" ? [`fatal for no reason: ${view.messages}`] : [];
  if (isRefusal(view)) return refusalFaults(view, want, situation);
  if (want.fatal === "must") return ["an error or a failed rule was not fatal"];
  const keys = new Set([...view.keys, ...want.fates.keys()]);
  const waiting = [...waitedBefore, ...want.waiting];
  const isWaiting = waiting.length > 0;
  return [
    ...[...keys].flatMap((key) => resourceFaults(key, view, want, situation)),
    ...(graph.orderedDeletion ? usageFaults(view, want, situation) : []),
    ...differs("ResourcesRendered", view.conditions.ResourcesRendered, isWaiting ? "FALSE" : "TRUE"),
    ...differs("the XR's readiness", view.xrReady, isWaiting ? false : undefined),
    ...waiting.filter((id) => !view.awaited.includes(id)).map((id) => `${id} waits, but "${view.messages}"`),
    ...(graph.rules.length > 0 && graph.name === "a"
      ? differs("Validated", view.conditions.Validated, want.validated)
      : []),
    ...differs("the context", view.context?.[graph.name], want.context),
    ...differs("a pending detail", view.context?.[NOTE]?.awaitedDetail !== undefined, want.isDetailPending),
    ...differs("the connection details", view.connectionDetails, want.details),
  ];
}

/** A failure on 1.14 is a warning that changes nothing: the call looks like a first one, which schemas might yet cure. */
export const isRefusal = (view: View) => view.reasons.includes("GraphFailed");

function refusalFaults(view: View, want: Expectation, { world, applied, earlier }: Situation): string[] {
  if (want.fatal === "no" || world.release !== "1.14") return [`refused for no reason: ${view.messages}`];
  return Object.entries(applied)
    .filter(([key]) => !(key in earlier.resources) && world.mishaps[key] !== "terminating")
    .flatMap(([key, live]) =>
      differs(`held ${key}`, view.resources[key] && asApplied(key, view.resources[key], live), live),
    );
}

function resourceFaults(key: string, view: View, want: Expectation, { applied }: Situation): string[] {
  const [fate, object, live] = [want.fates.get(key), view.resources[key], applied[key]];
  if (isUsage(key) && fate?.is !== "rendered") return [];
  if (!fate || fate.is === "released") return object ? [`${key} should not be desired`] : [];
  if (!object) return fate.is === "open" ? [] : [live ? `live ${key} was deleted` : `${key} was not created`];
  // A schema is not always fetched for what no node of this step owns, and then the hold may claim a default.
  const held =
    !want.owners.has(key) && fate.is !== "rendered" && object.spec?.backup
      ? { ...object, spec: { ...object.spec, backup: live.spec.backup } }
      : object;
  const content =
    fate.is === "rendered"
      ? differs(key, withoutSecretMark(object), withoutSecretMark(fate.object))
      : differs(`held ${key}`, asApplied(key, held, live), fate.is === "open" ? withLeavingMarkOf(held, live) : live);
  const isReadinessOpen = fate.is === "open" || fate.ready === ANY_READINESS;
  return [...content, ...(isReadinessOpen ? [] : differs(`the readiness of ${key}`, view.ready[key], fate.ready))];
}

/** What is on its way out may gain this annotation. */
function withLeavingMarkOf(sent: Message, live: Message): Message {
  const name = "kro.fn.crossplane.io/leaving";
  if (!sent.metadata?.annotations?.[name]) return live;
  return { ...live, metadata: { ...live.metadata, annotations: { ...live.metadata.annotations, [name]: "true" } } };
}

/** Whether this mark is where it must be shows when the node is gone, as a secret that is or is not quoted. */
function withoutSecretMark(object: Message): Message {
  const copy = structuredClone(object);
  delete copy.metadata?.annotations?.["kro.fn.crossplane.io/secret-key"];
  return copy;
}

/** An edge that others might imply may have a Usage or not. Any other edge has one, and nothing else does. */
function usageFaults(
  view: View,
  { owners, fates, frozen, isGuessing }: Expectation,
  { observed, earlier }: Situation,
): string[] {
  const ends = [...owners].filter(([key]) => key in observed && key.includes(owners.get(key)!.id));
  const isTerminating = (key: string) => observed[key]?.metadata.deletionTimestamp !== undefined;
  const allowed = new Set<string>();
  const faults: string[] = [];
  for (const [byKey, by] of ends) {
    const direct = dependenciesOf(by);
    const implied = withAncestors(direct.flatMap(dependenciesOf));
    for (const [ofKey, of] of ends) {
      const isEdge = direct.includes(of) && !(by.forEach && of.forEach);
      if (!isEdge || observed[byKey].metadata.namespace !== observed[ofKey].metadata.namespace) continue;
      const key = `${byKey}-${ofKey}-usage`;
      allowed.add(key);
      const isDue = key in observed || (!frozen && [byKey, ofKey].every((end) => fates.get(end)!.is === "rendered"));
      const isMoot = [key, ofKey].some(isTerminating);
      if (isDue && !isMoot && !implied.includes(of) && !view.ready[key]) faults.push(`${key} is missing or unready`);
    }
  }
  const hasStrays =
    [...owners].some(([key, { id }]) => !key.includes(id)) ||
    [...fates].some(([key, { is }]) => is === "held by policy" && !owners.has(key));
  const isLeaving = (key: string) => key in observed && view.resources[key].spec.replayDeletion === false;
  const unexplained = view.keys.filter(
    (key) => isUsage(key) && !allowed.has(key) && !(key in earlier.resources) && !isLeaving(key),
  );
  return frozen || isGuessing || hasStrays ? faults : [...faults, ...unexplained.map((key) => `${key} has no edge`)];
}
