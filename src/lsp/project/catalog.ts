// Knows which of the project's files hold graphs and which hold schemas. It reads a file again only when that has changed.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError, type Source } from "../../basics";
import type { JsonObject } from "../../json";
import {
  documentsAmong,
  folderAbove,
  HelmTemplateError,
  lazyDocumentsIn,
  MANIFEST_FILE,
  MAY_HOLD_OURS,
  MAY_HOLD_SCHEMA,
  mayHoldGraph,
  PROJECT_FOLDER,
  readBytes,
  searchable,
  SCHEMAS_FOLDER,
  withoutText,
  type Located,
} from "../../offline";
import { isSchemaDocument } from "../../schema";
import type { FileOnDisk, Folders, Listener } from "./folders";

interface Entry {
  /** Differs whenever the file does. For an open file, it is the editor's text. */
  readonly stamp: string;
  readonly holdsGraph: boolean;
  readonly schemas: readonly Located[];
}

export interface SchemaFiles {
  /** The schemas that lie among the project's files. */
  readonly found: readonly Located[];
  /** The schemas that the user has named. */
  readonly given: readonly Located[];
  /** The stamps of the pulled files. `nearbySchemas` reads those itself. */
  readonly pulled: readonly string[];
}

export interface Listing {
  readonly graphFiles: readonly string[];
  /** It stays the same object until a schema changes. */
  readonly schemas: SchemaFiles;
}

export class Catalog {
  private entries = new Map<string, Entry>();
  private schemas: SchemaFiles = { found: [], given: [], pulled: [] };

  constructor(
    private readonly folders: Folders,
    private readonly warn: Listener["warn"],
    /** The editor's text of a file, if it has that open. */
    private readonly opened: (file: string) => Source | undefined,
  ) {}

  /** `roots` are folders to search, and `givenPaths` files or folders of schemas. */
  list(roots: readonly string[], givenPaths: readonly string[]): Listing {
    const files = this.folders.filesUnder(roots).filter(({ path }) => MANIFEST_FILE.test(path));
    const givenFiles = this.folders.filesUnder(givenPaths);
    const entries = new Map<string, Entry>();
    for (const file of files) entries.set(file.path, this.entryOf(file, false));
    for (const file of givenFiles) entries.set(file.path, entries.get(file.path) ?? this.entryOf(file, true));
    this.entries = entries;

    const schemasIn = ({ path }: FileOnDisk): readonly Located[] => entries.get(path)?.schemas ?? [];
    const schemas = {
      found: files.flatMap(schemasIn),
      given: givenFiles.flatMap(schemasIn),
      pulled: this.pulledFiles(roots).map(({ stamp }) => stamp),
    };
    const hasChanged = (["found", "given", "pulled"] as const).some((key) => !areSame(schemas[key], this.schemas[key]));
    if (hasChanged) this.schemas = schemas;
    const graphFiles = files.filter(({ path }) => entries.get(path)?.holdsGraph).map(({ target }) => target);
    return { graphFiles, schemas: this.schemas };
  }

  private pulledFiles(roots: readonly string[]): FileOnDisk[] {
    const projects = new Set(roots.flatMap((root) => folderAbove(root, PROJECT_FOLDER) ?? []));
    const folders = [...projects].map((project) => join(project, SCHEMAS_FOLDER));
    for (const folder of folders) this.folders.watchFor(folder);
    return this.folders.filesUnder(folders.filter(existsSync));
  }

  /** A file that is broken, as an XRD is while someone types in it, keeps the schemas that it last had. */
  private entryOf(file: FileOnDisk, isGiven: boolean): Entry {
    const known = this.entries.get(file.path);
    const opened = this.opened(file.target);
    const stamp = opened?.text ?? file.stamp;
    if (known?.stamp === stamp) return known;
    try {
      return { stamp, ...contentOf(file.path, opened, isGiven) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!opened && !(error instanceof HelmTemplateError)) this.warn(error.message);
      return { holdsGraph: false, schemas: [], ...known, stamp };
    }
  }
}

function contentOf(name: string, opened: Source | undefined, isGiven: boolean): Omit<Entry, "stamp"> {
  const schemasAmong = (documents: readonly JsonObject[]): Located[] =>
    documents.filter(isSchemaDocument).map((value) => withoutText(value, name));
  // A given file is not searched for words, since it may be gzipped.
  if (isGiven && !opened) return { holdsGraph: false, schemas: schemasAmong(documentsAmong([name])) };
  const text = opened?.text ?? searchable(readBytes(name));
  const holdsGraph = MAY_HOLD_OURS.test(text) && mayHoldGraph(text);
  if (!MAY_HOLD_SCHEMA.test(text)) return { holdsGraph, schemas: [] };
  // A provider's CRDs would fill the memory, so those on disk are read again when they are needed.
  const documents = opened ? lazyDocumentsIn({ name, bytes: Buffer.from(text) }) : documentsAmong([name]);
  return { holdsGraph, schemas: schemasAmong(documents) };
}

const areSame = (a: readonly unknown[], b: readonly unknown[]): boolean =>
  a.length === b.length && a.every((item, at) => item === b[at]);
