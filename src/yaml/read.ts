import { Composer, type YAMLError } from "yaml";
import { InputError, spanText, type Source } from "../basics";
import type { JsonObject } from "../json";
import { KUBERNETES, KYAML, TOO_DEEP, type Dialect } from "./dialects";
import { parseInBatches, YamlError } from "./edit/parse";
import { writeDocument } from "./edit/write";
import { firstErrorOf } from "./errors";
import { unclosedBefore } from "./mistakes";
import { PARSE_OPTIONS, Reader } from "./reader";
import { tokensOf } from "./tokens";
import type { YamlNode, Tree } from "./tree";

/** Reads the root of each document as that program would, or throws `InputError`. JSON is YAML too. */
export function readDocuments(source: Source, as: "kubernetes" | "kustomize" = "kubernetes"): YamlNode[] {
  return rootsIn(source, as === "kubernetes" ? KUBERNETES : KYAML, PARSE_OPTIONS);
}

/** Reads as Kubernetes would, with offsets that are exact enough for an edit. That takes more memory. */
export function readForEditing(source: Source): YamlNode[] {
  return rootsIn(source, KUBERNETES, { ...PARSE_OPTIONS, keepSourceTokens: true });
}

function rootsIn(source: Source, dialect: Dialect, options: ConstructorParameters<typeof Composer>[0]): YamlNode[] {
  const refuse = (start: number, cause: string): never => {
    throw new InputError(spanText({ source, start }), cause);
  };
  const reader = new Reader(source.text, dialect, refuse);
  const tokens = tokensOf(source.text, (offset) => refuse(offset, `${TOO_DEEP}.`));
  return Array.from(new Composer(options).compose(tokens), (document) => {
    const error = firstErrorOf(document);
    if (!error) return reader.readDocument(document);
    const unclosed = unclosedBefore(source.text, error.pos[0]);
    if (unclosed !== undefined) refuse(unclosed, `The ${source.text[unclosed]} that opens here is not closed.`);
    return refuse(error.pos[0], `${causeOf(error, source.text)}.`);
  });
}

const CAUSES: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "A tab indents this line, and YAML allows only spaces",
  BLOCK_AS_IMPLICIT_KEY: 'A value that holds ": " needs quotes around it; or else a line here is wrongly indented',
  MULTILINE_IMPLICIT_KEY:
    'This is not valid YAML: a line here is not "key: value", with an ordinary space after the colon',
};

function causeOf({ code, message, pos: [start] }: YAMLError, text: string): string {
  if (code === "UNEXPECTED_TOKEN" && text.startsWith("${", start - 1)) {
    return "Inside [...] or {...}, an expression needs quotes around it";
  }
  return CAUSES[code] ?? `This is not valid YAML: ${message.split("\n")[0]}`;
}

/** Reads one document as kustomize and kpt would, so that `rewrite` can edit it. Throws `YamlError`. */
export function readTree(text: string): Tree {
  const reader = new Reader(text, KYAML, (offset, cause) => {
    throw new YamlError(text, offset, cause);
  });
  const root = reader.readDocument(parseInBatches(text, (elements, list) => reader.readBatch(elements, list)));
  const tree = { text, root };
  // JSON is rewritten in block style, or kpt would write the files as JSON. Other YAML in flow style stays as it is,
  // since it may have comments and anchors.
  const needsBlockStyle = root.kind === "map" && root.flow && isJson(text);
  return needsBlockStyle ? readTree(writeDocument(root.value as JsonObject, tree)) : tree;
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
