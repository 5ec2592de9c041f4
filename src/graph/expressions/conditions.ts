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
import { didYouMean, MASK } from "../diagnostic";
import type { Interception } from "./scope";

const FIELDS = ["type", "status", "reason", "message"];
const STATUSES = ["True", "False", "Unknown"];

/** Crossplane drops the first five without a word, and the others are ours. */
const RESERVED_TYPES = ["Ready", "Synced", "Healthy", "Responsive", "UpToDate", "ResourcesRendered", "Validated"];

const CONDITION = objectOf("condition", new Map(FIELDS.map((field) => [field, STRING])));

/** The type of each condition that an entry of `status.conditions` gives. */
export function elementOf(type: Type): Type {
  return type.kind === "list" ? type.element : type.kind === "optional" ? type.value : type;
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
      budget.spend(all.length * 4);
      const found = all.find((condition) => entry(condition, "type") === type) ?? null;
      return conditionOf(FIELDS.map((field) => entry(found, field)));
    }),
    fn("a condition's field", [BOOL, STRING, BOOL], STRING, (_, _watching, text, secret) => (secret ? MASK : text)),
    fn("a copied condition", [CONDITION, BOOL, BOOL], CONDITION, (_, condition, _watching, secret) =>
      secret ? conditionOf([entry(condition, "type"), entry(condition, "status"), MASK, MASK]) : condition,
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
    return field === "status" ? value : masked(value);
  });
  return { rewritten: { ...call, name: "runtime.newCondition", target: undefined, args } };
}

function textOf(expr: Expr): string | undefined {
  return expr.kind === "literal" && typeof expr.value === "string" ? expr.value : undefined;
}

/** Each part of a sum is masked on its own, so that the author's words stay. */
function masked(expr: Expr): Expr {
  if (expr.kind === "literal") return expr;
  if (expr.kind === "binary" && isSumOfText(expr)) {
    return { ...expr, left: masked(expr.left), right: masked(expr.right) };
  }
  return hiddenCall(
    "a condition's field",
    expr,
    hiddenCall("@watch-secrets", expr),
    expr,
    hiddenCall("@saw-secret", expr),
  );
}

/** Masks a condition that is read out of a secret. Its type and status cannot be, so the expression stays secret. */
export function maskedCopy(expr: Expr): Expr {
  return hiddenCall(
    "a copied condition",
    expr,
    expr,
    hiddenCall("@watch-secrets", expr),
    hiddenCall("@saw-secret", expr),
  );
}

function hiddenCall(name: string, { range }: Expr, ...args: Expr[]): Expr {
  return { kind: "call", name, target: undefined, args, range };
}

function isSumOfText(expr: Expr): boolean {
  if (expr.kind !== "binary") return textOf(expr) !== undefined;
  return expr.operator === "+" && (isSumOfText(expr.right) || isSumOfText(expr.left));
}
