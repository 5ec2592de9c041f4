// `check` judges objects that are known only in part. Nothing is objected to that the unknown parts could put right.
import { isJsonList, isJsonObject, type Json, type JsonObject } from "../json";

/**
 * As a value, it stands for any value, or for none. Inside longer text, it stands for any text. A map with such a key
 * may have any other keys too. A file can hold a NUL only as an escape, and text with one is then not judged.
 */
export const UNKNOWN = "\0";

export function isUnknown(value: Json | undefined): boolean {
  return typeof value === "string" && value.includes(UNKNOWN);
}

export function hasUnknownKeys(map: JsonObject): boolean {
  return Object.keys(map).some(isUnknown);
}

export function holdsUnknown(value: Json): boolean {
  if (isJsonList(value)) return value.some(holdsUnknown);
  return isJsonObject(value) ? hasUnknownKeys(value) || Object.values(value).some(holdsUnknown) : isUnknown(value);
}

/** The same fields, in maps that may all have more. */
export function asPartOfObject(map: JsonObject): JsonObject {
  const entries = Object.entries(map).map(([key, value]) => [key, isJsonObject(value) ? asPartOfObject(value) : value]);
  return { [UNKNOWN]: UNKNOWN, ...Object.fromEntries(entries) };
}
