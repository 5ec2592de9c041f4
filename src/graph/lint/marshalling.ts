import type { JsonObject } from "../../json";
import type { Plan } from "../plan";
import { valueExpressions } from "../plan-expressions";
import { fieldName, fieldNameIn, type Field } from "./field-reads";
import { Guards } from "./guards";
import { fieldAt, isAlwaysSetInXr, namesOf, presenceOf, type Knowledge } from "./presence";
import { tracesOf, type MarshalledOptional } from "./traces";
import { placeIn, type LintWarning } from "./warning";

/** In a template an empty optional leaves its field out, so authors expect the same here. `schema` is the XR's. */
export function marshalledOptionals(plan: Plan, schema: JsonObject | undefined): LintWarning[] {
  const optionals = tracesOf(plan).marshalledOptionals.filter((optional) => !isAlwaysSet(optional, { plan, schema }));
  return unguarded(plan, schema, optionals).map((optional) => {
    const field = fieldOf(optional);
    const cause = field ? `${fieldNameIn(optional.caller, field)} is absent` : "this optional is empty";
    return {
      code: "marshalled-optional",
      ...placeIn(optional.expression, optional.part.range),
      message: `When ${cause}, json.marshal writes null for it.`,
      hint: 'To leave it out, write {?"key": x.?field} or x.?field.orValue(omit()).',
    };
  });
}

function fieldOf({ part: { field } }: MarshalledOptional): Field | undefined {
  return field && { root: field.variable.root, path: field.path };
}

function isAlwaysSet({ part: { field } }: MarshalledOptional, knowledge: Knowledge): boolean {
  if (field === undefined) return false;
  const {
    variable: { root },
    path,
    uses,
  } = field;
  // `zones[?3]` may be past the end of a list that every XR has.
  if (path.some((step, at) => step === null && uses[at] === "tested")) return false;
  if (root === "schema") return isAlwaysSetInXr(path, knowledge.schema);
  if (tracesOf(knowledge.plan).inputs.schemaOf(root) === undefined) return false;
  return uses.every((use, at) => use !== "tested" || presenceOf(fieldAt({ root, path }, at), knowledge).kind === "set");
}

/** Leaves out those whose field is tested in the same expression, in the node's `includeWhen` or in a fatal rule. */
function unguarded(
  plan: Plan,
  schema: JsonObject | undefined,
  optionals: readonly MarshalledOptional[],
): MarshalledOptional[] {
  if (optionals.length === 0) return [];
  const fields = optionals.flatMap((optional) => fieldOf(optional) ?? []);
  const guards = new Guards(plan, new Set(fields.flatMap((field) => namesOf(field, { plan, schema }))));
  const nodes = new Map(plan.nodes.flatMap((node) => valueExpressions(node).map((one) => [one, node] as const)));
  const tests = new Map(
    [...tracesOf(plan).reads].map(([one, reads]) => [
      one,
      new Set(reads.filter(({ isTest }) => isTest).map(fieldName)),
    ]),
  );
  return optionals.filter((optional) => {
    const field = fieldOf(optional);
    const node = nodes.get(optional.caller);
    const around = [guards.everywhere, tests.get(optional.caller), node && guards.ofInclusion(node)];
    const isGuarded = (name: string): boolean => around.some((guarded) => guarded?.has(name));
    return field === undefined || !(isGuarded(fieldName(field)) || isAlwaysSet(optional, { plan, schema, isGuarded }));
  });
}
