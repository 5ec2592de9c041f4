import { InputError, spanText, type Source, type Span } from "../../basics";
import { fieldAt, isJsonList, isJsonObject, textAt, valueAt, type Json, type JsonObject, type Path } from "../../json";
import { locate, readDocuments, type Pointer, type YamlNode } from "../../yaml";
import { filesAt, readSource, STDIN } from "./files";
import { namingHelm, skippingHelm } from "./helm";

/** Where a part of a value was written, if that is not where the pointer leads in the value's own file. */
type Elsewhere = (pointer: Pointer) => Span | undefined;

/** A value that knows where it was written. */
export class Located<T extends Json = JsonObject> {
  constructor(
    readonly value: T,
    readonly source: Source,
    private readonly root: () => YamlNode,
    /** From the root of its document. */
    readonly path: Path = [],
    /** Is given a pointer from the root. */
    private readonly elsewhere?: Elsewhere,
  ) {}

  /** The part of it at a path. Its value is null if nothing is there. */
  at(...path: Path): Located<Json> {
    const value = fieldAt(this.value, path);
    return new Located(value ?? null, this.source, this.root, [...this.path, ...path], this.elsewhere);
  }

  items(): Located<Json>[] {
    return isJsonList(this.value) ? this.value.map((_, index) => this.at(index)) : [];
  }

  isObject(): this is Located {
    return isJsonObject(this.value);
  }

  span(pointer: Pointer = { path: [] }): Span {
    const fromRoot = { ...pointer, path: [...this.path, ...pointer.path] };
    return this.elsewhere?.(fromRoot) ?? locate(this.source, this.root(), fromRoot);
  }

  /** Another value in this one's place, such as a graph with its modules in it. */
  replacedBy(value: JsonObject, elsewhere: Elsewhere): Located {
    return new Located(value, this.source, this.root, this.path, (pointer) => {
      const within = { ...pointer, path: pointer.path.slice(this.path.length) };
      return elsewhere(within) ?? this.span(within);
    });
  }

  error(cause: string): InputError {
    return new InputError(this.source.text === "" ? this.source.name : spanText(this.span()), cause);
  }
}

/** An object of a file whose text is not at hand, such as an item of a ResourceList. */
export function withoutText(value: JsonObject, name: string): Located {
  const nothing: YamlNode = { kind: "map", value, start: 0, end: 0, hasAnchorOrAlias: false, flow: true, entries: [] };
  return new Located(value, { name, text: "" }, () => nothing);
}

/** From this size on, an OpenAPI document is read with the much faster `JSON.parse`. Some are megabytes long. */
const LARGE_JSON = 64 * 1024;

/** Each document that is not empty. */
export function documentsOf(source: Source): Located<Json>[] {
  try {
    return readDocuments(source).flatMap((root) =>
      root.value === null ? [] : new Located(root.value, source, () => root),
    );
  } catch (error) {
    throw error instanceof InputError ? namingHelm(error, source) : error;
  }
}

/**
 * Like `documentsOf`, for the files in which graphs and schemas are looked for. It skips a Helm template that holds no
 * graph. In a huge file, it finds a value's line and column only when they are asked for.
 */
export function bulkDocumentsOf(source: Source): Located<Json>[] {
  if (source.text.length < LARGE_JSON || !/^\s*\{\s*"(openapi|components)"/.test(source.text)) {
    return skippingHelm(() => documentsOf(source));
  }
  try {
    return [new Located(JSON.parse(source.text) as Json, source, () => readDocuments(source)[0] as YamlNode)];
  } catch {
    // The YAML reader reports the mistake with its line and column.
    return documentsOf(source);
  }
}

/** A document, or the items of a `kind: List` or of a bare list. */
export function unwrapLists(document: Located<Json>): Located<Json>[] {
  if (isJsonList(document.value)) return document.items().flatMap(unwrapLists);
  const kind = textAt(document.value, "kind") ?? "";
  const items = valueAt(document.value, "items");
  const isList = kind === "List" || (kind.endsWith("List") && isJsonList(items));
  return isList ? document.at("items").items().flatMap(unwrapLists) : [document];
}

/** The maps among these documents and among the items of their lists. */
export function objectsAmong(documents: readonly Located<Json>[]): Located[] {
  return documents.flatMap(unwrapLists).filter((document) => document.isObject());
}

/** The Kubernetes objects in a file, or in the files of a folder. */
export function readObjects(path: string, stdin?: Uint8Array): Located[] {
  const read = (file: string): Located<Json>[] => documentsOf(readSource(file, stdin));
  return filesAt(path, "flat")
    .flatMap((file) => (file === path ? read(file) : skippingHelm(() => read(file))))
    .flatMap(unwrapLists)
    .map(asObject);
}

export function asObject(document: Located<Json>): Located {
  if (!document.isObject()) throw document.error("This is not a Kubernetes object: it is not a map.");
  const missing = ["apiVersion", "kind"].find((key) => !textAt(document.value, key));
  if (missing) throw document.error(`This is not a Kubernetes object: it has no ${missing}.`);
  return document;
}

/** What a file holds, under the name that messages give it. */
export interface Contents {
  readonly name: string;
  readonly objects: readonly Located[];
}

export function readContents(path: string, stdin?: Uint8Array): Contents {
  return { name: path === STDIN ? "<stdin>" : path, objects: readObjects(path, stdin) };
}
