import { InputError } from "../../basics";
import type { JsonObject } from "../../json";
import { isSchemaDocument } from "../../schema";
import { compositionOf, type Composition } from "./composition";
import { documentsOf, objectsAmong, type Located } from "./documents";
import { skippingHelm } from "./helm";
import { linkSteps, type Linker } from "./linker";
import { filesUnder, readIfRelevant, type FoundFile } from "./search";

/** The Compositions of nested XRs, and the XRDs and CRDs that lie among them. */
export interface Library {
  readonly compositions: readonly Composition[];
  readonly schemaDocuments: readonly JsonObject[];
}

/** Searches files and folders. Each path must lead to a Composition. */
export async function readLibrary(paths: readonly string[], linker: Linker, stdin?: Uint8Array): Promise<Library> {
  const compositions: Composition[] = [];
  const schemaDocuments: JsonObject[] = [];
  for (const path of paths) {
    const objects = filesUnder(path).flatMap((file) => objectsIn(file, stdin));
    const found = objects.flatMap((object) => (object.value.kind === "Composition" && compositionOf(object)) || []);
    if (found.length === 0) throw new InputError(path, "It holds no Composition.");
    for (const composition of found) compositions.push(await linkSteps(composition, linker));
    schemaDocuments.push(...objects.map(({ value }) => value).filter(isSchemaDocument));
  }
  return { compositions, schemaDocuments };
}

function objectsIn(file: FoundFile, stdin: Uint8Array | undefined): Located[] {
  const source = readIfRelevant(file, /Composition\b|ResourceDefinition\b/, stdin);
  if (!source) return [];
  return objectsAmong(file.isNamed ? documentsOf(source) : skippingHelm(() => documentsOf(source)));
}
