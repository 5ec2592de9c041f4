// Lists the files under some folders, and tells when one of them changes.
import { readdirSync, watch, type Dirent, type FSWatcher } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../basics";
import { onFile, PROJECT_FOLDER } from "../../offline";

/** An editor may be opened on a home folder. */
const MAX_FOLDERS = 5000;

/** The files that a graph can depend on. */
const WATCHED_FILE = /\.(ya?ml|json|gz|lock)$/i;

export interface Listener {
  onChange(): void;
  warn(message: string): void;
}

/** It watches by itself, since some editors tell a server only of the files that they write. */
export class Folders {
  private readonly watchers = new Map<string, FSWatcher | undefined>();

  constructor(private readonly listener: Listener) {}

  has(folder: string): boolean {
    return this.watchers.has(folder);
  }

  /** Lists and watches them, nearest first. As `check` does, it skips dot files and node_modules. */
  filesUnder(roots: readonly string[]): string[] {
    const files: string[] = [];
    const folders = new Set(roots);
    let searched = 0;
    for (const folder of folders) {
      if (++searched > MAX_FOLDERS) {
        this.listener.warn(`Schemas are looked for in the first ${MAX_FOLDERS} folders only, and not in ${folder}.`);
        break;
      }
      this.watch(folder);
      for (const entry of this.entriesOf(folder)) {
        const path = join(folder, entry.name);
        if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
        if (entry.isDirectory()) folders.add(path);
        else files.push(path);
      }
    }
    return files;
  }

  /** Watches the folder's own files. */
  watch(folder: string): void {
    if (this.has(folder)) return;
    const onEvent = (event: string, name: string | null): void => {
      // A folder that comes or goes is a rename. An editor's own scratch files have a dot in front.
      const mayBeFolder = event === "rename" && (name === PROJECT_FOLDER || !name?.startsWith("."));
      if (mayBeFolder || WATCHED_FILE.test(name ?? "")) this.listener.onChange();
    };
    const watcher = this.attempt(folder, () => watch(folder, { persistent: false }, onEvent));
    this.watchers.set(folder, watcher?.on("error", this.listener.onChange));
  }

  close(): void {
    for (const watcher of this.watchers.values()) watcher?.close();
  }

  private entriesOf(folder: string): Dirent[] {
    const entries = this.attempt(folder, () => readdirSync(folder, { withFileTypes: true })) ?? [];
    return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  private attempt<T>(folder: string, work: () => T): T | undefined {
    try {
      return onFile(folder, work);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.listener.warn(error.message);
      return undefined;
    }
  }
}
