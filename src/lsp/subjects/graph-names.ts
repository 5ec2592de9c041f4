// What a graph declares: its nodes, iterators, functions, parameters and imports.
import type { Span } from "../../basics";
import { DYN, type Type } from "../../cel";
import { celScope, pathInFile, type Scope } from "../../graph";
import { listAt, textAt, valueAt, type Json, type Path } from "../../json";
import type { Located } from "../../offline";
import { Shape } from "../../schema";
import { asMarkdown, paragraphs } from "../names/markdown";
import { keySpan, typeText, type Meaning, type Names } from "../names/meaning";
import { entryNamed, kindOfNode, moduleUsedBy, type CompiledGraph } from "./compiled-graph";
import { schemaOfTarget } from "./targets";

const BUILT_IN_DOCS = new Map([
  ["schema", "The composite resource without its status, or the object that a WatchOperation watches."],
  ["context", "The pipeline's context, as earlier steps left it."],
  ["inputs", "What the node that uses this module gives it."],
  ["self", "The resource that this runs on."],
  ["each", "In `readyWhen`, one item of the collection. In a patch, the value that is being replaced."],
]);

/** The names at one path of a graph. */
export class GraphNames implements Names {
  readonly hasRuntime = true;
  readonly placeOfSchema: Names["placeOfSchema"];
  private readonly file: Located<Json>;
  /** The node, function, patch or validation that the path leads into. */
  private readonly entry: Located<Json>;
  private readonly isInFunction: boolean;

  constructor(
    private readonly graph: CompiledGraph,
    private readonly compiled: Scope,
    path: Path,
  ) {
    this.placeOfSchema = graph.placeOfSchema;
    this.file = graph.fileAt(path);
    this.entry = this.file.at(...pathInFile(path).slice(0, 2));
    this.isInFunction = pathInFile(path)[0] === "functions";
  }

  /** To the compiler `self` is dyn. Here it has the fields of its target, so that they can be offered. */
  scope(source: string): ReturnType<Names["scope"]> {
    const scope = celScope(this.compiled, source);
    const variable: typeof scope.variable = (name) => {
      const found = scope.variable(name);
      if (name !== "self" || typeof found !== "object") return found;
      return { ...found, type: new Shape(schemaOfTarget(this.graph, this.entry, this.file), { path: name }).type };
    };
    return { ...scope, variable };
  }

  get variableNames(): readonly string[] {
    return celScope(this.compiled, "").names();
  }

  variable(name: string): Meaning | undefined {
    const found = this.scope(name).variable(name);
    if (typeof found !== "object") return undefined;
    // Within a def with forEach, its own id is the same item.
    const isOwnDef = this.compiled.siblings?.id === name;
    const type = isOwnDef && found.type.kind === "list" ? found.type.element : found.type;
    const builtIn: Meaning = { kind: "variable", name, detail: typeText(type), type, docs: BUILT_IN_DOCS.get(name) };
    const local = this.compiled.locals?.has(name) ? this.local(name, type) : undefined;
    if (name === "inputs" && !local && this.compiled.names.module) {
      return { ...builtIn, declaration: () => keySpan(this.file.at("inputs")) };
    }
    // In readyWhen, a node's own id is a local too.
    return local ?? this.node(name, type) ?? builtIn;
  }

  /** An iterator of the node, or a parameter of the function, that the path leads into. */
  local(name: string, type: Type = DYN): Meaning | undefined {
    const { entry, isInFunction } = this;
    const written = isInFunction
      ? entry
          .at("params")
          .items()
          .find(({ value }) => value === name)
      : entry
          .at("forEach")
          .items()
          .find(({ value }) => valueAt(value, name) !== undefined)
          ?.at(name);
    const docs = isInFunction ? "A parameter of this function." : "An iterator of this node's `forEach`.";
    const declaration = (): Span => (written as Located<Json>).span({ path: [], inKey: !isInFunction });
    return written && { kind: "variable", name, detail: typeText(type), docs, type, declaration, isPrivate: true };
  }

  node(id: string, type = this.compiled.names.declared.get(id)?.type() ?? DYN): Meaning | undefined {
    const entry = entryNamed(this.file, "resources", id);
    // The nodes of a module that no node uses are not compiled.
    if (!entry || !this.compiled.names.declared.has(id)) return undefined;
    const kind = kindOfNode(entry);
    const module = moduleUsedBy(entry, this.file);
    const one = kind?.kind ?? (module && "outputs");
    const detail = one && type.kind === "list" ? `list(${one})` : (one ?? typeText(type));
    const description = kind && textAt(this.graph.schemas.schemaOf(kind), "description");
    const docs = paragraphs(asMarkdown(roleOf(entry)), description && asMarkdown(description));
    const written = module?.at("outputs") ?? entry.at("def");
    return {
      kind: "node",
      name: id,
      detail,
      docs,
      type,
      written,
      entry,
      declaration: () => entry.at("id").span(),
      isPrivate: true,
    };
  }

  functions(): Meaning[] {
    // Its importers may call the functions of a module.
    return functionsOf(this.file, this.compiled.names.definitions, this.file.value === this.graph.input.value);
  }

  imports(): ReturnType<Names["imports"]> {
    return [...this.compiled.names.definitions.imports].flatMap(([name, module]) => {
      const entry = entryNamed(this.file, "imports", name);
      if (!entry) return [];
      const source = entry.at("source");
      return {
        kind: "import",
        name,
        detail: "module",
        docs: asMarkdown(textAt(entry.value, "from") ?? ""),
        declaration: () => entry.at("name").span(),
        definition: () => (module ? source.span() : undefined),
        isPrivate: true,
        functions: () => (module ? functionsOf(source, module.definitions, false) : []),
      };
    });
  }
}

function functionsOf(file: Located<Json>, { functions }: Scope["names"]["definitions"], isPrivate: boolean): Meaning[] {
  return [...functions].flatMap(([name, compile]) => {
    const entry = entryNamed(file, "functions", name);
    const detail = `${name}(${listAt(entry?.value, "params").join(", ")}) -> ${typeText(compile().result)}`;
    return entry ? { kind: "function", name, detail, declaration: () => entry.at("name").span(), isPrivate } : [];
  });
}

/** What a node does, in a sentence. */
function roleOf(node: Located<Json>): string {
  const kind = kindOfNode(node);
  const module = textAt(node.value, "module");
  if (kind) return `${node.at("template").value ? "Composes" : "Reads"} ${kind.kind} (${kind.apiVersion}).`;
  return module === undefined ? "" : `Uses the module ${module}.`;
}
