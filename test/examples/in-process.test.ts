// Keeps the examples true where there is no Crossplane CLI.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { cli } from "../offline/run";
import { argsOf, documentsIn, EXAMPLES, read, ROOT } from "./folders";

const foldersIn = (path: string) =>
  readdirSync(join(ROOT, path), { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? join(path, entry.name) : []));

test.each(EXAMPLES)("render prints the expected.yaml of %s", async (example) => {
  const args = argsOf(example).map((word) => (word.startsWith("-") ? word : word.replace(/[^=]+$/, (path) => join(ROOT, example, path))));
  expect(await cli(["render", ...args])).toMatchObject({ code: 0, stdout: read(example, "expected.yaml") });
});

// An editor that is opened on this repository sees them so.
test("the examples pass check together, with each other's schemas", async () => {
  expect(await cli(["check", "--strict", ROOT])).toMatchObject({ code: 0, stdout: "" });
});

describe.each([...foldersIn(".").filter((name) => name !== "krm"), ...foldersIn("krm")])("%s", (example) => {
  test("passes check with no warning", async () => {
    expect(await cli(["check", "--strict", join(ROOT, example)])).toMatchObject({ code: 0, stdout: "" });
  });

  test("has tests that pass, and that render every template", async () => {
    const { code, stdout } = await cli(["test", join(ROOT, example)]);
    expect(stdout).not.toMatch(/FAIL|No test rendered/);
    expect(code).toBe(0);
  });
});

test.each(EXAMPLES)("%s has its XRD's schema among its schemas", (example) => {
  const { group, names, versions } = documentsIn(read(example, "xrd.yaml"))[0].spec;
  const name = [...group.split(".").reverse(), versions[0].name, names.kind].join(".");
  const { spec, status } = JSON.parse(read(example, "schemas/example.json")).components.schemas[name].properties;
  expect({ spec, status }).toEqual(versions[0].schema.openAPIV3Schema.properties);
});
