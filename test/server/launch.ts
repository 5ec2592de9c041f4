import { PassThrough, Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { run } from "#cli";

/** Free ports on loopback, unless a test says otherwise. */
const LOOPBACK = { RESOURCEGRAPH_ADDRESS: "127.0.0.1:0", RESOURCEGRAPH_METRICS_ADDRESS: "127.0.0.1:0" };

/** Runs the command in this process, and collects what it prints. */
export function launch(argv: string[], env: Record<string, string> = {}) {
  const printed = { stdout: "", stderr: "" };
  const sink = (name: keyof typeof printed) => new PassThrough().on("data", (chunk) => (printed[name] += chunk));
  const io = { stdin: Readable.from([]), stdout: sink("stdout"), stderr: sink("stderr"), env: { ...LOOPBACK, ...env } };
  return { printed, exitCode: run(argv, io) };
}

/** Starts a server. A signal reaches every server in the process, so run one at a time. */
export async function startServer(argv: string[], env: Record<string, string> = {}) {
  const { printed, exitCode } = launch(argv, env);
  const logs = () => printed.stderr.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
  const logged = async (fields: Record<string, unknown>) => {
    for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(5)) {
      const line = logs().find((line) => Object.entries(fields).every(([key, value]) => line[key] === value));
      if (line) return line;
    }
    throw new Error(`No log line has ${JSON.stringify(fields)}:\n${printed.stderr}`);
  };
  const { address, metricsAddress } = await logged({ msg: "Serving" });
  return {
    address: address as string,
    metricsAddress: metricsAddress as string | undefined,
    logs,
    logged,
    stop() {
      process.emit("SIGTERM", "SIGTERM");
      return exitCode;
    },
  };
}

export type TestServer = Awaited<ReturnType<typeof startServer>>;
