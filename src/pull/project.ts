// What a project's own files say: the kinds that it needs, the kinds that it defines, and its packages.
import { dirname, relative, resolve } from "node:path";
import { InputError } from "../basics";
import { usedImports } from "../graph";
import { listAt, objectAt, valueAt, type JsonObject } from "../json";
import { distinctKinds, kindOf, type Kind } from "../kube";
import {
  compositionOrOperationOf,
  documentsOf,
  filesAt,
  folderAbove,
  HelmTemplateError,
  lazyDocumentsIn,
  MAY_HOLD_SCHEMA,
  objectsAmong,
  pointerToImport,
  PROJECT_FOLDER,
  readBytes,
  readSource,
  searchable,
  type Linker,
  type Located,
} from "../offline";
import { hasBuiltInShape, isSchemaDocument } from "../schema";
import { MANIFEST } from "./manifests";

export interface Project {
  /** From the current folder. */
  readonly root: string;
  readonly graphs: number;
  /** The kinds of the graphs' templates, refs and targets, and of the modules that they use. */
  readonly kinds: readonly Kind[];
  /** The kinds of the XRs that its Compositions are for. */
  readonly compositeKinds: readonly Kind[];
  /** Its XRDs, CRDs and OpenAPI documents. */
  readonly definitions: readonly JsonObject[];
  /** Its files that may name packages. They are parsed only if the command line gives no source. */
  readonly manifestFiles: readonly string[];
  /** The files that may hold a graph and could not be read, such as Helm's templates. They may name more kinds. */
  readonly skipped: readonly InputError[];
}

export const RENDER_FIRST =
  "It is a Helm template. To pull for it, save what helm template prints as a file of the project.";

const GRAPH = /ResourceGraph\b|kro\.fn\.crossplane\.io/;
const UNCONVERTED = /\bComposition\b|ResourceGraphDefinition/;

/** Reads the files under the nearest `.resourcegraph` folder's parent, or else under the current folder. */
export async function readProject(linker: Linker): Promise<Project> {
  const root = relative(".", folderAbove(".", PROJECT_FOLDER) ?? ".") || ".";
  // A folder below with a `.resourcegraph` of its own is another project.
  const isOurs = (file: string): boolean =>
    (folderAbove(dirname(file), PROJECT_FOLDER) ?? resolve(root)) === resolve(root);
  const objects: Located[] = [];
  const definitions: JsonObject[] = [];
  const manifestFiles: string[] = [];
  const skipped: InputError[] = [];
  for (const file of filesAt(root, "deep").filter(isOurs)) {
    const content = attempt(() => readBytes(file));
    if (content instanceof InputError) {
      skipped.push(content);
      continue;
    }
    // A folder may hold anything, so only a file that could matter has to parse.
    const text = searchable(content);
    const defined = MAY_HOLD_SCHEMA.test(text) ? attempt(() => lazyDocumentsIn(content)) : [];
    if (!(defined instanceof InputError)) definitions.push(...defined.filter(isSchemaDocument));
    if (MANIFEST.test(text)) manifestFiles.push(file);
    const found = GRAPH.test(text) ? attempt(() => objectsIn(file)) : [];
    if (!(found instanceof InputError)) objects.push(...found);
    else if (!(found instanceof HelmTemplateError)) throw found;
    else if (found.holdsGraph) skipped.push(new InputError(file, RENDER_FIRST));
  }
  const compositions = objects
    .flatMap((object) => compositionOrOperationOf(object) ?? [])
    .filter(({ steps }) => steps.length > 0);
  const graphs: JsonObject[] = [];
  for (const { input } of compositions.flatMap(({ steps }) => steps)) graphs.push((await linker.link(input)).value);
  const watchedKinds = compositions.flatMap(({ operation }) => operation?.watchedKind ?? []);
  return {
    root,
    graphs: graphs.length,
    kinds: distinctKinds([...watchedKinds, ...graphs.flatMap(kindsNamedBy)]).filter((kind) => !hasBuiltInShape(kind)),
    compositeKinds: distinctKinds(compositions.flatMap(({ compositeKind }) => compositeKind ?? [])),
    definitions,
    manifestFiles,
    skipped,
  };
}

/** For a project with no graph: the first thing in it that `import` would make one of. */
export function unconvertedIn({ root }: Project): InputError | undefined {
  for (const file of filesAt(root, "deep")) {
    const found = attempt(() => (UNCONVERTED.test(readSource(file).text) ? objectsIn(file) : []));
    const pointer = found instanceof InputError ? undefined : pointerToImport(found);
    if (pointer) return new InputError(pointer.place, `${pointer.reason} Then pull the schemas that its graph needs.`);
  }
  return undefined;
}

export function objectsIn(file: string): Located[] {
  return objectsAmong(documentsOf(readSource(file)));
}

/** It does not compile the graph, since one with mistakes needs its schemas most. */
function kindsNamedBy(graph: JsonObject): Kind[] {
  const nodes = listAt(graph, "resources").map((node) => objectAt(node, "template") ?? objectAt(node, "externalRef"));
  const targets = [...listAt(graph, "patches"), ...listAt(graph, "validations")].map((each) => valueAt(each, "target"));
  const imports = listAt(graph, "imports");
  const imported = [...usedImports(graph)].flatMap((at) => kindsNamedBy(objectAt(imports[at], "source") ?? {}));
  return [...[...nodes, ...targets].flatMap((object) => kindOf(object) ?? []), ...imported];
}

function attempt<T>(read: () => T): T | InputError {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}
