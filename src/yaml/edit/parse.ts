import { Composer, isMap, isSeq, Parser, type CST, type Document, type ParsedNode, type YAMLSeq } from "yaml";
import { positionOf } from "../../basics";
import { MAX_DEPTH } from "../dialects";
import { firstErrorOf, nameOfError } from "../errors";
import { lexemesOf } from "../lexer";
import { PARSE_OPTIONS } from "../reader";

/** The text is not YAML that can stand for JSON. The message quotes none of it, since it may hold a Secret. */
export class YamlError extends Error {
  constructor(text: string, offset: number, cause: string) {
    const { line, column } = positionOf({ name: "", text }, offset);
    super(`Line ${line}, column ${column}: ${cause}.`);
  }
}

const BATCH_SIZE = 32;
/** The parser may still add a comment to either of the last two elements of a list. */
const UNFINISHED_ELEMENTS = 2;

/** Is given some elements of a list, which the document will then lack, and the token of that list. */
type BatchHandler = (elements: YAMLSeq.Parsed, list: CST.Token) => void;

/**
 * Parses the text's one document, with its tokens. Tokens take a hundred times the memory of their text, so the
 * elements of the root's first list go to `onBatch` as they are finished, and their tokens are dropped.
 *
 * The library has no way to ask for that. This takes the elements out of the list on the parser's stack while the
 * parser is still building it, which is one reason why the library's version is pinned.
 */
export function parseInBatches(text: string, onBatch: BatchHandler): Document.Parsed<ParsedNode> {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  let firstList: CST.BlockSequence | undefined;
  let canBatch = true;
  for (const lexeme of lexemesOf(text)) {
    for (const token of parser.next(lexeme)) tokens.push(token);
    const { 0: document, 1: root, 2: list, length: depth } = parser.stack;
    if (depth > MAX_DEPTH) throw new YamlError(text, parser.offset, `it nests over ${MAX_DEPTH} deep`);
    if (root?.type === "block-map" && list?.type === "block-seq") firstList ??= list;
    // Anchors and aliases must be read in their order, so the list cannot be read ahead of one that comes before it.
    if (!firstList && /^[&*]/.test(lexeme)) canBatch = false;
    if (!canBatch || !firstList || list !== firstList) continue;
    if (firstList.items.length < BATCH_SIZE + UNFINISHED_ELEMENTS) continue;
    const batch = { ...firstList, items: firstList.items.splice(0, BATCH_SIZE) };
    const { contents } = compose(text, [...tokens, { ...(document as CST.Document), value: batch }]);
    onBatch(contents as YAMLSeq.Parsed, firstList);
  }
  return compose(text, [...tokens, ...parser.end()]);
}

function compose(text: string, tokens: readonly CST.Token[]): Document.Parsed<ParsedNode> {
  const documents = [...new Composer({ ...PARSE_OPTIONS, keepSourceTokens: true }).compose(tokens, true, text.length)];
  const [error] = documents.flatMap((document) => firstErrorOf(document) ?? []);
  if (error) throw new YamlError(text, error.pos[0], `this is not YAML (${nameOfError(error)})`);
  const [first, second] = documents.filter(({ contents }) => isMap(contents) || isSeq(contents) || contents?.source);
  if (second) throw new YamlError(text, second.range[0], "a second document starts, and a ResourceList is only one");
  return (first ?? documents[0]) as Document.Parsed<ParsedNode>;
}
