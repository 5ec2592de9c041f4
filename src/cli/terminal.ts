import { printable, type Colour, type Paint } from "../offline";
import type { Io } from "./io";

const CODES: Record<Colour, number> = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };

export function paintFor(stream: NodeJS.WritableStream, env: Io["env"]): Paint {
  const isTerminal = "isTTY" in stream && stream.isTTY === true && env.TERM !== "dumb";
  const isWanted = env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : isTerminal;
  return isWanted && !env.NO_COLOR ? (colour, text) => `\x1b[${CODES[colour]}m${text}\x1b[0m` : (_, text) => text;
}

const LABELS = { error: "red", warning: "yellow", waiting: "cyan", note: "dim" } as const;

/** Writes a line to standard error, where everything goes except a command's result. */
export function say(io: Io, label: keyof typeof LABELS, message: string): void {
  io.stderr.write(`${paintFor(io.stderr, io.env)(LABELS[label], `${label}:`)} ${printable(message)}\n`);
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
