import { getOwn, objectAt, textAt, type JsonObject } from "../cel/json";
import { groupKindOf, nameOf, namespaceOf } from "../engine/objects";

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

/** An entry of `items`, or the `functionConfig`. */
export interface Item {
  /** As it arrived. */
  readonly written: JsonObject;
  /** As the graph sees it: without the annotations by which the tools track it. */
  readonly seen: JsonObject;
}

export function itemOf(written: JsonObject): Item {
  const annotations = annotationsOf(written);
  const users = annotations.filter(([key]) => !isTools(key));
  if (users.length === annotations.length) return { written, seen: { ...written } };
  const metadata = {
    ...objectAt(written, "metadata"),
    annotations: Object.fromEntries(users) as JsonObject | undefined,
  };
  if (users.length === 0) delete metadata.annotations;
  return { written, seen: { ...written, metadata: metadata as JsonObject } };
}

/** What to send back for an item that is to become `object`. The tools' annotations keep it in its file. */
export function inPlaceOf({ written }: Item, object: JsonObject): JsonObject {
  const tools = annotationsOf(written).filter(([key]) => isTools(key));
  return tools.length === 0 ? object : annotated(object, Object.fromEntries(tools));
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
  const flag = getOwn(objectAt(seen, "metadata", "annotations") ?? {}, LOCAL_CONFIG);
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

function annotationsOf(object: JsonObject): [string, JsonObject[string]][] {
  return Object.entries(objectAt(object, "metadata", "annotations") ?? {});
}

function isTools(key: string): boolean {
  return key.startsWith(INTERNAL) || LEGACY.has(key);
}
