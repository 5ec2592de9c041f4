import { reachable } from "../../basics";
import type { JsonObject } from "../../json";
import type { Expression, Plan } from "../plan";
import { patchExpressions, valueExpressions, withoutSingleInputs } from "../plan-expressions";
import { fieldName, fieldNameIn, type Field, type FieldRead } from "./field-reads";
import { Guards, type Fields } from "./guards";
import { fieldAt, namesOf, presenceOf, type Knowledge } from "./presence";
import { tracesOf } from "./traces";
import { placeIn, type LintWarning } from "./warning";

/**
 * Warns where a node or a patch reads an optional field of the XR's `spec` or of a module's inputs, and nothing guards
 * against its absence. The resource would wait for a value that never comes. The graph's own outputs are not checked,
 * since there the field is only left out, nor those of a module that no resource reads. `schema` is the XR's.
 */
export function unguardedFields(plan: Plan, schema: JsonObject | undefined): LintWarning[] {
  const guards = new Guards(plan, doubtedFields({ plan, schema }));
  const check = (expressions: readonly Expression[], around: readonly Fields[]): LintWarning[] =>
    expressions.flatMap((expression) => {
      const guarded = [guards.everywhere, guards.testedBy(expression), ...around];
      const isGuarded = (name: string): boolean => guarded.some((fields) => fields.has(name));
      return unguardedIn(expression, { plan, schema, isGuarded });
    });
  const waitedFor = nodesWaitedFor(plan);
  const nodes = withoutSingleInputs(plan.nodes).filter(({ role, index }) => role !== "output" || waitedFor.has(index));
  return [
    ...nodes.flatMap((node) => check(valueExpressions(node), guards.ofNode(node))),
    ...plan.patches.flatMap((patch) => check(patchExpressions(patch), guards.ofPatch(patch))),
  ];
}

/** The indexes of the nodes that resources and patches read, directly or not. */
function nodesWaitedFor({ nodes, patches }: Plan): Set<number> {
  const readers = [...nodes.filter(({ kind }) => kind === "template" || kind === "ref"), ...patches];
  return reachable(
    readers.flatMap(({ dependencies }) => dependencies),
    (index) => nodes[index]?.dependencies ?? [],
  );
}

/** The fields whose guards could matter. */
function doubtedFields(knowledge: Knowledge): Fields {
  const fields = [...tracesOf(knowledge.plan).reads.values()].flat().flatMap(neededFields);
  const optional = fields.filter((field) => presenceOf(field, knowledge).kind === "optional");
  return new Set(optional.flatMap((field) => namesOf(field, knowledge)));
}

/** A read that lies behind an input is judged as a read of that input. */
function neededFields(read: FieldRead): Field[] {
  return read.isBehindInput ? [] : read.uses.flatMap((use, at) => (use === "needed" ? fieldAt(read, at) : []));
}

function unguardedIn(expression: Expression, knowledge: Knowledge): LintWarning[] {
  return (tracesOf(knowledge.plan).reads.get(expression) ?? []).flatMap((read): LintWarning[] => {
    for (const field of neededFields(read)) {
      const presence = presenceOf(field, knowledge);
      if (presence.kind !== "optional") continue;
      const ofSchema = knowledge.plan.runsIn === "composition" ? ofXrField : ofWatchedField;
      const wording = field.root === "schema" ? ofSchema(field) : ofInput(field, presence.source, expression);
      return [{ code: "optional-field", ...placeIn(expression, read.range), ...wording }];
    }
    return [];
  });
}

/** The field that the hint of this warning says to read with `.?`, for an editor to do so. */
export function optionalFieldIn(hint: string): string | undefined {
  return /Read it with \.\?(.+?), or /.exec(hint)?.[1];
}

type Wording = Pick<LintWarning, "message" | "hint">;

function ofXrField(field: Field): Wording {
  return {
    message: `${fieldName(field)} is optional and has no default, so for an XR without it this waits for ever.`,
    hint: `Read it with .?${field.path.at(-1)}, or have the XRD require it or give it a default.`,
  };
}

function ofWatchedField(field: Field): Wording {
  return {
    message: `${fieldName(field)} is optional and has no default, so for an object without it the Operation fails.`,
    hint: `Read it with .?${field.path.at(-1)}, or test it with has().`,
  };
}

function ofInput(field: Field, source: Field, expression: Expression): Wording {
  const origin = source.root === "schema" ? `It comes from ${fieldName(source)}, which an XR may lack. ` : "";
  return {
    message: `${fieldNameIn(expression, field)} is optional and has no default, so without it this waits for ever.`,
    hint: `${origin}Read it with .?${field.path.at(-1)}, or have the module require it or give it a default.`,
  };
}
