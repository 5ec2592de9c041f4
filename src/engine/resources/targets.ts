import type { Diagnostic, Target, ValueTemplate } from "../../graph";
import type { JsonObject } from "../../json";
import { isSecret, matchesSelector, nameOf, namespaceOf } from "../../kube";
import { readValue, UNTYPED } from "../../schema";
import { COST } from "../costs";
import { RunFrame, type Local } from "../expressions/frame";
import { renderValue, spendOnLongKey } from "../expressions/render-value";
import { matchingCost, selectionOf, type Selection } from "../expressions/selection";
import { shownKey } from "../keys";
import { checkDependencies } from "../nodes/dependencies";
import type { NodeResolver } from "../nodes/resolver";
import type { Rendered } from "../outcome";
import { Failed, isUnresolved, Waiting, type Unresolved } from "../unresolved";

const IDENTIFYING = [["apiVersion"], ["kind"], ["metadata", "name"], ["metadata", "namespace"]];

interface Matcher {
  /** Whether the target gives a name. */
  readonly named: boolean;
  /** While part of the target cannot be evaluated, a resource that the other parts match gives `Waiting`. */
  matches(key: string, rendered: Rendered): boolean | Unresolved;
}

export function selfOf({ resource, secrets }: Rendered): Local {
  return { value: readValue(resource, UNTYPED, "self"), secret: isSecret(resource) || secrets.length > 0 };
}

/** Adds to a diagnostic the resource that a patch or a validation was running on. */
export function concerning(
  diagnostic: Diagnostic,
  key: string,
  { secretKey, resource, secrets }: Rendered,
): Diagnostic {
  const { apiVersion = "", kind = "" } = resource;
  const metadata = { name: nameOf(resource), namespace: namespaceOf(resource) };
  const isIdentitySecret = secrets.some((field) =>
    IDENTIFYING.some((path) => path.every((step, index) => (field[index] ?? step) === step)),
  );
  const object = isIdentitySecret ? undefined : { apiVersion, kind, metadata };
  return { ...diagnostic, resource: { key, shown: shownKey({ key, secretKey }), object } };
}

export function matcherOf(resolver: NodeResolver, target: Target): Matcher | Failed {
  const evaluate = (template: ValueTemplate | undefined): unknown =>
    template && (checkDependencies(resolver, template.dependencies) ?? renderValue(template, new RunFrame(resolver)));
  const keys = target.keys?.map(evaluate);
  const texts = keys?.filter((key) => typeof key === "string");
  for (const text of texts ?? []) spendOnLongKey(text, resolver.budget);
  const knownKeys = texts && new Set(texts);
  const unresolvedKeys = keys?.filter(isUnresolved) ?? [];
  const apiVersion = evaluate(target.apiVersion);
  const kind = evaluate(target.kind);
  const selection =
    target.metadata &&
    (checkDependencies(resolver, target.metadata.dependencies) ?? selectionOf(resolver, target.metadata));
  const unresolvedParts = [apiVersion, kind, selection].filter(isUnresolved);
  const failure = [...unresolvedKeys, ...unresolvedParts].find((part) => part instanceof Failed);
  if (failure) return failure;
  const known = isUnresolved(selection) ? undefined : selection;
  const named = known?.name !== undefined;
  const cost = COST.targetMatch + matchingCost(known?.selector);
  const differs = (wanted: unknown, actual: unknown): boolean => typeof wanted === "string" && wanted !== actual;

  const matches = (key: string, rendered: Rendered): boolean | Unresolved => {
    const { id, resource, passedOn } = rendered;
    resolver.budget.spend(cost);
    const targeted = passedOn ? resolver.snapshot.earlier.resources.get(key)?.targeted : undefined;
    if (targeted === "never" || (targeted === "by-name" && !named)) return false;
    if (target.ids && !target.ids.has(id ?? "")) return false;
    // A key that is not known yet may turn out to be this one.
    const byKey = knownKeys === undefined || knownKeys.has(key) || (unresolvedKeys[0] ?? false);
    if (byKey === false) return false;
    if (differs(apiVersion, resource.apiVersion) || differs(kind, resource.kind)) return false;
    if (known && !isSelected(known, resource)) return false;
    const where = passesWhere(resolver, target, rendered);
    return where === true ? (unresolvedParts[0] ?? byKey) : where;
  };
  return { named, matches };
}

function isSelected({ name, namespace, selector }: Selection, resource: JsonObject): boolean {
  if (name !== undefined && name !== nameOf(resource)) return false;
  if (namespace !== undefined && namespace !== namespaceOf(resource)) return false;
  return selector === undefined || matchesSelector(selector, resource);
}

function passesWhere(resolver: NodeResolver, { where }: Target, rendered: Rendered): boolean | Unresolved {
  if (where === undefined) return true;
  const result =
    checkDependencies(resolver, where.dependencies) ?? new RunFrame(resolver, [selfOf(rendered)]).test(where);
  return result instanceof Waiting && result.detail.absentFrom === "self" ? false : result;
}
