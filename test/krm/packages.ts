import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const ROOT = join(__dirname, "../../examples/krm");

export const EXAMPLES = readdirSync(ROOT).filter((name) => name !== "README.md");

export const read = (...path: string[]) => readFileSync(join(ROOT, ...path), "utf8");

/** The text of each file in a folder, by name. */
export const filesIn = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));

/** An example's package once kpt has rendered it, but for the status that kpt adds to the Kptfile. */
export const renderedFiles = (example: string) => ({
  ...filesIn(join(ROOT, example, "package")),
  ...filesIn(join(ROOT, example, "rendered")),
});
