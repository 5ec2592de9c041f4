import { BudgetExceeded, fn, INT } from "#cel";
import { FAILS, compiled, evaluate, problemsOf, scopeOf } from "./host";

/** Applies `step` to x again and again. */
const repeated = (first, step, times, result = "x") =>
  `cel.bind(x, ${first}, ${`cel.bind(x, ${step}, `.repeat(times)}${result}${")".repeat(times + 1)}`;
const nested = (open, inner, close, times) => open.repeat(times) + inner + close.repeat(times);

test.each([
  ["100,001 characters", `"${"a".repeat(99_999)}"`],
  ["brackets 250 deep", nested("[", "1", "]", 250)],
  ["parentheses that are never closed", "(".repeat(90_000)],
  ["a long sum", `1${"+1".repeat(40_000)}`],
  ["a long chain of fields", `any${".a".repeat(40_000)}`],
  ["a long chain of methods", `name${".trim()".repeat(10_000)}`],
  ["a long chain of indexes", `any${"[0]".repeat(30_000)}`],
  ["a long chain of conditionals", `${"on?1:".repeat(15_000)}1`],
])("too large: %s", (_, source) => {
  expect(problemsOf(source).map(({ code }) => code)).toEqual(["expression-too-large"]);
});

test.each([
  ["length is counted in code points", `size("${"🚀".repeat(99_000)}")`, 99_000],
  ["brackets may nest 249 deep", nested("(", "1", ")", 249), 1],
  ["a sum may have 250 terms", `1${"+1".repeat(249)}`, 250],
  ["a run of && is flat", `on${"&&on".repeat(20_000)}`, true],
  ["a run of ! is flat", `${"!".repeat(90_001)}on`, false],
  ["the deepest tree fits the stack", nested("[false||on&&!", "on", "][0]", 249), false],
  [
    "types that double can be compared",
    `on || ${repeated("1", "{x: x}", 100)} == ${repeated("1", "{x: x}", 100)}`,
    true,
  ],
  ["a value too deep to write fails", repeated("1", nested("[", "x", "]", 100), 100), FAILS],
  ["a value too deep to compare fails", repeated("1", nested("[", "x", "]", 100), 100, "x == x"), FAILS],
])("%s", (_, source, want) => expect(evaluate(source)).toEqual(want));

test("a type that doubles still gives a short message", () => {
  expect(problemsOf(repeated("1", "{x: x}", 100, "x + 1"))).toHaveLength(1);
});

test("no more than a hundred mistakes are kept", () => {
  expect(problemsOf(`[${"nope,".repeat(10_000)}]`)).toHaveLength(100);
});

test.each([
  ["nested loops", "cel.bind(l, lists.range(1000), l.all(a, l.all(b, l.all(c, true))))"],
  ["nested loops behind ||", "cel.bind(l, lists.range(1000), l.all(a, l.all(b, l.all(c, true)))) || true"],
  ["text that doubles", repeated('"a"', "x + x", 60, "true")],
  ["bytes that double", repeated('b"a"', "x + x", 60, "true")],
  ["a list that doubles", repeated("[1]", "x + x", 60, "true")],
  ["shared parts written out", repeated("1", '{"a": x, "b": x}', 60)],
  ["shared parts compared", repeated("1", "[x, x]", 60, "x == x")],
  ["shared parts added to a set", repeated("1", "[x, x]", 60, "size(set + [dyn(x)])")],
  ["a search in a loop", "cel.bind(l, lists.range(5000), l.exists(a, -1 in l))"],
  [
    "keys too long to hash",
    repeated('"a"', "x + x", 14, "lists.range(20).transformMapEntry(i, v, {x + string(i): 1})"),
  ],
])("the budget stops %s", (_, source) => expect(() => evaluate(source)).toThrow(BudgetExceeded));

test("a map over the largest range fits in twenty million units", () => {
  expect(evaluate("size(lists.range(1000000).map(i, i * 2 + 1))", scopeOf(), 20_000_000)).toBe(1_000_000);
});

test("calls that fill the stack fail instead of throwing", () => {
  const scope = scopeOf({}, { functions: () => [fn("again", [], INT, (budget) => expression.run(undefined, budget))] });
  const expression = compiled("again()", scope);
  expect(evaluate("again()", scope)).toBe(FAILS);
});
