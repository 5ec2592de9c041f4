import { parseGoDuration } from "../../kube";
import { Failure } from "../faults";
import { DURATION, INT, STRING, TIMESTAMP } from "../types";
import { Duration, Timestamp, ZERO_TIME_NANOS } from "../values";
import { textCost } from "./costs";
import { fn, method, type Overload } from "./declare";
import { plainDecimal } from "./go/decimal";
import { zoneOffsetSeconds } from "./time-zone";

const SECOND = 1_000_000_000n;
const MINUTE = 60n * SECOND;
const HOUR = 60n * MINUTE;
const DAY_MS = 86_400_000;
/** The start of the year 10000, which no timestamp reaches. */
const END_INSTANT = 253_402_300_800n * SECOND;
/** What parsing or printing one value costs. */
const TEXT_COST = 40;
/** Parsing one character of a duration, any of which may start a new term. */
const DURATION_CHARACTER_COST = 5;
/** Reading a field such as the hour. That of a timestamp needs a `Date`. */
const TIMESTAMP_FIELD_COST = 8;
const DURATION_FIELD_COST = 4;
/** Calculating a new timestamp or duration in bigints, and checking its range. */
const ARITHMETIC_COST = 6;

/** Go also takes an hour of one digit and a comma before the fraction. */
const RFC_3339 = /^(\d{4})-(\d\d)-(\d\d)T(\d\d?):([0-5]\d):([0-5]\d)(?:[.,](\d+))?(?:Z|([+-])(\d\d):(\d\d))$/;

export function parseTimestamp(text: string): Timestamp | undefined {
  const match = RFC_3339.exec(text);
  if (!match) return undefined;
  const field = (index: number): number => Number(match[index] ?? 0);
  const date = new Date(0);
  date.setUTCFullYear(field(1), field(2) - 1, field(3));
  if (date.getUTCMonth() !== field(2) - 1 || field(4) > 23 || field(9) > 24 || field(10) > 60) return undefined;
  const east = field(9) * 3600 + field(10) * 60;
  const offset = match[8] === "-" ? 0 - east : east;
  const seconds = date.getTime() / 1000 + field(4) * 3600 + field(5) * 60 + field(6) - offset;
  const nanos = BigInt(seconds) * SECOND + BigInt((match[7] ?? "").slice(0, 9).padEnd(9, "0"));
  return isInstant(nanos) ? new Timestamp(nanos, offset) : undefined;
}

/** As `string()` prints it: at its own offset, with every nanosecond. */
export function formatTimestamp(timestamp: Timestamp): string {
  const { epochNanos, offsetSeconds } = timestamp;
  const fraction = decimals(epochNanos - epochSeconds(timestamp) * SECOND, 9);
  return dateAndTime(wallClock(timestamp, offsetSeconds)) + fraction + formatOffset(offsetSeconds);
}

/** As Kubernetes stores it: in UTC, in whole seconds. */
export function formatTimestampUtc(timestamp: Timestamp): string {
  return `${dateAndTime(wallClock(timestamp, 0))}Z`;
}

/** As Kubernetes stores a MicroTime: in UTC, with exactly six decimals. */
export function formatMicroTime(timestamp: Timestamp): string {
  const micros = (timestamp.epochNanos - epochSeconds(timestamp) * SECOND) / 1000n;
  return `${dateAndTime(wallClock(timestamp, 0))}.${String(micros).padStart(6, "0")}Z`;
}

/** The day in UTC, such as `2030-01-31`. */
export function formatDate(timestamp: Timestamp): string {
  return dateAndTime(wallClock(timestamp, 0)).slice(0, "YYYY-MM-DD".length);
}

/** As Kubernetes stores it: `1h0m0s`, `1.5ms`. */
export function formatGoDuration({ nanos }: Duration): string {
  if (nanos < 0n) return `-${formatGoDuration(new Duration(-nanos))}`;
  if (nanos === 0n) return "0s";
  if (nanos < 1000n) return `${nanos}ns`;
  if (nanos < 1_000_000n) return `${nanos / 1000n}${decimals(nanos % 1000n, 3)}\u00b5s`;
  if (nanos < SECOND) return `${nanos / 1_000_000n}${decimals(nanos % 1_000_000n, 6)}ms`;
  const hours = nanos >= HOUR ? `${nanos / HOUR}h` : "";
  const minutes = nanos >= MINUTE ? `${(nanos % HOUR) / MINUTE}m` : "";
  return `${hours}${minutes}${(nanos % MINUTE) / SECOND}${decimals(nanos % SECOND, 9)}s`;
}

/** As `string()` prints it: `3600s`. */
export function formatSeconds(duration: Duration): string {
  return `${plainDecimal(inUnits(duration, SECOND))}s`;
}

function decimals(fraction: bigint, width: number): string {
  return fraction === 0n ? "" : `.${String(fraction).padStart(width, "0").replace(/0+$/, "")}`;
}

function formatOffset(seconds: number): string {
  if (seconds === 0) return "Z";
  const minutes = Math.trunc(Math.abs(seconds) / 60);
  const pad = (part: number): string => String(part).padStart(2, "0");
  return `${seconds < 0 ? "-" : "+"}${pad(Math.trunc(minutes / 60))}:${pad(minutes % 60)}`;
}

function dateAndTime(clock: Date): string {
  // An offset can carry the clock into the year 10000, which `toISOString` writes as +010000.
  return clock.toISOString().slice(0, -5).replace("+0", "");
}

function floorDivide(dividend: bigint, divisor: bigint): bigint {
  return dividend / divisor - (dividend % divisor < 0n ? 1n : 0n);
}

function epochSeconds({ epochNanos }: Timestamp): bigint {
  return floorDivide(epochNanos, SECOND);
}

/** A date whose UTC fields show the time at that offset. */
function wallClock({ epochNanos }: Timestamp, offsetSeconds: number): Date {
  return new Date(Number(floorDivide(epochNanos, 1_000_000n)) + offsetSeconds * 1000);
}

function inUnits({ nanos }: Duration, unit: bigint): number {
  return Number(nanos / unit) + Number(nanos % unit) / Number(unit);
}

function isInstant(epochNanos: bigint): boolean {
  return epochNanos >= ZERO_TIME_NANOS && epochNanos < END_INSTANT;
}

function timestampOf(epochNanos: bigint, offsetSeconds: number): Timestamp | Failure {
  if (isInstant(epochNanos)) return new Timestamp(epochNanos, offsetSeconds);
  return new Failure("the timestamp is outside the years 1 to 9999");
}

export function durationOf(nanos: bigint): Duration | Failure {
  if (BigInt.asIntN(64, nanos) === nanos) return new Duration(nanos);
  return new Failure("the duration overflows: the longest is about 292 years");
}

export function addToTimestamp({ epochNanos, offsetSeconds }: Timestamp, nanos: bigint): Timestamp | Failure {
  return timestampOf(epochNanos + nanos, offsetSeconds);
}

function dayOfYear(clock: Date): number {
  const newYear = new Date(clock);
  newYear.setUTCMonth(0, 1);
  return (clock.getTime() - newYear.getTime()) / DAY_MS;
}

function clockField(name: string, read: (clock: Date) => number): Overload[] {
  return [
    method(name, [TIMESTAMP], INT, (budget, timestamp) => {
      budget.spend(TIMESTAMP_FIELD_COST);
      return BigInt(read(wallClock(timestamp, 0)));
    }),
    method(name, [TIMESTAMP, STRING], INT, (budget, timestamp, zone) => {
      const offset = zoneOffsetSeconds(zone, wallClock(timestamp, 0), budget);
      return offset instanceof Failure ? offset : BigInt(read(wallClock(timestamp, offset)));
    }),
  ];
}

function durationField(name: string, unit: bigint): Overload {
  return method(name, [DURATION], INT, (budget, duration) => {
    budget.spend(DURATION_FIELD_COST);
    return BigInt(Math.trunc(inUnits(duration, unit)));
  });
}

function chargedAsArithmetic(overload: Overload): Overload {
  const run: Overload["run"] = (budget, a, b) => {
    budget.spend(ARITHMETIC_COST);
    return overload.run(budget, a, b);
  };
  return { ...overload, run };
}

export const TIME: readonly Overload[] = [
  fn("timestamp", [TIMESTAMP], TIMESTAMP, (_, timestamp) => timestamp),
  fn("timestamp", [INT], TIMESTAMP, (budget, seconds) => {
    budget.spend(ARITHMETIC_COST);
    return timestampOf(seconds * SECOND, 0);
  }),
  fn("timestamp", [STRING], TIMESTAMP, (budget, text) => {
    budget.spend(TEXT_COST + textCost(text.length));
    return (
      parseTimestamp(text) ??
      new Failure("timestamp() needs an RFC 3339 time in the years 1 to 9999, such as 2030-01-31T12:00:00Z")
    );
  }),
  fn("duration", [DURATION], DURATION, (_, duration) => duration),
  fn("duration", [STRING], DURATION, (budget, text) => {
    budget.spend(text.length * DURATION_CHARACTER_COST);
    const nanos = parseGoDuration(text);
    if (nanos !== undefined) return new Duration(nanos);
    return new Failure("duration() needs text such as 1h30m, in the units h, m, s, ms, us and ns, and under 292 years");
  }),
  fn("string", [TIMESTAMP], STRING, (budget, timestamp) => {
    budget.spend(TEXT_COST);
    return formatTimestamp(timestamp);
  }),
  fn("string", [DURATION], STRING, (budget, duration) => {
    budget.spend(TEXT_COST);
    return formatSeconds(duration);
  }),
  fn("int", [TIMESTAMP], INT, (_, timestamp) => epochSeconds(timestamp)),
  fn("int", [DURATION], INT, (_, duration) => duration.nanos),

  ...[
    fn("+", [DURATION, DURATION], DURATION, (_, a, b) => durationOf(a.nanos + b.nanos)),
    fn("+", [TIMESTAMP, DURATION], TIMESTAMP, (_, t, d) => addToTimestamp(t, d.nanos)),
    fn("+", [DURATION, TIMESTAMP], TIMESTAMP, (_, d, t) => addToTimestamp(t, d.nanos)),
    fn("-", [DURATION, DURATION], DURATION, (_, a, b) => durationOf(a.nanos - b.nanos)),
    fn("-", [TIMESTAMP, DURATION], TIMESTAMP, (_, t, d) => addToTimestamp(t, -d.nanos)),
    fn("-", [TIMESTAMP, TIMESTAMP], DURATION, (_, a, b) => durationOf(a.epochNanos - b.epochNanos)),
  ].map(chargedAsArithmetic),

  ...clockField("getFullYear", (clock) => clock.getUTCFullYear()),
  ...clockField("getMonth", (clock) => clock.getUTCMonth()),
  ...clockField("getDate", (clock) => clock.getUTCDate()),
  ...clockField("getDayOfMonth", (clock) => clock.getUTCDate() - 1),
  ...clockField("getDayOfWeek", (clock) => clock.getUTCDay()),
  ...clockField("getDayOfYear", dayOfYear),
  ...clockField("getHours", (clock) => clock.getUTCHours()),
  ...clockField("getMinutes", (clock) => clock.getUTCMinutes()),
  ...clockField("getSeconds", (clock) => clock.getUTCSeconds()),
  ...clockField("getMilliseconds", (clock) => clock.getUTCMilliseconds()),
  durationField("getHours", HOUR),
  durationField("getMinutes", MINUTE),
  durationField("getSeconds", SECOND),
  method("getMilliseconds", [DURATION], INT, (_, duration) => duration.nanos / 1_000_000n),
];
