import type { Json, JsonObject } from "../cel/json";

/** An estimate of the memory that a value takes. */
export function heapBytes(value: Json): number {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? 16 + value.length : 0;
  let bytes = 48;
  for (const key in value) bytes += 16 + heapBytes((value as JsonObject)[key] ?? null);
  return bytes;
}
