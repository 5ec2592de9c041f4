/** A protobuf tag is a field's number and its wire type. Every tag of this protocol fits in one byte. */
export const WIRE_TYPE = { varint: 0, fixed64: 1, bytes: 2, fixed32: 5 } as const;

export const varintTag = (field: number): number => (field << 3) | WIRE_TYPE.varint;
export const bytesTag = (field: number): number => (field << 3) | WIRE_TYPE.bytes;

/** The tags of google.protobuf.Struct, Value and ListValue, and of any map's entries. */
export const TAG = {
  structField: bytesTag(1),
  listItem: bytesTag(1),
  key: bytesTag(1),
  value: bytesTag(2),
  null: varintTag(1),
  number: (2 << 3) | WIRE_TYPE.fixed64,
  string: bytesTag(3),
  bool: varintTag(4),
  struct: bytesTag(5),
  list: bytesTag(6),
} as const;
