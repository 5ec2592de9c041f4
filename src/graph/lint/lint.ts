// What is legal in a graph, and seldom what its author meant.
import { reachable } from "../../basics";
import { listAt, objectAt, type JsonObject } from "../../json";
import type { Kind } from "../../kube";
import { shapeOfKind, type Shape } from "../../schema";
import { didYouMean, within, type Diagnostic } from "../diagnostic";
import { resourceEdges } from "../nodes/edges";
import type { Expression, Node, Plan, ValueTemplate } from "../plan";
import { fieldReads, type FieldRead, type FieldStep } from "./field-reads";
import { outerExpressions, patchExpressions, valueExpressions } from "./plan-expressions";

/** `composite` is the XR's kind and schema, if those are known. */
export function lint(plan: Plan, composite: { kind: Kind; schema: JsonObject } | undefined): LintWarning[] {
  const status = composite && shapeOfKind(composite.kind, composite.schema, "schema").child("status");
  return [
    ...(composite ? unguardedFields(plan, composite.schema) : []),
    ...unusedDefs(plan),
    ...unorderedCollections(plan),
    ...(status && plan.status ? undeclaredStatus(plan.status, status) : []),
  ];
}

const schemaReads = ({ source }: Expression): FieldRead[] =>
  fieldReads(source).filter(({ root, path }) => root === "schema" && path[0] === "spec");

/** An absent field makes a resource wait, and nothing will come to fill it. In `status` it only leaves a field out. */
function unguardedFields(plan: Plan, schema: JsonObject): LintWarning[] {
  // A condition that reads an absent field is false, so any read in one is a guard.
  const rules = plan.rules.flatMap(({ fatal, test }) => (fatal ? schemaReads(test) : []));
  const demanded = rules.map((read) => read.path.slice(0, read.needed + 1));
  const pathsIn = (conditions: readonly (Expression | undefined)[]): (readonly FieldStep[])[] =>
    conditions.flatMap((condition) => (condition ? schemaReads(condition).map(({ path }) => path) : []));
  const guardsOf = (node: Node): Expression[] => {
    const upstream = [...reachable([node.index], (index) => plan.nodes[index]?.needs ?? [])];
    // A def harms nobody by waiting if its readers are guarded.
    return (node.kind.startsWith("def") ? plan.nodes : upstream.flatMap((index) => plan.nodes[index] ?? [])).flatMap(
      ({ includeWhen }) => includeWhen,
    );
  };
  const check = (expressions: readonly Expression[], guards: () => (Expression | undefined)[]): LintWarning[] =>
    expressions.flatMap((expression) => unguardedIn(expression, schema, () => [...demanded, ...pathsIn(guards())]));
  return [
    ...plan.nodes.flatMap((node) => check(valueExpressions(node), () => guardsOf(node))),
    ...plan.patches.flatMap((patch) => check(patchExpressions(patch), () => [patch.target.where])),
  ];
}

function unguardedIn(
  expression: Expression,
  schema: JsonObject,
  guards: () => (readonly FieldStep[])[],
): LintWarning[] {
  const reads = schemaReads(expression);
  const tested = reads.flatMap(({ path, needed }) => (needed < path.length ? [path] : []));

  return reads.flatMap(({ path, needed, range }): LintWarning[] => {
    const isGuarded = (field: readonly FieldStep[]): boolean =>
      [...tested, ...guards()].some((guard) => field.every((step, at) => guard[at] === step));
    const field = optionalAlong(path.slice(0, needed), schema).find((field) => !isGuarded(field));
    const name = field && `schema${field.map((step) => (step === null ? "[]" : `.${step}`)).join("")}`;
    if (!name) return [];
    return [
      {
        code: "optional-field",
        place: expression.place,
        range: { start: expression.start + range.start, end: expression.start + range.end },
        message: `${name} is optional and has no default, so for an XR without it this waits for ever.`,
        hint: `Read it with .?${field.at(-1)}, or have the XRD require it or give it a default.`,
      },
    ];
  });
}

/** Each start of a path in `spec` that ends at a field which an XR may lack. */
function optionalAlong(path: readonly FieldStep[], root: JsonObject): FieldStep[][] {
  let schema: JsonObject | undefined = root;
  return path.flatMap((step, at) => {
    const parent: JsonObject | undefined = schema;
    const declared: JsonObject | undefined = step === null ? undefined : objectAt(parent, "properties", step);
    schema = declared ?? objectAt(parent, step === null ? "items" : "additionalProperties");
    const isOptional =
      at > 0 && declared && declared.default === undefined && !listAt(parent, "required").includes(step);
    return isOptional && !(at === 1 && SET_BY_CROSSPLANE.has(step)) ? [path.slice(0, at + 1)] : [];
  });
}

const SET_BY_CROSSPLANE = new Set<FieldStep>([
  "crossplane",
  "compositionRef",
  "compositionRevisionRef",
  "resourceRefs",
]);

function unusedDefs(plan: Plan): LintWarning[] {
  const isDef = ({ kind }: Node): boolean => kind === "def" || kind === "def-list";
  const readers = plan.nodes.filter((node) => !isDef(node));
  const roots = [
    ...[...readers, ...outerExpressions(plan)].flatMap(({ needs }) => needs),
    ...readers.flatMap((node) => (node.kind === "template" ? node.dependsOn : [])),
  ];
  const used = reachable(roots, (index) => plan.nodes[index]?.needs ?? []);
  const usedIds = new Set([...used].map((index) => plan.nodes[index]?.id));
  return plan.nodes.flatMap((node): LintWarning[] => {
    const isWhole = node.label === node.id;
    if (!isDef(node) || used.has(node.index) || isWhole === usedIds.has(node.id)) return [];
    const field = node.label.slice(node.id.length + 1);
    const place = isWhole ? within(node.place, "id") : { ...within(node.place, "def", field), inKey: true };
    return [{ code: "unused-def", place, message: `No resource or output uses "${node.label}".` }];
  });
}

function unorderedCollections(plan: Plan): LintWarning[] {
  return (plan.orderedDeletion ? resourceEdges(plan) : [])
    .filter(([by, of]) => by.many && of.many)
    .map(([by, of]) => ({
      code: "unordered-deletion",
      place: within(by.place, "id"),
      message: `"${by.id}" and "${of.id}" are both collections, so orderedDeletion composes no Usages between them.`,
      hint: "If the order matters, compose those Usages in a collection of their own.",
    }));
}

function undeclaredStatus(form: ValueTemplate, shape: Shape): LintWarning[] {
  if (form.kind === "list") return form.items.flatMap((item) => undeclaredStatus(item, shape.element));
  const { place } = form;
  const literal = form.kind === "literal" ? Object.entries(objectAt(form.value) ?? {}) : [];
  const entries =
    form.kind === "map"
      ? form.entries
      : literal.map(([key, value]) => ({ key, value: { ...form, value, place: within(place, key) } }));
  return entries.flatMap(({ key, value }): LintWarning[] => {
    if (typeof key !== "string") return [];
    const child = shape.child(key);
    if (child) return undeclaredStatus(value, child);
    const message = `The XRD's status has no field "${key}" here, so the API server will not store it.`;
    const hint = didYouMean(key, shape.propertyNames()) ?? "Add it to the XRD.";
    return [{ code: "undeclared-status", place: { ...value.place, inKey: true }, message, hint }];
  });
}

export type LintWarning = Omit<Diagnostic, "code"> & { readonly code: string };
