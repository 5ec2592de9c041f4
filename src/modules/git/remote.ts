// Reads a repository through the user's own git, so that their keys, credential helpers, proxies and mirrors all work.
// Nothing is checked out, so no filter or link of the repository takes effect.
import { execFile, type ExecFileException } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onFile } from "../../offline";
import { MAX_MODULE_BYTES, MODULE_TOO_LARGE } from "../limits";
import { SourceError } from "../source-error";
import { checkMayDownload, type Surroundings } from "../surroundings";
import { withoutLogin } from "./address";

const TIMEOUT_SECONDS = 300;
const SETTINGS = ["protocol.ext.allow=never", "gc.auto=0", "maintenance.auto=false"].flatMap((each) => ["-c", each]);
const EVERY_REF = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];
/** In a hook, such as pre-commit, these point to the user's own repository. */
const OF_ANOTHER_REPOSITORY =
  /^GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|(ALTERNATE_)?OBJECT_DIRECTOR(Y|IES)|QUARANTINE_PATH|SHALLOW_FILE|NAMESPACE)$/;
const SHA1_LENGTH = 40;

export type ObjectType = "commit" | "tree" | "blob";

/** git ran to its end, and said no. */
class Refused extends SourceError {}

/** One repository. What is fetched is kept in a temporary folder, until `close`. Its methods throw `SourceError`. */
export class Remote {
  private folder: string | undefined;
  private readonly fetched = new Set<string>();

  constructor(
    private readonly url: string,
    private readonly surroundings: Surroundings,
  ) {}

  /** The commit that a ref stands for now. As in git, a tag wins over a branch. */
  async commitOf(ref: string): Promise<string> {
    const names = [ref, `refs/${ref}`, `refs/tags/${ref}`, `refs/heads/${ref}`].flatMap((name) => [`${name}^{}`, name]);
    const lines = String(await this.git(["ls-remote", "--", this.url, ...names])).split("\n");
    const ids = new Map(lines.map((line) => line.split("\t").reverse() as [string, string]));
    const id = names.map((name) => ids.get(name)).find(Boolean) ?? (await this.commitStartingWith(ref));
    if (id === undefined) throw new SourceError(`The repository has no tag, branch or commit "${ref}".`);
    return id;
  }

  /** The content of an object that is part of a commit. */
  async read(commit: string, type: ObjectType, id: string): Promise<Buffer> {
    if (!this.fetched.has(commit)) await this.fetchCommit(commit);
    return this.git(["--git-dir=.", "cat-file", type, id]);
  }

  close(): void {
    if (this.folder !== undefined) rmSync(this.folder, { recursive: true, force: true });
  }

  /** No server looks up a short id, so that takes the whole history. */
  private async commitStartingWith(digits: string): Promise<string | undefined> {
    if (!/^[0-9a-f]{7,}$/i.test(digits)) return undefined;
    await this.init(SHA1_LENGTH);
    await this.fetchAll();
    const commit = await this.find(digits);
    if (commit !== undefined) this.fetched.add(commit);
    return commit;
  }

  private async fetchCommit(commit: string): Promise<void> {
    await this.init(commit.length);
    // Not every server gives a commit by its id, or without its history.
    await this.fetch(["--depth=1"], [commit]).catch((error) => {
      if (error instanceof Refused) return this.fetchAll();
      throw error;
    });
    if ((await this.find(commit)) !== commit) throw new SourceError(`The repository has no commit ${commit}.`);
    this.fetched.add(commit);
  }

  private async init(idLength: number): Promise<void> {
    const format = idLength === SHA1_LENGTH ? "sha1" : "sha256";
    await this.git(["init", "--quiet", "--bare", "--template=", `--object-format=${format}`]);
  }

  private async fetchAll(): Promise<void> {
    const isShallow = String(await this.git(["--git-dir=.", "rev-parse", "--is-shallow-repository"])).trim() === "true";
    await this.fetch(isShallow ? ["--unshallow"] : [], EVERY_REF);
  }

  private async fetch(flags: readonly string[], wanted: readonly string[]): Promise<void> {
    await this.git(["--git-dir=.", "fetch", "--quiet", "--no-tags", ...flags, "--", this.url, ...wanted]);
  }

  private find(digits: string): Promise<string | undefined> {
    return this.git(["--git-dir=.", "rev-parse", "--verify", `${digits}^{commit}`]).then(
      (id) => String(id).trim(),
      () => undefined,
    );
  }

  private git(args: readonly string[]): Promise<Buffer> {
    checkMayDownload(this.surroundings);
    this.folder ??= onFile(tmpdir(), () => mkdtempSync(join(tmpdir(), "resourcegraph-git-")));
    const options = {
      cwd: this.folder,
      env: Object.fromEntries(
        Object.entries(this.surroundings.env).filter(([name]) => !OF_ANOTHER_REPOSITORY.test(name)),
      ),
      encoding: "buffer",
      maxBuffer: MAX_MODULE_BYTES,
      timeout: TIMEOUT_SECONDS * 1000,
    } as const;
    return new Promise((resolve, reject) => {
      const child = execFile("git", [...SETTINGS, ...args], options, (error, stdout, stderr) => {
        if (error) reject(failureOf(error, String(stderr)));
        else resolve(stdout);
      });
      child.stdin?.end();
    });
  }
}

function failureOf({ code, killed, signal }: ExecFileException, stderr: string): SourceError {
  if (code === "ENOENT") return new SourceError("git is not on PATH, and a repository is read through it.");
  if (code === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") return new SourceError(MODULE_TOO_LARGE);
  if (killed) return new SourceError(`git gave no answer in ${TIMEOUT_SECONDS} seconds.`);
  // After the cause come an empty line and general advice.
  const [cause = ""] = stderr.trim().split(/\r?\n\r?\n/);
  return new Refused(`git failed: ${withoutLogin(cause.replace(/\s+/g, " ")) || (code ?? signal)}`);
}
