// CEL source, with what is known of its value. The functions here put in just the brackets and conversions that it needs.

import { MAX_CODE_POINTS } from "../../../cel";
import { isJsonList, isJsonObject, type Json } from "../../../json";
import { unsupported, type Place } from "../findings";
import type { Step } from "../input/field-path";
import { camelCase, freeName } from "./names";
import {
  alwaysHas,
  BOOLEAN,
  commonShape,
  elementOf,
  isOpen,
  isScalar,
  partOf,
  shapeOfJson,
  typeOf,
  UNKNOWN,
  type Shape,
} from "./shapes";

export interface Expression {
  readonly cel: string;
  /** Of the value, or of what the optional holds. */
  readonly shape: Shape;
  /** Whether CEL's checker knows nothing of the shape. */
  readonly isDyn?: boolean;
  readonly isOptional?: boolean;
  /** Its outermost operator, if it has one. */
  readonly operator?: "sum" | "other";
  /** Whether Go holds this whole number as a float64, which shows when it is formatted. */
  readonly isFloatInGo?: boolean;
  /** A word for it, from which a variable is named. */
  readonly name?: string;
  /** Whether it only reads a field. */
  readonly isRead?: boolean;
  /** Whether it reads a field that may be absent, and then holds its resource back. */
  readonly waits?: boolean;
  readonly constant?: Json;
  /** The same value as text with `${...}` in it. */
  readonly parts?: readonly (string | Expression)[];
  /** The conditions that all hold just when the optional has a value, if they are simpler than asking it. */
  readonly conditions?: readonly string[];
  /** An optional that holds `value` under its `conditions`. */
  readonly value?: Expression;
  /** An optional that is one `optMap`, so that a further step can join its body. */
  readonly mapping?: { readonly source: Expression; readonly variable: string; readonly body: Expression };
  /** An optional that is the first of these to have a value. */
  readonly choices?: readonly [Expression, Expression];
}

export function quoted(text: string): string {
  if (text.includes("\\") && !/["\p{Cc}]|\\$/u.test(text)) return `r"${text}"`;
  return text.includes('"') && !/['\\\p{Cc}]/u.test(text) ? `'${text}'` : JSON.stringify(text);
}

function celOf(value: Json): string {
  if (isJsonList(value)) return `[${value.map(celOf).join(", ")}]`;
  if (isJsonObject(value)) {
    const entries = Object.entries(value).map(([key, inner]) => `${quoted(key)}: ${celOf(inner)}`);
    return `{${entries.join(", ")}}`;
  }
  if (typeof value === "number" && Math.abs(value) >= 2 ** 63) return value.toExponential();
  return typeof value === "string" ? quoted(value) : String(value);
}

export const constant = (value: Json): Expression => ({
  cel: celOf(value),
  shape: shapeOfJson(value),
  constant: value,
});

/** As the receiver of a method or an operand. */
export const operand = ({ cel, operator }: Expression): string => (operator ? `(${cel})` : cel);

export const call = (name: string, shape: Shape, ...values: Expression[]): Expression => ({
  cel: `${name}(${values.map(({ cel }) => cel).join(", ")})`,
  shape,
  name: values[0]?.name,
});

export const method = (receiver: Expression, name: string, shape: Shape, ...values: Expression[]): Expression => ({
  ...call(`${operand(receiver)}.${name}`, shape, ...values),
  name: receiver.name,
});

export const test = (cel: string): Expression => ({ cel, shape: BOOLEAN, operator: "other" });

export const asDyn = (value: Expression): Expression =>
  value.isDyn ? value : { ...call("dyn", value.shape, value), isDyn: true, isOptional: value.isOptional };

/** `other`, in a form that CEL takes where it expects the type of `value`. */
export function alike(value: Expression, other: Expression): Expression {
  const type = typeOf(value.shape);
  if (value.isDyn || other.isDyn) return other;
  if (type === "number" && Number.isSafeInteger(other.constant)) {
    return { ...other, cel: `${other.cel}.0`, shape: value.shape };
  }
  if (type !== typeOf(other.shape) || type === undefined || value.shape.properties || other.shape.properties) {
    return asDyn(other);
  }
  if (isScalar(value.shape) || (type === "array" && other.cel === "[]")) return other;
  const element = elementOf(value.shape);
  const isSame =
    isScalar(element) &&
    !isOpen(value.shape) &&
    (other.cel === "{}" || typeOf(element) === typeOf(elementOf(other.shape)));
  return isSame ? other : asDyn(other);
}

/** What is known of a value that is one of these two. */
function eitherOf(a: Expression, b: Expression): Omit<Expression, "cel"> {
  const isEmpty = b.cel === "{}" || b.cel === "[]";
  return {
    shape: isEmpty ? { ...a.shape, required: [], minItems: 0 } : commonShape([a.shape, alike(a, b).shape]),
    isDyn: a.isDyn || alike(a, b).isDyn,
    isFloatInGo: a.isFloatInGo || b.isFloatInGo,
    name: a.name,
  };
}

export function conditional(condition: string, then: Expression, otherwise: Expression): Expression {
  const first = then.operator === "other" ? operand(then) : then.cel;
  return {
    ...eitherOf(then, otherwise),
    cel: `${condition} ? ${first} : ${alike(then, otherwise).cel}`,
    operator: "other",
  };
}

/** An optional that holds the value while all the conditions do. */
export function onlyIf(conditions: readonly string[], value: Expression): Expression {
  if (conditions.length === 0) return value;
  const cel = `${conjunction(conditions)} ? optional.of(${value.cel}) : optional.none()`;
  return { cel, shape: value.shape, isDyn: value.isDyn, isOptional: true, operator: "other", conditions, value };
}

export const conjunction = (conditions: readonly string[]): string =>
  conditions.map((each) => (conditions.length > 1 && each.includes(" || ") ? `(${each})` : each)).join(" && ");

export function conditionsOf(value: Expression): readonly string[] {
  return value.isOptional ? (value.conditions ?? [`${operand(value)}.hasValue()`]) : [];
}

/** The first of the two that has a value. */
export function orElse(first: Expression, second: Expression | undefined): Expression {
  if (!first.isOptional || !second || first.cel === second.cel) return first;
  if (first.value && !second.isOptional) return conditional(conjunction(conditionsOf(first)), first.value, second);
  const cel = `${operand(first)}.${second.isOptional ? "or" : "orValue"}(${alike(first, second).cel})`;
  return { ...eitherOf(first, second), cel, isOptional: second.isOptional, choices: [first, second] };
}

export const isIdentifier = (key: string): boolean =>
  /^[a-zA-Z_]\w*$/.test(key) && !key.includes("__") && !["in", "true", "false", "null"].includes(key);

/** A field or an element. It is optional unless it is always there, or `waits`. Undefined if it is never there. */
export function select(from: Expression, step: Step, waits = false): Expression | undefined {
  const shape = partOf(from.shape, step);
  if (!shape) return undefined;
  const isField = typeof step === "string" && isIdentifier(step);
  const becomesOptional = !from.isOptional && !waits && !alwaysHas(from.shape, step);
  const mark = becomesOptional ? "?" : "";
  const receiver = operand(!isField && (from.shape.properties || isOpen(from.shape)) ? asDyn(from) : from);
  const cel = isField ? `${receiver}.${mark}${step}` : `${receiver}[${mark}${celOf(step)}]`;
  return {
    cel,
    shape,
    isDyn: from.isDyn || typeOf(shape) === undefined,
    waits: from.waits || (waits && !alwaysHas(from.shape, step)),
    isOptional: from.isOptional || becomesOptional,
    isRead: from.isRead,
    name: typeof step === "string" ? step : from.name,
    conditions: becomesOptional && isField ? [`has(${receiver}.${step})`] : undefined,
  };
}

export function selectPath(from: Expression, path: readonly Step[], waits = false): Expression | undefined {
  return path.reduce<Expression | undefined>((value, step) => value && select(value, step, waits), from);
}

const LONGEST_VARIABLE = 16;
const RESERVED =
  /^(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop|package|namespace|return|var|void|while|schema|runtime|context|self|each)$/;

let variables = 0;

/** Stands for a variable until the body that it is in is known, and with that the names that are free. */
export function variable(shape: Shape = UNKNOWN, like?: Expression): Expression {
  const isDyn = like?.isDyn || typeOf(shape) === undefined;
  return { cel: `\0${variables++}\0`, shape, isDyn, isRead: true, isFloatInGo: like?.isFloatInGo, name: like?.name };
}

/** `receiver.macro(name, body)`, with a name for the variable that hides nothing. */
export function macro(receiver: Expression, name: string, placeholder: string, word: string, body: string): string {
  const wanted = camelCase(word.slice(word.lastIndexOf("/") + 1));
  const stem = wanted.length > LONGEST_VARIABLE || RESERVED.test(wanted) ? "value" : wanted;
  const code = body.replace(/r"[^"]*"|"(?:[^"\\]|\\.)*"|'[^']*'/g, "");
  const chosen = freeName([stem], (candidate) => !new RegExp(`(?<![.?\\w])${candidate}\\b`).test(code));
  return `${operand(receiver)}.${name}(${chosen}, ${body.replaceAll(placeholder, chosen)})`;
}

/** Computes with a value that may be optional. */
export function apply(input: Expression, compute: (value: Expression) => Expression): Expression {
  if (!input.isOptional) return compute(input);
  const fresh = variable(input.shape, input);
  const {
    source,
    variable: placeholder,
    body: held,
  } = input.mapping ?? { source: input, variable: fresh.cel, body: fresh };
  const body = compute(held);
  if (body.cel === held.cel) return { ...input, shape: body.shape, isFloatInGo: body.isFloatInGo };
  const { shape, isDyn, isFloatInGo } = body;
  return {
    cel: macro(source, body.isOptional ? "optFlatMap" : "optMap", placeholder, source.name ?? "value", body.cel),
    shape,
    isDyn,
    isFloatInGo,
    isOptional: true,
    name: source.name,
    conditions: body.isOptional ? undefined : conditionsOf(source),
    value: body.constant === undefined ? undefined : body,
    mapping: body.isOptional ? undefined : { source, variable: placeholder, body },
  };
}

/** A step that uses its input twice doubles the expression, so a long chain of such steps is stopped early. */
export function withinLimit(value: Expression, at: Place): Expression {
  if (value.cel.length <= MAX_CODE_POINTS) return value;
  throw unsupported(
    at,
    "With this, the field's expression is too long for a graph.",
    "Leave it out, and write the field by hand.",
  );
}
