import { fn, method, on, type Tables } from "../entry";

/** Functions of timestamps and durations. */
export const TIME: Tables = {
  time: [
    fn(
      "timestamp(x)",
      "A timestamp from RFC 3339 text, or from seconds since 1970.",
      'timestamp("2030-01-31T12:00:00+02:00")',
      '"2030-01-31T10:00:00Z"',
    ),
    fn("duration(s)", "A duration from text in `h`, `m`, `s`, `ms`, `us` and `ns`.", 'duration("90m")', '"1h30m0s"'),
    on("timestamp", fn("int(t)", "A timestamp's seconds since 1970.", "int(timestamp(86400))", "86400")),
    on("duration", fn("int(d)", "A duration's nanoseconds.", 'int(duration("1us"))', "1000")),
    on(
      "timestamp",
      fn(
        "string(t)",
        "A timestamp as RFC 3339 text, with its offset and fraction.",
        'string(timestamp("2030-01-31T12:00:00.5+02:00"))',
        '"2030-01-31T12:00:00.5+02:00"',
      ),
    ),
    on("duration", fn("string(d)", "A duration as text, in seconds.", 'string(duration("1h"))', '"3600s"')),
    method("t.getFullYear([zone])", "The year.", 'timestamp(0).getFullYear("-01:00")', "1969"),
    method("t.getMonth([zone])", "The month; January is 0.", "timestamp(0).getMonth()", "0"),
    method("t.getDate([zone])", "The day of the month, from 1.", "timestamp(0).getDate()", "1"),
    method("t.getDayOfMonth([zone])", "The day of the month, from 0.", "timestamp(0).getDayOfMonth()", "0"),
    method("t.getDayOfWeek([zone])", "The day of the week; Sunday is 0.", "timestamp(0).getDayOfWeek()", "4"),
    method(
      "t.getDayOfYear([zone])",
      "The day of the year, from 0.",
      'timestamp("2030-02-01T00:00:00Z").getDayOfYear()',
      "31",
    ),
    on("timestamp", method("t.getHours([zone])", "The hour of the day.", 'timestamp(0).getHours("Asia/Tokyo")', "9")),
    on(
      "timestamp",
      method("t.getMinutes([zone])", "The minute of the hour.", 'timestamp(0).getMinutes("+05:45")', "45"),
    ),
    on("timestamp", method("t.getSeconds([zone])", "The second of the minute.", "timestamp(61).getSeconds()", "1")),
    on(
      "timestamp",
      method("t.getMilliseconds([zone])", "The millisecond of the second.", "timestamp(61).getMilliseconds()", "0"),
    ),
    on("duration", method("d.getHours()", "The whole duration in hours.", 'duration("2h30m").getHours()', "2")),
    on("duration", method("d.getMinutes()", "The whole duration in minutes.", 'duration("2h30m").getMinutes()', "150")),
    on("duration", method("d.getSeconds()", "The whole duration in seconds.", 'duration("2m").getSeconds()', "120")),
    on(
      "duration",
      method("d.getMilliseconds()", "The whole duration in milliseconds.", 'duration("2s").getMilliseconds()', "2000"),
    ),
  ],
};
