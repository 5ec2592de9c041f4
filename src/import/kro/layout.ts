// Carries the author's text over: whole blocks where they stay as they are, and comments where they do not.
import { InputError, lineStart, type Span } from "../../basics";
import { isJsonList, isJsonObject, jsonEquals, type Json, type JsonObject, type Path } from "../../json";
import { documentsOf, type Located } from "../../offline";
import { readTree, rewrite, writeDocument, YamlError } from "../../yaml";

const isComment = (line: string): boolean => /^\s*#/.test(line);
const isBlank = (line: string): boolean => line.trim() === "";
const indentationOf = (line: string): number => line.search(/[^ ]|$/);
const keyOf = (field: Located<Json>): Span => field.span({ path: [], inKey: true });

export function indented(text: string, spaces: number): string {
  return text
    .split("\n")
    .map((line) => line && " ".repeat(spaces) + line)
    .join("\n");
}

/** The comment lines right above a place, if nothing but a dash comes before it on its line. */
function commentsAbove({ source: { text }, start }: Span): string[] {
  const comments: string[] = [];
  let at = lineStart(text, start);
  if (/[^ -]/.test(text.slice(at, start))) return [];
  while (at > 0) {
    const above = lineStart(text, at - 1);
    const line = text.slice(above, at);
    if (isComment(line)) comments.unshift(line.trim());
    else if (!isBlank(line)) break;
    at = above;
  }
  return comments;
}

/** The comment at the end of a field's line. */
function commentBeside(field: Located<Json>): string | undefined {
  const { source, end } = field.span();
  return /^["']?:?[ \t]+(#.*?)\s*$/.exec(source.text.slice(end, end + 1000).split("\n", 1)[0] ?? "")?.[1];
}

/** The comments above a document's first key, such as a licence. */
export function headOf(document: Located): string {
  const [first = ""] = Object.keys(document.value);
  const key = keyOf(document.at(first));
  const before = key.source.text.slice(0, key.start).split(/\r?\n/);
  // A file's first comments may come before its first `---`.
  const startsFile = before.every((line) => isBlank(line) || isComment(line) || line === "---");
  return (startsFile ? before.filter(isComment) : commentsAbove(key))
    .filter((line) => !line.includes("yaml-language-server"))
    .map((line) => `${line}\n`)
    .join("");
}

export interface Origin {
  /** In the new document. */
  readonly path: Path;
  readonly from: Located<Json>;
}

/** Writes a document in which each of these fields has the comments of the one that it comes from. */
export function withComments(value: JsonObject, origins: readonly Origin[]): string {
  const text = writeDocument(value);
  const [document] = documentsOf({ name: "", text }) as [Located];
  const byLine = new Map<number, string[]>();
  for (const { path, from } of origins) {
    if (from.value === null) continue;
    const comments = [...commentsAbove(keyOf(from)), commentBeside(from) ?? []].flat();
    if (comments.length > 0) byLine.set(lineStart(text, keyOf(document.at(...path)).start), comments);
  }
  return text.replace(/^ *(?=.)/gm, (spaces, at: number) => {
    const comments = byLine.get(at) ?? [];
    return comments.map((comment) => `${spaces}${comment}\n`).join("") + spaces;
  });
}

/** A field's own lines and the comments above them, moved to the left margin. */
function blockOf(field: Located<Json>): string {
  const key = keyOf(field);
  const { text } = key.source;
  const [first = "", ...following] = text.slice(lineStart(text, key.start)).split(/\r?\n/);
  const margin = indentationOf(first);
  const isInside = (line: string): boolean =>
    indentationOf(line) > margin || (indentationOf(line) === margin && /^ *-(\s|$)/.test(line));
  const end = following.findIndex((line) => !isBlank(line) && !isComment(line) && !isInside(line));
  const lines = end < 0 ? following : following.slice(0, end);
  // Comments that are not inside the block belong to the next key, if there is one.
  const isLast = end < 0 || following[end]?.startsWith("---");
  const last = lines.findLastIndex((line) => !isBlank(line) && (isLast || isInside(line)));
  const own = [first, ...lines.slice(0, last + 1)].map((line) => line.slice(Math.min(margin, indentationOf(line))));
  return [...commentsAbove(key), ...own].map((line) => `${line}\n`).join("");
}

function readsAs(text: string, value: Json): boolean {
  try {
    return jsonEquals(documentsOf({ name: "", text })[0]?.value, value);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** A change to a graph: the value to set at a path. */
export interface Edit {
  readonly path: Path;
  readonly value: Json;
}

function edited(value: Json, { path: [step, ...rest], value: wanted }: Edit): Json {
  if (step === undefined) return wanted;
  const inner = (part: Json | undefined): Json => edited(part ?? {}, { path: rest, value: wanted });
  if (isJsonList(value)) return value.map((item, index) => (index === step ? inner(item) : item));
  const map = isJsonObject(value) ? value : {};
  return { ...map, [step]: inner(map[step]) };
}

export interface Carried {
  readonly text: string;
  readonly hasLostComments: boolean;
}

/**
 * Writes a field as a document of its own, with these edits made. Its text is kept, unless that means something else
 * out of its place: as part of a `{...}`, or with an alias of an anchor elsewhere.
 */
export function carried(field: Located<Json>, edits: readonly Edit[]): Carried {
  const name = String(field.path.at(-1));
  const own = edits.filter(({ path }) => path[0] === name);
  const value = field.value === null ? {} : { [name]: field.value };
  const wanted = own.reduce(edited, value) as JsonObject;
  if (field.value === null) return { text: writeDocument(wanted), hasLostComments: false };
  const block = blockOf(field);
  const text = readsAs(block, value) ? editedInPlace(block, own) : undefined;
  if (text !== undefined && readsAs(text, wanted)) return { text, hasLostComments: false };
  return { text: writeDocument(wanted), hasLostComments: /(^|\s)# /.test(block) };
}

/** This reads as kustomize would, which gives other values than Kubernetes for some texts, and refuses a few. */
function editedInPlace(block: string, edits: readonly Edit[]): string | undefined {
  try {
    const tree = readTree(block);
    return rewrite(tree, edits.reduce(edited, tree.root.value) as JsonObject);
  } catch (error) {
    if (error instanceof YamlError) return undefined;
    throw error;
  }
}
