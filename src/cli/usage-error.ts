/** The command was called wrongly. `run` prints the message and exits with 2. */
export class UsageError extends Error {}
