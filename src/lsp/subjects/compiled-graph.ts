import type { Span } from "../../basics";
import { pathToFile, scopesOf, type Scopes } from "../../graph";
import {
  isJsonList,
  isJsonObject,
  jsonEquals,
  listAt,
  valueAt,
  type Json,
  type JsonObject,
  type Path,
} from "../../json";
import { kindOf, type Kind } from "../../kube";
import { isModule, type Composition, type Located } from "../../offline";
import { shapeOfKind, type ChosenSchemas } from "../../schema";
import { keySpan } from "../names/meaning";
import type { Project } from "../project/project";

/** One step's graph with its modules and schemas, compiled as far as its mistakes allow. */
export class CompiledGraph {
  readonly schemas: ChosenSchemas;
  readonly isOperation: boolean;
  /** For a module, the schema of its inputs. A test gives those as the `spec` of its XR. */
  readonly moduleInputs: Json;
  private known: Scopes | undefined;

  /** `input` is that of one of the composition's steps, and is linked. */
  constructor(
    readonly input: Located,
    composition: Composition,
    private readonly project: Project,
  ) {
    this.schemas = project.schemasFor(composition);
    this.moduleInputs = isModule(composition.document) ? composition.document.at("inputs").value : null;
    this.isOperation = composition.operation !== undefined;
  }

  get scopes(): Scopes {
    const { input, schemas, isOperation, project } = this;
    return (this.known ??= scopesOf(input.value, { ...schemas, isOperation }, project.limits));
  }

  /** The graph or the module that a path leads into. */
  fileAt(path: Path): Located<Json> {
    return this.input.at(...pathToFile(path));
  }

  /** A kind with no schema still has `apiVersion`, `kind` and `metadata`. */
  schemaOfKind(kind: Kind | undefined): JsonObject {
    return shapeOfKind(kind ?? { apiVersion: "", kind: "" }, kind && this.schemas.schemaOf(kind), "").node;
  }

  readonly placeOfSchema = (node: JsonObject, name: string): Span | undefined => {
    const inModule = pathTo(node, name, this.input.value);
    if (inModule) return keySpan(this.input.at(...inModule));
    for (const { value, source } of this.project.xrds) {
      const path = pathTo(node, name, value);
      const isThis = (xrd: Located): boolean => jsonEquals(xrd.value, value);
      const written = path && this.project.read(source.name)?.objects.find(isThis);
      if (written) return keySpan(written.at(...path));
    }
    return undefined;
  };
}

/** The entry of one of a file's lists that has this name or id. */
export function entryNamed(
  file: Located<Json>,
  section: "resources" | "functions" | "imports",
  name: Json,
): Located<Json> | undefined {
  const key = section === "resources" ? "id" : "name";
  const position = listAt(file.value, section).findIndex((entry) => valueAt(entry, key) === name);
  return position < 0 ? undefined : file.at(section, position);
}

/** The module that a node uses. Its value is null if it could not be read. */
export function moduleUsedBy(node: Located<Json>, file: Located<Json>): Located<Json> | undefined {
  return entryNamed(file, "imports", node.at("module").value)?.at("source");
}

export const kindOfNode = (node: Located<Json>): Kind | undefined =>
  kindOf(node.at("template").value ?? node.at("externalRef").value);

/** The way to this very object. Through a YAML alias it is under several keys, and `key` says which is meant. */
function pathTo(wanted: JsonObject, key: string, value: Json): Path | undefined {
  if (valueAt(value, key) === wanted) return [key];
  if (!isJsonList(value) && !isJsonObject(value)) return undefined;
  for (const [step, child] of isJsonList(value) ? value.entries() : Object.entries(value)) {
    const rest = pathTo(wanted, key, child);
    if (rest) return [step, ...rest];
  }
  return undefined;
}
