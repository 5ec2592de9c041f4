// What a module had before and has no more. A lost key deletes a live resource, and nothing else would say so.
import { remembered } from "../basics";
import { listAt, objectAt, textAt, valueAt, type Json, type JsonObject } from "../json";

export interface Loss {
  /** The import's name. A module within a module is `outer/inner`. */
  readonly module: string;
  readonly what: "key" | "input" | "output";
  readonly name: string;
}

/** Nodes that use modules that use modules can multiply. No graph with more keys than this fits in a response. */
const MAX_KEYS = 100_000;

/** Both are linked. A key is given as the module writes it, without the prefix that the graph puts before it. */
export function lossesBetween(module: string, before: JsonObject, after: JsonObject): Loss[] {
  const keys = lost(keysOf(before), keysOf(after)).map((name): Loss => ({ module, what: "key", name }));
  return [...keys, ...lostFromInterface(module, before, after)];
}

function lostFromInterface(module: string, before: JsonObject, after: JsonObject): Loss[] {
  const inputs = lost(inputsIn(before.inputs), inputsIn(after.inputs));
  const outputsOf = (each: JsonObject): string[] => Object.keys(objectAt(each, "outputs") ?? {});
  const newer = importsOf(after);
  return [
    ...inputs
      .filter((name) => !inputs.some((outer) => name.startsWith(`${outer}.`) || name.startsWith(`${outer}[`)))
      .map((name): Loss => ({ module, what: "input", name })),
    ...lost(outputsOf(before), outputsOf(after)).map((name): Loss => ({ module, what: "output", name })),
    ...[...importsOf(before)].flatMap(([name, inner]) =>
      lostFromInterface(`${module}/${name}`, inner, newer.get(name) ?? inner),
    ),
  ];
}

function lost(before: readonly string[], after: readonly string[]): string[] {
  const kept = new Set(after);
  return [...new Set(before)].filter((name) => !kept.has(name));
}

function importsOf(module: JsonObject): Map<string | undefined, JsonObject> {
  const entries = listAt(module, "imports");
  return new Map(entries.map((entry) => [textAt(entry, "name"), objectAt(entry, "source") ?? {}]));
}

const keys = new WeakMap<JsonObject, string[]>();

/** A key with an expression stays as it is written, and the keys of a collection with no `key` are `id-*`. */
function keysOf(module: JsonObject): string[] {
  return remembered(keys, module, () => {
    const imports = importsOf(module);
    const found: string[] = [];
    for (const node of listAt(module, "resources")) {
      const id = textAt(node, "id") ?? "";
      if (objectAt(node, "template")) {
        found.push(textAt(node, "key") ?? (listAt(node, "forEach").length > 0 ? `${id}-*` : id));
      }
      const inner = imports.get(textAt(node, "module") ?? "");
      const prefix = textAt(node, "keyPrefix") ?? `${id}-`;
      for (const key of inner ? keysOf(inner) : []) {
        if (found.length >= MAX_KEYS) return found;
        found.push(prefix + key);
      }
    }
    return found;
  });
}

/** Such as `region`, `network.cidr` and `zones[].name`. */
function inputsIn(schema: Json | undefined, path = ""): string[] {
  const fields = Object.entries(objectAt(schema, "properties") ?? {}).flatMap(([name, field]) => {
    const inner = path ? `${path}.${name}` : name;
    return [inner, ...inputsIn(field, inner)];
  });
  const each = valueAt(schema, "items") ?? objectAt(schema, "additionalProperties");
  return each ? [...fields, ...inputsIn(each, `${path}[]`)] : fields;
}
