// What a server-side apply would change in a live object.
import {
  getOwn,
  isJsonList,
  isJsonObject,
  jsonEquals,
  merged,
  objectAt,
  patched,
  textAt,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from "../../json";
import { approximateQuantity, isBuiltInGroup, isSecret, itemFinder, ownsInside, type Ownership } from "../../kube";
import { asStored } from "../pipeline/objects";
import { pairedItems } from "./paired-items";
import { isDropped } from "./zero-values";

/**
 * `before` or `after` is undefined when the field is absent. An index in the path counts in the applied list, except
 * for a removed item, whose index counts in the live list.
 */
export interface FieldChange {
  readonly path: Path;
  readonly before: Json | undefined;
  readonly after: Json | undefined;
}

interface Position {
  readonly path: Path;
  readonly schema: JsonObject | undefined;
  /** Crossplane's `fieldsV1` tree at this path. Without one, there is no telling which fields an apply would remove. */
  readonly ours: JsonObject | undefined;
  /** The `fieldsV1` trees of the other managers at this path. */
  readonly others: readonly JsonObject[];
  /** Whether the path is inside a value that is applied whole, and that Crossplane is known to own. */
  readonly isReplaced: boolean;
  readonly isBuiltIn: boolean;
  readonly kind: string;
}

/** The defaults that Kubernetes adds inside the atomic values of its own kinds. */
const FILLED_IN: JsonObject = {
  protocol: "TCP",
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  volumeMode: "Filesystem",
  creationTimestamp: null,
  status: { phase: "Pending" },
  apiGroup: "rbac.authorization.k8s.io",
  divisor: "0",
  scope: "*",
  defaultMode: 0o644,
  expirationSeconds: 3600,
};

/** The fields by which the lists of Kubernetes' own kinds merge. Used when neither managedFields nor a schema says. */
export const MERGE_KEYS = new Map<unknown, readonly string[]>([
  ...["containers", "initContainers", "env", "volumes", "imagePullSecrets", "secrets"].map(
    (list) => [list, ["name"]] as const,
  ),
  ["volumeMounts", ["mountPath"]],
  ["ownerReferences", ["uid"]],
]);

export function fieldChanges(
  live: JsonObject,
  applied: JsonObject,
  ownership: Ownership | undefined,
  schema: JsonObject | undefined,
): FieldChange[] {
  const written = isSecret(live) ? objectAt(ownership?.ours, "f:stringData") : undefined;
  const ours = written ? merged(ownership?.ours, { "f:data": written }) : ownership?.ours;
  const isBuiltIn = isBuiltInGroup(String(live.apiVersion));
  const others = ownership?.others() ?? [];
  const root = { path: [], schema, ours, others, isReplaced: false, isBuiltIn, kind: String(live.kind) };
  // Status is a subresource, which an apply leaves alone.
  return inMap(asStored(live), asStored(applied), root).filter(({ path }) => path[0] !== "status");
}

/** What the API server keeps for itself, and what an apply leaves alone. */
const NOT_APPLIED = {
  status: null,
  metadata: { managedFields: null, resourceVersion: null, generation: null, uid: null, creationTimestamp: null },
};

/** The API server has said what it would store, so every difference is a change. */
export function storedChanges(live: JsonObject, stored: JsonObject): FieldChange[] {
  return wholeChanges(live, stored, { schema: undefined, isBuiltIn: false });
}

/** What differs between two whole objects, once the API server has filled in, respelt and dropped the fields of `after`. */
export function wholeChanges(
  live: JsonObject,
  after: JsonObject,
  { schema, isBuiltIn }: Pick<Position, "schema" | "isBuiltIn">,
): FieldChange[] {
  const root = { path: [], schema, ours: undefined, others: [], isReplaced: true, isBuiltIn, kind: String(live.kind) };
  return inMap(withoutBookkeeping(live), withoutBookkeeping(after), root);
}

export const withoutBookkeeping = (object: JsonObject): JsonObject => patched(object, NOT_APPLIED);

/** What changes in an XR's status. With no record of who wrote what, the pipeline is taken to have written all of it. */
export function statusChanges(
  live: JsonObject,
  applied: JsonObject,
  ownership: Ownership | undefined,
  schema: JsonObject | undefined,
): FieldChange[] {
  const others = ownership?.others() ?? [];
  const root = { path: [], schema, ours: ownership?.ours, others, isReplaced: !ownership, isBuiltIn: false, kind: "" };
  return inMap(live, applied, step(root, "status", "f:status"));
}

function changes(before: Json | undefined, after: Json | undefined, at: Position): FieldChange[] {
  if (after === undefined || after === null) return before === undefined || before === null ? [] : removals(before, at);
  if (isJsonObject(after) && (isJsonObject(before) || (before === undefined && Object.keys(after).length > 0))) {
    return inMap(before ?? {}, after, at);
  }
  if (isJsonList(after) && isJsonList(before)) return inList(before, after, at);
  return isStoredAs(before, after, at) ? [] : [{ path: at.path, before, after }];
}

function step(at: Position, name: string | number, recorded: string | undefined): Position {
  const { schema, ours, others } = at;
  const inner =
    typeof name === "number"
      ? objectAt(schema, "items")
      : (objectAt(schema, "properties", name) ?? objectAt(schema, "additionalProperties"));
  const below = (tree: JsonObject | undefined): JsonObject | undefined =>
    recorded === undefined ? undefined : objectAt(tree, recorded);
  const isAtomic = ours !== undefined && Object.keys(ours).length === 0 && !others.some(ownsInside);
  return {
    ...at,
    path: [...at.path, name],
    schema: inner,
    ours: below(ours),
    others: others.map(below).filter(isJsonObject),
    isReplaced: at.isReplaced || isAtomic,
  };
}

function inMap(before: JsonObject, after: JsonObject, at: Position): FieldChange[] {
  // A map that was applied empty is recorded like an atomic one, and holds only what the server put there.
  const here = Object.keys(after).length === 0 && at.ours && !ownsInside(at.ours) ? { ...at, ours: undefined } : at;
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .sort()
    .flatMap((key) => changes(getOwn(before, key), getOwn(after, key), step(here, key, `f:${key}`)));
}

/** A field goes when Crossplane stops applying it and nobody else owns it, unless a default brings it back. */
function removals(before: Json, at: Position): FieldChange[] {
  const { path, ours, others, isReplaced, isBuiltIn, schema } = at;
  const isFilledIn = isBuiltIn && isReplaced && jsonEquals(before, getOwn(FILLED_IN, String(path.at(-1))));
  if ((!ours && !isReplaced) || isFilledIn || jsonEquals(before, schema?.default)) return [];
  const isItem = typeof path.at(-1) === "number";
  if (ownsInside(ours) && (!isItem || others.length > 0)) {
    if (isJsonObject(before)) return inMap(before, {}, at);
    if (isJsonList(before)) return inList(before, [], at);
  }
  return others.length > 0 ? [] : [{ path, before, after: undefined }];
}

function inList(before: readonly Json[], after: readonly Json[], at: Position): FieldChange[] {
  const keys = keysOf(before, at);
  if (!keys) {
    return Array.from({ length: Math.max(before.length, after.length) }, (_, index) => {
      const item = step(at, index, undefined);
      return changes(before[index], after[index], index < after.length ? item : { ...item, isReplaced: true });
    }).flat();
  }
  const paired = pairedItems(before, after, keys, (key) =>
    defaultOfKey(key, objectAt(at.schema, "items"), at.isBuiltIn),
  );
  const find = itemFinder(Object.assign({}, ...at.others, at.ours) as JsonObject);
  const unmatched = new Set(before.keys());
  const kept = after.flatMap((item, index) => {
    const match = paired[index] ?? -1;
    const live = unmatched.delete(match) ? before[match] : undefined;
    return live === undefined
      ? [{ path: [...at.path, index], before: undefined, after: item }]
      : changes(live, item, step(at, index, find(live)?.name));
  });
  return [
    ...[...unmatched].flatMap((index) =>
      removals(before[index] ?? null, step(at, index, find(before[index] ?? null)?.name)),
    ),
    ...kept,
  ];
}

/** What the API server gives an item of a keyed list that lacks one of its keys, if that is known. */
export function defaultOfKey(key: string, itemSchema: JsonObject | undefined, isBuiltIn: boolean): Json | undefined {
  return valueAt(itemSchema, "properties", key, "default") ?? (isBuiltIn ? getOwn(FILLED_IN, key) : undefined);
}

/** The fields that identify an item: none for a set, and undefined for a list that is applied whole. */
function keysOf(
  items: readonly Json[],
  { ours, others, schema, path, isBuiltIn }: Position,
): readonly string[] | undefined {
  const recorded = [ours ?? {}, ...others].flatMap((tree) => Object.keys(tree)).find((name) => /^[kv]:/.test(name));
  if (recorded) return recorded.startsWith("k:") ? Object.keys(JSON.parse(recorded.slice(2)) as JsonObject) : [];
  if (ours) return undefined;
  const type = textAt(schema, "x-kubernetes-list-type");
  if (type === "set" || path.join(".") === "metadata.finalizers") return [];
  if (type === "map") return valueAt(schema, "x-kubernetes-list-map-keys") as string[] | undefined;
  return (isBuiltIn || path[0] === "metadata") && items.every(isJsonObject) ? MERGE_KEYS.get(path.at(-1)) : undefined;
}

/** Kubernetes' own kinds drop some zero values, and respell quantities. */
function isStoredAs(stored: Json | undefined, applied: Json, { isBuiltIn, path, kind }: Position): boolean {
  if (jsonEquals(stored, applied)) return true;
  if (stored === undefined) return (isBuiltIn || path[0] === "metadata") && isDropped(applied, path, kind);
  const isQuantity = isBuiltIn && path.some((name) => /^(limits|requests|hard|capacity|sizeLimit)$/.test(String(name)));
  return isQuantity && Math.abs(approximateQuantity(String(stored)) / approximateQuantity(String(applied)) - 1) < 1e-12;
}
