import { BOOL, bounded, DOUBLE, DYN, INT, listOf, mapOf, STRING, typeName, type Budget, type Type } from "../../cel";
import { isJsonList, isJsonObject, type Json } from "../../json";
import type { ValueTemplate } from "../plan";

/** The type of a def's field or a function's body. */
export function typeOfValue(form: ValueTemplate, budget: Budget): Type {
  switch (form.kind) {
    case "literal":
      return typeOfJson(form.value, budget);
    case "expression":
      return form.expression.type;
    case "text":
      return STRING;
    case "list":
      return bounded(
        listOf(
          commonType(
            form.items.map((item) => typeOfValue(item, budget)),
            budget,
          ),
        ),
      );
    case "map": {
      const fields = form.entries.map(({ key, value }) => [key, typeOfValue(value, budget)] as const);
      if (fields.every((field): field is [string, Type] => typeof field[0] === "string")) {
        return recordOf(fields, budget);
      }
      return bounded(
        mapOf(
          STRING,
          commonType(
            fields.map(([, type]) => type),
            budget,
          ),
        ),
      );
    }
  }
}

/** A map whose keys are known: it can be indexed and merged like any map, yet a misspelt field is refused. */
export function recordOf(fields: readonly (readonly [string, Type])[], budget: Budget): Type {
  const map = mapOf(
    STRING,
    commonType(
      fields.map(([, type]) => type),
      budget,
    ),
  );
  return fields.length === 0 ? map : bounded({ ...map, fields: new Map(fields) });
}

function typeOfJson(json: Json, budget: Budget): Type {
  if (isJsonList(json)) {
    return listOf(
      commonType(
        json.map((item) => typeOfJson(item, budget)),
        budget,
      ),
    );
  }
  if (isJsonObject(json)) {
    return recordOf(
      Object.entries(json).map(([key, value]) => [key, typeOfJson(value, budget)]),
      budget,
    );
  }
  if (typeof json === "number") return Number.isInteger(json) && Math.abs(json) < 2 ** 63 ? INT : DOUBLE;
  return typeof json === "string" ? STRING : typeof json === "boolean" ? BOOL : DYN;
}

/** Defs may share parts, so following their types all the way down could take exponential time. */
const MAX_DEPTH = 4;

function commonType(all: readonly Type[], budget: Budget, depth = 0): Type {
  budget.spend(8 + 4 * all.length);
  const types = [...new Set(all)];
  const [first = DYN] = types;
  if (types.length <= 1) return first;
  if (depth === MAX_DEPTH) return DYN;
  const common = (inner: readonly Type[]): Type => commonType(inner, budget, depth + 1);
  if (types.every((type) => type.kind === "list")) return listOf(common(types.map(({ element }) => element)));
  if (!types.every((type) => type.kind === "map")) {
    return first.kind !== "optional" && types.every((type) => typeName(type) === typeName(first)) ? first : DYN;
  }
  const map = mapOf(common(types.map(({ key }) => key)), common(types.map(({ value }) => value)));
  if (types.some(({ fields }) => fields === undefined)) return map;
  // Rows of a table may each leave out some fields.
  for (const { fields } of types) budget.spend(16 * (fields?.size ?? 0));
  const columns = new Map<string, Type[]>();
  for (const [name, type] of types.flatMap(({ fields = [] }) => [...fields])) {
    if (!columns.get(name)?.push(type)) columns.set(name, [type]);
  }
  return { ...map, fields: new Map([...columns].map(([name, column]) => [name, common(column)])) };
}
