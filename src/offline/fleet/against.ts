// `--against`: what an older Composition would have left in the cluster, as the state that a plan starts from.
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../basics";
import type { LiveResource } from "../../engine";
import {
  isJsonObject,
  listAt,
  merged,
  objectAt,
  patched,
  textAt,
  valueAt,
  type Json,
  type JsonObject,
} from "../../json";
import { composedManagers, groupKindOf, identityOf, isSecret, nameOf, namespaceOf, type Kind } from "../../kube";
import type { Action } from "../diff/actions";
import { resourceRefsOf } from "../diff/api-versions";
import { hiddenTexts } from "../diff/refusal";
import { compositionOf, type Composition } from "../files/composition";
import { withoutText, type Contents } from "../files/documents";
import { pointerToImport } from "../files/kro-definition";
import { linkSteps, type Linker } from "../files/linker";
import { isNativeComposition } from "../files/patch-and-transform";
import { foundInstead } from "../pipeline/given-xr";
import { compositionIn, defines, type ReconcileInputs } from "../pipeline/inputs";
import { asStored, controllerOf, keyOf } from "../pipeline/objects";
import { asComposed, reconcile } from "../pipeline/reconcile";
import { secretsOf } from "../pipeline/secrets";
import { skippedComposers, stepsOf } from "../pipeline/steps";
import { causesOf, findingLine } from "../report/findings";
import { simulate, withControllers, type Simulation } from "../simulate/simulate";
import { FleetInputs, type RunOptions } from "./fleet-inputs";
import { ownKeysUnder } from "./own-keys";
import type { FleetOptions, Start } from "./plan-fleet";
import type { FleetSource, LoadedXr } from "./source";

/** A Composition, perhaps beside its XRD, or else what `crossplane render` printed. */
export interface Old extends Contents {
  readonly composition: Composition | undefined;
}

export async function oldIn(contents: Contents, linker: Linker): Promise<Old> {
  const native = contents.objects.find(isNativeComposition);
  if (native) {
    const cure = 'Give what "crossplane beta convert pipeline-composition" makes of it, with --function.';
    throw native.at("spec", "resources").error(`Only Crossplane can run mode: Resources. ${cure}`);
  }
  const found = contents.objects.flatMap((object) => compositionOf(object) ?? []);
  if (found.length === 0 && !contents.objects.some(({ value }) => keyOf(value) ?? value.status)) {
    const lacks = `It holds no Composition, ResourceGraph or output of render${foundInstead(contents.objects)}.`;
    throw pointerToImport(contents.objects) ?? new InputError(contents.name, lacks);
  }
  // The old one may have only other functions' steps.
  const composition = found.length > 1 ? compositionIn(contents) : found[0];
  return { ...contents, composition: composition && (await linkSteps(composition, linker)) };
}

/** Where there is live state, an old Composition only tells which keys were ours, and saved output gets the real status. */
export function liveUnder(old: Old): FleetOptions["startFrom"] {
  return async (inputs, _loaded, isNested) => {
    if (isNested) return asItIs(inputs);
    if (!old.composition) return { ...savedState(old, inputs), isSimulated: false };
    if (skippedComposers(inputs).length === 0) return asItIs(inputs);
    return asItIs({ ...inputs, ownKeys: await ownKeysUnder(old.composition, inputs) });
  };
}

const asItIs = (inputs: ReconcileInputs): Start => ({ inputs, isSimulated: false, unjudged: [], secretTexts: [] });

export function settledUnder(old: Old, source: FleetSource, options: RunOptions): FleetOptions["startFrom"] {
  // The old XRD may give a graph other types, so no compiled graph is shared with the plan.
  const fleet = new FleetInputs(source, options);
  return async (inputs, loaded, isNested) => {
    if (!isNested && !old.composition) return withStatusToRead(savedState(old, inputs));
    const before = isNested ? nestedBefore(loaded) : outerBefore(old, loaded);
    if (!before) return asItIs(inputs);
    return settledWithStatus(fleet.following(await fleet.of(before)), inputs);
  };
}

function outerBefore({ objects, composition }: Old, loaded: LoadedXr): LoadedXr {
  const kind = loaded.xr.value as JsonObject & Kind;
  const wanted = composition?.compositeKind;
  if (composition && wanted && groupKindOf(wanted) !== groupKindOf(kind)) {
    throw composition.document.at("spec", "compositeTypeRef").error(`It is for ${wanted.kind}, not for ${kind.kind}.`);
  }
  const xrd = objects.find(({ value }) => defines(value, kind))?.value ?? loaded.xrd;
  return { ...loaded, xrd, composition: composition ?? loaded.composition };
}

/** A nested XR had the same Composition, and the spec that its parent's old one gave it. Undefined if it is new. */
function nestedBefore(loaded: LoadedXr): LoadedXr | undefined {
  const { xr, liveXr } = loaded;
  return liveXr && { ...loaded, xr: withoutText(patched(liveXr, { status: null }), xr.source.name), liveXr: undefined };
}

function settledState(before: ReconcileInputs, { result }: Simulation, inputs: ReconcileInputs): Start {
  if (result.kind === "fatal") {
    const causes = causesOf(result).map(findingLine);
    throw new InputError("--against", `The old Composition fails for this XR. ${causes.join(" ")}`);
  }
  const live = new Map<string, LiveResource>();
  const secretTexts: string[] = [];
  for (const [key, applied] of result.composed) {
    const settled = result.inputs.live.get(key);
    live.set(key, { ...settled, resource: withRecord(settled?.resource ?? applied, applied, inputs.xr) });
    // The new graph may no longer show that a field held a secret.
    if (!isSecret(applied)) secretTexts.push(...hiddenTexts(applied, secretsOf(result.run, key).fields));
  }
  const xr = withMadeUp(inputs.xr, result.xr.status);
  return {
    inputs: { ...inputs, xr, liveXr: undefined, live, nested: result.inputs.nested, ownKeys: new Set(live.keys()) },
    isSimulated: true,
    unjudged: unjudgedSteps(before, inputs),
    secretTexts,
  };
}

/** What a skipped step of the old Composition made is not known. That matters unless the new one has the same step. */
function unjudgedSteps(before: ReconcileInputs, inputs: ReconcileInputs): Action[] {
  const entries = stepsOf(inputs.composition).map(({ entry }) => entry.value);
  return skippedComposers(before)
    .filter(({ entry }) => !entries.some((other) => isDeepStrictEqual(other, entry.value)))
    .map(({ name, functionName }) => ({
      kind: "unjudged",
      key: name,
      shownKey: name,
      object: { apiVersion: "", kind: "step", namespace: "", name: "" },
      why: `the old Composition's step was skipped, so what it composed is not known; run it with --function ${functionName}=ADDRESS`,
    }));
}

function savedState({ name, objects }: Old, inputs: ReconcileInputs): Start {
  const { xr } = inputs;
  const values = objects.map(({ value }) => value);
  // Before 2.0, `crossplane render` left out the XR's namespace.
  const isXr = (object: JsonObject): boolean =>
    identityOf(merged({ metadata: { namespace: namespaceOf(xr) } }, object)) === identityOf(xr);
  const saved = values.find(isXr);
  if (!saved) throw new InputError(name, `It holds no rendered ${xr.kind} "${nameOf(xr)}".`);
  const isComposed = (object: JsonObject): boolean => {
    const controller = controllerOf(object);
    const isOwned =
      !controller || (textAt(controller, "kind") === xr.kind && textAt(controller, "name") === nameOf(xr));
    return object !== saved && isOwned && (!namespaceOf(xr) || [namespaceOf(xr), ""].includes(namespaceOf(object)));
  };
  const live = new Map(inputs.live);
  for (const object of values.filter(isComposed)) {
    const key = keyOf(object);
    if (key === undefined) continue;
    // The saved owner has the uid that the other program made up.
    const ownerReferences = listAt(object, "metadata", "ownerReferences").filter((one) => !valueAt(one, "controller"));
    const applied = asComposed(inputs, key, patched(object, { status: null, metadata: { ownerReferences } }));
    const observed = live.get(key);
    live.set(key, { ...observed, resource: withRecord(merged(observed?.resource, asStored(applied)), applied, xr) });
  }
  return {
    inputs: { ...inputs, xr: withMadeUp(xr, saved.status), liveXr: undefined, live },
    isSimulated: true,
    ignoresConditions: true,
    unjudged: [],
    secretTexts: [],
  };
}

/** An XR from a cluster lists its real resources, which the made-up ones replace. */
function withMadeUp(xr: JsonObject, status: Json = {}): JsonObject {
  const spec: JsonObject = objectAt(xr, "spec", "crossplane")
    ? { crossplane: { resourceRefs: null } }
    : { resourceRefs: null };
  return { ...(resourceRefsOf(xr).length > 0 ? patched(xr, { spec }) : xr), status };
}

/** With the record of who applied what, a field that is no longer applied shows as removed. */
function withRecord(stored: JsonObject, applied: JsonObject, xr: JsonObject): JsonObject {
  const fieldsOf = (value: Json): JsonObject =>
    isJsonObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, one]) => [`f:${key}`, fieldsOf(one)]))
      : {};
  const record = {
    manager: composedManagers(xr)[0] ?? "",
    operation: "Apply",
    apiVersion: applied.apiVersion ?? "",
    fieldsV1: fieldsOf(patched(applied, { apiVersion: null, kind: null })),
  };
  return { ...stored, metadata: { ...objectAt(stored, "metadata"), managedFields: [record] } };
}

/** A collection has its items only once the status that it reads is there, and they may be read in turn. */
const STATUS_ROUNDS = 5;

/**
 * What another function reads is not known, so at first it gets no status. It is settled again with what was made up for the
 * new graph, or each value that both copy from a status would show as a change.
 */
async function settledWithStatus(before: ReconcileInputs, inputs: ReconcileInputs): Promise<Start> {
  let settled = settledState(before, await simulate(before), inputs);
  let start = await withStatusToRead(settled);
  for (let round = 0; round < STATUS_ROUNDS && before.functions.size > 0; round++) {
    const { xr, live, nested } = start.inputs;
    if (isDeepStrictEqual(live, settled.inputs.live)) break;
    const again = await simulate({ ...before, xr: withMadeUp(before.xr, xr.status), live, nested });
    // A made-up value may not fit what that function expects, which is no fault of the old Composition.
    if (again.result.kind === "fatal") break;
    settled = settledState(before, again, inputs);
    start = await withStatusToRead(settled);
  }
  return start;
}

/** Real resources would also have the status that only the new graph reads, so nothing should be held for it. */
async function withStatusToRead(start: Start): Promise<Start> {
  let { inputs } = start;
  for (let round = 0; round < STATUS_ROUNDS; round++) {
    const reconciled = await reconcile(inputs);
    const next = reconciled.kind === "fatal" ? inputs : withControllers(inputs, reconciled);
    if (isDeepStrictEqual(next.live, inputs.live)) break;
    inputs = next;
  }
  return { ...start, inputs };
}
