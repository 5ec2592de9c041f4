// Judges what can be seen in a graph without an XR: its templates, its patches and its status.
import { WATCHED_ID, writtenText, type Patch, type Plan, type TemplateNode, type ValueTemplate } from "../../graph";
import { fieldAt, isJsonList, objectAt, type Json, type JsonObject } from "../../json";
import {
  asPartOfObject,
  identityOfObjection,
  judgeObject,
  scopeObjection,
  UNKNOWN,
  unnamedInOperation,
  type KindFacts,
  type KindFactsLookup,
  type Objection,
  type Submission,
} from "../../judge";
import { distinctKinds, kindOf, type Kind, type PathStep } from "../../kube";
import { shapeOfKind, type Shape } from "../../schema";
import type { PipelineStep } from "../files/composition";
import type { Finding } from "../report/findings";
import {
  blurredBy,
  lastingValue,
  partialValue,
  partsWrittenBy,
  sampleValue,
  unknownValue,
  type StandIn,
} from "./partial";
import { spanInPatch, spanInValue } from "./places";
import { patchesReaching, reachOf, type PlannedStep } from "./targets";
import { findingFor, firstOf, oncePerPlace } from "./wording";

export interface Surroundings {
  readonly kindFacts: KindFactsLookup;
  /** Undefined when the XR's kind is not known, and for a KRM function. */
  readonly xr: KindFacts | undefined;
  /** The kind that a WatchOperation watches. */
  readonly watched?: Kind;
  /** Whether another function runs after this step, and may add what is missing. */
  isFollowedByOthers(step: PipelineStep): boolean;
}

export function judgeWritten(steps: readonly PlannedStep[], surroundings: Surroundings): Finding[] {
  const { kindFacts, xr, watched } = surroundings;
  return steps.flatMap(({ step, plan }, position) => [
    ...templatesOf(plan).flatMap((node) => templateFindings(node, steps.slice(position), surroundings)),
    ...plan.patches.flatMap((patch) =>
      patchFindings(patch, step, kindsReachedBy(patch, steps.slice(0, position + 1), watched).map(kindFacts)),
    ),
    ...(xr && plan.status ? statusFindings(plan.status, step, xr) : []),
  ]);
}

const templatesOf = (plan: Plan): TemplateNode[] => plan.nodes.filter((node) => node.kind === "template");

function templateFindings(node: TemplateNode, steps: readonly PlannedStep[], surroundings: Surroundings): Finding[] {
  const { step, plan } = steps[0] as PlannedStep;
  const facts = surroundings.kindFacts(node.type);
  const patches = patchesReaching(node, steps).map(({ patch }) => patch);
  const objectOf = (body: Json): JsonObject =>
    patches.reduce(blurredBy, asComposed(objectAt(body) ?? {}, surroundings.xr));
  const objectWith = (standIn: StandIn): JsonObject => objectOf(partialValue(node.body, standIn));
  const ofFields = judgePartly((standIn) => [objectWith(standIn)], facts, "apply").filter(
    survivesOmissions(objectOf(lastingValue(node.body)), facts),
  );
  const asWritten = (): JsonObject => patches.reduce(blurredBy, objectAt(partialValue(node.body, unknownValue)) ?? {});
  // In an Operation, a template may hold just some fields of an object that exists.
  const objections =
    plan.runsIn === "composition"
      ? [...scopeObjection(objectWith(unknownValue), facts, surroundings.xr?.isNamespaced), ...ofFields]
      : [...unnamedInOperation(asWritten(), facts), ...ofFields.filter(isAboutOneField)];
  // A field that only a patch writes is judged with that patch, which may never apply to this kind.
  const own = partialValue(node.body, sampleValue);
  const isOwn = ({ path }: Objection): boolean => fieldAt(own, path) !== undefined;
  const lasting = objections
    .filter(({ wantsField }) => !wantsField || !surroundings.isFollowedByOthers(step))
    .filter((objection) => !objection.inKey || isOwn(objection));
  return firstOf(lasting).map((objection) =>
    findingFor(`${node.type.kind} "${node.id}"`, objection, spanInValue(objection, objection.path, node.body, step)),
  );
}

/**
 * Two fields that exclude each other are no mistake if one may be left out. `lasting` is the object with all such parts
 * unknown. What is wrong inside one of them is wrong whenever it is there.
 */
function survivesOmissions(lasting: JsonObject, facts: KindFacts): (objection: Objection) => boolean {
  const certain = new Set(judgeObject({ object: lasting, via: "apply" }, facts).map(identityOfObjection));
  const isInUnknown = ({ path }: Objection): boolean =>
    path.some((_, at) => fieldAt(lasting, path.slice(0, at + 1)) === UNKNOWN);
  return (objection) => isAboutType(objection) || isInUnknown(objection) || certain.has(identityOfObjection(objection));
}

function isAboutType({ code }: Objection): boolean {
  return code === "wrong-type" || code === "undeclared-field";
}

/** Crossplane gives a name to a resource that has none, and a namespaced XR's namespace to all. */
function asComposed(template: JsonObject, xr: KindFacts | undefined): JsonObject {
  const namespace: JsonObject = xr?.isNamespaced === false ? {} : { namespace: UNKNOWN };
  const metadata = { name: UNKNOWN, generateName: UNKNOWN, ...objectAt(template, "metadata"), ...namespace };
  return { ...template, metadata };
}

/** The kinds that a patch has to fit. `steps` ends with the patch's own. */
function kindsReachedBy(patch: Patch, steps: readonly PlannedStep[], watched: Kind | undefined): Kind[] {
  const { ids, refs, apiVersion, kind, where, metadata } = patch.target;
  const named = kindOf({ apiVersion: writtenText(apiVersion) ?? "", kind: writtenText(kind) ?? "" });
  if (named) return [named];
  const reached = steps.flatMap(({ plan }, position) =>
    templatesOf(plan)
      .map((node) => ({ type: node.type, reach: reachOf(patch, node, position === steps.length - 1) }))
      .filter(({ reach }) => reach !== "never"),
  );
  const fetched = refs.flatMap((index) => {
    const node = steps.at(-1)?.plan.nodes[index];
    return node?.kind === "ref" ? node.type : [];
  });
  for (const type of [...fetched, ...(watched && ids?.has(WATCHED_ID) ? [watched] : [])]) {
    reached.push({ type, reach: (apiVersion ?? kind ?? where ?? metadata) ? "maybe" : "surely" });
  }
  const kinds = distinctKinds(reached.map(({ type }) => type));
  const isAimed = ids !== undefined || writtenText(kind) !== undefined;
  // Where the data picks among the kinds, the patch need not fit them all.
  return reached.every(({ reach }) => reach === "surely") || (isAimed && kinds.length === 1) ? kinds : [];
}

function patchFindings(patch: Patch, step: PipelineStep, kinds: readonly KindFacts[]): Finding[] {
  const found = kinds.flatMap((facts) => {
    const shape = shapeOfKind(facts.kind, facts.schema, "");
    // Among several kinds, a path that picks from a list is meant for those that have the list. It leaves the rest alone.
    const set = patch.set.filter(({ path }) => kinds.length === 1 || !picksFromNothing(path, shape));
    const objections = judgePartly((standIn) => partsWrittenBy({ ...patch, set }, shape, standIn), facts, "apply");
    return firstOf(objections.filter(isAboutOneField)).map((objection) => ({
      objection,
      finding: findingFor(`The patch of ${facts.kind.kind}`, objection, spanInPatch(objection, patch, step)),
    }));
  });
  return oncePerPlace(found);
}

function picksFromNothing([step, ...rest]: readonly PathStep[], shape: Shape): boolean {
  if (step === undefined) return false;
  if (step.kind !== "key") return picksFromNothing(rest, shape.kind === "list" ? shape.element : shape.anyChild);
  const child = shape.property(step.key) ?? (shape.isOpen && shape.anyChild);
  return child ? picksFromNothing(rest, child) : rest.some(({ kind }) => kind !== "key");
}

/** The rest of the object may supply what is missing in a part of it, and decides whether a list is too short. */
function isAboutOneField({ code, value }: Objection): boolean {
  return code !== "missing-field" && code !== "schema-rule" && !(code === "refused-value" && isJsonList(value));
}

function statusFindings(status: ValueTemplate, step: PipelineStep, xr: KindFacts): Finding[] {
  const objectsWith = (standIn: StandIn): JsonObject[] => [asPartOfObject({ status: partialValue(status, standIn) })];
  return firstOf(judgePartly(objectsWith, xr, "apply-status")).map((objection) =>
    findingFor(xr.kind.kind, objection, spanInValue(objection, objection.path.slice(1), status, step)),
  );
}

/** Judges the values that are written out, and then the types of the expressions. */
function judgePartly(
  objectsWith: (standIn: StandIn) => readonly JsonObject[],
  facts: KindFacts,
  via: Submission["via"],
): Objection[] {
  const judge = (standIn: StandIn): Objection[] =>
    objectsWith(standIn).flatMap((object) => judgeObject({ object, via }, facts));
  const ofValues = judge(unknownValue);
  const reported = new Set(ofValues.map(identityOfObjection));
  const ofTypes = judge(sampleValue)
    .filter(isAboutType)
    .filter((objection) => !reported.has(identityOfObjection(objection)))
    .map(withoutSample);
  return [...ofValues, ...ofTypes];
}

/** A message may name a sample's type, but not its value. */
function withoutSample(objection: Objection): Objection {
  const { value, cause } = objection;
  if (typeof value !== "number" && typeof value !== "boolean") return objection;
  return { ...objection, value: undefined, cause: `${cause}, but it is a ${typeof value}` };
}
