// An object that an expression gives loses the fields that are no inputs, so a misspelt one would go unnoticed.
import { nearest } from "../../basics";
import type { Type } from "../../cel";
import { objectAt, type JsonObject } from "../../json";
import { storedName } from "../../schema";
import type { Plan } from "../plan";
import { withoutSingleInputs } from "../plan-expressions";
import { fieldName, type FieldStep } from "./field-reads";
import { describeSteps, expressionsByPath } from "./given-inputs";
import { placeIn, type LintWarning } from "./warning";

interface Lack {
  readonly path: readonly FieldStep[];
  /** The object's fields that are no inputs. */
  readonly dropped: readonly string[];
}

export function missingInputs(plan: Plan): LintWarning[] {
  return withoutSingleInputs(plan.nodes).flatMap((node) => {
    if (node.kind !== "def" || node.input === undefined) return [];
    const { schema } = node.input;
    return expressionsByPath(node.value, []).flatMap(([expression, path]) => {
      const own = path.length === 0 ? schema : describeSteps(path, schema).at(-1)?.schema;
      return lacksIn(expression.type, own, path).map((lack): LintWarning => ({
        code: "missing-input",
        ...placeIn(expression),
        ...wordingOf(lack, schema),
      }));
    });
  });
}

function lacksIn(type: Type, schema: JsonObject | undefined, path: readonly FieldStep[]): Lack[] {
  if (schema === undefined) return [];
  if (type.kind === "optional") return lacksIn(type.value, schema, path);
  if (type.kind === "list") return lacksIn(type.element, objectAt(schema, "items"), [...path, null]);
  if (type.kind !== "object" && type.kind !== "map") return [];
  if (type.kind === "map" && !type.fields) {
    return lacksIn(type.value, objectAt(schema, "additionalProperties"), [...path, null]);
  }
  const properties = objectAt(schema, "properties") ?? {};
  const fields = type.kind === "object" ? type.fieldNames().map(storedName) : [...(type.fields?.keys() ?? [])];
  const dropped = fields.filter((name) => !Object.hasOwn(properties, name));
  return Object.keys(properties).flatMap((name) => {
    const field = type.kind === "object" ? type.field(name) : type.fields?.get(name);
    if (field) return lacksIn(field, objectAt(properties, name), [...path, name]);
    // Whoever writes out a map, and gives nothing in vain, has left out the other inputs on purpose.
    const isOnPurpose = type.kind === "map" && dropped.length === 0 && !isDemanded(schema, name);
    return isOnPurpose ? [] : { path: [...path, name], dropped };
  });
}

function isDemanded(schema: JsonObject, name: string): boolean {
  const [step] = describeSteps([name], schema);
  return step?.isAlwaysSet === true && step.schema?.default === undefined;
}

function wordingOf({ path, dropped }: Lack, schema: JsonObject): Pick<LintWarning, "message" | "hint"> {
  const step = describeSteps(path, schema).at(-1);
  const withoutDefault = step?.isAlwaysSet ? "is required, so the step fails" : "is never set";
  const outcome = step?.schema?.default === undefined ? withoutDefault : "always has its default";
  const meant = nearest(String(path.at(-1)), dropped);
  return {
    message: `This has no field for ${fieldName({ root: "inputs", path })}, which ${outcome}.`,
    hint:
      meant === undefined ? "Add the field, or write the inputs out one by one." : `Its field "${meant}" is dropped.`,
  };
}
