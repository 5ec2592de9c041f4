// Turns the text of a `from` into a module's file. Each file is read and parsed once, and each source is asked once.
import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { groupBy, remembered } from "../basics";
import {
  decoded,
  documentsOf,
  foundInstead,
  isAddress,
  isModule,
  MODULE_KIND,
  objectsAmong,
  onFile,
  readBytes,
  type Bytes,
  type Located,
} from "../offline";
import { Cache } from "./cache";
import { isCommitId, parseGitAddress, withoutLogin } from "./git/address";
import { Commit } from "./git/commit";
import { Remote } from "./git/remote";
import { MAX_MODULE_BYTES, MODULE_TOO_LARGE } from "./limits";
import type { Lock } from "./lock";
import { SourceError } from "./source-error";
import type { Surroundings } from "./surroundings";

/** Where a file is, which decides what its imports can reach. */
export type Origin = LocalOrigin | GitOrigin | { readonly kind: "oci" };

export interface LocalOrigin {
  readonly kind: "local";
  /** With no links in it. It is absolute only if the user's own path was. */
  readonly folder: string;
}

interface GitOrigin {
  readonly kind: "git";
  readonly commit: Commit;
  readonly folder: string;
  addressOf(path: string): string;
}

export interface ModuleFile {
  readonly module: Located;
  readonly origin: Origin;
}

const NO_LOCAL_FILES = "A module from Git or a registry cannot import what is on this machine.";

/** The origin of a graph that the user gave. For standard input and other pipes, it is the current folder. */
export function originOfFile(name: string): LocalOrigin {
  const stats = existsSync(name) ? statSync(name) : undefined;
  if (stats && !stats.isFile()) return { kind: "local", folder: "." };
  return { kind: "local", folder: dirname(stats ? realName(name) : name) };
}

function realName(path: string): string {
  const real = realpathSync(path);
  return isAbsolute(path) ? real : relative(".", real) || ".";
}

/** Its methods throw `SourceError`, or `InputError` for a mistake that has its own place. */
export class Loader {
  private readonly files = new Map<string, Promise<ModuleFile>>();
  private readonly localFiles = new Map<string, ModuleFile>();
  private readonly lookedUp = new Map<string, Promise<string>>();
  private readonly remotes = new Map<string, Remote>();
  private readonly commits = new Map<string, Commit>();
  private readonly cache: Cache;
  private given = new Map<string, Located[]>();

  constructor(private readonly surroundings: Surroundings) {
    this.cache = new Cache(surroundings);
  }

  /** These objects count for more than the files that they are named after, which need not exist. */
  give(objects: readonly Located[]): void {
    this.given = groupBy(objects, ({ source }) => resolve(source.name));
  }

  async load(from: string, importer: Origin, lock: Lock): Promise<ModuleFile> {
    if (from.startsWith("oci://")) return this.fromRegistry(from, lock);
    if (from.startsWith("git+")) return this.fromGit(from, importer, lock);
    if (importer.kind === "oci") throw new SourceError(NO_LOCAL_FILES);
    if (/^([a-z][\w+.-]*:\/\/|git::|git@)/i.test(from)) {
      throw new SourceError("A from is a path, oci://REGISTRY/NAME:TAG or git+URL//PATH?ref=REF.");
    }
    return importer.kind === "git" ? this.inCommit(from, importer) : this.fromDisk(from, importer);
  }

  /** The file that a `from` names on this machine, if it is a path and something is there. */
  pathOf(from: string, { folder }: LocalOrigin): string | undefined {
    const path = isAbsolute(from) ? from : join(folder, from);
    return !isAddress(from) && (this.given.has(resolve(path)) || existsSync(path)) ? path : undefined;
  }

  fromDisk(from: string, importer: LocalOrigin): ModuleFile {
    const path = this.pathOf(from, importer);
    if (path === undefined) throw new SourceError(`There is no such file in ${shownFolder(importer)}.`);
    const given = this.given.get(resolve(path));
    const name = given ? path : realName(path);
    return remembered(this.localFiles, resolve(name), () => ({
      module: onlyModuleAmong(given ?? objectsIn(bytesAt(name))),
      origin: { kind: "local", folder: dirname(name) },
    }));
  }

  close(): void {
    for (const remote of this.remotes.values()) remote.close();
  }

  private async fromRegistry(address: string, lock: Lock): Promise<ModuleFile> {
    // Most runs need no registry, and so do not load its client.
    const { Artifact } = await import("./oci");
    const artifact = new Artifact(address, this.surroundings);
    const { tagged } = artifact;
    const lookUp = (): Promise<string> => remembered(this.lookedUp, tagged, () => artifact.currentDigest());
    const digest = artifact.digest ?? (await lock.pin(tagged, lookUp));
    return remembered(this.files, digest, async () => ({
      module: onlyModuleAmong(objectsIn({ name: address, bytes: await artifact.pull(digest, this.cache) })),
      origin: { kind: "oci" },
    }));
  }

  private async fromGit(address: string, importer: Origin, lock: Lock): Promise<ModuleFile> {
    const { url: written, place, path, ref } = parseGitAddress(address);
    if (place !== "network" && importer.kind !== "local") throw new SourceError(NO_LOCAL_FILES);
    const isRelative = place === "path" && !isAbsolute(written);
    const url = isRelative && importer.kind === "local" ? resolve(importer.folder, written) : written;
    // The lock must serve wherever the project is checked out.
    const shown = isRelative ? relative(lock.folder, url).replaceAll(sep, "/") || "." : withoutLogin(url);
    const remote = remembered(this.remotes, url, () => new Remote(url, this.surroundings));
    const lookUp = (): Promise<string> => remembered(this.lookedUp, `${url} ${ref}`, () => remote.commitOf(ref));
    // All the files of one ref share a pin, and so come from one commit.
    const id = isCommitId(ref) ? ref : await lock.pin(`git+${shown}?ref=${ref}`, lookUp);
    const commit = remembered(this.commits, id, () => new Commit(id, remote, this.cache));
    const addressOf = (file: string): string => `git+${shown}//${file}?ref=${ref}`;
    return this.inCommit(path, { kind: "git", commit, folder: "", addressOf });
  }

  private async inCommit(path: string, importer: GitOrigin): Promise<ModuleFile> {
    const file = await importer.commit.find(importer.folder, path);
    return remembered(this.files, `${importer.commit.id} ${file.path}`, async () => ({
      module: onlyModuleAmong(objectsIn({ name: importer.addressOf(file.path), bytes: await file.read() })),
      origin: { ...importer, folder: posix.dirname(file.path) },
    }));
  }
}

const shownFolder = ({ folder }: LocalOrigin): string => (folder === "." ? "the current folder" : folder);

function bytesAt(path: string): Bytes {
  const stats = onFile(path, () => statSync(path));
  if (!stats.isFile()) throw new SourceError("It is not a file. Name the module's own file, not its folder.");
  if (stats.size > MAX_MODULE_BYTES) throw new SourceError(MODULE_TOO_LARGE);
  return readBytes(path);
}

function objectsIn(file: Bytes): Located[] {
  return objectsAmong(documentsOf(decoded(file)));
}

/** The file may hold other things too, such as the module's tests. */
function onlyModuleAmong(objects: readonly Located[]): Located {
  const [module, second] = objects.filter(isModule);
  if (second) throw second.error("This is a second module, and a file that is imported may hold only one.");
  if (!module) {
    throw new SourceError(`It holds no ${MODULE_KIND}${foundInstead(objects.filter(({ value }) => value.kind))}.`);
  }
  return module;
}
