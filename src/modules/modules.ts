// All that one run of a command knows about modules.
import { resolve } from "node:path";
import { InputError, remembered, type Source } from "../basics";
import type { Json } from "../json";
import { printable, type Finding, type Linker, type Located } from "../offline";
import { withoutLogin } from "./git/address";
import { Linking, type Preference } from "./link";
import { Loader, originOfFile, type Origin } from "./loader";
import { Lock, lockFileFor, type Pinning } from "./lock";
import { SourceError } from "./source-error";
import { staleSources } from "./stale";
import type { Surroundings } from "./surroundings";

/** What a graph that the user gave resolves its imports with. Its lock holds for all of its modules. */
interface Start {
  readonly origin: Origin;
  readonly lock: Lock;
}

export class Modules implements Linker {
  readonly locks = new Map<string, Lock>();
  private readonly starts = new WeakMap<Source, Start>();

  constructor(
    private readonly loader: Loader,
    private readonly preference: Preference = "source",
    private readonly pinning: Pinning = "keep",
  ) {}

  /** The same files and downloads, but each import is linked from its `from`, whatever its `source` is. */
  afresh(pinning: Pinning): Modules {
    return new Modules(this.loader, "from", pinning);
  }

  /** These objects count for more than the files that they are named after, which need not exist. */
  give(objects: readonly Located[]): void {
    this.loader.give(objects);
  }

  async link(graph: Located, failures?: InputError[]): Promise<Located> {
    if (graph.at("imports").items().length === 0) return graph;
    const { origin, lock } = this.startOf(graph.source);
    return new Linking(this.loader, lock, this.preference, failures).link(graph, origin);
  }

  /** The module of one entry of a graph's `imports`. */
  async moduleOf(entry: Located<Json>): Promise<Json> {
    const { origin, lock } = this.startOf(entry.source);
    const module = await new Linking(this.loader, lock, this.preference).moduleOf(entry, origin);
    return (module ?? entry.at("source")).value;
  }

  async moduleAt(address: string, namedIn?: Source): Promise<Located> {
    const { origin, lock } = this.startOf(namedIn ?? { name: "", text: "" });
    const file = await this.loader.load(address, origin, lock).catch((error) => {
      throw error instanceof SourceError ? new InputError(withoutLogin(address), printable(error.message)) : error;
    });
    this.starts.set(file.module.source, { origin: file.origin, lock });
    return file.module;
  }

  staleSources(graph: Located): Finding[] {
    if (graph.at("imports").items().length === 0) return [];
    const { origin } = this.startOf(graph.source);
    return origin.kind === "local" ? staleSources(graph, origin, this.loader) : [];
  }

  /** The lock that holds for the files of a folder. */
  lockFor(folder: string): Lock {
    const file = lockFileFor(resolve(folder));
    return remembered(this.locks, file, () => new Lock(file, this.pinning));
  }

  private startOf(source: Source): Start {
    return remembered(this.starts, source, () => {
      const origin = originOfFile(source.name);
      return { origin, lock: this.lockFor(origin.folder) };
    });
  }
}

/** Runs work that may need modules, and then removes what Git has fetched for it. */
export async function withModules<T>(surroundings: Surroundings, work: (modules: Modules) => Promise<T>): Promise<T> {
  const loader = new Loader(surroundings);
  try {
    return await work(new Modules(loader));
  } finally {
    loader.close();
  }
}
