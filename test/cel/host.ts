import {
  BOOL,
  Budget,
  BuiltMap,
  compileExpression,
  DOUBLE,
  DYN,
  Failure,
  Fault,
  INT,
  InvalidData,
  listOf,
  mapOf,
  Missing,
  objectOf,
  STRING,
  writeValue,
} from "#cel";

export function mapFrom(entries) {
  const map = new BuiltMap();
  for (const [key, value] of Object.entries(entries)) map.set(key, value);
  return map;
}

export const variable = (type, value) => ({ type, read: () => value });

const DB = objectOf("db", new Map(Object.entries({ host: STRING, port: INT, user: STRING })));
const port = (name, number) => mapFrom({ name, port: number });
const keyed = (...ports) => Object.assign(ports, { listType: { kind: "map", keys: ["name"] } });

/** The variables that every table may use. `db.user` is declared but not set. */
export const VARIABLES = {
  name: variable(STRING, "web"),
  count: variable(INT, 3n),
  ratio: variable(DOUBLE, 0.5),
  on: variable(BOOL, true),
  zones: variable(listOf(STRING), ["b", "a"]),
  tags: variable(mapOf(STRING, STRING), mapFrom({ team: "x", env: "dev" })),
  db: variable(DB, mapFrom({ host: "h", port: 5432n })),
  any: variable(DYN, mapFrom({ zero: 0n, text: "t", nothing: null, nums: [3n, 1n, 2n] })),
  holed: variable(listOf(STRING), ["x", new InvalidData("it holds null")]),
  set: variable(listOf(STRING), Object.assign(["c", "a"], { listType: { kind: "set" } })),
  ports: variable(listOf(DYN), keyed(port("http", 80n), port("grpc", 90n))),
};

export function scopeOf(variables = VARIABLES, extras = {}) {
  const byName = new Map(Object.entries(variables));
  return { variable: (name) => byName.get(name), names: () => [...byName.keys()], ...extras };
}

export function compiled(source, scope = scopeOf()) {
  const expression = compileExpression(source, scope);
  if (expression.kind === "invalid") throw new Error(JSON.stringify(expression.problems));
  return expression;
}

export const run = (source, scope = scopeOf(), units = 1_000_000) =>
  compiled(source, scope).run(undefined, new Budget(units));

export const WAITS = Symbol("waits");
export const FAILS = Symbol("fails");

/** An expression's result as JSON, or WAITS or FAILS. */
export function evaluate(source, scope = scopeOf(), units = 1_000_000) {
  const budget = new Budget(units);
  const result = compiled(source, scope).run(undefined, budget);
  const written = result instanceof Fault ? result : writeValue(result, budget);
  return written instanceof Missing ? WAITS : written instanceof Failure ? FAILS : written;
}

export const textAt = (source, { start, end }) => source.slice(start, end);

/** Each problem as its code, the text that it points at, and its hint. */
export function problemsOf(source, scope = scopeOf()) {
  const expression = compileExpression(source, scope);
  if (expression.kind === "compiled") return [];
  return expression.problems.map(({ code, range, hint }) => ({ code, at: textAt(source, range), hint }));
}
