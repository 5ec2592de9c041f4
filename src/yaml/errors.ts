// Which of the library's errors count, and how to name one without its message, which may quote a Secret.
import type { Document, YAMLError } from "yaml";

export function firstErrorOf({ errors }: Document.Parsed): YAMLError | undefined {
  return errors.find(({ message }) => !isAllowedByGo(message));
}

/** Go needs no space before a comment that follows a quote or a bracket, and the library reads on past it. */
export function isAllowedByGo(errorMessage: string): boolean {
  return errorMessage.startsWith("Comments must be separated");
}

/** Such as "unexpected token". */
export function nameOfError({ code }: YAMLError): string {
  return code.toLowerCase().replaceAll("_", " ");
}
