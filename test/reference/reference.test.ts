import { FUNCTIONS, METHOD_MACROS, METHODS, NAMESPACES, signatureOf, typeName } from "#cel";
import { RUNTIME_CALLS, RUNTIME_FIELDS } from "#graph";
import { DESCRIBED, TABLES } from "#reference";
import { withTables } from "../../scripts/functions-page";
import { evaluate } from "../cel/library/evaluate";
import { read } from "../docs/pages";

const page = read("docs/functions.md");
const ofRuntime = DESCRIBED.filter(({ name }) => name.startsWith("runtime."));
const ofCel = DESCRIBED.filter((described) => !ofRuntime.includes(described));

describe("docs/functions.md", () => {
  test("is what `npm run generate` writes", () => {
    expect(page).toBe(withTables(page));
  });

  test("has each table once", () => {
    expect(page.match(/(?<=<!-- generated: )\w+/g)!.sort()).toEqual(Object.keys(TABLES).sort());
  });

  // The page is read, so that the tables of operators and of format's clauses are run too.
  const examples = page
    .split("\n")
    .filter((line) => line.startsWith("|") && !/^\| (Use|-+) /.test(line))
    .map((line) => line.split(/(?<!\\)\|/).slice(-3, -1))
    .map((cells) => cells.map((cell) => cell.trim().replaceAll("\\|", "|").slice(1, -1)));

  test.each(examples)("the example %s gives its result", (example, result) => {
    expect(evaluate(example)).toEqual({ value: JSON.parse(result) });
  });
});

test("each example calls what it is an example of", () => {
  expect(ofCel.filter(({ name, example }) => !example?.expression.includes(`${name}(`))).toEqual([]);
});

test("each overload of the library is described once", () => {
  const signatures = [FUNCTIONS, METHODS, ...NAMESPACES.values()]
    .flatMap((families) => [...families.values()].flat())
    .filter(({ name }) => /^\w/.test(name))
    .map((overload) => `${signatureOf(overload)} -> ${typeName(overload.result)}`);
  expect(ofCel.flatMap((described) => described.signatures).sort()).toEqual(signatures.sort());
});

test("the entries without an overload are the macros", () => {
  const macros = ["function has", "function cel.bind", ...[...METHOD_MACROS.keys()].map((name) => `method ${name}`)];
  const bare = ofCel.filter(({ signatures }) => signatures.length === 0);
  expect(bare.map(({ style, name }) => `${style} ${name}`).sort()).toEqual(macros.sort());
});

test("methods have receivers, and nothing else has", () => {
  expect(DESCRIBED.filter(({ style, receivers }) => (style === "method") !== receivers.length > 0)).toEqual([]);
});

test("each member of runtime is described once, and is in the manual", () => {
  const fields = [...RUNTIME_FIELDS.keys()].map((name) => `field runtime.${name}`);
  const calls = RUNTIME_CALLS.map((name) => `function runtime.${name}`);
  expect(ofRuntime.map(({ style, name }) => `${style} ${name}`).sort()).toEqual([...fields, ...calls].sort());
  const manual = read("docs/graph.md") + read("docs/modules.md");
  expect(ofRuntime.filter(({ usage }) => !manual.includes(`\`${usage}\``))).toEqual([]);
});

test.each([
  ["s.reverse()", ["string.reverse() -> string"], ["string"]],
  ["l.reverse()", ["list(T).reverse() -> list(T)"], ["list(T)"]],
  ["l.join([separator])", ["list(string).join() -> string", "list(string).join(string) -> string"], ["list(string)"]],
  ["string(a)", ["string(net.IP) -> string"], []],
  ["c.filter(x, test)", [], ["list(dyn)", "map(dyn, dyn)"]],
  ["runtime.now", ["runtime.now -> timestamp"], []],
])("%s has its own signatures and receivers", (usage, signatures, receivers) => {
  const described = DESCRIBED.find((candidate) => candidate.usage === usage)!;
  expect([described.signatures, described.receivers.map(typeName)]).toEqual([signatures, receivers]);
});

test("a summary says when function-kro lacks the function", () => {
  const isMarked = (name) => DESCRIBED.find((described) => described.name === name)!.summary.includes("function-kro");
  expect(["lower", "math.abs", "lowerAscii"].map(isMarked)).toEqual([true, true, false]);
});
