import { bundlePaths, replaceFile, type Bundle, type BundledFile, type PinChange, type Pinning } from "../../modules";
import { printable, STDIN } from "../../offline";
import { stdinFor } from "../inputs";
import type { Io } from "../io";
import { usingModules } from "../modules";
import { counted, say } from "../terminal";
import { UsageError } from "../usage-error";

export interface BundleFlags {
  readonly write?: boolean;
  readonly check?: boolean;
  readonly update?: boolean;
  readonly frozen?: boolean;
}

export async function bundle(paths: string[], flags: BundleFlags, io: Io): Promise<number> {
  if (flags.write && paths.includes(STDIN)) throw new UsageError("--write cannot change standard input.");
  const stdin = await stdinFor(paths, {}, io);
  const bundled = await usingModules(io, (modules) =>
    bundlePaths(paths, { stdin, pinning: pinningOf(flags), modules }),
  );
  const { files, locks } = bundled;
  if (files.length === 0) {
    say(io, "error", `There is no ResourceGraph and no module in ${paths.join(", ")}.`);
    return 1;
  }
  for (const warning of files.flatMap(({ warnings }) => warnings)) say(io, "warning", warning);
  if (flags.check) return reportOutdated(bundled, io);
  for (const { lock, changes } of locks) {
    await lock.write(changes);
    for (const change of changes) say(io, "note", `${lock.name}: ${changeText(change)}.`);
  }
  if (flags.write) write(files, io);
  else print(files, io);
  return 0;
}

function pinningOf({ update, frozen }: BundleFlags): Pinning {
  if (update) return "update";
  return frozen ? "frozen" : "keep";
}

function changeText({ address, before, after }: PinChange): string {
  if (after === undefined) return `${address} is no longer imported`;
  return before === undefined ? `${address} is ${after}` : `${address} has moved from ${before} to ${after}`;
}

function reportOutdated({ files, locks }: Bundle, io: Io): number {
  const outdated = [
    ...files.flatMap(({ name, isChanged }) => (isChanged ? `${name}: A source is missing, or out of date.` : [])),
    ...locks.flatMap(({ lock, changes }) =>
      changes.map((change) => `${lock.name} does not say that ${changeText(change)}.`),
    ),
  ];
  for (const line of outdated) say(io, "error", line);
  if (outdated.length > 0) say(io, "note", "To bring them up to date, run bundle with --write in place of --check.");
  else io.stderr.write(`Checked ${counted(files.length, "file")}: every source is up to date.\n`);
  return outdated.length > 0 ? 1 : 0;
}

function write(files: readonly BundledFile[], io: Io): void {
  const changed = files.filter(({ isChanged }) => isChanged);
  for (const { name, bytes } of changed) {
    replaceFile(name, bytes);
    io.stdout.write(`${printable(name)}\n`);
  }
  io.stderr.write(`Bundled ${counted(files.length, "file")}: ${changed.length} changed.\n`);
}

/** One file is printed byte for byte. Several make one stream of YAML in UTF-8. */
function print(files: readonly BundledFile[], io: Io): void {
  const printed = files.filter(({ isOnlyImported }) => !isOnlyImported);
  const [only, second] = printed;
  if (!only) say(io, "note", "There are only modules here. To print one, name its file.");
  else if (!second) io.stdout.write(only.bytes);
  else for (const { text } of printed) io.stdout.write(asPartOfStream(text));
}

/** A directive, such as `%YAML 1.1`, comes before its own `---`, and after the `...` that ends the last document. */
function asPartOfStream(text: string): string {
  const separator = /^([ \t]*(#.*)?\r?\n)*%/.test(text) ? "...\n" : "---\n";
  return (/^---\s/.test(text) ? "" : separator) + text + (text.endsWith("\n") ? "" : "\n");
}
