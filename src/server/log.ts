import { LRUCache } from "lru-cache";
import { pino, stdTimeFunctions, type DestinationStream, type Logger } from "pino";
import type { Summary } from "../crossplane";

/** A problem that lasts is logged again this often, so that it shows in any hour's logs. */
const REMIND_AFTER_MS = 30 * 60_000;
const MAX_REMEMBERED_CHARACTERS = 2_000_000;

export function createLog(destination: DestinationStream, debug: boolean): Logger {
  return pino(
    {
      level: debug ? "debug" : "info",
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
    },
    destination,
  );
}

/**
 * Logs the outcome of each call. Crossplane reconciles every XR again and again, so above the debug level a call is
 * logged only if it has a problem that was not logged recently.
 */
export function createCallLog(log: Logger): (summary: Summary, milliseconds: number) => void {
  const logged = new LRUCache<string, true>({
    maxSize: MAX_REMEMBERED_CHARACTERS,
    sizeCalculation: (_, key) => key.length,
    ttl: REMIND_AFTER_MS,
  });
  return (summary, milliseconds) => {
    const { composite: xr, tag, planCache, final, held, waiting, fatal, crash } = summary;
    log.debug({ xr, tag, planCache, final, held, waiting, fatal, milliseconds }, "Answered a call");
    if (crash) log.error({ xr, tag, ...describeCrash(crash) }, "Internal error");
    if (crash || !final || (fatal === undefined && waiting === 0)) return;

    // The problem is part of the key, because two steps of one pipeline may use this function and have different ones.
    const key = JSON.stringify([xr, fatal ?? [held, waiting]]);
    if (logged.has(key)) return;
    logged.set(key, true);
    if (fatal === undefined) log.info({ xr, tag, held, waiting }, "Resources are waiting");
    else log.warn({ xr, tag, reason: fatal }, "Returned a fatal result");
  };
}

/** Says where an error came from. Its message is left out, because it might quote a Secret. */
export function describeCrash({ name, message, stack = "" }: Error): { error: string; stack: string[] } {
  const lines = stack.split("\n").slice(message.split("\n").length);
  return { error: name, stack: lines.filter((line) => line.startsWith("    at ")).map((line) => line.trim()) };
}
