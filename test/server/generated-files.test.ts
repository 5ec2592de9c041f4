import { readFileSync } from "node:fs";
import { join } from "node:path";
import { schemaFiles } from "../../scripts/schema-files";

const root = join(__dirname, "../..");
const files = schemaFiles();

test.each(Object.keys(files))("%s is what `npm run generate` writes", (path) => {
  expect(readFileSync(join(root, path), "utf8")).toBe(files[path]);
});
