import { CST, Parser } from "yaml";
import { MAX_DEPTH } from "./dialects";
import { lexemesOf } from "./lexer";

/** Besides maps and lists, the parser's stack holds their document and the scalar that it is reading. */
const MAX_PARSER_DEPTH = MAX_DEPTH + 3;

/**
 * JSON objects may follow each other with no `---`, as `jq` prints them. Each is then a document.
 *
 * A text that nests too deep is refused here. The composer would recurse until the stack is full, and V8 aborts the
 * process if a regular expression is compiled at that moment.
 */
export function* tokensOf(
  text: string,
  refuseDepth: (offset: number) => never,
  beforeLexeme?: () => void,
): Generator<CST.Token> {
  const parser = new Parser();
  const mayBeJson = /^\s*\{\s*["}]/.test(text);
  for (const lexeme of lexemesOf(text)) {
    beforeLexeme?.();
    if (parser.stack.length > MAX_PARSER_DEPTH) refuseDepth(parser.offset);
    if (mayBeJson && lexeme === "{" && hasClosedRoot(parser)) {
      yield* parser.end();
      yield* parser.next(CST.DOCUMENT);
    }
    yield* parser.next(lexeme);
  }
  yield* parser.end();
}

/** After a root has closed, one line break takes it off the parser's stack, and the next takes its document. */
function hasClosedRoot({ stack: [document, open] }: Parser): boolean {
  if (document?.type !== "document") return true;
  const root = open ?? document.value;
  return root?.type === "flow-collection" && root.end.length > 0;
}
