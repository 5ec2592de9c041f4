import type { Element, ListExpr, Literal, MapExpr } from "../ast";
import { BuiltMap, isMapKey, RecordMap } from "../built-map";
import type { Checked, LiteralItem, MapBuild } from "../checked";
import { BOOL, BYTES, DOUBLE, DYN, INT, listOf, mapOf, NULL, STRING, typeName, UINT, type Type } from "../types";
import { Uint, type Value } from "../values";
import type { Checker } from "./checker";
import { bounded, isUnknown, join, UNDECIDED } from "./type-rules";

export function checkLiteral({ value, range }: Literal): Checked {
  return { kind: "constant", type: typeOfLiteral(value), range, value };
}

function typeOfLiteral(value: Value): Type {
  if (typeof value === "string") return STRING;
  if (typeof value === "bigint") return INT;
  if (typeof value === "boolean") return BOOL;
  if (typeof value === "number") return DOUBLE;
  if (value === null) return NULL;
  if (value instanceof Uint) return UINT;
  return value instanceof Uint8Array ? BYTES : DYN;
}

export function checkList(checker: Checker, { elements, range }: ListExpr): Checked {
  const items: LiteralItem[] = [];
  let element = UNDECIDED;
  for (const written of elements) {
    const item = { value: checkItem(checker, written), optional: written.optional };
    element = join(typeOfItem(item), element) ?? DYN;
    items.push(item);
  }
  return { kind: "list", type: bounded(listOf(element)), range, items, value: constantsOf(items) };
}

export function checkMap(checker: Checker, { entries, range }: MapExpr): Checked {
  const items = [];
  let key = UNDECIDED;
  let value = UNDECIDED;
  for (const written of entries) {
    const item = { key: checker.check(written.key), value: checkItem(checker, written), optional: written.optional };
    key = join(item.key.type, key) ?? DYN;
    value = join(typeOfItem(item), value) ?? DYN;
    items.push(item);
  }
  const type = bounded(mapOf(key, value));
  const positions = positionsOf(items);
  const values = positions && constantsOf(items);
  if (values) return { kind: "constant", type, range, value: new RecordMap(positions, values) };
  return { kind: "map", type, range, items, positions };
}

export function constantOf(node: Checked): Value | undefined {
  return node.kind === "constant" || node.kind === "list" ? node.value : undefined;
}

function constantsOf(items: readonly LiteralItem[]): Value[] | undefined {
  for (const { value, optional } of items) if (optional || constantOf(value) === undefined) return undefined;
  return items.map(({ value }) => constantOf(value) as Value);
}

/** The position of each key's item, if all keys are constants. When a key is repeated, the last item counts. */
function positionsOf(items: MapBuild["items"]): BuiltMap | undefined {
  const positions = new BuiltMap();
  let position = 0;
  for (const { key, optional } of items) {
    if (optional || key.kind !== "constant" || !isMapKey(key.value)) return undefined;
    positions.set(key.value, position++);
  }
  return positions;
}

function checkItem(checker: Checker, { value, optional }: Element): Checked {
  const checked = checker.check(value);
  if (!optional || checked.type.kind === "optional" || isUnknown(checked.type)) return checked;
  const message = `What is marked with "?" must be an optional, but this is ${typeName(checked.type)}.`;
  return checker.report("type-mismatch", value.range, message, 'Select with ".?", as in a.?b, or drop the "?".');
}

/** The type of what an item adds to its list or map. */
export function typeOfItem({ value: { type }, optional }: LiteralItem): Type {
  return optional && type.kind === "optional" ? type.value : type;
}
