import { isJsonList, isJsonObject, objectAt, setOwn, type Json, type JsonDraft, type JsonObject } from "../../json";
import { itemFinder, ownsInside } from "../../kube";

/**
 * Leaves out the objects that lost all their fields while Crossplane still owns some in them. The API server refuses the
 * step from `{a: x}` to `{}` on every reconcile, but accepts `{}` again once the object has been left out.
 */
export function withoutEmptied(object: JsonObject, owned: JsonObject, emptied: ReadonlySet<JsonObject>): JsonObject {
  const kept: JsonDraft = {};
  for (const [key, value] of Object.entries(object)) {
    const pruned = prune(value, objectAt(owned, `f:${key}`), emptied);
    if (pruned !== undefined) setOwn(kept, key, pruned);
  }
  return kept;
}

function prune(value: Json, owned: JsonObject | undefined, emptied: ReadonlySet<JsonObject>): Json | undefined {
  if (!ownsInside(owned)) return value;
  if (isJsonList(value)) {
    const find = itemFinder(owned);
    return value.map((item) => (isJsonObject(item) ? withoutEmptied(item, find(item)?.fields ?? {}, emptied) : item));
  }
  if (!isJsonObject(value)) return value;
  if (Object.keys(value).length === 0) return emptied.has(value) ? undefined : value;
  const kept = withoutEmptied(value, owned, emptied);
  return Object.keys(kept).length > 0 ? kept : undefined;
}

/** Looking first saves decoding `managedFields`, which is half of an object's bytes. */
export function holdsEmptied(value: Json, emptied: ReadonlySet<JsonObject>): boolean {
  if (emptied.size === 0 || typeof value !== "object" || value === null) return false;
  return emptied.has(value as JsonObject) || Object.values(value).some((inner) => holdsEmptied(inner, emptied));
}
