import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseAllDocuments } from "yaml";
import type { Message } from "../support/wire";

export const ROOT = join(__dirname, "../../examples");

/** The examples that `crossplane render` runs. */
export const EXAMPLES = readdirSync(ROOT).filter((name) => existsSync(join(ROOT, name, "args")));

export const read = (...path: string[]) => readFileSync(join(ROOT, ...path), "utf8");

export const argsOf = (example: string) => read(example, "args").trim().split(" ");

export const documentsIn = (text: string): Message[] => parseAllDocuments(text).map((document) => document.toJS());

export const byKey = (objects: Message[]) =>
  Object.fromEntries(
    objects.map((object) => [object.metadata.annotations["crossplane.io/composition-resource-name"], object]),
  );
