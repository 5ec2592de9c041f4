/** Whether what a template writes fits its field. Each check gives undefined when it does, and else the cause. */
import { nearest } from "../basics";
import { Budget, objectOf, STRING, type MapType, type ObjectType, type Type } from "../cel";
import { isJsonList, isJsonObject, listAt, textAt, type Json } from "../json";
import { isSpellable } from "./field-names";
import { isInt64 } from "./numbers";
import { SchemaObjectType, type SchemaKind, type Shape } from "./shape";
import { describeJson, describeType, KIND_WORDS } from "./wording";

/** Comparing one type with one shape, and each known key of a map on top of that. */
const COMPARISON_COST = 8;
const KNOWN_KEY_COST = 20;

/** The `type`s that an alternative under `oneOf` or `anyOf` may have. */
const ALTERNATIVES: ReadonlyMap<string | undefined, SchemaKind> = new Map([
  ["string", "string"],
  ["integer", "integer"],
  ["number", "number"],
  ["boolean", "boolean"],
  ["array", "list"],
  ["object", "object"],
]);

/** By the kinds of the field and of the expression. */
const CURES: Readonly<Record<string, string>> = {
  "string int": "string(...)",
  "string uint": "string(...)",
  "string double": "string(...)",
  "string bool": "string(...)",
  "string bytes": "string(...)",
  "string timestamp": "string(...)",
  "string duration": "string(...)",
  "int string": "int(...)",
  "int uint": "int(...)",
  "int double": "int(...)",
  "double string": "double(...)",
  "double uint": "double(...)",
  "bytes string": "bytes(...), which is written as base64",
  "timestamp string": "timestamp(...)",
  "duration string": "duration(...)",
};

/** Judges only the value's own JSON kind, not what a list or map holds. Null fits everywhere. */
export function literalMismatch(value: Json, shape: Shape): string | undefined {
  if (value === null || shape.position.anyLiteral) return undefined;
  const kinds = literalKinds(shape);
  if (kinds.length === 0 || kinds.some((kind) => takes(kind, value))) return undefined;
  return `the field takes ${kinds.map((kind) => KIND_WORDS[kind]).join(" or ")}, but this is ${describeJson(value)}`;
}

/** For a string with embedded expressions. */
export function textMismatch(shape: Shape): string | undefined {
  const { kind } = shape.type;
  if (kind === "timestamp" || kind === "duration") return undefined;
  if (kind === "bytes") return "the field takes bytes, but this is text; build it in one expression with bytes(...)";
  return literalMismatch("", shape) ?? typeMismatch(STRING, shape);
}

/** For the type of an expression that stands alone. */
export function typeMismatch(actual: Type, shape: Shape, budget = new Budget(Infinity)): string | undefined {
  // function-kro loses track of the fields of a target in these places, and takes any object or map for an object.
  const { inCollection, indirect } = shape.position;
  return new Comparison(!inCollection && !indirect, budget).misfit(actual, shape, "");
}

function literalKinds({ kind, node }: Shape): readonly SchemaKind[] {
  if (kind === "int-or-string") return [kind];
  const alternatives = [...listAt(node, "oneOf"), ...listAt(node, "anyOf")];
  const kinds = alternatives.flatMap((alternative) => ALTERNATIVES.get(textAt(alternative, "type")) ?? []);
  return [...new Set(kind === "any" ? kinds : [kind, ...kinds])];
}

function takes(kind: SchemaKind, value: Json): boolean {
  switch (kind) {
    case "boolean":
    case "number":
      return typeof value === kind;
    case "integer":
      return typeof value === "number" && isInt64(value);
    case "int-or-string":
      return typeof value === "string" || takes("integer", value);
    case "list":
      return isJsonList(value);
    case "map":
    case "object":
      return isJsonObject(value);
    default:
      return typeof value === "string";
  }
}

/** Walks a type and a shape side by side. `at` is the path within the expression's value. */
class Comparison {
  /** Types may share parts, which a plain walk would compare once for each way to reach them. */
  private readonly compared = new Map<Shape, Set<Type>>();

  constructor(
    private readonly comparesFields: boolean,
    private readonly budget: Budget,
  ) {}

  misfit(actual: Type, shape: Shape, at: string): string | undefined {
    if (actual.kind === "optional") return this.misfit(actual.value, shape, at);
    if (isUnknown(actual) || shape.type.kind === "dyn" || !this.isNew(actual, shape)) return undefined;
    if (actual instanceof SchemaObjectType && actual.shape.node === shape.node) return undefined;
    const knownKeys = actual.kind === "map" ? (actual.fields?.size ?? 0) : 0;
    this.budget.spend(COMPARISON_COST + knownKeys * KNOWN_KEY_COST);
    if (actual.kind === "map" && actual.fields) return this.misfit(objectOf("a map", actual.fields), shape, at);
    switch (shape.kind) {
      case "list":
        return this.listMisfit(actual, shape, at);
      case "map":
        return this.mapMisfit(actual, shape, at);
      case "object":
        return this.objectMisfit(actual, shape, at);
      default:
        return scalarFits(actual, shape.type) ? undefined : mismatch(actual, shape, at);
    }
  }

  private isNew(actual: Type, shape: Shape): boolean {
    const types = this.compared.get(shape) ?? new Set();
    if (types.has(actual)) return false;
    this.compared.set(shape, types.add(actual));
    return true;
  }

  private listMisfit(actual: Type, shape: Shape, at: string): string | undefined {
    if (actual.kind === "list") return this.misfit(actual.element, shape.element, `${at}[]`);
    // function-kro takes a map for a list of its keys' type.
    if (actual.kind === "map" && this.misfit(actual.key, shape.element, at) === undefined) return undefined;
    return mismatch(actual, shape, at);
  }

  private mapMisfit(actual: Type, shape: Shape, at: string): string | undefined {
    // To function-kro a map of anything is an object, which takes any value.
    if (shape.node.additionalProperties === true) return undefined;
    if (actual.kind === "map") return keyMisfit(actual, at) ?? this.misfit(actual.value, shape.anyChild, `${at}[*]`);
    if (actual.kind !== "object") return mismatch(actual, shape, at);
    return firstOf(comparedFields(actual), ([name, type]) => this.misfit(type, shape.anyChild, `${at}.${name}`));
  }

  /** As in function-kro, a value that is neither a map nor an object passes. */
  private objectMisfit(actual: Type, shape: Shape, at: string): string | undefined {
    if (!this.comparesFields) return undefined;
    if (actual.kind === "map") return keyMisfit(actual, at) ?? this.valuesMisfit(actual.value, shape, at);
    if (actual.kind !== "object" || shape.isOpen) return undefined;
    return firstOf(comparedFields(actual), ([name, type]) => {
      const property = shape.property(name);
      return property ? this.misfit(type, property, `${at}.${name}`) : unknownField(name, shape, at);
    });
  }

  /** A map's keys are not known yet, so its values have to fit every field. */
  private valuesMisfit(values: Type, shape: Shape, at: string): string | undefined {
    if (isUnknown(values)) return undefined;
    const cause = firstOf(shape.propertyNames().filter(isSpellable), (name) => {
      const property = shape.property(name);
      return property && this.misfit(values, property, `${at}.${name}`);
    });
    if (cause === undefined || at !== "") return cause;
    return `${cause}. A map's values must fit every field of the object; if its keys are right, wrap it in dyn(...)`;
  }
}

function isUnknown(type: Type): boolean {
  return type.kind === "dyn" || type.kind === "parameter";
}

function scalarFits(actual: Type, expected: Type): boolean {
  return actual.kind === expected.kind || (actual.kind === "int" && expected.kind === "double");
}

/** By stored name. Those that function-kro cannot see are left out, and so is a null, which fits like a literal one. */
function comparedFields(type: ObjectType): (readonly [string, Type])[] {
  if (!(type instanceof SchemaObjectType)) {
    return type.fieldNames().flatMap((name) => {
      const field = type.field(name);
      return field && field.kind !== "null" ? [[name, field] as const] : [];
    });
  }
  const { shape } = type;
  if (shape.position.inCollection) return [];
  return shape.propertyNames().flatMap((name) => {
    const property = shape.property(name);
    return property && !property.isTypeless && isSpellable(name) ? [[name, property.type] as const] : [];
  });
}

function firstOf<Item>(items: readonly Item[], misfit: (item: Item) => string | undefined): string | undefined {
  for (const item of items) {
    const cause = misfit(item);
    if (cause !== undefined) return cause;
  }
  return undefined;
}

function subject(at: string): string {
  return at === "" ? "the field" : `at ${at}, the field`;
}

function mismatch(actual: Type, { type }: Shape, at: string): string {
  const cause = `${subject(at)} takes ${describeType(type)}, but this is ${describeType(actual)}`;
  const cure = at === "" ? CURES[`${type.kind} ${actual.kind}`] : undefined;
  return cure ? `${cause}; convert it with ${cure}` : cause;
}

function keyMisfit({ key }: MapType, at: string): string | undefined {
  if (key.kind === "string" || isUnknown(key)) return undefined;
  return `${subject(at)} takes text as keys, but each key of this map is ${describeType(key)}`;
}

function unknownField(name: string, shape: Shape, at: string): string {
  const meant = nearest(name, shape.propertyNames());
  return `${subject(at)} has no place for "${name}", which this object has${meant ? ` (the nearest is "${meant}")` : ""}`;
}
