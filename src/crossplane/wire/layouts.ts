/** Says which parts of an object are not worth decoding now. A list passes its layout on to its items. */
export interface Layout {
  /** "lazy" is decoded when it is first read. "prose" is left out if it is text. */
  readonly fields: ReadonlyMap<string, Layout | "lazy" | "prose">;
  /** The layout of every other field. Without one, they are decoded whole. */
  readonly others?: Layout;
}

function layout(fields: Record<string, Layout | "lazy">): Layout {
  return { fields: new Map(Object.entries(fields)) };
}

// Half of a live object's bytes, and needed only to hold it.
const METADATA = layout({ managedFields: "lazy" });

// Most graphs read only the status of what they compose.
export const LIVE_OBJECT = layout({ metadata: METADATA, spec: "lazy" });

const schemaFields = new Map<string, Layout | "prose">([["description", "prose"]]);

/** Most of a schema is descriptions. Only subschemas are entered: in `default` or `enum`, a description is data. */
export const SCHEMA: Layout = { fields: schemaFields };

schemaFields.set("properties", { fields: new Map(), others: SCHEMA });
for (const keyword of ["items", "additionalProperties", "allOf", "anyOf", "oneOf", "not"]) {
  schemaFields.set(keyword, SCHEMA);
}

export const CRD = layout({
  metadata: METADATA,
  spec: layout({ versions: layout({ schema: layout({ openAPIV3Schema: SCHEMA }) }) }),
});
