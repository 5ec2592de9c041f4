/** OpenAPI's string formats, in the spellings that the API server accepts. Each gives undefined for other text. */
import { Duration, parseTimestamp, Timestamp } from "../cel";
import { parseGoDuration } from "../kube";

const SECOND = 1_000_000_000n;
const HOUR = 3600n * SECOND;
const LONGEST_DURATION = 2n ** 63n - 1n;

/** A unit is one of its abbreviations, or any word that starts with its stem. */
const UNITS: readonly (readonly [spelling: RegExp, nanos: bigint])[] = [
  [/^(ns$|nano)/, 1n],
  [/^(us$|µs$|micro)/, 1000n],
  [/^(ms$|milli)/, 1_000_000n],
  [/^(s$|sec)/, SECOND],
  [/^(m$|min)/, 60n * SECOND],
  [/^(hr?$|hour)/, HOUR],
  [/^(d$|day)/, 24n * HOUR],
  [/^(wk?$|week)/, 168n * HOUR],
];

/** Takes the standard and the URL-safe alphabet, and line breaks as `base64` prints them. */
export function readBytes(text: string): Uint8Array | undefined {
  const joined = text.replace(/[\r\n]/g, "");
  // Node's decoder skips what it does not understand, which would turn a mistake into other bytes.
  if (joined.length % 4 !== 0 || !/^[\w+/-]*={0,2}$/.test(joined)) return undefined;
  return new Uint8Array(Buffer.from(joined, "base64"));
}

export function readDate(text: string): Timestamp | undefined {
  return parseTimestamp(`${text}T00:00:00Z`);
}

/** No zone means UTC, and no text at all the Unix epoch. */
export function readDateTime(text: string): Timestamp | undefined {
  return text === "" ? new Timestamp(0n) : (parseTimestamp(text) ?? parseTimestamp(`${text}Z`));
}

/** Go's syntax, or else the sum of every count with a known unit, as in `1d12h` or `2 weeks`. */
export function readDuration(text: string): Duration | undefined {
  const exact = parseGoDuration(text);
  if (exact !== undefined) return new Duration(exact);
  let total: bigint | undefined;
  for (const [, count = "", word = ""] of text.matchAll(/(?<!\d)(\d+)\s*([A-Za-zµ]+)/g)) {
    const unit = UNITS.find(([spelling]) => spelling.test(word.toLowerCase()));
    if (unit) total = (total ?? 0n) + BigInt(count) * unit[1];
  }
  return total === undefined || total > LONGEST_DURATION ? undefined : new Duration(total);
}
