import type { Destination } from "../../cel";
import {
  getOwn,
  isJsonList,
  isJsonObject,
  merged,
  setOwn,
  valueAt,
  type Json,
  type JsonDraft,
  type JsonObject,
} from "../../json";
import type { PathStep } from "../../kube";
import { COST } from "../costs";
import type { NodeResolver } from "../nodes/resolver";
import { isUnresolved, type Unresolved } from "../unresolved";

/** Applies the body of a patch as a JSON merge patch, and keeps track of the objects that it leaves empty. */
export function mergePatch(resolver: NodeResolver, target: JsonObject, patch: JsonObject): JsonObject {
  const { budget, emptied } = resolver;
  return merged(target, patch, {
    nullRemoves: true,
    ignores: (part) => isLeftOut(resolver, part),
    onMerged: (result, base) => {
      const sizeBefore = isJsonObject(base) ? Object.keys(base).length : 0;
      budget.spend(COST.container + sizeBefore);
      const hadFields = sizeBefore > 0 || (isJsonObject(base) && emptied.has(base));
      if (hadFields && Object.keys(result).length === 0) emptied.add(result);
    },
  });
}

/** Whether every field in this part of a patch was omitted. Such a part must not create the maps that lead to it. */
function isLeftOut(resolver: NodeResolver, patch: Json): boolean {
  if (!isJsonObject(patch)) return false;
  const values = Object.values(patch);
  return values.length === 0 ? resolver.emptied.has(patch) : values.every((value) => isLeftOut(resolver, value));
}

/** The new value for a place, given what is there. Undefined leaves it alone. */
type Replacer = (current: Json | undefined, destination: Destination | undefined) => Json | undefined | Unresolved;

/** Replaces the values at a path. Undefined when nothing was replaced. */
export function setAt(
  resolver: NodeResolver,
  current: Json | undefined,
  path: readonly PathStep[],
  destination: Destination | undefined,
  replace: Replacer,
): Json | undefined | Unresolved {
  const [step, ...rest] = path;
  if (step === undefined) return replace(current, destination);
  if (isJsonList(current)) return setInList(resolver, current, step, rest, destination, replace);
  const isAbsent = current === undefined || current === null;
  // Missing maps are created on the way, but a missing list is not, so a step into one reaches nothing.
  if (isAbsent ? step.kind !== "key" : !isJsonObject(current)) return undefined;
  const object = isJsonObject(current) ? current : {};
  let edited: JsonDraft | undefined;
  for (const key of keysFor(step, object)) {
    const value = setAt(resolver, getOwn(object, key), rest, destination?.field(key), replace);
    if (isUnresolved(value)) return value;
    if (value === undefined) continue;
    edited ??= { ...object };
    setOwn(edited, key, value);
  }
  resolver.budget.spend(COST.pathStep + Object.keys(edited ?? {}).length);
  return edited;
}

function keysFor(step: PathStep, object: JsonObject): readonly string[] {
  switch (step.kind) {
    case "every":
      return Object.keys(object).sort();
    case "key":
      return [step.key];
    case "index":
      // In a map a number is a key: a ConfigMap may well have one called "8080".
      return [String(step.index)];
    case "match":
      return [];
  }
}

function setInList(
  resolver: NodeResolver,
  list: readonly Json[],
  step: PathStep,
  rest: readonly PathStep[],
  destination: Destination | undefined,
  replace: Replacer,
): Json | undefined | Unresolved {
  resolver.budget.spend(COST.pathStep + COST.copiedElement * list.length);
  let edited: Json[] | undefined;
  for (const [index, element] of list.entries()) {
    const value = picks(step, element, index)
      ? setAt(resolver, element, rest, destination?.element, replace)
      : undefined;
    if (isUnresolved(value)) return value;
    if (value === undefined) continue;
    edited ??= [...list];
    edited[index] = value;
  }
  return edited;
}

function picks(step: PathStep, element: Json, index: number): boolean {
  if (step.kind !== "match") return step.kind === "every" || (step.kind === "index" && step.index === index);
  const value = step.key === "" ? element : valueAt(element, step.key);
  return value !== undefined && typeof value !== "object" && String(value) === step.value;
}
