// Reads YAML that an expression is given. Anyone who can write an XR may have written it, and it may hold a Secret. So
// all work is announced to a meter first, and no message quotes the text.
import { Composer, type CST } from "yaml";
import { positionOf } from "../basics";
import { DATA, TOO_DEEP } from "./dialects";
import { firstErrorOf, isAllowedByGo, nameOfError } from "./errors";
import { PARSE_OPTIONS, Reader, type Meter } from "./reader";
import { tokensOf } from "./tokens";
import type { YamlNode } from "./tree";

class Mistake {
  constructor(
    readonly offset: number,
    readonly cause: string,
  ) {}
}

function refuse(offset: number, cause: string): never {
  throw new Mistake(offset, cause);
}

/** The root of each document in which something is written. What `meter` throws is passed on. */
export function readData(written: string, meter: Meter): YamlNode[] | { readonly mistake: string } {
  // The library counts a byte order mark as indentation, and takes no carriage return by itself for a line break.
  const text = written.replace(/^\ufeff/, "").replace(/\r(?!\n)/g, "\n");
  try {
    return rootsOf(text, meter).filter((root) => root.start < root.end || root.value !== null);
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    const { line, column } = positionOf({ name: "", text }, error.offset);
    return { mistake: `${error.cause} (line ${line}, column ${column})` };
  }
}

function rootsOf(text: string, meter: Meter): YamlNode[] {
  const reader = new Reader(text, DATA, refuse, meter);
  const composer = new Composer(PARSE_OPTIONS);
  keepOnlyFirstError(composer as unknown as ComposerInternals);
  // With no document at all, the library would drop the errors of what stands in its place.
  const documents = composer.compose(meteredTokensOf(text, meter), true, text.length);
  return Array.from(documents, (document) => {
    const error = firstErrorOf(document);
    if (error) refuse(error.pos[0], `this is not YAML: ${nameOfError(error)}`);
    return reader.readDocument(document);
  });
}

/** A private member of the library's composer. No option does this job. */
interface ComposerInternals {
  onError: (source: unknown, code: string, message: string, isWarning?: boolean) => void;
}

/** Each error or warning captures a stack, which takes longer than reading the token that it is about. */
function keepOnlyFirstError(composer: ComposerInternals): void {
  const keep = composer.onError;
  let hasError = false;
  composer.onError = (source, code, message, isWarning) => {
    if (hasError || isWarning || isAllowedByGo(message)) return;
    hasError = true;
    keep(source, code, message);
  };
}

function* meteredTokensOf(text: string, meter: Meter): Generator<CST.Token> {
  const refuseDepth = (offset: number): never => refuse(offset, TOO_DEEP.toLowerCase());
  for (const token of tokensOf(text, refuseDepth, () => meter.token())) {
    if (token.type === "document" || token.type === "doc-end") meter.document();
    yield token;
    if (token.type === "error") return;
  }
}
