/** Says which parts of an object are not worth decoding now. A list passes its layout on to its items. */
export interface Layout {
  /** The layout of each named field. One that is marked "skip-text" is left out if its value is a string. */
  readonly fields: ReadonlyMap<string, Layout | "skip-text">;
  /** The layout of every other field. Without one, they are decoded whole. */
  readonly others?: Layout;
  /** The value is decoded when it is first read. */
  readonly lazy?: boolean;
  /** The object is decoded once, and shared by all requests that carry an equal one. */
  readonly shared?: boolean;
}

function layout(fields: Record<string, Layout>, lazy = false): Layout {
  return { fields: new Map(Object.entries(fields)), lazy };
}

const LAZY = layout({}, true);

// `managedFields` is half of a live object's bytes, and is read only when the object is held. Even then, usually only
// one entry's `fieldsV1` is needed.
const METADATA = layout({ managedFields: layout({ fieldsV1: LAZY }, true) }, true);

// Most graphs read only the status of what they compose.
export const LIVE_OBJECT_LAYOUT = layout({ metadata: METADATA, spec: LAZY });

const schemaFields = new Map<string, Layout | "skip-text">([["description", "skip-text"]]);

/**
 * Most of a schema's bytes are descriptions, which are left out. That applies only to subschemas: inside `default` or
 * `enum`, a field called description is data.
 */
const SUBSCHEMA: Layout = { fields: schemaFields };

export const SCHEMA_LAYOUT: Layout = { fields: schemaFields, shared: true };

schemaFields.set("properties", { fields: new Map(), others: SUBSCHEMA });
for (const keyword of ["items", "additionalProperties", "allOf", "anyOf", "oneOf", "not"]) {
  schemaFields.set(keyword, SUBSCHEMA);
}

export const CRD_LAYOUT = layout({
  metadata: METADATA,
  spec: layout({ versions: layout({ schema: layout({ openAPIV3Schema: SCHEMA_LAYOUT }) }) }),
});
