/** The bytes are not a RunFunctionRequest. The text names a place and a cause, and never quotes the data. */
export class MalformedMessage extends Error {
  override readonly name = "MalformedMessage";

  constructor(cause: string, offset: number) {
    super(`The request is malformed at byte ${offset}: ${cause}.`);
  }
}
