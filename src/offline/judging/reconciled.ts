// Judges all that one reconcile reads and writes: the XR, the composed resources and the XR's status.
import { isHidden, type FieldPattern } from "../../engine";
import { MASK, type TemplateNode } from "../../graph";
import { fieldAt, objectAt, type Json, type JsonObject } from "../../json";
import { identityOfObjection, judgeObject, scopeObjection, type KindFacts, type Objection } from "../../judge";
import { composedManagers, kindOf, nameOf, namespaceOf, type Kind } from "../../kube";
import { SecretData } from "../diff/secret-data";
import type { Located } from "../files/documents";
import { otherStepAfter } from "../last-step";
import type { ReconcileInputs } from "../pipeline/inputs";
import type { Reconciled } from "../pipeline/reconcile";
import { secretsOf } from "../pipeline/secrets";
import { skippedSteps } from "../pipeline/steps";
import type { Finding } from "../report/findings";
import { spanInResource, spanInValue } from "./places";
import {
  anyObject,
  composedResources,
  earlierSteps,
  fieldsReading,
  resourceFieldsReading,
  withUnknown,
  type Source,
} from "./sources";
import type { PlannedStep } from "./targets";
import { judgeApply } from "./updates";
import { findingFor, firstOf, oncePerPlace, type Hidden } from "./wording";

/** What led up to a reconcile. */
export interface History {
  /** The inputs that the user gave. A simulation has moved on from them. */
  readonly start: ReconcileInputs;
  /** Whether the live resources have made-up status. What is computed from it is not judged. */
  readonly isSimulated: boolean;
  /** In a test, the reconcile of the step before. */
  readonly before?: Reconciled;
  /** In a test, the patches that the steps have made to the XR, in order. */
  readonly xrPatches?: readonly Located<Json>[];
  /** Another XR composes this one. */
  readonly isNested?: boolean;
  /** Whether a real API server has judged the resource with this key. */
  isJudgedByServer?(key: string): boolean;
}

export function judgeReconciled(reconciled: Reconciled, history: History): Finding[] {
  const data = new SecretData(history.start);
  const mask = (text: string): string => data.maskedWithin(text);
  const keys = [...reconciled.composed.keys()].filter((key) => !history.isJudgedByServer?.(key));
  return [
    ...(history.isNested ? [] : xrFindings(history)),
    ...oncePerPlace(keys.flatMap((key) => judgeResource(reconciled, key, history, mask))),
    ...statusFindings(reconciled, history, mask),
  ];
}

const factsOfXr = ({ xr, kindFacts }: ReconcileInputs): KindFacts => kindFacts(xr as JsonObject & Kind);

/** The same for the XRs that are nested in it. Each XR itself has been judged as a composed resource. */
export function judgeNested({ nested }: Reconciled, isSimulated: boolean): Finding[] {
  return [...nested.values()].flatMap((inner) => {
    const findings = judgeReconciled(inner, { start: inner.inputs, isSimulated, isNested: true });
    return [...findings, ...judgeNested(inner, isSimulated)];
  });
}

function xrFindings({ start, before, xrPatches = [] }: History): Finding[] {
  const { xr, xrDocument, liveXr } = start;
  // An XR gets only some of its claim's fields, and a misspelt one would be lost on the way.
  const claim = xrDocument.value.kind === xr.kind ? {} : xrDocument.value;
  const whole = { ...claim, ...xr, metadata: { ...objectAt(claim, "metadata"), ...objectAt(xr, "metadata") } };
  const object = Object.fromEntries(Object.entries(whole).filter(([key]) => key !== "status"));
  const old = before?.inputs.xr ?? liveXr;
  return firstOf(judgeObject({ object, old, via: "plain-write" }, factsOfXr(start))).map((objection) => {
    const document = xrPatches.findLast(({ value }) => fieldAt(value, objection.path) !== undefined) ?? xrDocument;
    const subject = `${xrDocument.value.kind} "${nameOf(xrDocument.value)}"`;
    return findingFor(subject, objection, document.span(objection));
  });
}

function judgeResource(
  { inputs, run, composed }: Reconciled,
  key: string,
  { start, isSimulated, before }: History,
  mask: Hidden["mask"],
): { finding: Finding; objection: Objection }[] {
  const rendered = composed.get(key) ?? {};
  const kind = kindOf(rendered);
  const outcomes = run.steps.map(({ evaluation }) => evaluation.outcomes.get(key));
  const position = outcomes.findLastIndex((outcome) => outcome?.kind === "rendered" && !outcome.passedOn);
  // A resource that is held goes back as it came.
  if (!kind || position < 0) return [];
  const steps = run.steps.slice(position);
  const { step, plan } = steps[0] as (typeof steps)[0];
  const node = plan.nodes.find((node): node is TemplateNode => node.id === outcomes[position]?.id);
  const madeUp = isSimulated && node ? resourceFieldsReading(composedResources, node, steps) : [];
  const applied = madeUp.length > 0 ? (withUnknown(rendered, madeUp) as JsonObject) : rendered;
  const facts = inputs.kindFacts(kind);
  const apply = {
    applied,
    live: start.live.get(key)?.resource,
    appliedBefore: before?.composed.get(key),
    managers: composedManagers(inputs.xr),
  };
  const isXrNamespaced = factsOfXr(inputs).isNamespaced ?? (namespaceOf(inputs.xr) ? true : undefined);
  // The API server drops the namespace of a cluster-scoped XR, so Crossplane has none to pass on.
  const placed = namespaceOf(apply.live) ? applied : (run.desired.resources.get(key)?.resource ?? applied);
  const objections = [...scopeObjection(placed, facts, isXrNamespaced), ...judgeApply(apply, facts)].filter(
    ({ wantsField }) => !wantsField || !otherStepAfter(inputs.composition, step),
  );
  if (objections.length === 0) return [];
  const { shownKey, fields } = whatIsHidden(run, key, node, steps);
  const subject = `${kind.kind} "${shownKey}"`;
  const hidden = { fields, mask };
  return firstOf(objections).map((objection) => {
    const span = node ? spanInResource(objection, node, steps) : step.input.span();
    return { objection, finding: findingFor(subject, objection, span, hidden) };
  });
}

/** The fields of a resource that may hold a secret, and what a message may call the resource. */
function whatIsHidden(
  run: Reconciled["run"],
  key: string,
  node: TemplateNode | undefined,
  steps: readonly PlannedStep[],
): { shownKey: string; fields: FieldPattern[] } {
  const { fields, hidesKey, hidesName } = secretsOf(run, key);
  const passedOn = node && run.steps.length > 1 ? resourceFieldsReading(earlierSteps, node, steps) : [];
  const isNamePassedOn = ["name", "generateName"].some((field) => isHidden(passedOn, ["metadata", field]));
  // Crossplane makes a name out of its prefix, and a live resource keeps a name that an earlier graph gave it.
  const name = hidesName || isNamePassedOn ? [["metadata", "name"]] : [];
  // The key of a collection's item holds its name.
  const plainKey = node && isNamePassedOn ? node.id : key;
  return { shownKey: hidesKey ? MASK : plainKey, fields: [...fields, ...passedOn, ...name] };
}

function statusFindings(
  { inputs, run, xr }: Reconciled,
  { start, isSimulated }: History,
  mask: Hidden["mask"],
): Finding[] {
  const writers = run.steps.flatMap(({ step, plan }) => (plan.status ? { step, plan, status: plan.status } : []));
  const last = writers.at(-1);
  if (!last) return [];
  const fieldsFrom = (source: Source): FieldPattern[] =>
    writers.flatMap(({ plan, status }) => fieldsReading(source, status, plan).map((field) => ["status", ...field]));
  const facts = factsOfXr(inputs);
  const old = start.xr;
  const written = { ...old, status: objectAt(xr, "status") ?? {} };
  const object = withUnknown(written, isSimulated ? fieldsFrom(composedResources) : []) as JsonObject;
  const ofXrItself = new Set(judgeObject({ object: old, old, via: "plain-write" }, facts).map(identityOfObjection));
  // The engine does not follow secrets into the status, so no field that reads another object is quoted.
  const hidden = { fields: fieldsFrom(anyObject), mask };
  const objections = judgeObject({ object, old, via: "apply-status" }, facts)
    .filter(
      (objection) => (objection.path[0] ?? "status") === "status" && !ofXrItself.has(identityOfObjection(objection)),
    )
    .filter(({ wantsField }) => !wantsField || skippedSteps(inputs).length === 0)
    .filter((objection) => !isAboutCrossplanesConditions(objection));
  return firstOf(objections).map((objection) => {
    const path = objection.path.slice(1);
    const writer = writers.findLast(({ step }) => step.input.at("status", ...path.slice(0, 1)).value !== null) ?? last;
    const span = spanInValue(objection, path, writer.status, writer.step);
    return findingFor(`${xr.kind} "${nameOf(xr)}"`, objection, span, hidden);
  });
}

/** Every XR has conditions, though an OpenAPI document that is written by hand often leaves them out. */
function isAboutCrossplanesConditions({ code, path }: Objection): boolean {
  return code === "undeclared-field" && path.join(".") === "status.conditions";
}
