// Turns what the command line names into sources, and reads them one after another.
import { existsSync } from "node:fs";
import { relative, sep } from "node:path";
import { InputError } from "../basics";
import type { Cluster } from "../cluster";
import type { JsonObject } from "../json";
import type { Kind } from "../kube";
import { documentsAt, filesAt, HelmTemplateError, readSource, type Located } from "../offline";
import { parseReference, type Env, type Reference } from "../registry";
import { isSchemaDocument } from "../schema";
import type { Origin } from "./folder";
import { MANIFEST, packagesIn, withoutPassword } from "./manifests";
import { readPackage, referenceText } from "./package";
import { objectsIn, RENDER_FIRST, type Project } from "./project";
import { readPublished } from "./published";

export type Source =
  | { readonly kind: "package"; readonly reference: Reference }
  | { readonly kind: "files"; readonly path: string; readonly documents: readonly JsonObject[] }
  | { readonly kind: "cluster"; readonly cluster: Cluster };

export interface SourceContents extends Origin {
  readonly documents: readonly JsonObject[];
}

/** The environment of a pull, and how it talks to its user. */
export interface Surroundings {
  readonly env: Env;
  progress(text: string): void;
  warn(message: string): void;
}

/** A word of the command line is a path if there is one, and otherwise a package reference. Throws `InputError`. */
export function sourcesNamed(word: string, project: Project, surroundings: Surroundings): Source[] {
  if (!existsSync(word)) return [{ kind: "package", reference: referenceIn(word) }];
  const documents = documentsAt(word);
  if (documents.some(isSchemaDocument)) {
    return [{ kind: "files", path: relative(project.root, word).replaceAll(sep, "/") || ".", documents }];
  }
  const manifests = filesAt(word, "deep").filter((file) => MANIFEST.test(readSource(file).text));
  const packages = sourcesIn(manifests, surroundings);
  if (packages.length > 0) return packages;
  throw new InputError(word, "It names no provider or configuration, and holds no OpenAPI v3 document, CRD or XRD.");
}

function referenceIn(word: string): Reference {
  const place = withoutPassword(word);
  try {
    return parseReference(word, place);
  } catch (error) {
    throw new InputError(place, `There is no such file or folder. ${(error as InputError).reason}`);
  }
}

/** The packages that these files name. Throws `InputError`. */
export function sourcesIn(manifestFiles: readonly string[], { warn }: Surroundings): Source[] {
  const manifestsIn = (file: string): Located[] => {
    try {
      return objectsIn(file);
    } catch (error) {
      if (!(error instanceof HelmTemplateError)) throw error;
      warn(`Skipping the packages in ${file}. ${RENDER_FIRST}`);
      return [];
    }
  };
  const references = manifestFiles.flatMap(manifestsIn).flatMap((manifest) => packagesIn(manifest, warn));
  const distinct = new Map(references.map((reference) => [referenceText(reference), reference]));
  return [...distinct.values()].map((reference) => ({ kind: "package", reference }));
}

/** `wanted` spares a cluster the requests for other kinds. */
export async function contentsOf(
  source: Source,
  wanted: readonly Kind[],
  { env, progress }: Surroundings,
): Promise<SourceContents> {
  switch (source.kind) {
    case "files":
      return { source: source.path, documents: source.documents };
    case "package": {
      const { name, digest, documents } = await readPackage(source.reference, env, progress);
      return { source: name, digest, documents };
    }
    case "cluster":
      // The context is left out: each member of a team may have another name for it.
      return { source: "cluster", documents: await readPublished(source.cluster, wanted, progress) };
  }
}
