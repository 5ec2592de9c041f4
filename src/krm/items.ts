import { isJsonList, jsonEquals, objectAt, textAt, valueAt, type Json, type JsonObject } from "../json";
import { groupKindOf, nameOf, namespaceOf } from "../kube";

/** On what a graph made: which graph, and for which `schema`. */
export const OWNER = "kro.fn.crossplane.io/owner";

const LOCAL_CONFIG = "config.kubernetes.io/local-config";
const INTERNAL = "internal.config.kubernetes.io/";
const LEGACY: ReadonlySet<string> = new Set([
  "config.kubernetes.io/path",
  "config.kubernetes.io/index",
  "config.k8s.io/id",
  "kustomize.config.k8s.io/id",
]);

type Entries = readonly (readonly [string, Json])[];

/** An entry of `items`, or the `functionConfig`. */
export interface Item {
  /** As it arrived. */
  readonly written: JsonObject;
  /** As the graph sees it: without the annotations by which the tools track it. */
  readonly seen: JsonObject;
}

export function itemOf(written: JsonObject): Item {
  const tools = toolsOf(written);
  const seen = { ...((tools.length === 0 ? written : without(tools, written)) as JsonObject) };
  const { annotations, ...rest } = objectAt(seen, "metadata") ?? {};
  return { written, seen: tools.length > 0 && jsonEquals(annotations, {}) ? { ...seen, metadata: rest } : seen };
}

/** What to send back for an item that is to become `object`. The tools' annotations keep it in its file. */
export function inPlaceOf({ written, seen }: Item, object: JsonObject): JsonObject {
  const tools = toolsOf(written);
  if (tools.length === 0) return object;
  const isKept = (...path: string[]): boolean => jsonEquals(valueAt(seen, ...path), valueAt(object, ...path));
  const changed = isKept("metadata") ? undefined : written.metadata;
  // An alias of the annotations can stay an alias only if it reads as they do, the tools' included.
  const restore = (before: Json | undefined, shown: Json | undefined, after: Json): Json => {
    if (before === shown || before === changed) return after;
    if (holds(before, tools)) return jsonEquals(shown, after) ? (before as Json) : after;
    return mapChildren(after, (child, key) => restore(childOf(before, key), childOf(shown, key), child));
  };
  const restored = isKept("metadata", "annotations") ? (restore(written, seen, object) as JsonObject) : object;
  return annotated(restored, Object.fromEntries(tools));
}

/** kpt adds its annotations to the anchor too, so they also show wherever the item has an alias of its annotations. */
function without(tools: Entries, value: Json): Json {
  if (!holds(value, tools)) return mapChildren(value, (child) => without(tools, child));
  return Object.fromEntries(Object.entries(value as JsonObject).filter(([key]) => !isTools(key)));
}

function holds(value: Json | undefined, entries: Entries): boolean {
  return entries.every(([key, wanted]) => valueAt(value, key) === wanted);
}

/** Gives the value itself when no child changes. */
function mapChildren(value: Json, change: (child: Json, key: string) => Json): Json {
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([key, child]: [string, Json]) => [key, change(child, key)] as const);
  if (entries.every(([key, child]) => Object.is(child, childOf(value, key)))) return value;
  return isJsonList(value) ? entries.map(([, child]) => child) : Object.fromEntries(entries);
}

function childOf(value: Json | undefined, key: string): Json | undefined {
  return isJsonList(value) ? value[Number(key)] : valueAt(value, key);
}

export function annotated(object: JsonObject, added: JsonObject): JsonObject {
  const metadata = objectAt(object, "metadata");
  return { ...object, metadata: { ...metadata, annotations: { ...objectAt(metadata, "annotations"), ...added } } };
}

export function ownerOf({ seen }: Item): string | undefined {
  return textAt(seen, "metadata", "annotations", OWNER);
}

/** Whether it configures the tools, and is not meant for a cluster. As in kustomize, only "false" says no. */
export function isLocal({ seen }: Item): boolean {
  const flag = valueAt(seen, "metadata", "annotations", LOCAL_CONFIG);
  return (flag !== undefined && String(flag) !== "false") || groupKindOf(seen) === "kpt.dev/Kptfile";
}

export function fileOf({ written }: Item): { path: string; index?: number } | undefined {
  const annotations = objectAt(written, "metadata", "annotations");
  const [path, index = ""] = ["path", "index"].map(
    (key) => textAt(annotations, INTERNAL + key) ?? textAt(annotations, `config.kubernetes.io/${key}`),
  );
  return path ? { path, ...(/^\d+$/.test(index) && { index: Number(index) }) } : undefined;
}

/** Such as `Deployment shop/orders`. */
export function labelOf(object: JsonObject): string {
  const path = [namespaceOf(object), nameOf(object)].filter(Boolean).join("/");
  return `${textAt(object, "kind") ?? "item"} ${path}`.trim();
}

function toolsOf(object: JsonObject): Entries {
  return Object.entries(objectAt(object, "metadata", "annotations") ?? {}).filter(([key]) => isTools(key));
}

function isTools(key: string): boolean {
  return key.startsWith(INTERNAL) || LEGACY.has(key);
}
