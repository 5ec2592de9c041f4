import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import { schemaFiles } from "../../scripts/schema-files";

const root = join(__dirname, "../..");
const files = schemaFiles();

test.each(Object.keys(files))("%s is what `npm run generate` writes", (path) => {
  expect(readFileSync(join(root, path), "utf8")).toBe(files[path]);
});

test("the package holds no CRD, so that it can be installed beside function-kro", () => {
  const folder = join(root, "package");
  const kinds = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => /\.(ya?ml|json)$/.test(path))
    .flatMap((path) => parseAllDocuments(readFileSync(join(folder, path), "utf8")))
    .map((document) => document.get("kind"));
  expect(kinds).toEqual(["Function"]);
});
