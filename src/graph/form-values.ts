import { BuiltMap } from "../cel/built-map";
import { Fault, type Result } from "../cel/faults";
import type { Value } from "../cel/values";
import { embedText } from "../cel/write";
import { readValue } from "../schema/read";
import { UNTYPED } from "../schema/shape";
import type { Entry, Form, Frame, TextPart } from "./plan";

export const REPEATED_KEY = "Two keys of this map come out the same.";

const unchanged = (value: Value): Value => value;

/** A form as a CEL value, so that a def or a function passes on timestamps, bytes and optionals as they are. */
export function valueOf(form: Form, frame: Frame): Result {
  switch (form.kind) {
    case "literal":
      frame.budget.spend(form.cost);
      return readValue(form.value, UNTYPED);
    case "expression":
      return frame.evaluate(form.expression, unchanged);
    case "text":
      return textOf(form.parts, frame);
    case "list":
      return listOf(form.items, frame);
    case "map":
      return mapOf(form.entries, frame);
  }
}

export function textOf(parts: readonly TextPart[], frame: Frame): string | Fault {
  let text = "";
  for (const part of parts) {
    const piece = typeof part === "string" ? part : frame.evaluate(part, embedText);
    if (piece instanceof Fault) return piece;
    frame.budget.spendOnText(2 * piece.length);
    text += piece;
  }
  return text;
}

function listOf(items: readonly Form[], frame: Frame): Result {
  frame.budget.spend(8 + items.length);
  const values: Value[] = [];
  for (const item of items) {
    const value = valueOf(item, frame);
    if (value instanceof Fault) return value;
    values.push(value);
  }
  return values;
}

function mapOf(entries: readonly Entry[], frame: Frame): Result {
  frame.budget.spend(16 + 4 * entries.length);
  const map = new BuiltMap();
  for (const entry of entries) {
    const key = typeof entry.key === "string" ? entry.key : textOf(entry.key, frame);
    if (key instanceof Fault) return key;
    if (map.get(key) !== undefined) return frame.fail(entry.value.place, REPEATED_KEY);
    const value = valueOf(entry.value, frame);
    if (value instanceof Fault) return value;
    map.set(key, value);
  }
  return map;
}
