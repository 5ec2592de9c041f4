// Writes the input's CRD and the JSON Schemas for editors, from the built program: `npm run generate`.
import { mkdirSync, writeFileSync } from "node:fs";
import { schemaFiles } from "./schema-files.js";

for (const [path, content] of Object.entries(schemaFiles())) {
  const file = new URL(`../${path}`, import.meta.url);
  mkdirSync(new URL(".", file), { recursive: true });
  writeFileSync(file, content);
  console.log(`Wrote ${path}`);
}
