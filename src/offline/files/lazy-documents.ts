// A provider has up to 100 MB of CRDs, and a graph needs a few. So a CRD in the layout that Kubernetes' tools write is
// known by its first lines, and parsed only when more of it is read. Anything in another layout is parsed at once.
import { InputError } from "../../basics";
import { textAt, valueAt, type Json, type JsonObject } from "../../json";
import { MAX_DEPTH, readDocuments, type YamlNode } from "../../yaml";
import { documentsOf, Located, objectsAmong } from "./documents";
import { bufferOf, decoded, type Bytes } from "./files";

const CRD_API_VERSION = "apiextensions.k8s.io/v1";
const CRD_KIND = "CustomResourceDefinition";

/**
 * The objects in a file, with those of its lists. With `readAgain`, the caller may overwrite the bytes afterwards.
 * Throws `InputError`, and so may reading a CRD's fields later.
 */
export function lazyDocumentsIn(file: Bytes, readAgain?: () => Bytes): JsonObject[] {
  const { name } = file;
  const lazyOrParsed = (part: Buffer, position: number): JsonObject[] => {
    const head = headOfCrd(part);
    if (!head) return objectsIn({ name, bytes: part });
    const parse = (): JsonObject[] => {
      const whole = readAgain?.() ?? file;
      const bytes = readAgain ? partsOf(whole)[position] : part;
      return byParts(whole, () => (bytes ? objectsIn({ name, bytes }) : []));
    };
    return [lazyCrd(head, parse)];
  };
  return byParts(file, () => partsOf(file).flatMap(lazyOrParsed));
}

/** A part may use an anchor or a directive from outside itself. And only the whole file gives a mistake's line. */
function byParts(whole: Bytes, parseParts: () => JsonObject[]): JsonObject[] {
  try {
    return parseParts();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return objectsIn(whole);
  }
}

function partsOf(file: Bytes): Buffer[] {
  return splitDocuments(bufferOf(file)).flatMap(splitList);
}

export function objectsIn(file: Bytes): JsonObject[] {
  const source = decoded(file);
  const json = parsedJson(source.text);
  const root = (): YamlNode => readDocuments(source)[0] as YamlNode;
  const documents = json === undefined ? documentsOf(source) : [new Located(json, source, root)];
  return objectsAmong(documents).map(({ value }) => value);
}

/** JSON is YAML too, but `JSON.parse` is much faster. What is wrong is left to the YAML reader, which says where. */
function parsedJson(text: string): Json | undefined {
  try {
    const value = JSON.parse(text) as Json;
    return nestsWithin(value, MAX_DEPTH) ? value : undefined;
  } catch {
    return undefined;
  }
}

function nestsWithin(value: Json, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((child) => nestsWithin(child, depth - 1));
}

/** YAML lets no value have a line that starts with `---` and a space or a line break. */
export function splitDocuments(file: Buffer): Buffer[] {
  const parts: Buffer[] = [];
  let start = 0;
  // The search is for the dashes, since they are much rarer than line breaks.
  for (let at = file.indexOf("---", 1); at >= 0; at = file.indexOf("---", at + 3)) {
    if (!/^\n---\s/.test(file.toString("latin1", at - 1, at + 4))) continue;
    parts.push(file.subarray(start, at));
    start = at;
  }
  return [...parts, file.subarray(start)];
}

/** Makes a document of each item in what `kubectl get crds -o yaml` prints. Latin-1 leaves every byte as it is. */
function splitList(document: Buffer): Buffer[] {
  if (!/^(\xef\xbb\xbf)?(---\r?\n)?apiVersion: v1\r?\nitems:\r?\n- /.test(document.toString("latin1", 0, 40))) {
    return [document];
  }
  const entries = document.toString("latin1").split(/\n(?=[^\s#])/);
  if (!entries.some((entry) => entry.trimEnd() === "kind: List")) return [document];
  return entries
    .filter((entry) => /^-\s/.test(entry))
    .map((item) => Buffer.from(`${item.slice(2).replaceAll("\n  ", "\n")}\n`, "latin1"));
}

interface CrdHead {
  readonly group: string;
  readonly kind: string;
}

/** What the lines before a CRD's `versions` say. Undefined for any other document, and for any other layout. */
function headOfCrd(document: Buffer): CrdHead | undefined {
  const head = document.toString("utf8", 0, Math.max(0, document.indexOf("\n  versions:"))).replaceAll("\r\n", "\n");
  // A Helm template is to be found out at once, so that it can be skipped.
  if (head.includes("{{")) return undefined;
  const valueIn = (lines: string, key: string): string | undefined =>
    new RegExp(`^\ufeff?${key}: (["']?)([\\w./-]+)\\1$`, "m").exec(lines)?.[2];
  if (valueIn(head, "apiVersion") !== CRD_API_VERSION || valueIn(head, "kind") !== CRD_KIND) return undefined;
  const spec = /^spec:\n((?: .*\n?)*)/m.exec(head)?.[1] ?? "";
  const names = /^ {2}names:\n((?: {4}.*\n?)*)/m.exec(spec)?.[1] ?? "";
  const group = valueIn(spec, "  group");
  const kind = valueIn(names, "    kind");
  return group && kind ? { group, kind } : undefined;
}

/** It has the fields of a CRD that describe its kind. Reading one that the head does not give parses the CRD. */
function lazyCrd({ group, kind }: CrdHead, parse: () => JsonObject[]): JsonObject {
  const isThis = (object: JsonObject): boolean =>
    textAt(object, "spec", "group") === group && textAt(object, "spec", "names", "kind") === kind;
  let crd: JsonObject | undefined;
  const parsed = (...path: string[]): Json => valueAt((crd ??= parse().findLast(isThis)), ...path) ?? null;
  return {
    apiVersion: CRD_API_VERSION,
    kind: CRD_KIND,
    get metadata() {
      return parsed("metadata");
    },
    spec: {
      group,
      names: {
        kind,
        get plural() {
          return parsed("spec", "names", "plural");
        },
      },
      get scope() {
        return parsed("spec", "scope");
      },
      get versions() {
        return parsed("spec", "versions");
      },
    },
  };
}
