import { BOOL, listOf, type Type } from "../../cel";
import { getOwn, isJsonObject, type Json } from "../../json";
import { bind, dependenciesOfAll, type Binding } from "../compilation";
import { qualifiedId } from "../ids";
import { checkNotComputed } from "../input/names";
import type { Declared } from "../names";
import { COMPILE_COST } from "../costs";
import { within, type Place } from "../diagnostic";
import { compileConditions } from "../expressions/expressions";
import { bindNode, type Scope } from "../expressions/scope";
import { compileValue } from "../expressions/value-templates";
import { recordOf, typeOfValue } from "../expressions/value-types";
import type { ResourceInput } from "../input/schema";
import type { DefListNode, Expression, MapField, ValueTemplate } from "../plan";
import { compileForEach, compileInclusion, writtenDimensions } from "./for-each";
import { readingOf } from "./readings";

/** Declares a def. It is compiled when its type is first needed, since that is inferred from what it reads. */
export function declareDef(scope: Scope, input: ResourceInput, place: Place): Declared {
  return writtenDimensions(input).length > 0 ? declareList(scope, input, place) : declareSingle(scope, input, place);
}

/** Only a def that is written as a map has fields. */
function writtenFields(scope: Scope, input: ResourceInput, place: Place): [string, (scope: Scope) => ValueTemplate][] {
  const def = input.def as Json;
  if (!isJsonObject(def)) return [];
  return Object.keys(def)
    .sort()
    .map((name) => {
      const fieldPlace = within(place, "def", name);
      checkNotComputed(scope.compilation, name, fieldPlace, "The name of a def's field", "Put the map one level down.");
      return [name, (inner) => compileValue(inner, getOwn(def, name) ?? null, fieldPlace)];
    });
}

/** A def that is not written as a map is evaluated, waits and is excluded as a whole. */
function compileWhole(scope: Scope, input: ResourceInput, place: Place): ValueTemplate {
  return compileValue(scope, input.def as Json, within(place, "def"));
}

function declareSingle(scope: Scope, input: ResourceInput, place: Place): Declared {
  const { compilation } = scope;
  const { use } = scope.names;
  const id = qualifiedId(use, input.id);
  const includeWhen: Expression[] = [];
  const compileIncludeWhen = compilation.inferred(
    `${id}'s includeWhen`,
    place,
    () => {
      includeWhen.push(...compileConditions(scope, input.includeWhen, within(place, "includeWhen")));
      return BOOL;
    },
    (labels) => compilation.reportCycle(labels, place, { isAmongDefs: true }),
  );
  const declare = (label: string, compile: () => ValueTemplate): Declared => {
    if (use) compilation.budget.spend(COMPILE_COST.defFieldOfModule);
    const index = compilation.reserveIndex();
    const type = compilation.inferred(label, place, () => {
      compileIncludeWhen();
      const value = compile();
      const dependencies = dependenciesOfAll([...includeWhen, value]);
      compilation.budget.spend(
        COMPILE_COST.defField +
          COMPILE_COST.conditionOfDefField * includeWhen.length +
          COMPILE_COST.dependencyOfDefField * dependencies.length,
      );
      compilation.define({ kind: "def", index, id, label, place, use, dependencies, includeWhen, value });
      return typeOfValue(value, compilation.budget);
    });
    return { kind: "def", index, many: false, type };
  };
  if (!isJsonObject(input.def as Json)) return declare(id, () => compileWhole(scope, input, place));
  const fields = new Map<string, Declared>();
  const siblings = new Map<string, () => Binding>();
  const inner: Scope = { ...scope, siblings: { id: input.id, fields: siblings } };
  for (const [name, compile] of writtenFields(scope, input, place)) {
    const field = declare(`${id}.${name}`, () => compile(inner));
    fields.set(name, field);
    siblings.set(name, () => bindNode(field));
  }
  const whole = declare(id, () => {
    const entries = [...fields].map(([key, field]): MapField => ({
      key,
      value: readingOf(bindNode(field), within(place, "def", key)),
    }));
    return { kind: "map", entries, place, dependencies: [...fields.values()].map(({ index }) => index) };
  });
  return { ...whole, fields };
}

function declareList(scope: Scope, input: ResourceInput, place: Place): Declared {
  const index = scope.compilation.reserveIndex();
  const type = scope.compilation.inferred(qualifiedId(scope.names.use, input.id), place, () =>
    compileList(scope, input, place, index),
  );
  return { kind: "def", index, many: true, type };
}

function compileList(scope: Scope, input: ResourceInput, place: Place, index: number): Type {
  const { compilation } = scope;
  const { use } = scope.names;
  const id = qualifiedId(use, input.id);
  const includeWhen = compileInclusion(scope, input, place);
  const { forEach, inner: withIterators } = compileForEach(scope, input, place);
  const item = isJsonObject(input.def as Json) ? undefined : compileWhole(withIterators, input, place);
  const fields: DefListNode["fields"][number][] = [];
  const siblings = new Map<string, () => Binding>();
  const inner: Scope = { ...withIterators, siblings: { id: input.id, fields: siblings } };
  for (const [name, compile] of writtenFields(scope, input, place)) {
    let slot = 0;
    const type = compilation.inferred(
      `${id}.${name}`,
      place,
      () => {
        const value = compile(inner);
        slot = forEach.length + fields.push({ name, value }) - 1;
        return typeOfValue(value, compilation.budget);
      },
      (labels) => compilation.reportCycle(labels, place, { isAmongDefs: true }),
    );
    siblings.set(name, () => {
      // Compiling the field is what gives it its slot.
      const known = type();
      return bind({ kind: "local", slot }, known);
    });
  }
  const type = item
    ? typeOfValue(item, compilation.budget)
    : recordOf(
        [...siblings].map(([name, binding]) => [name, binding().type]),
        compilation.budget,
      );
  const lists = forEach.map(({ list }) => list);
  const dependencies = dependenciesOfAll([...includeWhen, ...lists, item, ...fields.map(({ value }) => value)]);
  compilation.define({
    kind: "def-list",
    index,
    id,
    label: id,
    place,
    use,
    dependencies,
    includeWhen,
    forEach,
    fields,
    item,
  });
  return listOf(type);
}
