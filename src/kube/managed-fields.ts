import { createHash } from "node:crypto";
import { isJsonObject, jsonEquals, listAt, objectAt, textAt, valueAt, type Json, type JsonObject } from "../json";
import { groupOf } from "./kinds";
import { nameOf } from "./objects";

const COMPOSED = "apiextensions.crossplane.io/composed";

/** The field manager with which Crossplane applies an XR's status. */
export const STATUS_MANAGERS = ["apiextensions.crossplane.io/composite"];

/** The field managers with which Crossplane applies an XR's composed resources. 1.14.0 used the bare name. */
export function composedManagers(composite: JsonObject): string[] {
  const group = groupOf(textAt(composite, "apiVersion") ?? "");
  const owner = `${nameOf(composite)}${textAt(composite, "kind")}${group && `.${group}`}`;
  return [`${COMPOSED}/${createHash("sha256").update(owner).digest("hex")}`, COMPOSED];
}

/** The other managers' trees. They are seldom needed, and are not decoded until then. */
export type Others = () => readonly JsonObject[];

export interface Ownership {
  /** A `fieldsV1` tree. */
  readonly ours: JsonObject;
  readonly others: Others;
}

/** Who owns what in an object, if one of `managers` has applied it. */
export function ownershipOf(object: JsonObject, managers: readonly string[]): Ownership | undefined {
  const entries = listAt(object, "metadata", "managedFields");
  const subresource = managers === STATUS_MANAGERS ? "status" : "";
  const isApplied = (entry: Json, manager: string): boolean =>
    textAt(entry, "manager") === manager &&
    textAt(entry, "operation") === "Apply" &&
    (textAt(entry, "subresource") ?? "") === subresource;
  const own = managers.map((manager) => entries.find((entry) => isApplied(entry, manager))).find(Boolean);
  const ours = objectAt(own, "fieldsV1");
  return (
    ours && {
      ours,
      others: () => entries.filter((entry) => entry !== own).map((entry) => objectAt(entry, "fieldsV1") ?? {}),
    }
  );
}

/** Whether a `fieldsV1` tree lists anything inside the value that it describes. "." is the value itself. */
export function ownsInside(fields: JsonObject | undefined): fields is JsonObject {
  return fields !== undefined && Object.keys(fields).some((key) => key !== ".");
}

interface ItemEntry {
  /** As `fieldsV1` spells it. */
  readonly name: string;
  readonly fields: JsonObject;
}

/** Finds the entry that describes an element of a list: `k:` names one by its key fields, and `v:` by its value. */
export function itemFinder(fields: JsonObject): (element: Json) => ItemEntry | undefined {
  const entries = Object.keys(fields).flatMap((name) =>
    /^[kv]:/.test(name)
      ? { name, fields: objectAt(fields, name) ?? {}, wanted: JSON.parse(name.slice(2)) as Json }
      : [],
  );
  return (element) =>
    entries.find(({ name, wanted }) =>
      name.startsWith("k:") ? hasKeys(element, wanted) : jsonEquals(element, wanted),
    );
}

function hasKeys(element: Json | undefined, keys: Json): boolean {
  // Kubernetes' own kinds do not store a key that is empty or zero.
  const isSame = ([key, wanted]: [string, Json]): boolean =>
    (valueAt(element, key) ?? (wanted ? undefined : wanted)) === wanted;
  return isJsonObject(keys) && Object.entries(keys).every(isSame);
}
