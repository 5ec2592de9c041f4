import { Budget, BudgetExceeded, DYN, Fault, FUNCTIONS, METHODS, NAMESPACES, typeName } from "#cel";
import { compileGraph, DEFAULT_LIMITS, readGraph } from "#graph";
import { play, WIDGET } from "../support/graphs";
import { compiled, run, scopeOf } from "./host";

const recurse = (): number => recurse() + 1;
const overflows: [string, () => unknown][] = [
  ["a full stack", recurse],
  ["a string that is too long", () => "a".repeat(2 ** 30)],
  ["a bigint that is too large", () => 1n << (2n ** 40n)],
];
const otherRangeErrors: [string, () => unknown][] = [
  ["a fraction as a bigint", () => BigInt(0.5)],
  ["a negative count", () => "a".repeat(-1)],
  ["an invalid date", () => new Date(NaN).toISOString()],
];

const RANGE_ERROR = expect.objectContaining({ name: "RangeError" });

describe("in an expression", () => {
  const reading = (read: () => unknown) => run("x", scopeOf({ x: { type: DYN, read } }));

  test.each(overflows)("%s is a failure", (_, fail) => {
    expect(reading(fail)).toMatchObject({ cause: expect.stringContaining("too large") });
  });

  test.each(otherRangeErrors)("%s is a defect, and is thrown", (_, fail) => {
    expect(() => reading(fail)).toThrow(RANGE_ERROR);
  });
});

describe("in a step", () => {
  afterEach(() => jest.restoreAllMocks());

  function answerWhenSqrt(fail: () => unknown): string {
    jest.spyOn(Math, "sqrt").mockImplementation(fail as () => number);
    return JSON.stringify(play({ graph: { resources: [{ id: "a", spec: { text: "${string(math.sqrt(2.0))}" } }] } }));
  }

  test.each(overflows)("%s is reported as too large", (_, fail) => {
    expect(answerWhenSqrt(fail)).toContain("too large");
  });

  // `play` throws what the handler logs as an internal error.
  test.each(otherRangeErrors)("%s is an internal error", (_, fail) => {
    expect(() => answerWhenSqrt(fail)).toThrow(RANGE_ERROR);
  });
});

describe("while a graph is compiled", () => {
  const compiling = (schemaOf) =>
    compileGraph(readGraph({ resources: [] }), { composite: WIDGET, schemaOf, limits: DEFAULT_LIMITS });

  test.each(overflows)("%s is reported as too large", (_, fail) => {
    expect(compiling(fail).diagnostics).toContainEqual(expect.objectContaining({ code: "graph-too-large" }));
  });

  test.each(otherRangeErrors)("%s is a defect, and is thrown", (_, fail) => {
    expect(() => compiling(fail)).toThrow(RANGE_ERROR);
  });
});

describe("no function leaves it to JavaScript to refuse a value", () => {
  const strings = (...texts: string[]) => texts.map((text) => JSON.stringify(text));
  const ints = ["0", "-1", "1", "64", "9223372036854775807", "-9223372036854775808"];
  const uints = ["0u", "18446744073709551615u"];
  const doubles = ["0.5", "-0.0", "5e-324", "1.7e308", "1.0 / 0.0", "-1.0 / 0.0", "0.0 / 0.0"];
  const timestamps = ['timestamp("0001-01-01T00:00:00Z")', 'timestamp("9999-12-31T23:59:59.999999999Z")'];
  const durations = ['duration("0")', 'duration("-9223372036854775808ns")', 'duration("9223372036854775807ns")'];
  const scalars = [...ints, ...uints, ...doubles, ...timestamps, ...durations, "true", 'b"\\xff"', "null"];
  const sources = [
    ...scalars,
    ...scalars.map((scalar) => `[${scalar}]`),
    ...strings("", "😀", "1.5", "1e999", "0x1p99999", "9".repeat(30), `0.${"0".repeat(400)}1s`, "9999-99-99T00:00:00Z"),
    ...strings("%d", "%x", "%b", "%s", "%.100f", "%.100e", "%.0e", "%.101f", "(", "\\9"),
    ...strings("Europe/Berlin", "No/Where", "999999:999999", "-999999:999999"),
    ...["0", "1e-30", "1e400", "-8Ei"].map((text) => `quantity("${text}")`),
    ...['cidr("0.0.0.0/0")', 'cidr("::1/128")', 'ip("::")', 'url("/")', 'semver("18446744073709551615.0.0")'],
    ...["[]", "{}", "optional.none()"],
  ];
  const samples = sources.map((source) => ({ value: run(source), type: compiledType(source) }));

  function compiledType(source: string): string {
    return typeName(compiled(source).type).replace(/\(.*/, "");
  }

  function valuesFor(param): unknown[] {
    const type = typeName(param).replace(/\(.*/, "");
    const takesAny = param.kind === "dyn" || param.kind === "parameter";
    return samples.filter((sample) => takesAny || sample.type === type).map(({ value }) => value);
  }

  /** Every way to pick a value for each parameter. Past the third, one value each keeps their number down. */
  function argumentLists(params): unknown[][] {
    return params.reduce(
      (lists, param, index) => {
        const values = valuesFor(param).slice(0, index < 3 ? Infinity : 1);
        return lists.flatMap((list) => values.map((value) => [...list, value]));
      },
      [[]],
    );
  }

  const overloads = [FUNCTIONS, METHODS, ...NAMESPACES.values()].flatMap((families) => [...families.values()].flat());

  test("the samples are values", () => {
    expect(samples.filter(({ value }) => value instanceof Fault)).toStrictEqual([]);
  });

  test("each gives a value or a failure for extreme arguments, or runs out of budget", () => {
    const thrown = new Set<string>();
    for (const overload of overloads.filter(({ variadic }) => !variadic)) {
      const lists = argumentLists(overload.params);
      if (lists.length === 0) thrown.add(`${overload.name}: no samples`);
      for (const args of lists) {
        try {
          overload.run(new Budget(100_000), ...args);
        } catch (error) {
          if (!(error instanceof BudgetExceeded)) thrown.add(`${overload.name}: ${error}`);
        }
      }
    }
    expect([...thrown]).toStrictEqual([]);
  });
});
