import { pathInFile } from "../../graph";
import { objectAt, textAt, type Json, type JsonObject, type Path } from "../../json";
import { kindOf } from "../../kube";
import type { Located } from "../../offline";
import { hasBuiltInShape } from "../../schema";
import { asMarkdown } from "../names/markdown";
import { keySpan, type Meaning } from "../names/meaning";
import type { Spot } from "../text/yaml-file";
import type { CompiledGraph } from "./compiled-graph";
import { GraphNames } from "./graph-names";
import { schemaInGraph } from "./graph-schemas";
import { apiVersionChoices, kindChoices } from "./kinds";
import { patternOf, textOf, type Subject } from "./subject";

const NAMES_A_NODE = /^(resources\.\*\.dependsOn|(patches|validations)\.\*\.target\.ids)\.\*$/;
const NAMES_A_KIND = /^(resources\.\*\.(template|externalRef)|(patches|validations)\.\*\.target)\.(apiVersion|kind)$/;
/** In these a `${` is plain text. */
const HOLDS_NO_EXPRESSIONS = /^(metadata|inputs|imports)(\.|$)/;

const NO_SCHEMA = "No schema of this kind is at hand, so its fields are not checked. See `resourcegraph schemas pull`.";

export class GraphSubject implements Subject {
  readonly root: Located;
  readonly placeOfSchema: Subject["placeOfSchema"];

  constructor(
    private readonly graph: CompiledGraph,
    readonly ownPath: Path,
  ) {
    this.root = graph.input;
    this.placeOfSchema = graph.placeOfSchema;
  }

  schemaAt(path: Path): JsonObject | undefined {
    return schemaInGraph(this.graph, path);
  }

  choicesAt(path: Path, typed: string): Meaning[] {
    const pattern = patternOf(pathInFile(path));
    if (NAMES_A_KIND.test(pattern)) {
      const { documents } = this.graph.schemas;
      const { value: object } = this.root.at(...path.slice(0, -1));
      if (path.at(-1) === "kind") return kindChoices(documents, textAt(object, "apiVersion"));
      return apiVersionChoices(documents, textAt(object, "kind"), typed);
    }
    if (pattern === "resources.*.module") return this.namesOfFile(path)?.imports() ?? [];
    if (!NAMES_A_NODE.test(pattern)) return [];
    const names = this.namesOfFile(path);
    const file = this.graph.fileAt(path);
    const own = file.at(...pathInFile(path).slice(0, 2)).value;
    const others = file
      .at("resources")
      .items()
      .filter(({ value }) => value !== own && !objectAt(value, "def"));
    return others.flatMap(({ value }) => names?.node(textAt(value, "id") ?? "") ?? []);
  }

  meaningAt(spot: Spot): Meaning | undefined {
    const text = textOf(this.root, spot) ?? "";
    const { path } = spot;
    if (spot.inKey) return this.meaningOfKey(path, text);
    const pattern = patternOf(pathInFile(path));
    if (NAMES_A_KIND.test(pattern)) return this.meaningOfKind(path);
    const names = this.namesOfFile(path);
    if (pattern === "resources.*.id" || NAMES_A_NODE.test(pattern)) return names?.node(text);
    if (pattern === "functions.*.name") return names?.functions().find(({ name }) => name === text);
    if (pattern === "functions.*.params.*") return names?.local(text);
    const importNamed = (wanted: Json): Meaning | undefined => names?.imports().find(({ name }) => name === wanted);
    if (pattern === "imports.*.name" || pattern === "resources.*.module") return importNamed(text);
    if (pattern !== "imports.*.from") return undefined;
    const { definition } = importNamed(this.root.at(...path.slice(0, -1), "name").value) ?? {};
    return { kind: "value", name: text, detail: "module", definition };
  }

  isAssertion(): boolean {
    return false;
  }

  namesAt({ path, inKey }: Spot): GraphNames | undefined {
    if (HOLDS_NO_EXPRESSIONS.test(patternOf(pathInFile(path)))) return undefined;
    const scope = this.graph.scopes.ofText(path, inKey);
    return scope ? new GraphNames(this.graph, scope, path) : this.namesOfFile(path);
  }

  isCompiled({ path, inKey }: Spot): boolean {
    return this.graph.scopes.ofText(path, inKey) !== undefined;
  }

  private namesOfFile(path: Path): GraphNames | undefined {
    const scope = this.graph.scopes.ofFile(path);
    return scope && new GraphNames(this.graph, scope, path);
  }

  /** The keys that declare something: an iterator, a field of a def, an output or an input. */
  private meaningOfKey(path: Path, key: string): Meaning | undefined {
    const own = pathInFile(path);
    const here = this.root.at(...path);
    if (patternOf(own.slice(0, -1)) === "resources.*.forEach.*") return this.namesOfFile(path)?.local(key);
    if (own[0] === "inputs" && own.at(-2) === "properties") {
      return { kind: "field", name: key, detail: "input", declaration: () => keySpan(here) };
    }
    const isDeclared = /^(resources\.\*\.def|outputs)\./.test(patternOf(own)) && !key.includes("${");
    if (!isDeclared) return undefined;
    const detail = own[0] === "outputs" ? "output" : "field";
    return { kind: "field", name: key, detail, declaration: () => keySpan(here) };
  }

  private meaningOfKind(path: Path): Meaning | undefined {
    const kind = kindOf(this.root.at(...path.slice(0, -1)).value);
    if (!kind) return undefined;
    const schema = this.graph.schemas.schemaOf(kind);
    const docs = schema || hasBuiltInShape(kind) ? asMarkdown(textAt(schema, "description") ?? "") : NO_SCHEMA;
    return { kind: "value", name: kind.kind, detail: kind.apiVersion, docs };
  }
}
