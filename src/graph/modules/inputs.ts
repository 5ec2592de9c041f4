// What a use gives its module. Each top-level field of a written map is a node, so that it waits and is excluded alone.
import { getOwn, isJsonObject, listAt, objectAt, valueAt, type Json, type JsonObject } from "../../json";
import { Breach, conformed, type Shape } from "../../schema";
import { bind, NO_DEPENDENCIES, type Binding } from "../compilation";
import { COMPILE_COST } from "../costs";
import { excerpt, sentence, within, type Place } from "../diagnostic";
import { compileStandalone } from "../expressions/expressions";
import type { Scope } from "../expressions/scope";
import { asWholeValue, compileValue } from "../expressions/value-templates";
import { qualifiedId } from "../ids";
import { checkNotComputed } from "../input/names";
import type { ResourceInput } from "../input/schema";
import type { Declared, Module } from "../names";
import type { MapField, ModuleUse, ValueTemplate } from "../plan";
import { addedDef } from "./added-defs";
import { useThatVaries } from "./iterators";

export interface DeclaredInputs {
  /** What `inputs` reads as. */
  readonly whole: Declared;
  holderOf(name: string): Binding;
  /** `scope` is the one in which the use is written, with its iterators. */
  compile(scope: Scope): void;
}

/** An input's type comes from the schema, so it can be read before what is given for it has been compiled. */
export function declareInputs(
  { compilation }: Scope,
  { inputs: written }: ResourceInput,
  use: ModuleUse,
  { inputs: shapes }: Module,
): DeclaredInputs {
  const { type, node: schema } = shapes.read;
  const id = qualifiedId(use, "inputs");
  const map = typeof written === "string" ? undefined : ((written ?? {}) as JsonObject);
  const names = map ? [...new Set([...shapes.read.propertyNames(), ...Object.keys(map)])].sort() : [];
  compilation.budget.spend(COMPILE_COST.input * (1 + names.length));
  const fields = new Map(names.map((name) => [name, compilation.reserveIndex()]));
  const whole = compilation.reserveIndex();

  const compile = (scope: Scope): void => {
    const place = written ? within(use.place, "inputs") : use.place;
    const given = map
      ? compileMap(scope, map, place, shapes.given)
      : asWholeValue(scope, compileStandalone(scope, written as string, place), shapes.given);
    const define = (index: number, label: string, value: ValueTemplate, takes: JsonObject): void => {
      compilation.nodes[index] = addedDef({
        role: "input",
        index,
        id,
        label,
        place: use.place,
        use: useThatVaries(use, value),
        value,
        input: { schema: takes, shape: shapes.read },
      });
    };
    const entries = new Map(entriesOf(given).map((entry) => [entry.key, entry]));
    const required = new Set(listAt(schema, "required"));
    for (const [name, index] of fields) {
      define(index, `${id}.${name}`, mapWith(entries.get(name), place), schemaOfOne(schema, name, required.has(name)));
    }
    define(whole, id, given, schema);
  };
  return {
    whole: { kind: "def", index: whole, many: false, type: () => type },
    holderOf: (name) => bind({ kind: "node", index: fields.get(name) ?? whole }, type),
    compile,
  };
}

function compileMap(scope: Scope, map: JsonObject, place: Place, shape: Shape): ValueTemplate {
  for (const name of Object.keys(map)) {
    checkNotComputed(
      scope.compilation,
      name,
      within(place, name),
      "The name of an input",
      "Give inputs as one expression.",
    );
  }
  const before = scope.compilation.mistakesFound;
  const template = compileValue(scope, map, place, shape);
  if (scope.compilation.mistakesFound === before) checkWritten(scope, template, shape.node);
  return template;
}

/** Reports what breaks the schema whatever the expressions give. */
function checkWritten(scope: Scope, template: ValueTemplate, schema: JsonObject | undefined): void {
  const { compilation } = scope;
  const { place } = template;
  if (schema === undefined) return;
  if (template.kind === "literal") {
    const result = template.value === null ? null : conformed(template.value, schema, compilation.budget);
    if (!(result instanceof Breach)) return;
    const at = within(place, ...result.path.slice(0, result.isAbsent ? -1 : undefined));
    const subject = result.isAbsent ? `"${excerpt(String(result.path.at(-1)))}"` : "this";
    compilation.report({ code: "invalid-input", place: at, message: sentence(`${subject} ${result.cause}`) });
  } else if (template.kind === "list") {
    for (const item of template.items) checkWritten(scope, item, objectAt(schema, "items"));
  } else if (template.kind === "map" && template.entries.every(({ key }) => typeof key === "string")) {
    const given = new Set(template.entries.flatMap(({ key, value }) => (isNull(value) ? [] : (key as string))));
    for (const name of listAt(schema, "required") as string[]) {
      compilation.budget.spend(COMPILE_COST.edge);
      if (given.has(name) || (valueAt(schema, "properties", name, "default") ?? null) !== null) continue;
      if (valueAt(schema, "properties", name, "nullable") === true) continue;
      compilation.report({ code: "invalid-input", place, message: `"${excerpt(name)}" is required.` });
    }
    for (const { key, value } of template.entries) {
      const field = objectAt(schema, "properties", key as string) ?? objectAt(schema, "additionalProperties");
      checkWritten(scope, value, field);
    }
  }
}

const isNull = (template: ValueTemplate): boolean => template.kind === "literal" && template.value === null;

function entriesOf(template: ValueTemplate): readonly MapField[] {
  if (template.kind === "map") return template.entries;
  if (template.kind !== "literal" || !isJsonObject(template.value)) return [];
  return Object.entries(template.value).map(([key, value]) => ({
    key,
    value: { ...template, value, cost: 0, place: within(template.place, key) },
  }));
}

/** A map that has only this entry, if any. */
function mapWith(entry: MapField | undefined, place: Place): ValueTemplate {
  const dependencies = entry?.value.dependencies ?? NO_DEPENDENCIES;
  return { kind: "map", entries: entry ? [entry] : [], place: entry?.value.place ?? place, dependencies };
}

/** The schema of inputs that consist of this one alone. */
function schemaOfOne(schema: JsonObject, name: string, isRequired: boolean): JsonObject {
  const property: Json =
    getOwn(objectAt(schema, "properties") ?? {}, name) ?? objectAt(schema, "additionalProperties") ?? {};
  return { type: "object", properties: { [name]: property }, required: isRequired ? [name] : [] };
}
