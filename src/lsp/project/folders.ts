// Lists the files under some folders, and tells when one of them changes.
import { existsSync, realpathSync, statSync, watch, type FSWatcher } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { InputError } from "../../basics";
import { entriesIn, onFile, SCHEMA_FILE, stampOf } from "../../offline";
import { isReachableFolder, nearestFolderAbove } from "./paths";

/** An editor may be opened on a home folder. */
const MAX_FOLDERS = 5000;

export interface Listener {
  /** Something has changed, which may or may not matter to a graph. */
  onChange(): void;
  warn(message: string): void;
}

export interface FileOnDisk {
  readonly path: string;
  /** Where it leads if it is a link, and otherwise its path. */
  readonly target: string;
  /** Differs whenever the file does. */
  readonly stamp: string;
}

interface Contents {
  readonly files: FileOnDisk[];
  readonly folders: string[];
}

/** It watches by itself, since some editors tell a server only of the files that they write. */
export class Folders {
  private readonly watchers = new Map<string, FSWatcher>();
  /** A folder is read again only after a change in it. */
  private readonly contents = new Map<string, Contents>();
  private readonly usedSinceSweep = new Set<string>();

  constructor(private readonly listener: Listener) {}

  /** The files at or under these paths that could hold a graph or a schema, nearest first. All are then watched. */
  filesUnder(paths: readonly string[]): FileOnDisk[] {
    const folders = new Set(paths.filter(isReachableFolder));
    const files = paths.filter((path) => !folders.has(path)).map((path) => this.namedFile(path));
    let searched = 0;
    for (const folder of folders) {
      if (++searched > MAX_FOLDERS) {
        this.listener.warn(`Schemas are looked for in the first ${MAX_FOLDERS} folders only, and not in ${folder}.`);
        break;
      }
      const contents = this.contentsOf(folder);
      files.push(contents.files);
      for (const inner of contents.folders) folders.add(inner);
    }
    return files.flat();
  }

  /** Watches for a file or a folder to change. Neither it nor the folders above it need exist yet. */
  watchFor(path: string): void {
    this.watch(nearestFolderAbove(path));
    if (existsSync(path)) this.attempt(path, () => this.watch(dirname(realpathSync(path))));
  }

  /** Takes note that a file or a folder has come, changed or gone. */
  noteChange(path: string): void {
    this.contents.delete(dirname(path));
    // A folder may have been replaced by another of its name, which the old watchers would not see.
    if (this.watchers.has(path)) this.forget((folder) => (folder + sep).startsWith(path + sep));
    this.listener.onChange();
  }

  /** Stops watching the folders that nothing has asked for since the last sweep. */
  sweep(): void {
    this.forget((folder) => !this.usedSinceSweep.has(folder));
    this.usedSinceSweep.clear();
  }

  private forget(isUnwanted: (folder: string) => boolean): void {
    for (const [folder, watcher] of this.watchers) {
      if (!isUnwanted(folder)) continue;
      watcher.close();
      this.watchers.delete(folder);
      this.contents.delete(folder);
    }
  }

  private watch(folder: string): void {
    this.usedSinceSweep.add(folder);
    if (this.watchers.has(folder)) return;
    // When the folder itself is moved or removed, the event has its own name.
    const onEvent = (_: string, name: string | null): void =>
      this.noteChange(name === null || name === basename(folder) ? folder : join(folder, name));
    const watcher = this.attempt(folder, () => watch(folder, { persistent: false }, onEvent));
    watcher?.on("error", () => this.noteChange(folder));
    if (watcher) this.watchers.set(folder, watcher);
  }

  /** As `check` does, it follows no link to a folder. */
  private contentsOf(folder: string): Contents {
    this.watch(folder);
    const known = this.contents.get(folder);
    if (known) return known;
    const entries = this.attempt(folder, () => entriesIn(folder)) ?? [];
    const contents: Contents = { files: [], folders: [] };
    let hasLinks = false;
    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) contents.folders.push(path);
      else if (SCHEMA_FILE.test(entry.name)) {
        hasLinks ||= entry.isSymbolicLink();
        contents.files.push(...(entry.isFile() ? this.fileAt(path, path) : this.namedFile(path)));
      }
    }
    // What a link leads to changes with no event in this folder.
    if (this.watchers.has(folder) && !hasLinks) this.contents.set(folder, contents);
    return contents;
  }

  /** The path may be a link, or lead to nothing. A pipe is left out, since reading it could take for ever. */
  private namedFile(path: string): FileOnDisk[] {
    this.watchFor(path);
    return this.attempt(path, () => (statSync(path).isFile() ? this.fileAt(path, realpathSync(path)) : [])) ?? [];
  }

  private fileAt(path: string, target: string): FileOnDisk[] {
    return this.attempt(path, () => [{ path, target, stamp: stampOf(path) }]) ?? [];
  }

  private attempt<T>(path: string, work: () => T): T | undefined {
    try {
      return onFile(path, work);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.listener.warn(error.message);
      return undefined;
    }
  }
}
