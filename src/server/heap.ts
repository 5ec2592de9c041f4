import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { isMainThread } from "node:worker_threads";

/** A call that grows its thread's heap by this much is hungry. Two such calls at once would not fit in a small pod. */
const HUNGRY_BYTES = 64 * 1024 * 1024;

/** Beside a call that takes this long, collecting garbage costs little. */
const LONG_CALL_MS = 250;

/** The slow lane keeps no more garbage than this between calls, since the main thread's next call may need the room. */
const SLOW_LANE_GARBAGE_BYTES = 16 * 1024 * 1024;

export const heapBytes = (): number => getHeapStatistics().total_heap_size;

let collectedTo = 0;
let collect: (() => void) | undefined;

/**
 * Says whether a call that has just ended was hungry, and clears away what costly calls leave. V8 would keep their
 * garbage until this thread's heap is full, not knowing that another thread has one too.
 */
export function tidyUpAfter(ms: number, heapBytesBefore: number): { isHungry: boolean } {
  const bytes = heapBytes();
  const isHungry = bytes - heapBytesBefore > HUNGRY_BYTES;
  const growth = bytes - collectedTo;
  const isWorthCollecting = isMainThread
    ? ms > LONG_CALL_MS && growth > HUNGRY_BYTES
    : growth > SLOW_LANE_GARBAGE_BYTES;
  if (isHungry || isWorthCollecting) {
    collect ??= garbageCollector();
    collect();
    collectedTo = heapBytes();
  }
  return { isHungry };
}

function garbageCollector(): () => void {
  setFlagsFromString("--expose-gc");
  return runInNewContext("gc") as () => void;
}
