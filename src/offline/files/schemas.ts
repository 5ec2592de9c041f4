import { basename } from "node:path";
import { gunzipSync } from "node:zlib";
import { InputError } from "../../basics";
import type { JsonObject } from "../../json";
import { isSchemaDocument } from "../../schema";
import { bufferOf, filesAt, isFolder, readBytes, readInto, type Bytes } from "./files";
import { HelmTemplateError } from "./helm";
import { lazyDocumentsIn } from "./lazy-documents";

/** Crossplane's own limit on a package's YAML. */
export const MAX_PACKAGE_BYTES = 200 * 1024 * 1024;

/** The largest CRD of the AWS provider has 1.7 MB. */
const ONE_CRD_BYTES = 2 * 1024 * 1024;
/** Fresh memory for each of a provider's files would cost more than all the rest. The few that are needed are read twice. */
let sharedBuffer: Buffer | undefined;

/** A file in Crossplane's cache has no extension but `.gz`. That leaves out archives such as `crds.tar.gz`. */
const CACHE_FILE = /^[^.]+\.gz$/i;
export const SCHEMA_FILE = new RegExp(String.raw`\.(ya?ml|json)(\.gz)?$|${CACHE_FILE.source}`, "i");

/**
 * Reads a file or a folder of OpenAPI documents, CRDs and XRDs. Other documents may lie among them, as they do in a
 * provider's package, but there must be at least one. Throws `InputError`, and so may reading a CRD's fields later.
 */
export function readSchemaDocuments(path: string, stdin?: Uint8Array): JsonObject[] {
  const documents = documentsAt(path, stdin).filter(isSchemaDocument);
  if (documents.length === 0) throw new InputError(path, "It holds no OpenAPI v3 document, CRD or XRD.");
  return documents;
}

/** The documents of a file or a folder, gzipped or not, with each CRD left unparsed until it is needed. */
export function documentsAt(path: string, stdin?: Uint8Array): JsonObject[] {
  return isFolder(path) ? documentsAmong(schemaFilesIn(path)) : lazyDocumentsIn(unzipped(readBytes(path, stdin)));
}

export function schemaFilesIn(folder: string): string[] {
  return filesAt(folder, "deep", SCHEMA_FILE);
}

/** These files were found in a folder. So Helm's templates, and gzipped files that are no packages, may be among them. */
export function documentsAmong(files: readonly string[]): JsonObject[] {
  sharedBuffer ??= Buffer.allocUnsafe(ONE_CRD_BYTES);
  const buffer = sharedBuffer;
  const documentsIn = (file: string): JsonObject[] => {
    const read = (): Bytes => unzipped(readBytes(file));
    const borrowed = readInto(buffer, file);
    if (borrowed && !isGzip(borrowed.bytes)) return lazyDocumentsIn(borrowed, read);
    const content = read();
    return CACHE_FILE.test(basename(file)) && !mayHoldSchema(content) ? [] : lazyDocumentsIn(content);
  };
  return files.flatMap((file) => {
    try {
      return documentsIn(file);
    } catch (error) {
      if (error instanceof HelmTemplateError) return [];
      throw error;
    }
  });
}

function mayHoldSchema(file: Bytes): boolean {
  return ["ResourceDefinition", "openapi"].some((word) => bufferOf(file).includes(word));
}

export function isGzip(bytes: Uint8Array): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

function unzipped({ name, bytes }: Bytes): Bytes {
  if (!isGzip(bytes)) return { name, bytes };
  try {
    return { name, bytes: gunzipSync(bytes, { maxOutputLength: MAX_PACKAGE_BYTES }) };
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const isTooLarge = code === "ERR_BUFFER_TOO_LARGE";
    throw new InputError(name, isTooLarge ? "It unzips to over 200 MiB." : `It cannot be unzipped: ${message}.`);
  }
}
