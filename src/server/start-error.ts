/** The server cannot start, for a reason that its operator can fix. */
export class StartError extends Error {
  constructor(what: string, cause: unknown) {
    super(`${what}: ${(cause as Error).message}`, { cause });
  }
}
