import { setFlagsFromString } from "node:v8";
import { createLog, StartError, startServer } from "../../server";
import type { ServeFlagValues } from "../flags/serve";
import { serveOptions } from "../flags/serve-options";
import type { Io } from "../io";

const STOP_SIGNALS = ["SIGTERM", "SIGINT"] as const;

/** Serves until a signal says to stop. */
export async function serve(flags: ServeFlagValues, io: Io): Promise<number> {
  const options = serveOptions(flags);
  // Left alone, V8 lets the heap grow to four times what is live before it collects. Here little stays live.
  setFlagsFromString("--heap-growing-percent=110");
  const log = createLog(io.stderr, options.debug);
  let stop!: (signal: NodeJS.Signals) => void;
  const stopped = new Promise<NodeJS.Signals>((resolve) => (stop = resolve));
  // These go in before the port opens, since a container's first process ignores a signal that has no handler.
  // Each works once, so a second Ctrl-C does not wait for the drain.
  for (const signal of STOP_SIGNALS) process.once(signal, stop);
  try {
    const server = await startServer(options, log);
    log.info({ signal: await stopped }, "Draining");
    await server.drain();
    return 0;
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    log.error(error.message);
    return 1;
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, stop);
  }
}
