import type { Range } from "../../basics";
import { BuiltMap, isMapKey, RecordMap } from "../built-map";
import { Fault, type Result } from "../faults";
import { Optional, type Value } from "../values";
import { wrongOperand, type Evaluate, type Frame } from "./frame";

export interface Element {
  readonly value: Evaluate;
  readonly optional: boolean;
}

export interface CompiledMapEntry extends Element {
  readonly key: Evaluate;
}

export const KEY_RULE = "a map's key must be a string, an int, a uint or a bool";

/** What an element adds, which is nothing for an empty optional that is marked with "?". */
function contentOf({ value, optional }: Element, frame: Frame, range: Range): Result | undefined {
  const result = value(frame);
  if (!optional) return result;
  return result instanceof Optional
    ? result.value
    : wrongOperand(result, range, 'what is marked with "?" must be an optional');
}

function gather(elements: readonly Element[], frame: Frame, range: Range): Value[] | Fault {
  // The array is made at its full length, because V8 reserves room for 17 elements on the first push.
  const values = new Array<Value>(elements.length);
  let count = 0;
  for (const element of elements) {
    const value = contentOf(element, frame, range);
    if (value instanceof Fault) return value;
    if (value !== undefined) values[count++] = value;
  }
  if (count < values.length) values.length = count;
  return values;
}

export function buildList(elements: readonly Element[], range: Range): Evaluate {
  return (frame) => gather(elements, frame, range);
}

export function buildRecord(positions: BuiltMap, elements: readonly Element[], range: Range): Evaluate {
  return (frame) => {
    const values = gather(elements, frame, range);
    return values instanceof Fault ? values : new RecordMap(positions, values);
  };
}

export function buildMap(entries: readonly CompiledMapEntry[], range: Range): Evaluate {
  return (frame) => {
    const map = new BuiltMap();
    for (const entry of entries) {
      const key = entry.key(frame);
      if (key instanceof Fault || !isMapKey(key)) return wrongOperand(key, range, KEY_RULE);
      if (typeof key === "string") frame.budget.spendOnKey(key.length);
      const value = contentOf(entry, frame, range);
      if (value instanceof Fault) return value;
      if (value === undefined) map.delete(key);
      else map.set(key, value);
    }
    return map;
  };
}
