import { reachable } from "../../basics";
import { listAt, objectAt, type JsonObject } from "../../json";
import type { Expression, Node, Plan } from "../plan";
import { fieldReads, type FieldRead, type FieldStep } from "./field-reads";
import { patchExpressions, valueExpressions } from "./plan-expressions";
import type { LintWarning } from "./warning";

type Steps = readonly FieldStep[];

/** These fields of `spec` are optional in an XR's schema, but Crossplane fills them in. */
const SET_BY_CROSSPLANE = new Set<FieldStep>([
  "crossplane",
  "compositionRef",
  "compositionRevisionRef",
  "resourceRefs",
]);

/**
 * Warns where a node or a patch reads an optional field of the XR's `spec`, and nothing guards against its absence. The
 * resource would wait for a value that never comes. Outputs are not checked, since there the field is only left out.
 */
export function unguardedFields(plan: Plan, schema: JsonObject): LintWarning[] {
  // A fatal validation stops the step for an XR that lacks a field, so it guards that field everywhere.
  const validated = plan.validations
    .flatMap(({ fatal, test }) => (fatal ? specReads(test) : []))
    .map(({ path, needed }) => path.slice(0, needed + 1));

  const check = (expressions: readonly Expression[], conditions: () => readonly Expression[]): LintWarning[] => {
    // A condition that reads an absent field is false, so any read in one is a guard.
    const findGuards = (): Steps[] => [
      ...validated,
      ...conditions()
        .flatMap(specReads)
        .map(({ path }) => path),
    ];
    return expressions.flatMap((expression) => unguardedIn(expression, schema, findGuards));
  };
  return [
    ...plan.nodes.flatMap((node) => check(valueExpressions(node), () => conditionsOver(plan, node))),
    ...plan.patches.flatMap((patch) => {
      const { where } = patch.target;
      return check(patchExpressions(patch), () => (where ? [where] : []));
    }),
  ];
}

function specReads({ source }: Expression): FieldRead[] {
  return fieldReads(source).filter(({ root, path }) => root === "schema" && path[0] === "spec");
}

/** The `includeWhen` conditions that may guard a node: its own, and those of all nodes that it reads. */
function conditionsOver(plan: Plan, node: Node): Expression[] {
  // A def that waits does no harm if its readers are guarded, so for a def the condition of any node counts.
  if (node.kind === "def" || node.kind === "def-list") return plan.nodes.flatMap(({ includeWhen }) => includeWhen);
  const upstream = reachable([node.index], (index) => plan.nodes[index]?.dependencies ?? []);
  return [...upstream].flatMap((index) => plan.nodes[index]?.includeWhen ?? []);
}

/** `findGuards` walks the graph, so it is called only for a read of an optional field. */
function unguardedIn(expression: Expression, schema: JsonObject, findGuards: () => Steps[]): LintWarning[] {
  const reads = specReads(expression);
  const testedHere = reads.filter(({ path, needed }) => needed < path.length).map(({ path }) => path);
  const isGuarded = (field: Steps): boolean =>
    [...testedHere, ...findGuards()].some((guard) => field.every((step, at) => guard[at] === step));

  return reads.flatMap(({ path, needed, range }): LintWarning[] => {
    const field = optionalPrefixes(path.slice(0, needed), schema).find((prefix) => !isGuarded(prefix));
    if (!field) return [];
    const name = `schema${field.map((step) => (step === null ? "[]" : `.${step}`)).join("")}`;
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

/** The prefixes of a path that end at a field which an XR may lack. The path starts with `spec`. */
function optionalPrefixes(path: Steps, root: JsonObject): Steps[] {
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
