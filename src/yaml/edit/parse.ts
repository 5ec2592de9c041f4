import { Composer, isMap, isSeq, Parser, type CST, type Document, type ParsedNode, type YAMLSeq } from "yaml";
import { lexemesOf } from "./lexer";

/** The text is not YAML that can stand for JSON. The message quotes none of it, since it may hold a Secret. */
export class YamlError extends Error {
  constructor(text: string, offset: number, cause: string) {
    const lines = text.slice(0, offset).split("\n");
    super(`Line ${lines.length}, column ${(lines.at(-1) ?? "").length + 1}: ${cause}.`);
  }
}

export const MAX_DEPTH = 200;

/** Every scalar stays text, to be read as the tools read it. The library's check of keys takes quadratic time. */
const OPTIONS = { schema: "failsafe", merge: false, resolveKnownTags: false, uniqueKeys: false } as const;

const BATCH = 32;

/** Gets the first elements of a list ahead of the document, which then lacks them. */
export type Taker = (elements: YAMLSeq.Parsed, list: CST.Token) => void;

/**
 * Gives the text's one document, with its tokens. Tokens take a hundred times the memory of their text, so the elements
 * of the root's first list go to `take` as they are finished.
 */
export function parse(text: string, take: Taker): Document.Parsed<ParsedNode> {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let first: CST.BlockSequence | undefined;
  let isInOrder = true;
  for (const lexeme of lexemesOf(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    const { 0: document, 1: root, 2: list, length } = parser.stack;
    if (length > MAX_DEPTH) throw new YamlError(text, parser.offset, `it nests over ${MAX_DEPTH} deep`);
    if (root?.type === "block-map" && list?.type === "block-seq") first ??= list;
    // An anchor or an alias before the list has to be read before the list is.
    if (!first && /^[&*]/.test(lexeme)) isInOrder = false;
    if (!isInOrder || !first || list !== first || first.items.length < BATCH + 2) continue;
    // The parser may still add a comment to either of the last two.
    const value = { ...first, items: first.items.splice(0, BATCH) };
    take(compose(text, [...tokens, { ...(document as CST.Document), value }]).contents as YAMLSeq.Parsed, first);
  }
  return compose(text, [...tokens, ...parser.end()]);
}

function compose(text: string, tokens: readonly CST.Token[]): Document.Parsed<ParsedNode> {
  const documents = [...new Composer({ ...OPTIONS, keepSourceTokens: true }).compose(tokens, true, text.length)];
  const [error] = documents.flatMap(({ errors }) => errors);
  if (error) {
    throw new YamlError(text, error.pos[0], `this is not YAML (${error.code.toLowerCase().replaceAll("_", " ")})`);
  }
  const [first, second] = documents.filter(({ contents }) => isMap(contents) || isSeq(contents) || contents?.source);
  if (second) throw new YamlError(text, second.range[0], "a second document starts, and a ResourceList is only one");
  return (first ?? documents[0]) as Document.Parsed<ParsedNode>;
}
