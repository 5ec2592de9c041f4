import { InputError, type Source } from "../../basics";
import type { Path } from "../../json";
import { Located, objectsAmong } from "../../offline";
import { nodeAt, readDocuments, type Scalar, type YamlNode } from "../../yaml";

/** A key or a value in a document. */
export interface Spot {
  readonly path: Path;
  readonly inKey: boolean;
}

/** A scalar of an object. The path starts at the root of the document, which is the object unless that is in a list. */
export interface Found extends Spot {
  readonly object: Located;
  readonly scalar: Scalar;
}

/** A text that is valid YAML. */
export class YamlFile {
  readonly objects: readonly Located[];
  private readonly documents: readonly YamlNode[];
  /** The document of each object. */
  private readonly roots = new Map<Located, YamlNode>();

  /** Throws `InputError`. */
  constructor(readonly source: Source) {
    this.documents = readDocuments(source).filter(({ value }) => value !== null);
    for (const root of this.documents) {
      for (const object of objectsAmong([new Located(root.value, source, () => root)])) this.roots.set(object, root);
    }
    this.objects = [...this.roots.keys()];
  }

  /** The scalar that the offset is in, or at the end of. */
  scalarAt(offset: number): Found | undefined {
    for (const [object, root] of this.roots) {
      const found = scalarIn(root, offset, []);
      if (found && startsWith(found.path, object.path)) return { ...found, object };
    }
    return undefined;
  }

  /** The node at a path from the root of an object's document. */
  nodeAt(object: Located, path: Path): YamlNode | undefined {
    return nodeAt(this.roots.get(object), path);
  }

  /** The position of an object's document among those that are not empty. */
  documentOf(object: Located): number {
    return this.documents.indexOf(this.roots.get(object) as YamlNode);
  }
}

export function parsedOrError(source: Source): YamlFile | InputError {
  try {
    return new YamlFile(source);
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
}

export const startsWith = (path: Path, start: Path): boolean => start.every((step, at) => step === path[at]);

function scalarIn(node: YamlNode, offset: number, path: Path): (Spot & { scalar: Scalar }) | undefined {
  if (offset < node.start || offset > node.end) return undefined;
  if (node.kind === "scalar") return { path, inKey: false, scalar: node };
  if (node.kind === "alias") return undefined;
  for (const [index, { key, name, node: value }] of node.entries.entries()) {
    // The merge key has no name, and what is written under it belongs to the map itself.
    const inner = path.concat(node.kind === "list" ? index : (name ?? []));
    const isInKey = key?.kind === "scalar" && key.start <= offset && offset <= key.end;
    const found = isInKey ? { path: inner, inKey: true, scalar: key } : scalarIn(value, offset, inner);
    if (found) return found;
  }
  return undefined;
}
