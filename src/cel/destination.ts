// The API server takes a time in only one spelling, and which one depends on the field.
import { isJsonList, isJsonObject, setOwn, type Json, type JsonDraft } from "../json";
import type { Budget } from "./budget";
import { formatDate, formatMicroTime, formatTimestampUtc, parseTimestamp } from "./library/time";
import { ZERO_TIME_NANOS, type Timestamp } from "./values";

export type TimeFormat = "date" | "date-time" | "micro-time";

/** A field that is written, and that is or contains a time. Any other field has no destination. */
export interface Destination {
  /** Undefined for a list or an object. */
  readonly timeFormat: TimeFormat | undefined;
  readonly element: Destination | undefined;
  field(key: string): Destination | undefined;
}

/** Parsing a time and printing it again. */
const RESPELLING_COST = 88;

const DATE = /^\d{4}-\d\d-\d\d$/;
const SIX_DECIMALS = /\.\d{6}[Z+-]/;

export function writeTimestamp(timestamp: Timestamp, format: TimeFormat | undefined): string | null {
  if (format === "date") return formatDate(timestamp);
  // Kubernetes writes its zero time as null.
  if (timestamp.epochNanos === ZERO_TIME_NANOS) return null;
  return format === "micro-time" ? formatMicroTime(timestamp) : formatTimestampUtc(timestamp);
}

/** Respells the times that their fields would refuse. All else stays as it is, and is not copied. */
export function withTimesRespelled(json: Json, destination: Destination | undefined, budget: Budget): Json {
  if (destination === undefined) return json;
  if (typeof json === "string") return respelled(json, destination.timeFormat, budget);
  if (isJsonList(json)) {
    const elements = json.map((element) => withTimesRespelled(element, destination.element, budget));
    return elements.every((element, index) => element === json[index]) ? json : elements;
  }
  if (!isJsonObject(json)) return json;
  let copy: JsonDraft | undefined;
  for (const key in json) {
    const value = withTimesRespelled(json[key] as Json, destination.field(key), budget);
    if (value === json[key]) continue;
    copy ??= { ...json };
    setOwn(copy, key, value);
  }
  return copy ?? json;
}

function respelled(text: string, format: TimeFormat | undefined, budget: Budget): string | null {
  if (format === undefined || fits(text, format)) return text;
  budget.spend(RESPELLING_COST);
  const timestamp = parseTimestamp(DATE.test(text) ? `${text}T00:00:00Z` : text);
  return timestamp ? writeTimestamp(timestamp, format) : text;
}

/** Only tells the formats apart. Text that is no time at all is left for the API server to refuse. */
function fits(text: string, format: TimeFormat): boolean {
  switch (format) {
    case "date":
      return DATE.test(text);
    case "date-time":
      return !DATE.test(text);
    case "micro-time":
      return SIX_DECIMALS.test(text);
  }
}
