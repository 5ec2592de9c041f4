import { createHash } from "node:crypto";
import { waitingSentences } from "../../crossplane";
import { MASK, type Diagnostic } from "../../graph";
import { listAt, objectAt, patched, textAt, type JsonObject } from "../../json";
import { groupOf, kindOf, nameOf, namespaceOf } from "../../kube";
import { liveAs, withApplied } from "./cluster";
import type { ReconcileInputs } from "./inputs";
import { KEY_ANNOTATION, keyOf } from "./objects";
import { runPipeline, type Fatal, type Finished } from "./runner";
import { secretsOf } from "./secrets";
import { skippedSteps, stepsOf } from "./steps";
import { CLAIM_NAME_LABEL, CLAIM_NAMESPACE_LABEL, COMPOSITE_LABEL, reconciledXr } from "./xr";

export interface Reconciled {
  readonly kind: "reconciled";
  readonly inputs: ReconcileInputs;
  readonly run: Finished;
  readonly xr: JsonObject;
  /** What Crossplane applies, in the order of the keys. */
  readonly composed: ReadonlyMap<string, JsonObject>;
  /** By key, the reconciles of the composed XRs that are followed. Each sees what this one applies. */
  readonly nested: ReadonlyMap<string, Reconciled>;
}

export const MAX_NESTING = 10;
export const TOO_DEEP = `XRs are nested more than ${MAX_NESTING} deep. A Composition may compose its own kind without end.`;

const MAX_NAME = 63;
const CLAIM_LABELS = [CLAIM_NAME_LABEL, CLAIM_NAMESPACE_LABEL];

/** One reconcile of Crossplane 2.3, with nothing applied. */
export async function reconcile(inputs: ReconcileInputs, depth = 0): Promise<Reconciled | Fatal> {
  if (depth > MAX_NESTING) throw inputs.composition.document.error(TOO_DEEP);
  const run = await runPipeline(inputs);
  if (run.kind === "fatal") return run;
  const composed = new Map<string, JsonObject>();
  for (const key of [...run.desired.resources.keys()].sort()) {
    const object = asComposed(inputs, key, run.desired.resources.get(key)?.resource ?? {});
    if (!hasValidName(object)) return invalidName(inputs, run, key, nameOf(object));
    composed.set(key, object);
  }
  await inputs.fetching?.loadSchemas([...composed.values()].flatMap((object) => kindOf(object) ?? []));
  const nested = new Map<string, Reconciled>();
  for (const [key, applied] of composed) {
    const inner = await nestedInputs(inputs, key, applied);
    const result = inner && (await reconcile(inner, depth + 1));
    if (result?.kind === "fatal") return result;
    if (result) nested.set(key, result);
  }
  return { kind: "reconciled", inputs, run, composed, nested, xr: reconciledXr(inputs, run, composed) };
}

async function nestedInputs(
  inputs: ReconcileInputs,
  key: string,
  applied: JsonObject,
): Promise<ReconcileInputs | undefined> {
  if (!inputs.inputsOfNested) return undefined;
  const live = liveAs(applied, inputs, key);
  const earlier = live && inputs.nested.get(key);
  // After a reconcile of our own, no field of the spec is anyone else's.
  const xr = withApplied(applied, earlier ? patched(live, { spec: null }) : live, inputs.xr);
  const fresh = await inputs.inputsOfNested(xr, live);
  if (!fresh || !earlier) return fresh;
  return { ...fresh, live: earlier.live, nested: earlier.nested, givenDetails: earlier.givenDetails };
}

/** A reconcile, and those of all the XRs that are nested in it. */
export function withNested(reconciled: Reconciled): Reconciled[] {
  return [reconciled, ...[...reconciled.nested.values()].flatMap(withNested)];
}

/** A live resource keeps its name and namespace, whatever the function says. */
export function asComposed({ xr, live }: ReconcileInputs, key: string, desired: JsonObject): JsonObject {
  const identity = live.get(key)?.resource ?? desired;
  const uid = textAt(xr, "metadata", "uid") ?? "";
  const label = (name: string): string => textAt(xr, "metadata", "labels", name) ?? "";
  const root = label(COMPOSITE_LABEL) || nameOf(xr);
  const generateName = textAt(identity, "metadata", "generateName") || (nameOf(identity) ? null : `${root}-`);
  const owner = { apiVersion: xr.apiVersion ?? "", kind: xr.kind ?? "", name: nameOf(xr), uid };
  const owners = listAt(desired, "metadata", "ownerReferences").filter((other) => textAt(other, "uid") !== uid);
  const claim = CLAIM_LABELS.every(label) ? CLAIM_LABELS.map((name) => [name, label(name)] as const) : [];
  const metadata = patched(objectAt(desired, "metadata"), {
    name: nameOf(identity) || generatedName(generateName ?? "", uid + key),
    generateName,
    namespace: namespaceOf(xr) || namespaceOf(identity) || null,
    annotations: { [KEY_ANNOTATION]: key },
    labels: { [COMPOSITE_LABEL]: root, ...Object.fromEntries(claim) },
    ownerReferences: [...owners, { ...owner, controller: true, blockOwnerDeletion: true }],
  });
  return { ...desired, metadata };
}

function generatedName(prefix: string, seed: string): string {
  const suffix = createHash("sha256").update(seed).digest("hex").slice(0, 12);
  const room = MAX_NAME - suffix.length;
  const kept = (prefix.endsWith("-") ? prefix : `${prefix}-`).slice(0, room);
  return (kept.endsWith("-") ? kept : `${kept.slice(0, -1)}-`) + suffix;
}

function hasValidName(object: JsonObject): boolean {
  const isRbac = groupOf(String(object.apiVersion)) === "rbac.authorization.k8s.io";
  const name = isRbac ? nameOf(object).replaceAll(":", "") : nameOf(object);
  return name.length <= 253 && name.split(".").every((part) => /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/.test(part));
}

function invalidName({ composition }: ReconcileInputs, run: Finished, key: string, name: string): Fatal {
  const graph = run.graphs.find(({ evaluation }) => evaluation.outcomes.has(key));
  const step = graph?.step ?? { name: composition.name, index: 0, input: composition.document };
  const node = graph?.plan.nodes.find(({ id }) => id === graph.evaluation.outcomes.get(key)?.id);
  const diagnostic: Diagnostic = {
    code: "invalid-name",
    place: node ? { id: node.id, path: [...node.place.path, "template", "metadata", "name"] } : { path: [] },
    message: `Crossplane refuses the name ${secretsOf(run, key).hidesName ? MASK : JSON.stringify(name)}.`,
    hint: 'A name has lower-case letters, digits, "-" and ".", and starts and ends with a letter or a digit.',
  };
  return { kind: "fatal", step, call: graph?.call, diagnostics: [diagnostic] };
}

/** Crossplane puts all of a namespaced XR's resources in the XR's namespace, and warns of each that it moves. */
export function namespaceWarnings({ inputs: { xr, live }, run, composed }: Reconciled): string[] {
  return [...composed.values()].flatMap((object) => {
    const key = keyOf(object) ?? "";
    const wanted = namespaceOf(live.get(key)?.resource ?? run.desired.resources.get(key)?.resource);
    if (!wanted || wanted === namespaceOf(object)) return [];
    const [shown, from] = secretsOf(run, key).hidesName ? [MASK, MASK] : [key, wanted];
    return `cannot create composed resource "${shown}" in namespace "${from}", using XR namespace "${namespaceOf(xr)}" instead`;
  });
}

export function waitingIn({ run }: Reconciled): string[] {
  return run.graphs.flatMap(({ evaluation }) => waitingSentences(evaluation.waiting));
}

/** A later step, such as function-auto-ready, may call a resource ready if ours have said nothing of it. */
export function leavesReadinessToSkippedStep({ inputs, run: { desired, responses } }: Reconciled): boolean {
  const first = responses[0]?.name;
  const firstIndex = stepsOf(inputs.composition).findIndex(({ name }) => name === first);
  if (!skippedSteps(inputs).some(({ index }) => index > firstIndex)) return false;
  if (desired.composite?.ready !== undefined) return false;
  const verdicts = [...desired.resources.values()].map(({ ready }) => ready);
  return verdicts.includes(undefined) && !verdicts.includes(false);
}
