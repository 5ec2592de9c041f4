// The folder that `schemas pull` writes, as every other command reads it.
import { basename, dirname, join, relative } from "node:path";
import type { Source } from "../../basics";
import type { JsonObject } from "../../json";
import { groupOf, versionOf, type Kind } from "../../kube";
import { isSchemaDocument } from "../../schema";
import { folderAbove, stampOf } from "./files";
import { documentsAmong, schemaFilesIn } from "./schemas";

/** The folder that marks a project's root. */
export const PROJECT_FOLDER = ".resourcegraph";
/** Where `schemas pull` writes, from a project's root. */
export const SCHEMAS_FOLDER = join(PROJECT_FOLDER, "schemas");
/** It says where each pulled file came from. Only a pull reads it. */
export const RECORD_FILE = "sources.json";

/**
 * The files are JSON, which is quicker to read than YAML. And `crossplane xpkg build` takes every YAML file under a
 * package's root for a part of the package.
 */
export function pulledFileName({ apiVersion, kind }: Kind): string {
  return `${groupOf(apiVersion) || "core"}_${versionOf(apiVersion)}_${kind}.json`;
}

const hasPulledName = (file: string): boolean => /^[^_]+_[^_]+_[^_]+\.json$/.test(basename(file));

/** A run asks once for each Composition and for each test, so the last answer is kept until a file changes. */
let lastPulled: { readonly stamp: string; readonly documents: readonly JsonObject[] } | undefined;

/**
 * The documents in the nearest `.resourcegraph/schemas` above a graph's file, or else above the current folder. Every
 * other schema counts for more than these, so they go first.
 */
export function pulledSchemas(graph?: Source): readonly JsonObject[] {
  const root = (graph && folderAbove(dirname(graph.name), SCHEMAS_FOLDER)) ?? folderAbove(".", SCHEMAS_FOLDER);
  if (root === undefined) return [];
  const folder = relative(".", join(root, SCHEMAS_FOLDER)) || ".";
  const found = schemaFilesIn(folder).filter((file) => file !== join(folder, RECORD_FILE));
  // The later of two schemas counts, and that is to be the one that the user has added.
  const files = [...found.filter(hasPulledName), ...found.filter((file) => !hasPulledName(file))];
  const stamp = [root, ...files.map(stampOf)].join("\n");
  if (lastPulled?.stamp !== stamp) lastPulled = { stamp, documents: documentsAmong(files).filter(isSchemaDocument) };
  return lastPulled.documents;
}
