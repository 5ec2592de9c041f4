// Warnings about a graph's imports, at any depth. They go by what is written, since a plan has only the modules in use.
import { reachable } from "../../basics";
import { parse, ParseError, partsOf, type Expr } from "../../cel";
import { isJsonList, isJsonObject, listAt, objectAt, textAt, type Json, type JsonObject } from "../../json";
import { within, type Place } from "../diagnostic";
import { itemsOfSection, sectionOf, usedImports, type Graph } from "../input/read";
import { expressionPieces } from "../input/scan";
import type { LintWarning } from "./warning";

export function mistakesInImports(file: Graph): LintWarning[] {
  const inModules = [...file.sources.values()].flatMap((module) => [
    ...unenforcedKeywords(sectionOf(module, "inputs"), { path: [...module.root, "inputs"] }),
    ...targetsOfNothing(module),
    ...mistakesInImports(module),
  ]);
  return [...unusedImports(file), ...inModules];
}

/** Sharing a patch set this way is a natural first try, and it would do nothing. */
function targetsOfNothing(module: Graph): LintWarning[] {
  if (listAt(module.written, "resources").length > 0) return [];
  const rules = itemsOfSection(module, "validations").filter(([{ target }]) => target);
  return [...itemsOfSection(module, "patches"), ...rules].map(([, place]) => ({
    code: "nothing-to-target",
    place,
    message: "This reaches only the module's own resources, and it has none.",
    hint: "Make it a function of the module, and call that in the importer's own patch or rule.",
  }));
}

function unusedImports(file: Graph): LintWarning[] {
  const used = usedImports(file.written);
  const doubted = itemsOfSection(file, "imports").filter(([, { path }]) => !used.has(path.at(-1) as number));
  if (doubted.length === 0) return [];
  const calls = new Set(textsIn({ ...file.written, imports: null, inputs: null, metadata: null }).flatMap(callsIn));
  return doubted.flatMap(([{ name, source }, place]): LintWarning[] => {
    if (listAt(source as Json, "functions").some((one) => calls.has(`${name}.${textAt(one, "name")}`))) return [];
    const message = `No node uses the import "${name}", and nothing calls a function of it.`;
    return [{ code: "unused-import", place: within(place, "name"), message }];
  });
}

function textsIn(json: Json): string[] {
  if (isJsonList(json)) return json.flatMap(textsIn);
  if (isJsonObject(json)) return Object.entries(json).flatMap(([key, value]) => [key, ...textsIn(value)]);
  return typeof json === "string" ? [json] : [];
}

/** The calls of the form `name.function(...)` in a text's expressions. */
function callsIn(text: string): string[] {
  const roots = expressionPieces(text).flatMap(({ source }) => parsed(source));
  return [...reachable(roots, partsOf)].flatMap((expr) =>
    expr.kind === "call" && expr.target?.kind === "ident" ? `${expr.target.name}.${expr.name}` : [],
  );
}

/** The nodes of a module that lends only its functions have not been compiled, so they may not parse. */
function parsed(source: string): Expr[] {
  try {
    return [parse(source)];
  } catch (error) {
    if (error instanceof ParseError) return [];
    throw error;
  }
}

/** The formats that decide a value's type, and those that say nothing about the value. */
const HONOURED_FORMATS = new Set<Json | undefined>([
  "byte",
  "date",
  "date-time",
  "duration",
  "password",
  "int-or-string",
]);

/** Whether the API server would check what a keyword says, and `conformed` does not. */
function isUnenforced(keyword: string, schema: JsonObject): boolean {
  if (!schema[keyword]) return false;
  if (keyword === "format") return schema.type === "string" && !HONOURED_FORMATS.has(schema.format);
  // Kubernetes' generators spell out the two types beside that extension.
  if (keyword === "anyOf") return schema["x-kubernetes-int-or-string"] !== true;
  return ["x-kubernetes-validations", "oneOf", "allOf", "not", "uniqueItems"].includes(keyword);
}

function unenforcedKeywords(schema: JsonObject | undefined, place: Place): LintWarning[] {
  if (schema === undefined) return [];
  const own = Object.keys(schema)
    .filter((keyword) => isUnenforced(keyword, schema))
    .map((keyword): LintWarning => ({
      code: "unenforced-keyword",
      place: { ...within(place, keyword), inKey: true },
      message: `A module's inputs are not checked against ${keyword === "format" ? "this format" : keyword}.`,
      hint: "Write the rule under the module's validations.",
    }));
  const properties = Object.keys(objectAt(schema, "properties") ?? {}).map((name) => ["properties", name]);
  const below = [...properties, ["items"], ["additionalProperties"]];
  return [...own, ...below.flatMap((path) => unenforcedKeywords(objectAt(schema, ...path), within(place, ...path)))];
}
