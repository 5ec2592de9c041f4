import type { Diagnostic, Target, ValueTemplate } from "../../graph";
import type { JsonObject } from "../../json";
import { isSecret, nameOf, namespaceOf } from "../../kube";
import { readValue, UNTYPED } from "../../schema";
import { RunFrame, type Local } from "../expressions/frame";
import { renderValue } from "../expressions/render-value";
import { matchesLabels, matchingCost, selectionOf, type Selection } from "../expressions/selection";
import { shownKey } from "../nodes/items";
import { checkDependencies } from "../nodes/readiness";
import type { NodeResolver } from "../nodes/resolver";
import type { Rendered } from "../outcome";
import { Failed, isUnresolved, Waiting, type Unresolved } from "../unresolved";

const IDENTIFYING = [["apiVersion"], ["kind"], ["metadata", "name"], ["metadata", "namespace"]];

interface Matcher {
  /** Whether the target gives a name. */
  readonly named: boolean;
  /** `Waiting` for a resource that only the parts which cannot be evaluated yet could rule out. */
  matches(key: string, output: Rendered): boolean | Unresolved;
}

export function selfOf({ resource, secrets }: Rendered): Local {
  return { value: readValue(resource, UNTYPED, "self"), secret: isSecret(resource) || secrets.length > 0 };
}

/** Says which resource a patch or a rule was running on. */
export function concerning(
  diagnostic: Diagnostic,
  key: string,
  { secretKey, resource, secrets }: Rendered,
): Diagnostic {
  const { apiVersion = "", kind = "" } = resource;
  const metadata = { name: nameOf(resource), namespace: namespaceOf(resource) };
  const isHidden = secrets.some((field) =>
    IDENTIFYING.some((path) => path.every((step, index) => (field[index] ?? step) === step)),
  );
  const object = isHidden ? undefined : { apiVersion, kind, metadata };
  return { ...diagnostic, resource: { key, shown: shownKey({ key, secretKey }), object } };
}

export function matcherOf(run: NodeResolver, target: Target): Matcher | Failed {
  const evaluate = (form: ValueTemplate | undefined): unknown =>
    form && (checkDependencies(run, form.needs) ?? renderValue(form, new RunFrame(run)));
  const [apiVersion, kind] = [evaluate(target.apiVersion), evaluate(target.kind)];
  const selection =
    target.metadata && (checkDependencies(run, target.metadata.needs) ?? selectionOf(run, target.metadata));
  const halts = [apiVersion, kind, selection].filter(isUnresolved);
  const failure = halts.find((halt) => halt instanceof Failed);
  if (failure) return failure;
  const known = isUnresolved(selection) ? undefined : selection;
  const named = known?.name !== undefined;
  const cost = 4 + (known ? matchingCost(known) : 0);
  const differs = (wanted: unknown, actual: unknown): boolean => typeof wanted === "string" && wanted !== actual;

  const matches = (key: string, output: Rendered): boolean | Unresolved => {
    const { id, resource, passedOn } = output;
    run.budget.spend(cost);
    const targeted = passedOn ? run.snapshot.earlier.resources.get(key)?.targeted : undefined;
    if (targeted === "never" || (targeted === "by-name" && !named)) return false;
    if (target.ids && !target.ids.has(id ?? "")) return false;
    if (differs(apiVersion, resource.apiVersion) || differs(kind, resource.kind)) return false;
    if (known && !isSelected(known, resource)) return false;
    const where = passesWhere(run, target, output);
    return where === true ? (halts[0] ?? true) : where;
  };
  return { named, matches };
}

function isSelected(selection: Selection, resource: JsonObject): boolean {
  const { name, namespace } = selection;
  if (name !== undefined && name !== nameOf(resource)) return false;
  return (namespace === undefined || namespace === namespaceOf(resource)) && matchesLabels(selection, resource);
}

function passesWhere(run: NodeResolver, { where }: Target, output: Rendered): boolean | Unresolved {
  if (where === undefined) return true;
  const holds = checkDependencies(run, where.needs) ?? new RunFrame(run, [selfOf(output)]).test(where);
  return holds instanceof Waiting && holds.detail.absentFrom === "self" ? false : holds;
}
