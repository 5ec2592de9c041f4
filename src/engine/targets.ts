import type { JsonObject } from "../cel/json";
import type { Diagnostic } from "../graph/diagnostic";
import type { Form, Target } from "../graph/plan";
import { readValue } from "../schema/read";
import { UNTYPED } from "../schema/shape";
import { RunFrame, type Local } from "./frame";
import { Failed, isHalt, Waiting, type Halt } from "./halt";
import { shownKey } from "./members";
import { isSecret, nameOf, namespaceOf } from "./objects";
import type { Rendered } from "./outcome";
import { gate } from "./readiness";
import { render } from "./render";
import type { Run } from "./run";
import { matchesLabels, matchingCost, selectionOf, type Selection } from "./selection";

const IDENTIFYING = [["apiVersion"], ["kind"], ["metadata", "name"], ["metadata", "namespace"]];

interface Matcher {
  /** Whether the target gives a name. */
  readonly named: boolean;
  /** `Waiting` for a resource that only the parts which cannot be evaluated yet could rule out. */
  matches(key: string, output: Rendered): boolean | Halt;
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

export function matcherOf(run: Run, target: Target): Matcher | Failed {
  const evaluate = (form: Form | undefined): unknown =>
    form && (gate(run, form.needs) ?? render(form, new RunFrame(run)));
  const [apiVersion, kind] = [evaluate(target.apiVersion), evaluate(target.kind)];
  const selection = target.metadata && (gate(run, target.metadata.needs) ?? selectionOf(run, target.metadata));
  const halts = [apiVersion, kind, selection].filter(isHalt);
  const failure = halts.find((halt) => halt instanceof Failed);
  if (failure) return failure;
  const known = isHalt(selection) ? undefined : selection;
  const named = known?.name !== undefined;
  const cost = 4 + (known ? matchingCost(known) : 0);
  const differs = (wanted: unknown, actual: unknown): boolean => typeof wanted === "string" && wanted !== actual;

  const matches = (key: string, output: Rendered): boolean | Halt => {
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

function passesWhere(run: Run, { where }: Target, output: Rendered): boolean | Halt {
  if (where === undefined) return true;
  const holds = gate(run, where.needs) ?? new RunFrame(run, [selfOf(output)]).test(where);
  return holds instanceof Waiting && holds.detail.absentFrom === "self" ? false : holds;
}
