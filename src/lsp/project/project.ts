// All that the server knows beyond one text: the other open files, and the schemas and modules on disk.
import { existsSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { LRUCache } from "lru-cache";
import { InputError, remembered, type Source } from "../../basics";
import type { Limits } from "../../graph";
import type { JsonObject } from "../../json";
import { withModules, type Modules } from "../../modules";
import {
  checkAgainst,
  isModule,
  linkSteps,
  nearbySchemas,
  readSource,
  runsOverFiles,
  stampOf,
  type Checked,
  type Composition,
  type Located,
} from "../../offline";
import { isXrd, type ChosenSchemas } from "../../schema";
import { mended } from "../text/mend";
import type { YamlFile } from "../text/yaml-file";
import { Catalog, type Listing, type SchemaFiles } from "./catalog";
import { Folders, type Listener } from "./folders";
import type { OpenFile } from "./open-file";
import { fileNameOf, realPathOf } from "./paths";

export interface Settings {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly limits: Limits;
  /** Files and folders, as `check` takes them with `--required-schemas`. */
  readonly schemaPaths: readonly string[];
}

/** Each choice indexes all the schemas, and typing the kind of an XR asks for one at each keystroke. */
const MAX_CHOICES = 50;

/** What a check went by, besides its own text. */
export interface Basis {
  readonly schemas: SchemaFiles;
  /** The stamp of each module and lock that it looked for, by path. */
  readonly files: ReadonlyMap<string, string>;
}

export class Project {
  readonly limits: Limits;
  private readonly opened = new Map<string, OpenFile>();
  private readonly folders: Folders;
  private readonly catalog: Catalog;
  /** Undefined when something has changed since the files were listed. */
  private listed: Listing | undefined;
  private readonly chosen = new WeakMap<SchemaFiles, LRUCache<string, ChosenSchemas>>();
  private readonly bases = new WeakMap<Source, Basis>();

  constructor(
    private workspaceFolders: readonly string[],
    private readonly settings: Settings,
    private readonly listener: Listener,
  ) {
    this.limits = settings.limits;
    this.folders = new Folders({ ...listener, onChange: () => this.listAgain() });
    this.catalog = new Catalog(this.folders, listener.warn, (name) => this.smallOpenFile(name)?.source);
  }

  get openFiles(): OpenFile[] {
    return [...this.opened.values()];
  }

  openFile(uri: string): OpenFile | undefined {
    return this.opened.get(uri);
  }

  /** Takes the editor's latest text, or notes that it has closed the file. */
  update(uri: string, file: OpenFile | undefined): void {
    const before = this.opened.get(uri);
    if (file) this.opened.set(uri, file);
    else this.opened.delete(uri);
    const changesFolders = before?.holdsGraph !== file?.holdsGraph;
    if (changesFolders || before?.holdsSchema || file?.holdsSchema) this.listAgain();
    else this.listener.onChange();
  }

  changeFolders(added: readonly string[], removed: readonly string[]): void {
    this.workspaceFolders = [...this.workspaceFolders.filter((uri) => !removed.includes(uri)), ...added];
    this.listAgain();
  }

  /** Takes the editor's word that a file on disk has changed. */
  noteChange(uri: string): void {
    this.folders.noteChange(fileNameOf(uri));
  }

  /** What `check` says of a file. */
  check(file: YamlFile): Promise<Checked> {
    const files = new Map<string, string>();
    this.bases.set(file.source, { schemas: this.listing().schemas, files });
    const follow = (path: string): void => {
      this.folders.watchFor(path);
      files.set(path, this.stampOf(path));
    };
    const schemasFor = (composition: Composition): ChosenSchemas => this.schemasFor(composition);
    return this.linking((linker) => checkAgainst(schemasFor, file.objects, { linker, limits: this.limits }), follow);
  }

  /** What the last check of this text went by, if it has had one. */
  basisOf({ source }: OpenFile): Basis | undefined {
    return this.bases.get(source);
  }

  hasChanged({ schemas, files }: Basis): boolean {
    return schemas !== this.listing().schemas || [...files].some(([path, stamp]) => stamp !== this.stampOf(path));
  }

  /** An import that fails stays as it is written. */
  link(composition: Composition): Promise<Composition> {
    return this.linking((linker) => linkSteps(composition, linker, []));
  }

  schemasFor(composition: Composition): ChosenSchemas {
    const { document, compositeKind, operation } = composition;
    const { schemas } = this.listing();
    const choices = remembered(this.chosen, schemas, () => new LRUCache({ max: MAX_CHOICES }));
    // This is all that the choice depends on.
    const role = [isModule(document), runsOverFiles(document), operation && [operation.watchedKind]];
    const key = JSON.stringify([dirname(document.source.name), compositeKind, role]);
    const given = (): JsonObject[] => schemas.given.map(({ value }) => value);
    const choice = choices.get(key) ?? nearbySchemas(composition, schemas.found, given());
    choices.set(key, choice);
    return choice;
  }

  /** They know their files, but not their places in them. */
  get xrds(): Located[] {
    const { found, given } = this.listing().schemas;
    return [...found, ...given].filter(({ value }) => isXrd(value));
  }

  /** The names of the files that hold a graph, a module or tests. */
  get graphFiles(): string[] {
    const opened = this.openFiles.filter(({ holdsGraph }) => holdsGraph).map(({ source }) => source.name);
    return [...new Set([...opened, ...this.listing().graphFiles])];
  }

  /** The editor's text of a file, or else what is on disk. */
  read(name: string): YamlFile | undefined {
    try {
      return this.smallOpenFile(name)?.readable ?? mended(readSource(name));
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  /** Undefined for a module from Git or a registry. */
  uriOf({ name }: Pick<Source, "name">): string | undefined {
    return this.smallOpenFile(name)?.uri ?? (isAbsolute(name) ? pathToFileURL(name).href : undefined);
  }

  private smallOpenFile(name: string): OpenFile | undefined {
    return this.openFiles.find(({ source, isTooLarge }) => source.name === name && !isTooLarge);
  }

  /** Differs whenever the file does, in the editor or else on disk. */
  private stampOf(path: string): string {
    return this.smallOpenFile(realPathOf(path))?.source.text ?? (existsSync(path) ? stampOf(path) : "");
  }

  private listAgain(): void {
    this.listed = undefined;
    this.listener.onChange();
  }

  private listing(): Listing {
    if (this.listed) return this.listed;
    const workspace = this.workspaceFolders.map(fileNameOf).filter((name) => isAbsolute(name));
    this.listed = this.catalog.list([...this.openFiles.flatMap(folderOf), ...workspace], this.settings.schemaPaths);
    const followed = this.openFiles.flatMap((file) => [...(this.basisOf(file)?.files.keys() ?? [])]);
    for (const path of new Set(followed)) this.folders.watchFor(path);
    this.folders.sweep();
    return this.listed;
  }

  /** Modules on disk are read afresh each time, and those in the editor count for more. */
  private linking<T>(work: (modules: Modules) => Promise<T>, onLookFor?: (path: string) => void): Promise<T> {
    const surroundings = { env: this.settings.env, onlyCached: true, warn: this.listener.warn, onLookFor };
    return withModules(surroundings, (modules) => {
      const parsed = this.openFiles.filter(({ holdsModule }) => holdsModule).map((file) => file.parsed);
      modules.give(parsed.flatMap((file) => (file instanceof InputError ? [] : file.objects)));
      return work(modules);
    });
  }
}

/** A graph's own folder is searched even when it is outside the workspace. */
function folderOf({ source, holdsGraph }: OpenFile): string[] {
  return holdsGraph && isAbsolute(source.name) ? [dirname(source.name)] : [];
}
