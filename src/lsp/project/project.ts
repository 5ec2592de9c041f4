// All that the server knows beyond one text: the other open files, and the schemas and modules on disk.
import { existsSync } from "node:fs";
import { dirname, isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { InputError, type Source } from "../../basics";
import type { Limits } from "../../graph";
import { withModules, type Modules } from "../../modules";
import {
  checkAgainst,
  isModule,
  linkSteps,
  nearbySchemas,
  readSource,
  runsOverFiles,
  type Checked,
  type Composition,
  type Located,
} from "../../offline";
import { isXrd, type ChosenSchemas } from "../../schema";
import { mended } from "../text/mend";
import type { YamlFile } from "../text/yaml-file";
import { Catalog, type Listing } from "./catalog";
import type { Listener } from "./folders";
import { fileNameOf, type OpenFile } from "./open-file";

export interface Settings {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly limits: Limits;
  /** Files and folders, as `check` takes them with `--required-schemas`. */
  readonly schemaPaths: readonly string[];
}

export class Project {
  readonly limits: Limits;
  private readonly opened = new Map<string, OpenFile>();
  private readonly catalog: Catalog;
  /** Undefined when something has changed since the files were listed. */
  private known: (Listing & { readonly chosen: Map<string, ChosenSchemas> }) | undefined;

  /** The listener is told when a file changes that others may depend on. */
  constructor(
    private workspaceFolders: readonly string[],
    private readonly settings: Settings,
    private readonly listener: Listener,
  ) {
    this.limits = settings.limits;
    const onChange = (): void => this.noteChange();
    this.catalog = new Catalog({ ...listener, onChange }, (name) => this.smallOpenFile(name)?.source);
  }

  get openFiles(): OpenFile[] {
    return [...this.opened.values()];
  }

  openFile(uri: string): OpenFile | undefined {
    return this.opened.get(uri);
  }

  /** Takes the editor's latest text, or notes that it has closed the file. */
  update(uri: string, file: OpenFile | undefined): void {
    const versions = [this.opened.get(uri), file];
    if (file) this.opened.set(uri, file);
    else this.opened.delete(uri);
    if (file && folderOf(file).some((folder) => !this.catalog.covers(folder))) this.known = undefined;
    if (versions.some((version) => version?.holdsSchema)) this.noteChange();
    else if (versions.some((version) => version?.holdsModule)) this.listener.onChange();
  }

  changeFolders(added: readonly string[], removed: readonly string[]): void {
    this.workspaceFolders = [...this.workspaceFolders.filter((uri) => !removed.includes(uri)), ...added];
    this.noteChange();
  }

  noteChange(): void {
    this.known = undefined;
    this.listener.onChange();
  }

  /** What `check` says of a file. */
  check(file: YamlFile): Promise<Checked> {
    const { limits } = this;
    return this.linking((linker) => checkAgainst((each) => this.schemasFor(each), file.objects, { linker, limits }));
  }

  /** An import that fails stays as it is written. */
  link(composition: Composition): Promise<Composition> {
    return this.linking((linker) => linkSteps(composition, linker, []));
  }

  schemasFor(composition: Composition): ChosenSchemas {
    const { document, compositeKind, operation } = composition;
    const { found, given, chosen } = this.listing();
    // This is all that the choice depends on.
    const role = [isModule(document), runsOverFiles(document), operation && [operation.watchedKind]];
    const key = JSON.stringify([document.source.name, compositeKind, role]);
    const schemas =
      chosen.get(key) ??
      nearbySchemas(
        composition,
        found,
        given.map(({ value }) => value),
      );
    chosen.set(key, schemas);
    return schemas;
  }

  /** They know their files, but not their places in them. */
  get xrds(): Located[] {
    const { found, given } = this.listing();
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

  private listing(): NonNullable<Project["known"]> {
    if (this.known) return this.known;
    const workspace = this.workspaceFolders.map(fileNameOf).filter((name) => isAbsolute(name));
    const roots = [...this.openFiles.flatMap(folderOf), ...workspace];
    this.known = { ...this.catalog.list(roots, this.settings.schemaPaths), chosen: new Map() };
    return this.known;
  }

  /** Modules on disk are read afresh each time, and those in the editor count for more. */
  private linking<T>(work: (modules: Modules) => Promise<T>): Promise<T> {
    return withModules({ env: this.settings.env, onlyCached: true, warn: this.listener.warn }, (modules) => {
      const parsed = this.openFiles.filter(({ holdsModule }) => holdsModule).map((file) => file.parsed);
      modules.give(parsed.flatMap((file) => (file instanceof InputError ? [] : file.objects)));
      return work(modules);
    });
  }
}

/** A graph's own folder is searched even when it is outside the workspace. */
function folderOf({ source, holdsGraph }: OpenFile): string[] {
  const folder = dirname(source.name);
  return holdsGraph && isAbsolute(folder) && existsSync(folder) ? [folder] : [];
}
