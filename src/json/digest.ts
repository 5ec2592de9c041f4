import { hash } from "node:crypto";
import { getOwn, isJsonList, type Json } from "./json";

/** Equal for equal values, whatever the order of their keys, which Crossplane changes on every call. */
export function digestOf(value: Json): string {
  return hash("sha256", canonical(value), "base64url");
}

/** Every string is led by its length, so no two values are spelled alike and nothing needs escaping. */
function canonical(value: Json): string {
  if (typeof value === "string") return `${value.length}:${value}`;
  if (typeof value !== "object" || value === null) return Object.is(value, -0) ? "(-0)" : `(${value})`;
  let text = "";
  if (isJsonList(value)) {
    for (const item of value) text += canonical(item);
    return `[${text}]`;
  }
  for (const key of Object.keys(value).sort()) text += `${key.length}:${key}${canonical(getOwn(value, key) ?? null)}`;
  return `{${text}}`;
}
