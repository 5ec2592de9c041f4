// Writes the input's CRD and the JSON Schemas for editors, from the built program: `npm run generate`.
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { schemaFiles } from "./schema-files.js";

const require = createRequire(import.meta.url);

for (const [path, content] of Object.entries(schemaFiles((name) => require(`../dist/${name}`)))) {
  const file = new URL(`../${path}`, import.meta.url);
  mkdirSync(new URL(".", file), { recursive: true });
  writeFileSync(file, content);
  console.log(`Wrote ${path}`);
}
