// The API server's part in an Operation. Each applies under a new field manager, so leaving a field out never removes it.
import { getOwn, isJsonList, isJsonObject, patched, type Json, type JsonObject } from "../../json";
import type { KindFactsLookup } from "../../judge";
import { groupKindOf, kindOf, nameOf, namespaceOf } from "../../kube";
import { shapeOfKind, UNTYPED, type Shape } from "../../schema";
import { defaultOfKey, MERGE_KEYS } from "../diff/field-changes";
import { pairedItems } from "../diff/paired-items";
import { asStored } from "../pipeline/objects";
import { uidOf } from "../pipeline/xr";

/** Equal for two descriptions of one object. */
export function objectId(object: JsonObject, kindFacts: KindFactsLookup): string {
  const kind = kindOf(object);
  const namespace = kind && kindFacts(kind).isNamespaced === false ? "" : namespaceOf(object);
  return JSON.stringify([groupKindOf(object), namespace, nameOf(object)]);
}

export function afterApply(live: JsonObject | undefined, sent: JsonObject, kindFacts: KindFactsLookup): JsonObject {
  const kind = kindOf(sent);
  if (!kind) return sent;
  const { schema, ignoresStatus, isNamespaced, isBuiltIn } = kindFacts(kind);
  const ignored: JsonObject = {
    ...(ignoresStatus && { status: null }),
    ...(isNamespaced === false && { metadata: { namespace: null } }),
  };
  const applied = patched(asStored(sent), ignored);
  const at = { shape: shapeOfKind(kind, schema, ""), key: "", isBuiltIn };
  return mergedAt(live ?? { metadata: { uid: uidOf(applied) } }, applied, at) as JsonObject;
}

interface Position {
  readonly shape: Shape;
  /** The key that leads here. */
  readonly key: string;
  readonly isBuiltIn: boolean;
}

function mergedAt(live: Json | undefined, applied: Json, at: Position): Json {
  if (isJsonList(live) && isJsonList(applied)) return mergedList(live, applied, at);
  if (!isJsonObject(live) || !isJsonObject(applied) || at.shape.node["x-kubernetes-map-type"] === "atomic") {
    return applied;
  }
  const fields = Object.entries(applied).flatMap(([key, value]) => {
    const below = { ...at, key, shape: at.shape.child(key) ?? UNTYPED };
    return value === null ? [] : [[key, mergedAt(getOwn(live, key), value, below)] as const];
  });
  return { ...live, ...Object.fromEntries(fields) };
}

function mergedList(live: readonly Json[], applied: readonly Json[], at: Position): Json {
  const { listType, element } = at.shape;
  const knownKeys = at.isBuiltIn ? MERGE_KEYS.get(at.key) : undefined;
  const keys = listType?.kind === "map" ? listType.keys : knownKeys;
  if (!listType && !keys) return applied;
  const paired = pairedItems(live, applied, keys ?? [], (key) => defaultOfKey(key, element.node, at.isBuiltIn));
  const kept = live.map((old, index) => {
    const item = applied[paired.indexOf(index)];
    return item === undefined ? old : mergedAt(old, item, { ...at, shape: element });
  });
  return [...kept, ...applied.filter((_, index) => paired[index] === undefined)];
}
