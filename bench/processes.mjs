// Starting servers, and reading what a process has used. Linux only.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { connect } from "./support.mjs";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const FLAGS = ["--insecure", "--address", "127.0.0.1:0", "--metrics-address", "127.0.0.1:0", "--schema-ttl", "5m"];

export const startOurs = (...nodeFlags) => start("ours", [...nodeFlags, pathOf("../dist/cli/main.js"), ...FLAGS]);
export const startBare = () => start("bare grpc-js", [pathOf("bare-server.js")]);

/** Both servers log their address as JSON once they listen. */
async function start(name, args) {
  const child = spawn(process.execPath, args, { stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  const kill = () => child.kill();
  process.once("exit", kill);
  const [line] = await Promise.race([once(createInterface(child.stderr), "line"), exited]);
  if (!String(line).includes('"address"')) throw new Error(`${name} did not start (${line}). Run npm run build first.`);
  const client = connect(JSON.parse(line).address);
  const stop = () => {
    client.close();
    process.off("exit", kill);
    kill();
    return exited;
  };
  return { name, pid: child.pid, client, stop };
}

/** Of all its threads. Linux counts in hundredths of a second. */
export function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

/** `VmHWM` is the peak, and `VmRSS` the present size. */
export function memoryMiB(pid, field) {
  return new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;
}
