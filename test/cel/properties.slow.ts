import fc from "fast-check";
import {
  Budget,
  compileExpression,
  Failure,
  Fault,
  FUNCTIONS,
  kindName,
  METHODS,
  NAMESPACES,
  typeName,
  writeValue,
} from "#cel";
import { scopeOf } from "./host";

const SEED = 20_240_229;

/** Compiles and runs any source, and checks that each place lies within it. */
function exercise(source) {
  const expression = compileExpression(source, scopeOf());
  const budget = new Budget(1_000_000);
  const result = expression.kind === "compiled" ? expression.run(undefined, budget) : null;
  if (!(result instanceof Fault)) writeValue(result, budget);
  const places = result instanceof Fault ? [result.at] : (expression.problems ?? []).map(({ range }) => range);
  const isExplained = expression.kind === "compiled" || places.length > 0;
  return isExplained && places.every(({ start, end }) => 0 <= start && start <= end && end <= source.length);
}

test("any text gives an expression or a problem, never a throw", () => {
  const pieces = String.raw`( ) [ ] { } . , : ? ! - + == < && || in " ' """ \ \u \x ${"`"} // r b 0x 1 1. e u x any db has map cel.bind null 🚀`;
  const soup = fc.array(fc.constantFrom(...pieces.split(" "), " ", "\n", "\ud83d"), { maxLength: 14 });
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    soup.map((parts) => parts.join("")),
    soup.map((parts) => parts.join(" ")),
  );
  fc.assert(fc.property(text, exercise), { seed: SEED, numRuns: 6000 });
});

const TYPED = ["name", "count", "ratio", "on", "zones", "tags", "db", "2", '"a"', "7u", "[1, 2]", 'b"a"'];

test("any value, passed through dyn to any function or operator, gives a result and never a throw", () => {
  const others = ["null", "holed", "set", "ports", "any", "omit()", "db.?user", "db.?host", "int", "[]", "{}", "-1"];
  const rare = ["timestamp(0)", 'duration("1s")', 'quantity("1")', "0.0 / 0.0", '[[1], null, "a"]', "{1: [omit()]}"];
  const value = fc.constantFrom(...TYPED, ...others, ...rare).map((source) => `dyn(${source})`);
  const overloads = [FUNCTIONS, METHODS, ...NAMESPACES.values()].flatMap((families) => [...families.values()].flat());
  const spell = ({ name, style, params }, values) => {
    const args = values.slice(0, params.length);
    if (style === "method") return `${args.shift()}.${name}(${args.join()})`;
    return /^\w/.test(name) || args.length === 1 ? `${name}(${args.join()})` : args.join(name);
  };
  const syntax = ["==", "<", "in"].map((name) => ({ name: ` ${name} `, params: [0, 0] }));
  const call = fc.tuple(fc.constantFrom(...overloads, ...syntax), fc.array(value, { minLength: 4, maxLength: 4 }));
  fc.assert(
    fc.property(call, ([overload, values]) => exercise(spell(overload, values))),
    { seed: SEED, numRuns: 8000 },
  );
});

/** Whether a value is of a static type, all the way down. */
function isOfType(value, type) {
  if (type.kind === "dyn") return true;
  if (kindName(value) !== (type.kind === "object" ? "map" : type.kind)) return false;
  if (type.kind === "list") return value.every((element) => isOfType(element, type.element));
  if (type.kind === "optional") return value.value === undefined || isOfType(value.value, type.value);
  return (
    type.kind !== "map" || value.keys().every((key) => isOfType(key, type.key) && isOfType(value.get(key), type.value))
  );
}

const FORMS = [
  ...["+", "-", "*", "/", "%", "==", "<", "in", "&&", "||"].map((operator) => `(A ${operator} B)`),
  ...["size", "string", "int", "double", "bytes", "optional.of", "-", "!"].map((name) => `${name}(A)`),
  ...["map", "filter", "all", "exists_one", "sortBy", "optMap", "optFlatMap"].flatMap((macro) => [
    `A.${macro}(x, B)`,
    `A.${macro}(x, x)`,
  ]),
  ..."[A]|[?A]|{name: A}|A[B]|A[?B]|A.port|A.?env|has(A.host)|(A ? B : B)|(on ? A : B)|A.orValue(B)|A.or(B)".split("|"),
  ..."A.first()|A.contains(B)|A.transformList(k, v, v + B)|A.transformMap(k, v, k)|cel.bind(x, A, x + x)".split("|"),
];

test("what the checker accepts on typed data does not fail for a type, and has the type that it was given", () => {
  const FOR_A_VALUE = /division by zero|does not fit|cannot be read as|out of range|NaN/;
  const step = fc.tuple(fc.constantFrom(...FORMS), fc.nat(), fc.nat());
  let accepted = 0;
  // Each step combines two accepted expressions, so that deep ones are reached although most steps are refused.
  const holds = (steps) => {
    const pool = [...TYPED];
    for (const [form, a, b] of steps) {
      const source = form.replace(/\b[AB]\b/g, (hole) => `(${pool.at(-1 - ((hole === "A" ? a : b) % pool.length))})`);
      const expression = compileExpression(source, scopeOf());
      if (expression.kind === "invalid" || typeName(expression.type).includes("dyn") || source.length > 400) continue;
      const result = expression.run(undefined, new Budget(1_000_000));
      if (result instanceof Failure) expect(`${source}: ${result.cause}`).toMatch(FOR_A_VALUE);
      else if (!(result instanceof Fault)) expect([source, isOfType(result, expression.type)]).toEqual([source, true]);
      pool.push(source);
      accepted++;
    }
  };
  fc.assert(fc.property(fc.array(step, { minLength: 80, maxLength: 80 }), holds), { seed: SEED, numRuns: 200 });
  expect(accepted).toBeGreaterThan(2000);
});
