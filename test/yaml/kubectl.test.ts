// What kubectl reads beyond the YAML specification. With KUBECTL set, the same table is put to kubectl itself.
import { execFileSync } from "node:child_process";
import { readDocuments, readTree } from "#yaml";

const HEAD = { apiVersion: "example.org/v1", kind: "Thing", metadata: { name: "a" } };
const yaml = (spec: string) => `apiVersion: example.org/v1\nkind: Thing\nmetadata: {name: a}\nspec:\n  ${spec}\n`;
const json = (spec: unknown, indent?: string) => JSON.stringify({ ...HEAD, spec }, null, indent);

const IN_BOTH_DIALECTS: [rule: string, text: string, specs: unknown[]][] = [
  ["a quote closes at its key's indent", yaml("a: 'x\n    z\n  '\n  b: 1"), [{ a: "x z ", b: 1 }]],
  ["a quoted value goes on in the first column", yaml('a: "x\nz"\n  b: 1'), [{ a: "x z", b: 1 }]],
  ["a flow list is not indented", yaml("a: [\n  1,\n2\n]\n  b: |\n    x\n  c: 1"), [{ a: [1, 2], b: "x\n", c: 1 }]],
  ["nor is a flow map in a list", yaml("- {\n  a: [\n  1]\n  }\n  - 2"), [[{ a: [1] }, 2]]],
  ["a lone dash in brackets is text", yaml("[-, a -, {b: -}, &c -, *c, -]"), [["-", "a -", { b: "-" }, "-", "-", "-"]]],
  ["a comment touches a quote or a bracket", yaml('a: "x"#c\n  b: [1]#c'), [{ a: "x", b: [1] }]],
];
const ROWS: typeof IN_BOTH_DIALECTS = [
  ...IN_BOTH_DIALECTS,
  ["JSON objects follow each other on one line", `${json(1)}${json("} {")} ${json(3)}`, [1, "} {", 3]],
  ["or on lines of their own", `\n${json([1], "\t")}\n${json(2, "  ")}\n\n\n${json(3)}\n`, [[1], 2, 3]],
];

test.each(ROWS)("%s", (_, text, specs) => {
  expect(readDocuments({ name: "f", text }).map(({ value }) => value)).toEqual(
    specs.map((spec) => ({ ...HEAD, spec })),
  );
});

test.each(IN_BOTH_DIALECTS)("in a ResourceList too, %s", (_, text, [spec]) => {
  expect(readTree(text).root.value).toEqual({ ...HEAD, spec });
});

test("a mistake in a later object of a stream has its own line", () => {
  expect(() => readDocuments({ name: "f", text: '{"a": 1}\n\n{"a": 1, "a": 2}' })).toThrow('f:3:10: The key "a"');
});

const { KUBECTL } = process.env;
if (!KUBECTL) process.stderr.write("SKIPPED: set KUBECTL to compare how YAML is read with kubectl.\n");

(KUBECTL ? test : test.skip).each(ROWS)("kubectl agrees that %s", (_, input, specs) => {
  const args = ["label", "--local", "-f", "-", "a=b", "-o", "jsonpath-as-json={.spec}"];
  const printed = execFileSync(KUBECTL!, args, { input, encoding: "utf8" });
  expect(printed.split(/(?<=^\])\n(?=\[)/m).flatMap((list) => JSON.parse(list))).toEqual(specs);
});
