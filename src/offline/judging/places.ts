// Finds the place in a graph that wrote a field of an object.
import type { Span } from "../../basics";
import { mayBeLeftOut, type Patch, type Place, type TemplateNode, type ValueTemplate } from "../../graph";
import { fieldAt, jsonEquals, type Path } from "../../json";
import type { Objection } from "../../judge";
import type { PathStep } from "../../kube";
import type { PipelineStep } from "../files/composition";
import { patchesReaching, type PlannedStep } from "./targets";

interface Origin {
  readonly place: Place;
  /** Whether this may have written the field. Otherwise the place is only the nearest to it. */
  readonly writes: boolean;
}

/** `node` belongs to the first of the steps. */
export function spanInResource(objection: Objection, node: TemplateNode, steps: readonly PlannedStep[]): Span {
  // Whoever wrote an item of a list wrote all of it, so a field that it lacks is looked for where the item is.
  if (objection.code === "missing-field" && typeof objection.path.at(-2) === "number") {
    return spanInResource({ ...objection, code: "refused-value", path: objection.path.slice(0, -1) }, node, steps);
  }
  const own = { step: (steps[0] as PlannedStep).step, ...originIn(node.body, objection.path, objection) };
  const patches = patchesReaching(node, steps)
    .toReversed()
    .flatMap(({ step, patch, isSure }) => originsInPatch(patch, objection).map((each) => ({ ...each, step, isSure })));
  const likeliestFirst = [...patches.filter(({ isSure }) => isSure), own, ...patches];
  const { step, place } = likeliestFirst.find(({ writes }) => writes) ?? own;
  return step.input.span(place);
}

export function spanInPatch(objection: Objection, patch: Patch, step: PipelineStep): Span {
  const origins = originsInPatch(patch, objection);
  return step.input.span((origins.find(({ writes }) => writes) ?? origins[0] ?? patch).place);
}

/** The last of these patches that writes the field, or else the last. */
export function spanInPatches(
  objection: Objection,
  patches: readonly { step: PipelineStep; patch: Patch }[],
): Span | undefined {
  const writer =
    patches.findLast(({ patch }) => originsInPatch(patch, objection).some(({ writes }) => writes)) ?? patches.at(-1);
  return writer && spanInPatch(objection, writer.patch, writer.step);
}

/** `path` starts at the template. */
export function spanInValue(objection: Objection, path: Path, template: ValueTemplate, step: PipelineStep): Span {
  return step.input.span(originIn(template, path, objection).place);
}

/** The last to write comes first. */
function originsInPatch({ body, set }: Patch, objection: Objection): Origin[] {
  const { path } = objection;
  const ofSets = set.flatMap((entry): Origin[] => {
    if (!entry.path.slice(0, path.length).every((step, index) => mayPick(step, path[index]))) return [];
    if (entry.path.length <= path.length && !(objection.inKey && entry.path.length === path.length)) {
      return [originIn(entry.value, path.slice(entry.path.length), objection)];
    }
    return [{ place: entry.pathPlace, writes: objection.inKey === true || objection.code === "wrong-type" }];
  });
  return [...ofSets.toReversed(), ...(body ? [originIn(body, path, objection)] : [])];
}

function mayPick(step: PathStep, actual: Path[number] | undefined): boolean {
  if (step.kind === "key") return step.key === actual;
  if (step.kind === "index") return String(step.index) === String(actual);
  return step.kind === "every" || typeof actual === "number";
}

function originIn(template: ValueTemplate, path: Path, objection: Objection): Origin {
  const [step, ...rest] = path;
  const { place } = template;
  if (template.kind === "literal") {
    const written = fieldAt(template.value, path);
    const isSame = objection.value === undefined ? written !== undefined : jsonEquals(written, objection.value);
    return { place: { path: [...place.path, ...path], inKey: objection.inKey }, writes: isSame };
  }
  if (step === undefined) return { place: { ...place, inKey: objection.inKey }, writes: true };
  // An expression that gives a whole map or list is the nearest place for all that is in it.
  if (template.kind === "expression") return { place, writes: true };
  const origins = partsAt(template, step).map((part) => originIn(part, rest, objection));
  return origins.find(({ writes }) => writes) ?? origins[0] ?? { place, writes: false };
}

function partsAt(template: ValueTemplate, step: Path[number]): readonly ValueTemplate[] {
  if (template.kind === "list") {
    // Items that were left out move the later ones up.
    const isShifted = template.items.slice(0, Number(step) + 1).some(mayBeLeftOut);
    return template.items.slice(Number(step), isShifted ? undefined : Number(step) + 1);
  }
  if (template.kind !== "map") return [];
  const named = template.entries.filter(({ key }) => key === step);
  return (named.length > 0 ? named : template.entries.filter(({ key }) => typeof key !== "string")).map(
    ({ value }) => value,
  );
}
