import { readFileSync } from "node:fs";
import { join } from "node:path";
import { FUNCTIONS, METHOD_MACROS, METHODS, NAMESPACES } from "#cel";
import { evaluate } from "./evaluate";

const page = readFileSync(join(__dirname, "../../../docs/functions.md"), "utf8");

const rows = page
  .split("\n")
  .filter((line) => line.startsWith("|") && !/^\| (Use|-+) /.test(line))
  .map((line) => line.split(/(?<!\\)\|/).map((cell) => cell.trim().replaceAll("\\|", "|")))
  .map(([, use, example, result]) => ({ use, example: example.slice(1, -1), result: result.slice(1, -1) }));

test.each(rows.map((row) => [row.example, row.result]))("the example %s gives its result", (example, result) => {
  expect(evaluate(example)).toEqual({ value: JSON.parse(result) });
});

test("every function, method and macro is in the reference", () => {
  const namespaced = [...NAMESPACES].flatMap(([prefix, names]) => [...names.keys()].map((name) => `${prefix}.${name}`));
  const globals = [...FUNCTIONS.keys()].filter((name) => /^\w+$/.test(name) && name !== "in");
  const methods = [...METHODS.keys(), ...METHOD_MACROS.keys()].map((name) => `.${name}`);
  const calls = [...[...globals, ...namespaced].map((name) => `\`${name}(`), ...methods.map((name) => `${name}(`)];
  const prose = page.split("\n").filter((line) => !line.startsWith("|"));
  const described = [...rows.map((row) => row.use), ...prose].join("\n");
  expect(calls.filter((call) => !described.includes(call))).toEqual([]);
});
