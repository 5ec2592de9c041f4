import { shapeOfKind } from "#schema";

export const WIDGET = { apiVersion: "example.org/v1", kind: "Widget" };

export const text = { type: "string" };
export const integer = { type: "integer" };
export const number = { type: "number" };
export const flag = { type: "boolean" };
export const intOrString = { "x-kubernetes-int-or-string": true, anyOf: [integer, text] };
export const quantity = { oneOf: [text, number] };
export const preserved = { "x-kubernetes-preserve-unknown-fields": true };
export const formatted = (format) => ({ type: "string", format });
export const list = (items) => ({ type: "array", items });
export const map = (additionalProperties) => ({ type: "object", additionalProperties });
export const object = (properties) => ({ type: "object", properties });

/** The shape of `spec` in a kind that gives it this schema. */
export function specShape(spec, name = "widget", inCollection = false) {
  return shapeOfKind(WIDGET, object({ spec }), name, inCollection).child("spec");
}
