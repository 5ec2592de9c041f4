import { readDocuments, readTree } from "#yaml";

const REFUSED = Symbol("refused");

function attempt(read: () => unknown) {
  try {
    return read();
  } catch (error) {
    expect((error as Error).constructor.name).toMatch(/^(InputError|YamlError)$/);
    return REFUSED;
  }
}

test.each<[rule: string, text: string, kubernetes: unknown, kyaml: unknown]>([
  ["both read octal and underscores", "[0644, 089, 1_000]", [420, 89, 1000], [420, 89, 1000]],
  ["only Kubernetes has the bools of YAML 1.1", "[yes, off, true]", [true, false, true], ["yes", "off", true]],
  ["only kyaml has infinity", "[.inf]", REFUSED, [Infinity]],
  ["only Kubernetes decodes binary", "[!!binary aGk=]", ["hi"], ["aGk="]],
  ["a key is its value, or its spelling", "0x10: a", { 16: "a" }, { "0x10": "a" }],
  ["only kyaml has a null key", "~: a", REFUSED, { "~": "a" }],
  ["a merge overwrites the keys above it only in Kubernetes", "{a: 0, <<: {a: 1}}", { a: 1 }, { a: 0 }],
  ["the first merged map wins in both", "<<: [{a: 1}, {a: 2}]", { a: 1 }, { a: 1 }],
  ["only Kubernetes allows a second merge", "{<<: {a: 1}, <<: {a: 2}}", { a: 2 }, REFUSED],
  ["neither allows a repeated key", "{a: 1, a: 2}", REFUSED, REFUSED],
  ["an anchor inside one of the same name wins in both", "[&a [&a 1, 2], *a]", [[1, 2], 1], [[1, 2], 1]],
  ["neither allows an alias inside its own anchor", "[&a 1, &a [*a]]", REFUSED, REFUSED],
])("%s", (_, text, kubernetes, kyaml) => {
  expect(attempt(() => readDocuments({ name: "f", text })[0].value)).toEqual(kubernetes);
  expect(attempt(() => readTree(text).root.value)).toEqual(kyaml);
});

test("an anchor does not reach into the next document", () => {
  expect(() => readDocuments({ name: "f", text: "a: &a 1\n---\nb: *a\n" })).toThrow("f:3:4: No anchor &a");
});

// Left to the library, such a text would fill the stack, and V8 can abort the process when that happens.
describe.each(["kubernetes", "kustomize"] as const)("read as %s does", (as) => {
  const read = (text: string) => readDocuments({ name: "f", text }, as);
  const nested = (depth: number) => `${"[".repeat(depth)}1${"]".repeat(depth)}`;

  test("200 levels are allowed", () => {
    expect(JSON.stringify(read(nested(200))[0].value)).toBe(nested(200));
  });

  test.each([
    ["brackets", nested(9000)],
    ["dashes", `${"- ".repeat(9000)}a`],
  ])("%s that nest too deep are refused near the limit", (_, text) => {
    expect(() => read(text)).toThrow(/^f:1:[24]\d\d: Maps and lists nest more than 200 deep/);
  });
});
