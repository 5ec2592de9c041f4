// Tells a command line for an Operation from one for an XR.
import { existsSync, statSync } from "node:fs";
import { Readable } from "node:stream";
import { InputError } from "../../basics";
import {
  compositionOf,
  filesAt,
  isAddress,
  isModule,
  MAX_FILE_BYTES,
  onFile,
  operationOf,
  readObjects,
  readSource,
  STDIN,
  type Located,
} from "../../offline";
import type { OperationFlags } from "../flags/operation";
import { stdinFor } from "../inputs";
import type { Action } from "../io";
import { UsageError } from "../usage-error";

/** The group alone is also in the managedFields of all that an Operation has written, and a dump is dear to parse twice. */
const OPERATIONS_VERSION = /ops\.crossplane\.io\\?\/v/;

type OperationCommand = "render" | "plan" | "eval" | "graph";

/** Runs the command for an Operation if its files are one, and `forXr` if not. */
export function forXrOrOperation(command: OperationCommand, forXr: Action): Action {
  return async (args, flags: OperationFlags, givenIo) => {
    const files = command === "eval" ? args.slice(1) : args;
    const stdin = await stdinFor(files, {}, givenIo, { mayBeDump: command === "plan" });
    const io = stdin ? { ...givenIo, stdin: Readable.from([stdin]) } : givenIo;
    const hasOwnFlag = flags.watchedResource !== undefined || flags.now !== undefined;
    if (isForOperation(files, stdin) ?? (hasOwnFlag || takesOnlyOperation(command, files, flags))) {
      return (await import("./commands")).COMMANDS[command](args, flags as never, io);
    }
    if (hasOwnFlag) throw new UsageError("--watched-resource and --now are for an Operation, named as the first file.");
    return forXr(args, flags as never, io);
  };
}

function takesOnlyOperation(command: OperationCommand, files: readonly string[], flags: object): boolean {
  return (command === "render" || command === "plan") && files.length === 1 && !("cluster" in flags);
}

/**
 * An XR's file may hold Operations too, so a Composition in any of the files decides for the XR. Gives undefined if the
 * first file cannot be looked at. The command that then reads it says what is wrong with it.
 */
function isForOperation([first, ...others]: readonly string[], stdin: Uint8Array | undefined): boolean | undefined {
  if (first === undefined) return false;
  const objects = peek(first, OPERATIONS_VERSION, stdin);
  if (!objects?.some(operationOf)) return objects && false;
  // A module beside an Operation is there to be imported.
  if (objects.some((object) => compositionOf(object) && !isModule(object))) return false;
  return others.every(
    (path) => peek(path, /kind/, stdin)?.some(compositionOf) !== true && !mayBeUnseenComposition(path),
  );
}

/** A module's address or a pipe. A file that is missing is left to the Operation's command, which says so. */
const mayBeUnseenComposition = (path: string): boolean =>
  isAddress(path) || (existsSync(path) && !statSync(path).isFile() && !statSync(path).isDirectory());

/** A file's objects, or none if its text lacks the word. A pipe can be read only once, so it is not looked at. */
function peek(path: string, word: RegExp, stdin: Uint8Array | undefined): Located[] | undefined {
  if (isAddress(path)) return undefined;
  try {
    const stats = path === STDIN ? undefined : onFile(path, () => statSync(path));
    if (stats && !stats.isFile() && !stats.isDirectory()) return undefined;
    if ((stats?.size ?? stdin?.length ?? 0) > MAX_FILE_BYTES) return [];
    const mayMatter = filesAt(path, "flat").some((file) => word.test(readSource(file, stdin).text));
    return mayMatter ? readObjects(path, stdin) : [];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  }
}
