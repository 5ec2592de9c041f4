// Works out what `bundle` makes of some files and their locks. It writes nothing, so a failure leaves all as it was.
import { realpathSync } from "node:fs";
import { InputError, spanText } from "../basics";
import { isJsonObject, textAt, type Json } from "../json";
import {
  bulkDocumentsOf,
  compositionOrOperationOf,
  decoded,
  distinctFiles,
  documentsOf,
  filesUnder,
  isAddress,
  isFolder,
  isModule,
  isTestFile,
  MAY_HOLD_OURS,
  objectsAmong,
  pointerToImport,
  readBytes,
  searchable,
  unwrapLists,
  type FoundFile,
  type Located,
} from "../offline";
import { withSources, type Bundled, type Edited } from "./bundle-file";
import { isWithin, type Lock, type PinChange, type Pinning } from "./lock";
import { lossesBetween, type Loss } from "./losses";
import type { Modules } from "./modules";

export interface BundledFile extends Edited {
  readonly name: string;
  /** Whether it was only found in a folder, and holds modules but no graph. No cluster would take it. */
  readonly isOnlyImported: boolean;
  readonly warnings: readonly string[];
}

export interface Bundle {
  readonly files: readonly BundledFile[];
  /** Those that are to change. */
  readonly locks: readonly { readonly lock: Lock; readonly changes: readonly PinChange[] }[];
}

export interface BundleOptions {
  readonly stdin: Uint8Array | undefined;
  readonly pinning: Pinning;
  /** Links as every other command does, and so gives what ran until now. */
  readonly modules: Modules;
}

const MIB = 2 ** 20;
const ETCD_LIMIT = 1.5 * MIB;
const NEAR_ETCD_LIMIT = MIB;

/** Throws `InputError`. */
export async function bundlePaths(paths: readonly string[], options: BundleOptions): Promise<Bundle> {
  const afresh = options.modules.afresh(options.pinning);
  const files: BundledFile[] = [];
  for (const found of distinctFiles(paths.flatMap(filesUnder))) {
    const file = await bundleFile(found, afresh, options);
    if (file) files.push(file);
  }
  // Only a run that has seen every file under a lock knows that a pin is unused.
  const folders = options.pinning === "update" ? paths.filter(isFolder).map((folder) => realpathSync(folder)) : [];
  for (const folder of folders) afresh.lockFor(folder);
  const locks = [...afresh.locks.values()].map((lock) => ({
    lock,
    changes: lock.changes(folders.some((folder) => isWithin(lock.folder, folder))),
  }));
  return { files, locks: locks.filter(({ changes }) => changes.length > 0) };
}

/** Undefined for a file of a folder that holds neither a graph nor a module. */
async function bundleFile(
  { path, isNamed }: FoundFile,
  afresh: Modules,
  options: BundleOptions,
): Promise<BundledFile | undefined> {
  const file = readBytes(path, options.stdin);
  if (!isNamed && !MAY_HOLD_OURS.test(searchable(file))) return undefined;
  const documents = (isNamed ? documentsOf : bulkDocumentsOf)(decoded(file));
  const graphs: Bundled[] = [];
  const warnings: string[] = [];
  for (const [document, root] of documents.entries()) {
    for (const object of objectsAmong([root])) {
      await pinTested(object, afresh);
      const composition = isModule(object) ? undefined : compositionOrOperationOf(object);
      const inputs = isModule(object) ? [object] : (composition?.steps.map(({ input }) => input) ?? []);
      const own: Bundled[] = [];
      for (const written of inputs) {
        own.push({ document, written, linked: (await afresh.link(written)).value });
        warnings.push(...(await lossesIn(written, afresh, options)));
      }
      if ((composition?.compositeKind ?? composition?.operation) && own.length > 0) {
        warnings.push(...sizeWarnings(object, own));
      }
      graphs.push(...own);
    }
  }
  if (!isNamed && graphs.length === 0) return undefined;
  const pointer = graphs.length === 0 && pointerToImport(documents.flatMap(unwrapLists));
  if (pointer) warnings.push(pointer.message);
  const isOnlyImported = !isNamed && graphs.every(({ written }) => isModule(written));
  return { name: file.name, isOnlyImported, warnings, ...withSources(file, documents, graphs) };
}

/** A test file may name a module by its address, and that needs a pin too. */
async function pinTested(object: Located, afresh: Modules): Promise<void> {
  const address = isTestFile(object) ? (textAt(object.value, "composition") ?? "") : "";
  if (isAddress(address)) await afresh.link(await afresh.moduleAt(address, object.source));
}

/** Compares each module with its `source`, or in an update with what the old pins give. */
async function lossesIn(graph: Located, afresh: Modules, { modules, pinning }: BundleOptions): Promise<string[]> {
  const warnings: string[] = [];
  for (const entry of graph.at("imports").items()) {
    if (pinning !== "update" && !(entry.at("source").isObject() && textAt(entry.value, "from"))) continue;
    const place = spanText(entry.at("from").span());
    const name = textAt(entry.value, "name") ?? "";
    const after = await afresh.moduleOf(entry);
    try {
      const before = pinning === "update" ? await modules.moduleOf(entry) : entry.at("source").value;
      const losses = isJsonObject(before) && isJsonObject(after) ? lossesBetween(name, before, after) : [];
      for (const loss of losses) warnings.push(`${place}: ${lossText(loss)}`);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.push(`${place}: What "${name}" has lost is not known, since its old version is gone. ${error.reason}`);
    }
  }
  return warnings;
}

function lossText({ module, what, name }: Loss): string {
  const effect = what === "key" ? " What is live under it will be deleted, unless a deletePolicy holds it." : "";
  return `The module "${module}" has lost the ${what} "${name}".${effect}`;
}

function sizeWarnings(composition: Located, graphs: readonly Bundled[]): string[] {
  const bytesOf = (value: Json): number => Buffer.byteLength(JSON.stringify(value));
  const size = graphs.reduce(
    (sum, { written, linked }) => sum + bytesOf(linked) - bytesOf(written.value),
    bytesOf(composition.value),
  );
  if (size < NEAR_ETCD_LIMIT) return [];
  return [
    `${spanText(composition.span())}: Bundled, this ${composition.value.kind} has ${(size / MIB).toFixed(2)} MiB, and etcd stores ` +
      `no object over ${ETCD_LIMIT / MIB} MiB. Import less, or move some resources into an XR of their own.`,
  ];
}
