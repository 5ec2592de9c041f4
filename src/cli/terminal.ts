import { Writable } from "node:stream";
import { printable, type Colour, type Paint, type SecretData } from "../offline";
import type { Io } from "./io";

const CODES: Record<Colour, number> = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

function isTerminal(stream: NodeJS.WritableStream, env: Io["env"]): boolean {
  return "isTTY" in stream && stream.isTTY === true && env.TERM !== "dumb";
}

export function paintFor(stream: NodeJS.WritableStream, env: Io["env"]): Paint {
  const isWanted = env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : isTerminal(stream, env);
  return isWanted && !env.NO_COLOR ? (colour, text) => `\x1b[${CODES[colour]}m${text}\x1b[0m` : (_, text) => text;
}

const LABELS = { error: "red", warning: "yellow", waiting: "cyan", note: "dim" } as const;

/** Writes a line to standard error, where everything goes except a command's result. */
export function say(io: Io, label: keyof typeof LABELS, message: string): void {
  io.stderr.write(`${paintFor(io.stderr, io.env)(LABELS[label], `${label}:`)} ${printable(message)}\n`);
}

const ERASE_LINE = "\r\x1b[K";
const DEFAULT_COLUMNS = 80;

/** On a terminal, each text replaces the last, and the empty one erases it. Elsewhere nothing is shown. */
export function progressLine({ stderr, env }: Io): (text: string) => void {
  const { columns } = stderr as Partial<NodeJS.WriteStream>;
  let shown = "";
  return (text) => {
    if (!isTerminal(stderr, env) || text === shown) return;
    shown = text;
    // A line that wraps could not be erased.
    stderr.write(ERASE_LINE + printable(text).slice(0, (columns || DEFAULT_COLUMNS) - 1));
  };
}

/** Warnings and errors end up in the same pull request as the plan. Each is written in one piece. */
export function withSecretsMasked(io: Io, data: SecretData): Io {
  const stderr = new Writable({
    write(message: Buffer, _encoding, done) {
      io.stderr.write(data.maskedWithin(message.toString()));
      done();
    },
  });
  return { ...io, stderr: Object.assign(stderr, { isTTY: "isTTY" in io.stderr && io.stderr.isTTY }) };
}

export { counted } from "../offline";
