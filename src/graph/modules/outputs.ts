import { listOf, type Type } from "../../cel";
import { getOwn } from "../../json";
import { bind, dependenciesOfAll } from "../compilation";
import { COMPILE_COST } from "../costs";
import { within, type Place } from "../diagnostic";
import { costOfCompiling } from "../expressions/expressions";
import type { Scope } from "../expressions/scope";
import { compileValue } from "../expressions/value-templates";
import { recordOf, typeOfValue } from "../expressions/value-types";
import { checkNotComputed } from "../input/names";
import { sectionOf, type Graph } from "../input/read";
import type { Declared } from "../names";
import { readingOf } from "../nodes/readings";
import type { ModuleUse, ValueTemplate } from "../plan";
import { addedDef } from "./added-defs";
import { outputsRead } from "./outputs-read";

type Outputs = ReadonlyMap<string, Declared>;

/** Declares a node for each output. `scope` is the module's own. Each is compiled when its type is first needed. */
export function declareOutputs(scope: Scope, file: Graph, use: ModuleUse): Outputs {
  const { compilation } = scope;
  const written = sectionOf(file, "outputs") ?? {};
  const declare = (name: string): Declared => {
    compilation.budget.spend(COMPILE_COST.input);
    const index = compilation.reserveIndex();
    const label = `${use.id}.${name}`;
    const place: Place = { id: use.id, path: [...file.root, "outputs", name] };
    checkNotComputed(compilation, name, place, "The name of an output");
    const type = compilation.inferred(label, place, () => {
      const value = compileValue(scope, getOwn(written, name) ?? null, place);
      compilation.define(addedDef({ role: "output", index, id: use.id, label, place, use, value }));
      return typeOfValue(value, compilation.budget);
    });
    return { kind: "def", index, many: false, type };
  };
  return new Map(
    Object.keys(written)
      .sort()
      .map((name) => [name, declare(name)]),
  );
}

/** What the id of a use means to the nodes beside it. */
export function declareModuleId(scope: Scope, use: ModuleUse, outputs: Outputs): Declared {
  const { compilation } = scope;
  const { id, place } = use;
  const many = use.repetition === use;
  const gatherers = new Map<string, Declared>();

  /** A node that reads as a map of these outputs, or as a list of such maps. */
  const declareMap = (names: readonly string[], role: "all-outputs" | "gathered-outputs"): Declared => {
    const index = compilation.reserveIndex();
    const type = compilation.inferred(`${id} (${index})`, place, () => {
      compilation.budget.spend(COMPILE_COST.defField + COMPILE_COST.dependencyOfDefField * names.length);
      const fields = names.map((name) => [name, outputs.get(name) as Declared] as const);
      const entries = fields.map(([key, output]) => ({
        key,
        value: readingOf(bind({ kind: "node", index: output.index }, output.type()), within(place, "id")),
      }));
      const read = dependenciesOfAll(entries.map(({ value }) => value));
      const value: ValueTemplate = { kind: "map", entries, place, dependencies: read };
      const node = { role, index, id, label: id, place, value };
      if (role === "all-outputs") compilation.define(addedDef({ ...node, use }));
      else {
        const dependencies = use.gate === undefined ? read : [use.gate, ...read];
        compilation.nodes[index] = addedDef({ ...node, use: use.parent, dependencies, gathers: use });
      }
      const types = fields.map(([name, output]): [string, Type] => [name, output.type()]);
      const record = recordOf(types, compilation.budget);
      return many ? listOf(record) : record;
    });
    return { kind: "module", index, many, type, use };
  };

  // One expression may name the module many times.
  let last: { source: string; gatherer: Declared } | undefined;
  const gathered = (source: string, name: string): Declared => {
    if (source !== last?.source) last = { source, gatherer: gathererFor(source, name) };
    return last.gatherer;
  };
  const gathererFor = (source: string, name: string): Declared => {
    compilation.budget.spend(costOfCompiling(source));
    const read = outputsRead(compilation.parse(source), name, many);
    // A name that is no output gets them all, so that the message can suggest one.
    const isKnown = read !== undefined && [...read].every((output) => outputs.has(output));
    const names = isKnown ? [...read].sort() : [...outputs.keys()];
    const key = JSON.stringify(names);
    const gatherer = gatherers.get(key) ?? declareMap(names, "gathered-outputs");
    gatherers.set(key, gatherer);
    return gatherer;
  };
  const whole = declareMap([...outputs.keys()], many ? "gathered-outputs" : "all-outputs");
  return { ...whole, fields: many ? undefined : outputs, gathered };
}
