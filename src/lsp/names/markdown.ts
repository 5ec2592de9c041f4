import { fenceFor } from "../../offline";

/** What would start a link, an image, a tag, a heading or emphasis. An underscore inside a word starts nothing. */
const MARKUP = /[\\`*[\]<>#~]|&(?=\w+;)|(?<![a-z\d])_|_(?![a-z\d])/gi;

/** Shows a schema's description, or other text of the user's, as it is written. Only its `code` is taken for markup. */
export function asMarkdown(text: string): string {
  const escaped = (part: string, at: number): string => (at % 2 === 1 ? part : part.replace(MARKUP, "\\$&"));
  return text
    .split(/(?<!`)(`[^`\n]+`)(?!`)/)
    .map(escaped)
    .join("");
}

export function codeBlock(code: string): string {
  const fence = fenceFor(code);
  return `${fence}cel\n${code}\n${fence}`;
}

export const paragraphs = (...texts: (string | undefined | false)[]): string => texts.filter(Boolean).join("\n\n");
