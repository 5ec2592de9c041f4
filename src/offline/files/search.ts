// Goes through the files and folders that a command is given. A file that is named must parse. A folder may hold
// anything, such as Helm's templates, so one of its files has to parse only if it has the words that the command looks for.
import { resolve } from "node:path";
import type { Source } from "../../basics";
import { bufferOf, decoded, filesAt, readBytes, STDIN, type Bytes } from "./files";

export interface FoundFile {
  readonly path: string;
  /** Otherwise it was found in a folder. */
  readonly isNamed: boolean;
}

/** A file with none of these words has no graph, module or test. */
export const MAY_HOLD_OURS = /ResourceGraph|kro\.fn\.crossplane\.io/;

/** A file with none of these words has no XRD, CRD or OpenAPI document. */
export const MAY_HOLD_SCHEMA = /ResourceDefinition|"?openapi"?\s*:|x-kubernetes-group-version-kind/;

export function filesUnder(path: string): FoundFile[] {
  return filesAt(path, "deep").map((file) => ({ path: file, isNamed: file === path }));
}

/** Each file once, however its path is spelt. One that is both named and in a folder counts as named. */
export function distinctFiles(files: readonly FoundFile[]): FoundFile[] {
  const found = new Map<string, FoundFile>();
  for (const file of files) {
    const key = file.path === STDIN ? STDIN : resolve(file.path);
    if (!found.get(key)?.isNamed) found.set(key, file);
  }
  return [...found.values()];
}

/** A text in which ASCII words are found, whatever the file's encoding. It serves for nothing else. */
export function searchable(file: Bytes): string {
  return bufferOf(file).toString("latin1").replaceAll("\0", "");
}

/** Undefined for a folder's file that has none of the words. */
export function readIfRelevant({ path, isNamed }: FoundFile, words: RegExp, stdin?: Uint8Array): Source | undefined {
  const file = readBytes(path, stdin);
  return isNamed || words.test(searchable(file)) ? decoded(file) : undefined;
}
