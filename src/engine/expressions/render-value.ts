import { Fault, writeValue, type Value } from "../../cel";
import { evaluateText, REPEATED_KEY, type MapField, type TextPart, type ValueTemplate } from "../../graph";
import { setOwn, type Json, type JsonDraft } from "../../json";
import type { FieldPattern } from "../outcome";
import type { Unresolved } from "../unresolved";
import type { RunFrame } from "./frame";

/** A form as JSON. Undefined is `omit()` or an empty optional, which leave out the entry or element that holds them. */
export function renderValue(form: ValueTemplate, frame: RunFrame): Json | undefined | Unresolved {
  switch (form.kind) {
    case "literal":
      frame.run.place = form.place;
      // Whoever encodes it pays more than a reader does.
      frame.budget.spend(8 * form.cost);
      return form.value;
    case "expression":
      return frame.evaluate<Json | undefined>(form.expression, (value: Value) =>
        writeValue(value, frame.budget, frame.run.emptied),
      );
    case "text":
      return renderText(form.parts, frame);
    case "list":
      return renderList(form.items, frame);
    case "map":
      return renderMap(form.entries, frame);
  }
}

export function renderText(parts: readonly TextPart[], frame: RunFrame): string | Unresolved {
  const text = evaluateText(parts, frame) as string | Unresolved;
  if (typeof text === "string") frame.budget.spendOnOutput(text.length);
  return text;
}

function renderList(items: readonly ValueTemplate[], frame: RunFrame): Json | Unresolved {
  frame.budget.spend(8 + 4 * items.length);
  const list: Json[] = [];
  for (const item of items) {
    const value = renderValue(item, frame);
    if (value instanceof Fault) return value;
    if (value !== undefined) list.push(value);
  }
  return list;
}

function renderMap(entries: readonly MapField[], frame: RunFrame): Json | Unresolved {
  frame.budget.spend(8 + 4 * entries.length);
  const object: JsonDraft = {};
  let isEmptied = entries.length > 0;
  for (const entry of entries) {
    const key = typeof entry.key === "string" ? entry.key : renderText(entry.key, frame);
    if (typeof key !== "string") return key;
    frame.budget.spendOnOutput(key.length);
    const value = renderValue(entry.value, frame);
    if (value instanceof Fault) return value;
    if (value === undefined) continue;
    if (Object.hasOwn(object, key)) return frame.fail(entry.value.place, REPEATED_KEY);
    setOwn(object, key, value);
    isEmptied = false;
  }
  if (isEmptied) frame.run.emptied.add(object);
  return object;
}

/** Where, in what `form` rendered to, the values that were read from secrets are. */
export function secretFields(form: ValueTemplate, frame: RunFrame): FieldPattern[] {
  return frame.secrets.map(({ place }) =>
    // A secret key can only be hidden with the map that holds it.
    place.path
      .slice(form.place.path.length, place.inKey ? -1 : undefined)
      .map((step) => (typeof step === "string" && !step.includes("${") ? step : undefined)),
  );
}
