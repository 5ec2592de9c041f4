import { getOwn, isJsonList, isJsonObject, setOwn, type Json, type JsonDraft, type JsonObject } from "../../json";
import type { PathStep } from "../../kube";
import type { NodeResolver } from "../nodes/resolver";
import { isUnresolved, type Unresolved } from "../unresolved";

/** A JSON merge patch. Neither argument is changed, and what the patch leaves alone is shared. */
export function mergePatch(run: NodeResolver, target: Json | undefined, patch: JsonObject): JsonObject {
  const merged: JsonDraft = isJsonObject(target) ? { ...target } : {};
  const sizeBefore = Object.keys(merged).length;
  run.budget.spend(8 + sizeBefore);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete merged[key];
    else if (!isJsonObject(value)) setOwn(merged, key, value);
    else if (!isBlank(run, value)) setOwn(merged, key, mergePatch(run, getOwn(merged, key), value));
  }
  const wasEmptied = sizeBefore > 0 || (isJsonObject(target) && run.emptied.has(target));
  if (wasEmptied && Object.keys(merged).length === 0) run.emptied.add(merged);
  return merged;
}

/** Whether all of this part of a patch was left out, so that it should not even create the maps on the way. */
function isBlank(run: NodeResolver, patch: Json): boolean {
  if (!isJsonObject(patch)) return false;
  const values = Object.values(patch);
  return values.length === 0 ? run.emptied.has(patch) : values.every((value) => isBlank(run, value));
}

/** The new value for a place, given what is there. Undefined leaves it alone. */
type Replacer = (current: Json | undefined) => Json | undefined | Unresolved;

/** Replaces the values at a path. Undefined when nothing was replaced. */
export function setAt(
  run: NodeResolver,
  current: Json | undefined,
  path: readonly PathStep[],
  replace: Replacer,
): Json | undefined | Unresolved {
  const [step, ...rest] = path;
  if (step === undefined) return replace(current);
  if (isJsonList(current)) return setInList(run, current, step, rest, replace);
  const isAbsent = current === undefined || current === null;
  // A list is never made up, so a list step below a missing key reaches nothing.
  if (isAbsent ? step.kind !== "key" : !isJsonObject(current)) return undefined;
  const object = isJsonObject(current) ? current : {};
  let edited: JsonDraft | undefined;
  for (const key of keysFor(step, object)) {
    const value = setAt(run, getOwn(object, key), rest, replace);
    if (isUnresolved(value)) return value;
    if (value !== undefined) setOwn((edited ??= { ...object }), key, value);
  }
  run.budget.spend(4 + Object.keys(edited ?? {}).length);
  return edited;
}

function keysFor(step: PathStep, object: JsonObject): readonly string[] {
  if (step.kind === "every") return Object.keys(object).sort();
  // A ConfigMap may well have a key such as "8080".
  return step.kind === "key" ? [step.key] : step.kind === "index" ? [String(step.index)] : [];
}

function setInList(
  run: NodeResolver,
  list: readonly Json[],
  step: PathStep,
  rest: readonly PathStep[],
  replace: Replacer,
): Json | undefined | Unresolved {
  run.budget.spend(4 + 2 * list.length);
  let edited: Json[] | undefined;
  for (const [index, element] of list.entries()) {
    const value = picks(step, element, index) ? setAt(run, element, rest, replace) : undefined;
    if (isUnresolved(value)) return value;
    if (value !== undefined) (edited ??= [...list])[index] = value;
  }
  return edited;
}

function picks(step: PathStep, element: Json, index: number): boolean {
  if (step.kind !== "match") return step.kind === "every" || (step.kind === "index" && step.index === index);
  const value = step.key === "" ? element : isJsonObject(element) ? getOwn(element, step.key) : undefined;
  return value !== undefined && typeof value !== "object" && String(value) === step.value;
}
