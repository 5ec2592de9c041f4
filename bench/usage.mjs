// What a process has used, read from /proc. Linux only.
import { readFileSync } from "node:fs";

/** Linux counts a process's CPU time in hundredths of a second. */
const TICK_MS = 10;
/** Where the times are among the fields that follow the program's name in /proc/PID/stat. */
const USER_TIME = 11;
const SYSTEM_TIME = 12;

/** The CPU time of all its threads. */
export function cpuMs(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[USER_TIME]) + Number(fields[SYSTEM_TIME])) * TICK_MS;
}

/** The field `VmHWM` is the peak, and `VmRSS` the present size. */
export function memoryMiB(pid, field) {
  return new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;
}
