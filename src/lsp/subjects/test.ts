import { existsSync } from "node:fs";
import { DYN, mapOf, STRING, type Type } from "../../cel";
import { fixedKeyOf, type TemplateNode } from "../../graph";
import type { JsonObject, Path } from "../../json";
import { ASSERTION_SCOPE, pathBeside, type Located } from "../../offline";
import { shapeOfKind } from "../../schema";
import { schemaBelow } from "../names/fields";
import { typeText, type Meaning, type Names } from "../names/meaning";
import type { Spot } from "../text/yaml-file";
import type { CompiledGraph } from "./compiled-graph";
import { TEST_FORMAT } from "./formats";
import { patternOf, textOf, type Subject } from "./subject";

/** The values that may be a file's path. */
const NAMES_A_FILE =
  /^(composition|xrd|(requiredSchemas|compositions)\.\*|tests\.\*\.(xr|watchedResource|functionConfig|\w+(Resources|Credentials)\.\*|items\.\*|steps\.\*\.snapshot))$/;

const CONDITION: Type = {
  ...mapOf(STRING, STRING),
  fields: new Map(["status", "reason", "message"].map((name) => [name, STRING])),
};
const CONDITIONS: Type = { ...mapOf(STRING, CONDITION), fields: new Map([["Ready", CONDITION]]) };

/** A file of tests. */
export class TestSubject implements Subject {
  readonly ownPath = [];

  /** `graphs` are the steps of the Composition that it tests. */
  constructor(
    readonly root: Located,
    private readonly graphs: readonly CompiledGraph[],
  ) {}

  schemaAt(path: Path): JsonObject | undefined {
    const [graph] = this.graphs;
    const pattern = patternOf(path);
    if (graph && /^tests\.\*\.(steps\.\*\.)?xr(\.|$)/.test(pattern)) {
      const { moduleInputs: spec, schemas } = graph;
      const xr = spec
        ? shapeOfKind({ apiVersion: "", kind: "" }, { properties: { spec } }, "").node
        : graph.schemaOfKind(schemas.composite);
      return schemaBelow(xr, path.slice(path.indexOf("xr") + 1));
    }
    if (!/^tests\.\*\.steps\.\*\.resources(\.|$)/.test(pattern)) return schemaBelow(TEST_FORMAT, path);
    const properties = Object.fromEntries([...this.templates()].map(([key, { shape }]) => [key, shape.node]));
    return schemaBelow({ type: "object", properties }, path.slice(path.indexOf("resources") + 1));
  }

  choicesAt(): Meaning[] {
    return [];
  }

  meaningAt(spot: Spot): Meaning | undefined {
    const name = textOf(this.root, spot);
    if (name === undefined || spot.inKey || !NAMES_A_FILE.test(patternOf(spot.path))) return undefined;
    const source = { name: pathBeside(this.root, name), text: "" };
    return existsSync(source.name)
      ? { kind: "value", name, detail: "file", definition: () => ({ source, start: 0, end: 0 }) }
      : undefined;
  }

  isAssertion(path: Path): boolean {
    return patternOf(path) === "tests.*.steps.*.assert.*";
  }

  /** To `check`, the resources and the XR are dyn. Here they have their schemas, so that their fields can be offered. */
  namesAt({ path }: Spot): Names | undefined {
    if (!this.isAssertion(path)) return undefined;
    const known = this.knownTypes();
    const variable: typeof ASSERTION_SCOPE.variable = (name) => {
      const found = ASSERTION_SCOPE.variable(name);
      return typeof found === "object" ? { ...found, type: known.get(name) ?? found.type } : found;
    };
    return {
      scope: () => ({ ...ASSERTION_SCOPE, variable }),
      variableNames: ASSERTION_SCOPE.names(),
      variable(name) {
        const found = variable(name);
        return typeof found === "object"
          ? { kind: "variable", name, detail: typeText(found.type), type: found.type }
          : undefined;
      },
      functions: () => [],
      imports: () => [],
      hasRuntime: false,
      placeOfSchema: this.placeOfSchema,
    };
  }

  isCompiled(): boolean {
    return true;
  }

  readonly placeOfSchema: Subject["placeOfSchema"] = (node, name) => this.graphs[0]?.placeOfSchema(node, name);

  private knownTypes(): Map<string, Type> {
    const { composite, schemaOf } = this.graphs[0]?.schemas ?? {};
    const fields = new Map([...this.templates()].map(([key, { shape }]) => [key, shape.type]));
    const types = new Map<string, Type>([
      ["resources", { ...mapOf(STRING, DYN), fields }],
      ["conditions", CONDITIONS],
    ]);
    return composite ? types.set("xr", shapeOfKind(composite, schemaOf?.(composite), "xr").type) : types;
  }

  /** The templates whose key is the same for every XR, by that key. */
  private templates(): Map<string, TemplateNode> {
    const templates = this.graphs.flatMap(({ scopes }) => scopes.nodes).filter((node) => node.kind === "template");
    const keyed = templates.map((node) => [fixedKeyOf(node), node] as const);
    return new Map(keyed.filter((pair): pair is [string, TemplateNode] => pair[0] !== undefined));
  }
}
