// A small cast of kinds and objects for the tests of this folder.
import { createHash } from "node:crypto";
import { RELEASES } from "../support/pipeline";
import type { Message } from "../support/wire";

export const LINES = Object.keys(RELEASES) as (keyof typeof RELEASES)[];
/** The release lines that have a requirements loop. */
export const LOOPING = LINES.filter((release) => release !== "1.14");

export const WIDGET = { apiVersion: "example.org/v1", kind: "Widget" };

const OPEN = { type: "object", "x-kubernetes-preserve-unknown-fields": true };

export const schemaWith = (spec: Message = OPEN) => ({
  type: "object",
  properties: { apiVersion: { type: "string" }, kind: { type: "string" }, metadata: OPEN, spec, status: OPEN },
});

/** The schemas of the XR and of Widget. With `fields`, the XR's spec declares just those. */
export const schemas = (fields?: Message) => ({
  "example.org/v1/XApp": schemaWith(fields && { type: "object", properties: fields }),
  "example.org/v1/Widget": schemaWith(),
});

export const xr = (spec: Message = {}) => ({
  apiVersion: "example.org/v1",
  kind: "XApp",
  metadata: { name: "app" },
  spec,
});

export const graph = (resources: Message[], rest: Message = {}) => ({
  apiVersion: "kro.fn.crossplane.io/v1alpha1",
  kind: "ResourceGraph",
  resources,
  ...rest,
});

export const widget = (spec: Message = {}, metadata: Message = {}) => ({ ...WIDGET, metadata, spec });

const MANAGER = `apiextensions.crossplane.io/composed/${createHash("sha256").update("appXApp.example.org").digest("hex")}`;

/** A `fieldsV1` tree for a value whose lists are all atomic. */
export function fieldsOf(value: unknown): Message {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return {};
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [`f:${key}`, fieldsOf(inner)]));
}

export const applied = (fieldsV1: Message, manager = MANAGER) => ({ manager, operation: "Apply", fieldsV1 });

/** A Widget to which Crossplane has applied `spec` and `labels`. */
export function liveWidget(spec: Message, status: Message = {}, labels?: Message) {
  const managedFields = [applied(fieldsOf({ spec, ...(labels && { metadata: { labels } }) }))];
  return { ...widget(spec, { name: "live", managedFields, ...(labels && { labels }) }), status };
}

export const liveItem = (index: number, spec: Message) =>
  liveWidget(spec, {}, { "kro.run/collection-index": String(index) });

export const conditionOf = (response: Message, type = "ResourcesRendered") =>
  response.conditions?.find((condition) => condition.type === type);
