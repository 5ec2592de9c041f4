/** A file cannot be used. The message is one line, with the place and the cause; `run` prints it and exits with 1. */
export class InputError extends Error {
  constructor(
    /** A file's name, with `:line:column` where they are known. */
    readonly place: string,
    readonly reason: string,
  ) {
    super(`${place}: ${reason}`);
  }
}
