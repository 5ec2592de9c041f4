// `npm run generate`: writes the input's CRD, the JSON Schemas and the function reference, from the built program.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { withTables } from "./functions-page.js";
import { schemaFiles } from "./schema-files.js";

const PAGE = "docs/functions.md";
const fileAt = (path) => new URL(`../${path}`, import.meta.url);
const files = { ...schemaFiles(), [PAGE]: withTables(readFileSync(fileAt(PAGE), "utf8")) };

for (const [path, content] of Object.entries(files)) {
  const file = fileAt(path);
  mkdirSync(new URL(".", file), { recursive: true });
  writeFileSync(file, content);
  console.log(`Wrote ${path}`);
}
