import { isUtf8 } from "node:buffer";
import { indexLabelOf, withIndexLabel } from "../../engine";
import {
  getOwn,
  isJsonList,
  isJsonObject,
  objectAt,
  setOwn,
  valueAt,
  type Json,
  type JsonDraft,
  type JsonObject,
} from "../../json";
import { isSecret, itemFinder, ownershipOf, ownsInside, type Others } from "../../kube";

/**
 * A live object as Crossplane last applied it, so that applying it again changes nothing. Copying more would claim
 * defaults and other managers' fields, and copying less would remove fields. `template` shows what the graph sets.
 */
export function lastApplied(live: JsonObject, template: JsonObject, managers: readonly string[]): JsonObject {
  const ownership = ownershipOf(live, managers);
  const object = isSecret(live) ? { ...live, stringData: decodedData(live) } : live;
  const fields = ownership
    ? ownedFields(object, ownership.ours, ownership.others, template)
    : atPathsOf(template, object);
  // Without its label, the next call would not know an item for one.
  const index = ownership ? undefined : indexLabelOf(live);
  // The values are those of the observed version, whichever the template has moved on to.
  return {
    ...(index === undefined ? fields : withIndexLabel(fields, index)),
    apiVersion: live.apiVersion ?? "",
    kind: live.kind ?? "",
  };
}

/** What is applied as `stringData` is observed as `data`. */
function decodedData(secret: JsonObject): JsonObject {
  return Object.fromEntries(
    Object.entries(objectAt(secret, "data") ?? {}).flatMap(([key, value]) => {
      const bytes = Buffer.from(String(value), "base64");
      return isUtf8(bytes) ? [[key, bytes.toString()]] : [];
    }),
  );
}

function owned(value: Json, ours: JsonObject, others: Others, template: Json | undefined): Json {
  if (typeof value !== "object" || value === null) return value;
  if (ownsInside(ours)) {
    return isJsonList(value) ? ownedItems(value, ours, others, template) : ownedFields(value, ours, others, template);
  }
  // `managedFields` shows nothing inside a value that is atomic, and nothing inside one that was applied empty.
  const isWrittenEmpty = typeof template === "object" && template !== null && Object.keys(template).length === 0;
  if (isJsonList(value)) return others().some(ownsInside) ? [] : value;
  return isWrittenEmpty || others().some(ownsInside) || Object.hasOwn(ours, ".") ? {} : value;
}

function ownedFields(object: JsonObject, ours: JsonObject, others: Others, template: Json | undefined): JsonObject {
  const kept: JsonDraft = {};
  for (const name of Object.keys(ours).filter((name) => name.startsWith("f:"))) {
    const key = name.slice(2);
    const value = getOwn(object, key);
    // Kubernetes' own kinds do not store most zero values, though they record who set them.
    if (value !== undefined) {
      setOwn(kept, key, owned(value, objectAt(ours, name) ?? {}, below(others, name), valueAt(template, key)));
    }
  }
  return kept;
}

function ownedItems(list: readonly Json[], ours: JsonObject, others: Others, template: Json | undefined): Json[] {
  const find = itemFinder(ours);
  const written = isJsonList(template) ? template : [];
  const kept: Json[] = [];
  for (const element of list) {
    const entry = find(element);
    if (entry === undefined) continue;
    // An item whose key is computed can only be found in the template by its position.
    const source = written.find((item) => find(item) === entry) ?? written[kept.length];
    // An atomic item, such as an owner reference, is recorded by its key alone.
    kept.push(
      ownsInside(entry.fields) && isJsonObject(element)
        ? ownedFields(element, entry.fields, below(others, entry.name), source)
        : element,
    );
  }
  return kept;
}

function below(others: Others, name: string): Others {
  return () =>
    others()
      .map((tree) => objectAt(tree, name))
      .filter(isJsonObject);
}

/** With no record of what Crossplane owns: the observed values at the paths that the template sets, lists taken whole. */
function atPathsOf(template: JsonObject, object: JsonObject): JsonObject {
  const kept: JsonDraft = {};
  for (const [key, written] of Object.entries(template)) {
    const value = getOwn(object, key);
    if (value === undefined) continue;
    setOwn(kept, key, isJsonObject(written) && isJsonObject(value) ? atPathsOf(written, value) : value);
  }
  return kept;
}
