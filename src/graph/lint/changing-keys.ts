import { groupBy } from "../../basics";
import { expressionsIn } from "../expressions/value-templates";
import { qualifiedId } from "../ids";
import { expressionsInLists } from "../nodes/for-each";
import {
  isDef,
  type Expression,
  type ModuleUse,
  type Node,
  type Plan,
  type TextPart,
  type ValueTemplate,
} from "../plan";
import { dimensionsOf, valueExpressions, withoutSingleInputs } from "../plan-expressions";
import { fieldReads, type FieldRead, type FieldStep } from "./field-reads";
import { placeIn, type LintWarning } from "./warning";

const SPEC_PATHS = new Map([
  ["schema", ["spec"]],
  ["runtime", ["observed", "composite", "spec"]],
]);

const CURE = "to hold if the old one must stay, or to delete if it may go.";

/**
 * Warns of a key or a key prefix that an edit of the XR can change. An iterator does not count: items are meant to come
 * and go.
 */
export function changingKeys(plan: Plan): LintWarning[] {
  const readsSpec = specReader(plan);
  const isAtRisk = (node: Node | undefined): boolean => node?.kind === "template" && node.deletePolicy === undefined;
  const warn = (part: Expression | undefined, message: string, hint: string): LintWarning[] =>
    part ? [{ code: "changing-key", ...placeIn(part), message, hint }] : [];
  const ofKeys = plan.nodes.flatMap((node) => {
    if (node.kind !== "template" || !isAtRisk(node)) return [];
    const message = `The key of "${node.id}" reads the XR's spec, so an edit of the XR can delete the resource and create another.`;
    return warn(expressionsIn(node.key).find(readsSpec), message, `Set lifecycle.deletePolicy: ${CURE}`);
  });
  const ofPrefixes = plan.uses.flatMap((use) => {
    if (!use.templates.some((index) => isAtRisk(plan.nodes[index]))) return [];
    const own = expressionsAmong(use.keyPrefix).filter(({ home }) => home?.use === use.parent);
    const message = `The keyPrefix of "${use.id}" reads the XR's spec, so an edit of the XR can delete its resources and create others.`;
    const hint = `Use a prefix that cannot change, or set lifecycle.deletePolicy on each of its templates: ${CURE}`;
    return warn(own.find(readsSpec), message, hint);
  });
  return [...ofKeys, ...ofPrefixes];
}

/** Tells whether an expression reads the XR's spec, through any defs, inputs and outputs. */
function specReader(plan: Plan): (expression: Expression) => boolean {
  const defs = withoutSingleInputs(plan.nodes).filter(isDef);
  const defsById = groupBy(defs, ({ id }) => id);
  const known = new Map<Expression, boolean>();

  const sourcesOf = ({ root, path }: FieldRead, use: ModuleUse | undefined): Expression[] => {
    const nodes = defsById.get(qualifiedId(use, root)) ?? [];
    // What a module with `forEach` reads as is a list, and the name of an output comes after the step into that.
    const isList = nodes.some(({ role, kind }) => role === "gate" && kind === "def-list");
    return nodes.flatMap((def) => partsOf(def, isList ? path.slice(1) : path));
  };
  const readsSpec = (expression: Expression): boolean => {
    if (!known.has(expression)) {
      // The fields of a def with `forEach` read each other by the def's id, which leads back here.
      known.set(expression, false);
      const leadsToSpec = (read: FieldRead): boolean =>
        isOfSpec(read) || sourcesOf(read, expression.home?.use).some(readsSpec);
      known.set(expression, fieldReads(expression).some(leadsToSpec));
    }
    return known.get(expression) === true;
  };
  return readsSpec;
}

function expressionsAmong(parts: readonly TextPart[]): Expression[] {
  return parts.filter((part) => typeof part !== "string");
}

/** A read of the whole XR includes its spec. */
function isOfSpec({ root, path }: FieldRead): boolean {
  return SPEC_PATHS.get(root)?.every((step, at) => at >= path.length || path[at] === step) === true;
}

/** The expressions of one node of a def, or of a use of a module, that a read of `path` there depends on. */
function partsOf(def: Node, [field, ...rest]: readonly FieldStep[]): Expression[] {
  if (def.role === "gate") return expressionsInLists(dimensionsOf(def));
  if (def.role === "prefix") return [];
  if (def.kind === "def-list") {
    const [name] = rest;
    const fields = def.fields.filter((candidate) => typeof name !== "string" || candidate.name === name);
    return [
      ...expressionsInLists(def.forEach),
      ...[def.item, ...fields.map(({ value }) => value)].flatMap(expressionsIn),
    ];
  }
  if (def.kind !== "def" || typeof field !== "string") return valueExpressions(def);
  if (def.label === def.id) return expressionsAt(def.value, [field, ...rest]);
  return def.label === `${def.id}.${field}` ? expressionsAt(def.value, rest) : [];
}

function expressionsAt(value: ValueTemplate, [step, ...rest]: readonly FieldStep[]): Expression[] {
  if (value.kind !== "map" || typeof step !== "string") return expressionsIn(value);
  const entry = value.entries.find(({ key }) => key === step);
  if (entry) return expressionsAt(entry.value, rest);
  // A field that is not written, such as an input that has its default, can only come from a computed key.
  return value.entries.every(({ key }) => typeof key === "string") ? [] : expressionsIn(value);
}
