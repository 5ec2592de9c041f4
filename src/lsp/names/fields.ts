// The meaning of a field, whether an expression reads it or a template writes it.
import type { Type } from "../../cel";
import { isJsonObject, listAt, objectAt, textAt, valueAt, type Json, type JsonObject } from "../../json";
import type { Located } from "../../offline";
import { SchemaObjectType, Shape, storedName } from "../../schema";
import { asMarkdown, paragraphs } from "./markdown";
import { keySpan, typeText, withoutOptional, type Meaning, type Names } from "./meaning";

type PlaceOfSchema = Names["placeOfSchema"];

/** A value in an expression. */
export interface Holder {
  readonly type: Type;
  readonly written: Located<Json> | undefined;
}

export function fieldNamesOf(holder: Holder): readonly string[] {
  const type = withoutOptional(holder.type);
  if (type.kind === "object") return type.fieldNames();
  return type.kind === "map" ? [...(type.fields?.keys() ?? [])] : [];
}

/** Undefined if reading the field is a mistake, or nothing is known of it. */
export function fieldOf(holder: Holder, name: string, placeOfSchema: PlaceOfSchema): Meaning | undefined {
  const own = withoutOptional(holder.type);
  if (own instanceof SchemaObjectType && own.shape.declares(storedName(name))) {
    const type = own.field(name) as Type;
    return { ...propertyOf(own.shape.node, storedName(name), placeOfSchema), name, detail: typeText(type), type };
  }
  const type = typeOfField(own, name);
  const written = valueAt(holder.written?.value, name) === undefined ? undefined : holder.written?.at(name);
  return (
    type && {
      kind: "field",
      name,
      detail: typeText(type),
      type,
      written,
      declaration: written && (() => keySpan(written)),
    }
  );
}

function typeOfField(holder: Type, name: string): Type | undefined {
  if (holder.kind === "object") return holder.field(name);
  if (holder.kind === "map") return holder.fields ? holder.fields.get(name) : holder.value;
  return holder.kind === "dyn" ? holder : undefined;
}

/** A property that `parent` declares. That is an OpenAPI schema, or the JSON Schema of one of our own formats. */
export function propertyOf(parent: JsonObject, name: string, placeOfSchema: PlaceOfSchema): Meaning {
  const node = objectAt(parent, "properties", name) ?? {};
  const choices = choicesOf(node).map(quoted).join(", ");
  const facts = [
    listAt(parent, "required").includes(name) && "Required.",
    choices && `One of ${choices}.`,
    node.default !== undefined && `The default is ${quoted(node.default)}.`,
  ];
  const docs = paragraphs(asMarkdown(textAt(node, "description") ?? ""), facts.filter(Boolean).join(" "));
  const { type } = new Shape({ ...node, type: jsonTypeOf(node) }, { path: "" });
  return { kind: "field", name, detail: typeText(type), docs, declaration: () => placeOfSchema(node, name) };
}

export const choicesOf = (node: JsonObject): Json[] => listAt(node, "enum").filter((choice) => choice !== null);

/** In our own formats most types are a list, whose second is null. */
export const jsonTypeOf = (node: JsonObject): Json => listAt(node, "type")[0] ?? node.type ?? null;

const quoted = (value: Json): string => asMarkdown(JSON.stringify(value));

/** The schema of what is at a path within a value. */
export function schemaBelow(root: JsonObject | undefined, path: readonly (string | number)[]): JsonObject | undefined {
  return path.reduce((node, step) => {
    const child =
      typeof step === "number" ? node?.items : (valueAt(node, "properties", step) ?? node?.additionalProperties);
    return isJsonObject(child) ? child : undefined;
  }, root);
}
