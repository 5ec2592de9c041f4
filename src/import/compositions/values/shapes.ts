// What is known of a value before anything runs, written as an OpenAPI schema. `{}` means that nothing is.
import { isJsonList, isJsonObject, listAt, objectAt, textAt, type Json, type JsonObject } from "../../../json";
import type { Step } from "../input/field-path";

export type Shape = JsonObject;

export const UNKNOWN: Shape = {};
export const TEXT: Shape = { type: "string" };
export const FILLED_TEXT: Shape = { type: "string", minLength: 1 };
export const INTEGER: Shape = { type: "integer" };
export const NUMBER: Shape = { type: "number" };
export const BOOLEAN: Shape = { type: "boolean" };
export const TEXT_MAP: Shape = { type: "object", additionalProperties: TEXT };
export const ANY_MAP: Shape = { type: "object", additionalProperties: UNKNOWN };
export const ANY_LIST: Shape = { type: "array" };

export const typeOf = (shape: Shape): string | undefined => textAt(shape, "type");

export function isScalar(shape: Shape): boolean {
  const isEither = shape["x-kubernetes-int-or-string"] === true;
  return isEither || ["string", "integer", "number", "boolean"].includes(typeOf(shape) ?? "");
}

export const mayBeMap = (shape: Shape): boolean => typeOf(shape) === "object" || (!typeOf(shape) && !isScalar(shape));

/** The shape of a list's elements or a map's values. */
export const elementOf = (shape: Shape): Shape =>
  objectAt(shape, "items") ?? objectAt(shape, "additionalProperties") ?? UNKNOWN;

export const isOpen = (shape: Shape): boolean => shape["x-kubernetes-preserve-unknown-fields"] === true;

/** Undefined if there can be no such part, since the API server would drop it. */
export function partOf(shape: Shape, step: Step): Shape | undefined {
  const type = typeOf(shape);
  if (type === undefined && !shape.properties) return UNKNOWN;
  if (typeof step === "number") return type === "array" ? elementOf(shape) : undefined;
  if (type !== undefined && type !== "object") return undefined;
  const declared = objectAt(shape, "properties", step);
  if (declared) return declared;
  return shape.additionalProperties || isOpen(shape) ? elementOf(shape) : undefined;
}

/** The shape at a path, after those on the way to it. */
export function shapesAlong(root: Shape, path: readonly Step[]): Shape[] | undefined {
  const shapes = [root];
  for (const step of path) {
    const part = partOf(shapes.at(-1) as Shape, step);
    if (!part) return undefined;
    shapes.push(part);
  }
  return shapes;
}

/** Whether every value of this shape has the part. */
export function alwaysHas(shape: Shape, step: Step): boolean {
  if (shape.nullable === true) return false;
  if (typeof step === "number") return step < Number(shape.minItems ?? 0);
  return listAt(shape, "required").includes(step) || (objectAt(shape, "properties", step)?.default ?? null) !== null;
}

/** Whether a typed read would give something else than is stored: it rewrites times and bytes, and hides a null. */
export function isRewritten(shape: Shape): boolean {
  const isFormatted = ({ format }: Shape): boolean =>
    ["date", "date-time", "duration", "byte"].includes(String(format));
  return shape.nullable === true || isFormatted(shape) || isFormatted(elementOf(shape));
}

export function isNeverEmpty(shape: Shape): boolean {
  const choices = listAt(shape, "enum");
  const least = Number(shape.minLength ?? shape.minItems ?? shape.minimum ?? 0);
  return least > 0 || (choices.length > 0 && choices.every(Boolean));
}

export function shapeOfJson(value: Json): Shape {
  if (isJsonList(value)) return { type: "array", items: commonShape(value.map(shapeOfJson)) };
  if (isJsonObject(value)) {
    return { type: "object", additionalProperties: commonShape(Object.values(value).map(shapeOfJson)) };
  }
  if (typeof value === "number") return Number.isSafeInteger(value) ? INTEGER : NUMBER;
  if (typeof value === "string") return value === "" ? TEXT : FILLED_TEXT;
  return value === null ? { type: "null" } : BOOLEAN;
}

/** What is true of them all. */
export function commonShape(shapes: readonly Shape[]): Shape {
  const [type, other] = new Set(shapes.map(typeOf));
  if (type === undefined || other !== undefined || shapes.some((shape) => !typeOf(shape))) return UNKNOWN;
  if (type === "array") return { type, items: commonShape(shapes.map(elementOf)) };
  return type === "object" ? { type, additionalProperties: commonShape(shapes.flatMap(valuesOf)) } : { type };
}

/** The shapes that the values of a map may have. */
export function valuesOf(shape: Shape): Shape[] {
  const properties = objectAt(shape, "properties");
  if (!properties || isOpen(shape)) return [elementOf(shape)];
  return Object.values(properties) as Shape[];
}
