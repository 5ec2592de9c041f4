import { didYouMean } from "../../basics";
import {
  BOOL,
  BuiltMap,
  CelMap,
  DYN,
  Failure,
  fn,
  isList,
  objectOf,
  STRING,
  type Expr,
  type Overload,
  type Result,
  type Type,
  type Value,
} from "../../cel";
import { RUN_COST } from "../costs";
import { MASK } from "../diagnostic";
import { MASK_CONDITION, MASK_TEXT, withMaskedText } from "./masking";
import type { Interception } from "./scope";
import { textOf } from "./syntax";

const FIELDS = ["type", "status", "reason", "message"];
const STATUSES = ["True", "False", "Unknown"];

/** Crossplane silently ignores the first five when a function sets them, and this function sets the others. */
const RESERVED_TYPES = ["Ready", "Synced", "Healthy", "Responsive", "UpToDate", "ResourcesRendered", "Validated"];

const CONDITION = objectOf("condition", new Map(FIELDS.map((field) => [field, STRING])));

/** The type of each condition that an entry of `status.conditions` gives. */
export function elementOf(type: Type): Type {
  if (type.kind === "list") return type.element;
  return type.kind === "optional" ? type.value : type;
}

export function givesConditions(type: Type): boolean {
  return elementOf(type) === CONDITION;
}

/** Why a condition cannot have this type or status. */
export function conditionMistake(field: string, value: string): string | undefined {
  if (field === "status" && !STATUSES.includes(value)) return "a condition's status must be True, False or Unknown";
  if (field !== "type") return undefined;
  if (value === "") return "a condition needs a type";
  if (value.includes(MASK)) return "a condition's type cannot come from a secret";
  return RESERVED_TYPES.includes(value)
    ? `the condition type "${value}" is set by Crossplane or this function`
    : undefined;
}

/** The functions behind `runtime.condition` and `runtime.newCondition`, under names that no author can write. */
export const CONDITION_FUNCTIONS: ReadonlyMap<string, Overload> = new Map(
  [
    fn("runtime.newCondition", [STRING, STRING, STRING, STRING], CONDITION, (_, ...values) => conditionOf(values)),
    fn("runtime.condition", [DYN, STRING], CONDITION, (budget, object, type): Result => {
      if (!(object instanceof CelMap)) return new Failure("runtime.condition takes an object");
      const conditions = entry(entry(object, "status"), "conditions");
      const all = isList(conditions) ? conditions : [];
      budget.spend(all.length * RUN_COST.searchedCondition);
      const found = all.find((condition) => entry(condition, "type") === type) ?? null;
      return conditionOf(FIELDS.map((field) => entry(found, field)));
    }),
    fn(MASK_TEXT, [BOOL, STRING, BOOL], STRING, (_, _entered, text, isSecret) => (isSecret ? MASK : text)),
    fn(MASK_CONDITION, [CONDITION, BOOL, BOOL], CONDITION, (_, condition, _entered, isSecret) =>
      isSecret ? conditionOf([entry(condition, "type"), entry(condition, "status"), MASK, MASK]) : condition,
    ),
  ].map((overload) => [overload.name, overload]),
);

function entry(map: Value, key: string): Value {
  return map instanceof CelMap ? (map.get(key) ?? null) : null;
}

function conditionOf(values: readonly Value[]): CelMap {
  const condition = new BuiltMap();
  FIELDS.forEach((field, index) => condition.set(field, typeof values[index] === "string" ? values[index] : ""));
  return condition;
}

/** Turns the map with bare keys that `runtime.newCondition` takes into four arguments. */
export function rewriteNewCondition(call: Extract<Expr, { kind: "call" }>): Interception {
  const refuse = ({ range }: Expr, message: string, hint?: string): Interception => ({
    problem: { code: "invalid-argument", range, message, hint },
  });
  const [map, ...rest] = call.args;
  if (map?.kind !== "map" || rest.length > 0) {
    return refuse(call, 'runtime.newCondition takes one map, such as {type: "Up", status: "True"}.');
  }
  const given = new Map<string, Expr>();
  for (const { key, value, optional } of map.entries) {
    const name = key.kind === "ident" ? key.name : (textOf(key) ?? "");
    if (!FIELDS.includes(name) || given.has(name) || optional) {
      return refuse(key, `A condition has the keys ${FIELDS.join(", ")}, each once.`, didYouMean(name, FIELDS));
    }
    const literal = textOf(value);
    const mistake = literal === undefined ? undefined : conditionMistake(name, literal);
    if (mistake !== undefined) return refuse(value, `This cannot be sent: ${mistake}.`);
    given.set(name, value);
  }
  if (!given.has("type") || !given.has("status")) return refuse(map, "A condition needs a type and a status.");
  const args = FIELDS.map((field): Expr => {
    const value = given.get(field) ?? { kind: "literal", value: "", range: map.range };
    return field === "status" ? value : withMaskedText(value);
  });
  return { rewritten: { ...call, name: "runtime.newCondition", target: undefined, args } };
}
