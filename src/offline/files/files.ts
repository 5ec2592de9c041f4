import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  statSync,
  writeFileSync,
  type Dirent,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InputError, type Source } from "../../basics";
import { sentence } from "../../graph";

export const STDIN = "-";
export const MAX_FILE_BYTES = 64 * 1024 * 1024;

export const MANIFEST_FILE = /\.(ya?ml|json)$/i;

const NOT_TEXT = "It is not UTF-8 text, nor UTF-16 with a byte order mark. Save it as UTF-8.";

/** A file's content, under the name that messages give it. */
export interface Bytes {
  readonly name: string;
  readonly bytes: Uint8Array;
}

/** `stdin` is what the path `-` stands for. */
export function readSource(path: string, stdin?: Uint8Array): Source {
  return decoded(readBytes(path, stdin));
}

export function readBytes(path: string, stdin?: Uint8Array, maxBytes = MAX_FILE_BYTES): Bytes {
  const piped = path === STDIN ? stdin : undefined;
  const name = piped ? "<stdin>" : path;
  if (sizeOf(path, stdin) > maxBytes) throw new InputError(name, `It is over ${maxBytes / 1024 / 1024} MiB.`);
  return { name, bytes: piped ?? onFile(name, () => readFileSync(path)) };
}

export function sizeOf(path: string, stdin?: Uint8Array): number {
  return path === STDIN && stdin ? stdin.length : onFile(path, () => statSync(path).size);
}

/** Reads a file into a buffer that serves many. Undefined if it does not fit, or is a pipe and so can be read only once. */
export function readInto(buffer: Buffer, path: string): Bytes | undefined {
  return onFile(path, () => {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > buffer.length) return undefined;
    const file = openSync(path, "r");
    try {
      const size = readSync(file, buffer);
      return size === stats.size ? { name: path, bytes: buffer.subarray(0, size) } : undefined;
    } finally {
      closeSync(file);
    }
  });
}

/** The same memory, with the methods of a `Buffer`. */
export function bufferOf({ bytes }: Bytes): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function decoded({ name, bytes }: Bytes): Source {
  const text = onFile(name, () => new TextDecoder(getBOMEncoding(bytes) ?? "utf-8", { fatal: true }).decode(bytes));
  // YAML allows no NUL, and the parser would take it for part of a key or a value.
  if (text.includes("\0")) throw new InputError(name, NOT_TEXT);
  return sourceOf(name, text);
}

/** YAML counts CRLF and CR as line breaks, and the code that finds lines looks only for LF. */
export function sourceOf(name: string, text: string): Source {
  return { name, text: text.replace(/\r\n?/g, "\n") };
}

export function writeText(path: string, text: string): void {
  onFile(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  });
}

export function isFolder(path: string): boolean {
  return path !== STDIN && onFile(path, () => statSync(path).isDirectory());
}

/**
 * The path itself if it is a file, or else the folder's files with such names, which by default are YAML and JSON.
 * Skips dot files and node_modules.
 */
export function filesAt(path: string, depth: "flat" | "deep", names = MANIFEST_FILE): string[] {
  if (!isFolder(path)) return [path];
  return entriesIn(path).flatMap((entry) => {
    if (entry.isDirectory()) return depth === "deep" ? filesAt(join(path, entry.name), depth, names) : [];
    return names.test(entry.name) ? join(path, entry.name) : [];
  });
}

/** In the order of their names, and without dot files and node_modules. */
export function entriesIn(folder: string): Dirent[] {
  return onFile(folder, () => readdirSync(folder, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The nearest folder that has a folder called `name` in it: `start`, or one above. */
export function folderAbove(start: string, name: string): string | undefined {
  for (let folder = resolve(start); ; folder = dirname(folder)) {
    if (existsSync(join(folder, name)) && isFolder(join(folder, name))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

/** A text that differs whenever the file does. */
export function stampOf(file: string): string {
  const { size, ctimeMs } = onFile(file, () => statSync(file));
  return `${file} ${size} ${ctimeMs}`;
}

/** Turns what the system says about a file into an `InputError`. */
export function onFile<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const { code, errno } = error as NodeJS.ErrnoException;
    if (code === "ERR_ENCODING_INVALID_ENCODED_DATA") throw new InputError(path, NOT_TEXT);
    if (code === "EISDIR") throw new InputError(path, "It is a folder, and a file is needed here.");
    if (errno === undefined) throw error;
    throw new InputError(path, sentence(getSystemErrorMap().get(errno)?.[1] ?? String(code)));
  }
}
