// Knows which of the project's files hold graphs and which hold schemas. It reads a file again only when that has changed.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError, type Source } from "../../basics";
import type { JsonObject } from "../../json";
import {
  documentsAmong,
  folderAbove,
  HelmTemplateError,
  isFolder,
  lazyDocumentsIn,
  MANIFEST_FILE,
  MAY_HOLD_SCHEMA,
  mayHoldGraph,
  PROJECT_FOLDER,
  readSource,
  SCHEMA_FILE,
  SCHEMAS_FOLDER,
  stampOf,
  withoutText,
  type Located,
} from "../../offline";
import { isSchemaDocument } from "../../schema";
import { Folders, type Listener } from "./folders";

interface Entry {
  /** Differs whenever the file does. For an open file, it is the editor's text. */
  readonly stamp: string;
  readonly holdsGraph: boolean;
  readonly schemas: readonly JsonObject[];
}

export interface Listing {
  readonly graphFiles: readonly string[];
  /** The schemas that lie among the project's files. */
  readonly found: readonly Located[];
  /** The schemas that the user has named. */
  readonly given: readonly Located[];
}

export class Catalog {
  private folders: Folders;
  private entries = new Map<string, Entry>();

  constructor(
    private readonly listener: Listener,
    /** The editor's text of a file, if it has that open. */
    private readonly opened: (file: string) => Source | undefined,
  ) {
    this.folders = new Folders(listener);
  }

  covers(folder: string): boolean {
    return this.folders.has(folder);
  }

  /** `roots` are folders to search, and `givenPaths` files or folders of schemas. */
  list(roots: readonly string[], givenPaths: readonly string[]): Listing {
    this.folders.close();
    // A folder may have been replaced by another of its name, which the old watcher would not see.
    this.folders = new Folders(this.listener);
    const files = this.folders.filesUnder(roots).filter((file) => MANIFEST_FILE.test(file));
    const givenFiles = givenPaths.flatMap((path) => this.filesGivenBy(path));
    for (const root of roots) this.watchPulled(root);
    this.entries = new Map([
      ...files.map((file) => [file, this.entryOf(file, false)] as const),
      ...givenFiles.map((file) => [file, this.entryOf(file, true)] as const),
    ]);
    const schemasIn = (file: string): Located[] =>
      this.entries.get(file)?.schemas.map((value) => withoutText(value, file)) ?? [];
    return {
      graphFiles: files.filter((file) => this.entries.get(file)?.holdsGraph),
      found: files.flatMap(schemasIn),
      given: givenFiles.flatMap(schemasIn),
    };
  }

  private filesGivenBy(path: string): string[] {
    if (existsSync(path) && isFolder(path)) {
      return this.folders.filesUnder([path]).filter((file) => SCHEMA_FILE.test(basename(file)));
    }
    this.folders.watch(dirname(path));
    return [path];
  }

  private watchPulled(folder: string): void {
    const root = folderAbove(folder, PROJECT_FOLDER);
    if (root === undefined) return;
    this.folders.watch(join(root, PROJECT_FOLDER));
    if (existsSync(join(root, SCHEMAS_FOLDER))) this.folders.filesUnder([join(root, SCHEMAS_FOLDER)]);
  }

  /** A file that is broken, as an XRD is while someone types in it, keeps the schemas that it last had. */
  private entryOf(file: string, isGiven: boolean): Entry {
    const known = this.entries.get(file);
    const opened = this.opened(file);
    let stamp = "";
    try {
      stamp = opened?.text ?? stampOf(file);
      if (known?.stamp === stamp) return known;
      if (isGiven && !opened) {
        return { stamp, holdsGraph: false, schemas: documentsAmong([file]).filter(isSchemaDocument) };
      }
      const source = opened ?? readSource(file);
      return { stamp, holdsGraph: mayHoldGraph(source.text), schemas: schemasInText(source, !opened) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!opened && !(error instanceof HelmTemplateError)) this.listener.warn(error.message);
      return { holdsGraph: false, schemas: [], ...known, stamp };
    }
  }
}

/** A provider's CRDs would fill the memory, so those on disk are read again when they are needed. */
function schemasInText({ name, text }: Source, isOnDisk: boolean): JsonObject[] {
  if (!MAY_HOLD_SCHEMA.test(text)) return [];
  const documents = isOnDisk ? documentsAmong([name]) : lazyDocumentsIn({ name, bytes: Buffer.from(text) });
  return documents.filter(isSchemaDocument);
}
