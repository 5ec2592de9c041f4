// A dump of a thousand XRs and their resources has hundreds of megabytes. Read whole, its YAML would take gigabytes. So
// a large file is read one object at a time, and each is kept as compact JSON until it is needed.
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../../basics";
import { objectAt, patched, type JsonObject } from "../../json";
import { asObject, documentsOf, readObjects, unwrapLists, withoutText, type Located } from "./documents";
import { bufferOf, decoded, filesAt, MAX_FILE_BYTES, readBytes, sizeOf, type Bytes } from "./files";
import { objectsIn, splitDocuments } from "./lazy-documents";

export const MAX_DUMP_BYTES = 1024 * 1024 * 1024;

/** Up to this size a file is read whole, so that messages can show its lines. */
const SMALL_BYTES = 1024 * 1024;

export interface DumpItem {
  /** At least the object's kind, and its metadata but for `managedFields`. */
  readonly head: JsonObject;
  read(): Located;
}

export const itemOf = (object: Located): DumpItem => ({ head: object.value, read: () => object });

/** The Kubernetes objects in a file, or in the files of a folder. */
export function readDump(path: string, stdin?: Uint8Array): DumpItem[] {
  const files = filesAt(path, "flat");
  const size = files.reduce((sum, file) => sum + sizeOf(file, stdin), 0);
  if (size <= SMALL_BYTES) return readObjects(path, stdin).map(itemOf);
  try {
    return files.flatMap((file) => itemsIn(readBytes(file, stdin, MAX_DUMP_BYTES)));
  } catch (error) {
    // An item may use an anchor from outside itself, and a folder may hold Helm's templates.
    if (!(error instanceof InputError) || size > MAX_FILE_BYTES) throw error;
    return readObjects(path, stdin).map(itemOf);
  }
}

function itemsIn(file: Bytes): DumpItem[] {
  const { name } = file;
  const bytes = getBOMEncoding(file.bytes) ? Buffer.from(decoded(file).text) : bufferOf(file);
  const parts = splitDocuments(bytes).flatMap(splitDocument);
  return parts.flatMap((part) => {
    if (part.length > MAX_FILE_BYTES) throw new InputError(name, "One object in it is over 64 MiB.");
    try {
      return objectsIn({ name, bytes: part }).map((object) => packed(asObject(withoutText(object, name)).value, name));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // With the line breaks that come before the part, the mistake is found at its line in the file.
      const before = "\n".repeat(lineBreaksIn(bytes.subarray(0, part.byteOffset - bytes.byteOffset)));
      documentsOf({ name, text: before + decoded({ name, bytes: part }).text })
        .flatMap(unwrapLists)
        .forEach(asObject);
      throw error;
    }
  });
}

function lineBreaksIn(bytes: Buffer): number {
  let count = 0;
  for (let at = bytes.indexOf("\n"); at >= 0; at = bytes.indexOf("\n", at + 1)) count++;
  return count;
}

function packed(object: JsonObject, fileName: string): DumpItem {
  const json = Buffer.from(JSON.stringify(object));
  const metadata = patched(objectAt(object, "metadata"), { managedFields: null });
  // A text that the parser cut out of the file would keep the rest alive, and a copy does not.
  const head = JSON.parse(JSON.stringify({ apiVersion: object.apiVersion, kind: object.kind, metadata })) as JsonObject;
  return unpacking(head, json, fileName);
}

const unpacking = (head: JsonObject, json: Buffer, fileName: string): DumpItem => ({
  head,
  read: () => withoutText(JSON.parse(json.toString()) as JsonObject, fileName),
});

function splitDocument(document: Buffer): Buffer[] {
  const beforeJson = /^(---)?\s*(?=\{\s*")/.exec(document.toString("latin1", 0, 100))?.[0];
  return beforeJson === undefined ? splitYamlList(document) : splitJson(document.subarray(beforeJson.length));
}

/** Each item of a `kind: List` in block style, as a list of one. Any other document stays whole. */
function splitYamlList(document: Buffer): Buffer[] {
  const ends = document.toString("latin1", 0, 500) + document.toString("latin1", Math.max(0, document.length - 500));
  const start = /^items:\r?\n( *)- /m.exec(document.toString("latin1", 0, 500));
  if (!start || !/^kind: "?\w*List"?\r?$/m.test(ends)) return [document];
  const marker = `\n${start[1]}- `;
  const items: Buffer[] = [];
  let from = document.indexOf(marker, start.index) + 1;
  for (let next = document.indexOf(marker, from); next >= 0; next = document.indexOf(marker, from)) {
    items.push(document.subarray(from, next + 1));
    from = next + 1;
  }
  const last = document.subarray(from);
  const afterItems = last.toString("latin1").search(/\n[^\s#-]/);
  return [...items, afterItems < 0 ? last : last.subarray(0, afterItems + 1)];
}

const [QUOTE, BACKSLASH, OPEN_MAP, CLOSE_MAP, OPEN_LIST, CLOSE_LIST] = Buffer.from('"\\{}[]');
const WHITE_SPACE = Buffer.from(" \t\r\n");

/** Each item of a `kind: List`, or each object of a stream. Anything else stays whole. */
function splitJson(json: Buffer): Buffer[] {
  const parts: Buffer[] = [];
  const opened: number[] = [];
  let items: Buffer[] | undefined;
  let isInItems = false;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at];
    // Anything else between the objects would be lost.
    if (opened.length === 0 && byte !== OPEN_MAP && !WHITE_SPACE.includes(byte as number)) return [json];
    if (byte === QUOTE) {
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
    } else if (byte === OPEN_MAP || byte === OPEN_LIST) {
      if (opened.length === 1) {
        isInItems = byte === OPEN_LIST && /"items"\s*:\s*$/.test(json.toString("latin1", Math.max(0, at - 20), at));
        if (isInItems) items = [];
      }
      opened.push(at);
    } else if (byte === CLOSE_MAP || byte === CLOSE_LIST) {
      const start = opened.pop();
      if (opened.length === 2 && isInItems) items?.push(json.subarray(start, at + 1));
      if (opened.length > 0) continue;
      for (const part of items ?? [json.subarray(start, at + 1)]) parts.push(part);
      items = undefined;
    }
  }
  // A dump that was cut short must not pass for a smaller one.
  return opened.length > 0 ? [json] : parts;
}
