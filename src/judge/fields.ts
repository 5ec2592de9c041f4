// Walks a value and its schema side by side.
import { didYouMean } from "../basics";
import {
  digestOf,
  isJsonList,
  isJsonObject,
  listAt,
  textAt,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from "../json";
import { isKindName } from "../kube";
import { shapeOfKind, type Shape } from "../schema";
import { builtInKeywordObjections } from "./built-in-keywords";
import { ownKeywordObjections, missingFields } from "./keywords";
import { metadataObjections } from "./metadata";
import { pathSegment, type NameRule } from "./names";
import { refusals, type Objection } from "./objection";
import { ruleObjections } from "./rules";
import { typeObjection } from "./types";
import { holdsUnknown, isUnknown, UNKNOWN } from "./unknown";

export interface Field {
  readonly value: Json;
  /** What is stored in its place now, if the server can tell which value that is. */
  readonly old: Json | undefined;
  readonly shape: Shape;
  readonly path: Path;
  /** Go code checks Kubernetes' own kinds, and their schemas only describe it in part. */
  readonly isBuiltIn: boolean;
  readonly isWholeObject?: boolean;
}

/** After one of these, a rule would only fail on what is already reported. */
const STOPS_RULES = new Set(["wrong-type", "missing-field", "undeclared-field"]);

const METADATA = shapeOfKind({ apiVersion: "v1", kind: "ConfigMap" }, undefined, "").property("metadata") as Shape;

export function objectionsToField(field: Field): Objection[] {
  const { value, shape, path, isBuiltIn } = field;
  if (value === UNKNOWN || (value === null && isBuiltIn)) return [];
  const wrongType = typeObjection(value, shape, path);
  if (wrongType) return [wrongType];
  const objections = [
    ...(isBuiltIn ? builtInKeywordObjections : ownKeywordObjections)(value, shape.node, path),
    ...(isJsonList(value) ? objectionsToItems(field, value) : []),
    ...(isJsonObject(value) ? objectionsToEntries(field, value) : []),
  ];
  if (value === null || objections.some(({ code }) => STOPS_RULES.has(code))) return objections;
  return [...objections, ...ruleObjections(value, field.old, shape, path)];
}

function objectionsToEntries(field: Field, map: JsonObject): Objection[] {
  const { old, shape, path, isBuiltIn, isWholeObject } = field;
  const isEmbedded = shape.node["x-kubernetes-embedded-resource"] === true;
  const objections = Object.entries(map).flatMap(([key, value]): Objection[] => {
    // The metadata of a whole object has the same rules for every kind.
    if (key === "metadata" && isWholeObject) return [];
    if (key === "metadata" && isEmbedded) return objectionsToMetadata(value, [...path, key], pathSegment);
    const child = isUnknown(key) ? shape.anyChild : (shape.property(key) ?? (shape.isOpen && shape.anyChild));
    if (!child) return [undeclared(shape, path, key)];
    return objectionsToField({ value, old: valueAt(old, key), shape: child, path: [...path, key], isBuiltIn });
  });
  return isEmbedded ? [...objections, ...objectionsToEmbedded(map, path)] : objections;
}

export function objectionsToMetadata(value: Json, path: Path, nameRule: NameRule): Objection[] {
  return [
    ...objectionsToField({ value, old: undefined, shape: METADATA, path, isBuiltIn: true }),
    ...(isJsonObject(value) ? metadataObjections(value, path, nameRule) : []),
  ];
}

function objectionsToEmbedded(object: JsonObject, path: Path): Objection[] {
  const check = (key: string, isValid: (text: string) => boolean, cause: string): Objection[] => {
    const text = textAt(object, key);
    return text === undefined || isUnknown(text) ? [] : refusals([...path, key], text, [!isValid(text) && cause]);
  };
  return [
    ...missingFields(object, ["apiVersion", "kind"], path),
    ...check("apiVersion", (text) => text !== "" && text.split("/").length <= 2, "must be a version or group/version"),
    ...check("kind", isKindName, "must be the name of a kind"),
  ];
}

function undeclared(shape: Shape, path: Path, key: string): Objection {
  const hint = didYouMean(key, shape.propertyNames());
  return { code: "undeclared-field", path: [...path, key], inKey: true, cause: "is not in the schema", hint };
}

function objectionsToItems({ old, shape, path, isBuiltIn }: Field, items: readonly Json[]): Objection[] {
  // Only in a list with keys can the server tell which old item an item was.
  const oldItems = shape.listType?.kind === "map" ? listAt(old) : [];
  const oldByIdentity = new Map(oldItems.map((item) => [identityOf(item, shape), item]));
  const seen = new Set<string>();
  return items.flatMap((value, index) => {
    const identity = identityOf(value, shape);
    const at = [...path, index];
    const oldItem = identity === undefined ? undefined : oldByIdentity.get(identity);
    const objections = objectionsToField({ value, old: oldItem, shape: shape.element, path: at, isBuiltIn });
    if (identity === undefined) return objections;
    if (!seen.has(identity)) {
      seen.add(identity);
      return objections;
    }
    const what = shape.listType?.kind === "map" ? `the ${shape.listType.keys.join(" and ")} of ` : "";
    return [...objections, { code: "refused-value", path: at, cause: `must not repeat ${what}an earlier item`, value }];
  });
}

/** What no two items of a set, or of a list with keys, may share. Undefined in any other list. */
function identityOf(item: Json, { listType, element }: Shape): string | undefined {
  if (!listType) return undefined;
  const keyOf = (key: string): Json => valueAt(item, key) ?? element.property(key)?.node.default ?? UNKNOWN;
  const identity = listType.kind === "set" ? item : listType.keys.map(keyOf);
  return holdsUnknown(identity) ? undefined : digestOf(identity);
}
