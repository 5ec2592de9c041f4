import { join } from "node:path";
import { InputError } from "../basics";
import type { Cluster } from "../cluster";
import { distinctKinds, kindKey, type Kind } from "../kube";
import { pulledFileName, SCHEMAS_FOLDER, type Linker } from "../offline";
import { descriptionsOf, isXrd } from "../schema";
import { SchemasFolder, type Change } from "./folder";
import { readProject, unconvertedIn, type Project } from "./project";
import { isInNoPackage, search } from "./search";
import { sourcesIn, sourcesNamed, type Source, type Surroundings } from "./sources";

export interface PullOptions extends Surroundings {
  /** Package references and paths. With none and no cluster, the sources are the packages that the project names. */
  readonly sources: readonly string[];
  readonly cluster: Cluster | undefined;
  readonly linker: Linker;
  /** Whether to write what was found although a kind is missing. */
  readonly allowMissing: boolean;
}

export interface MissingKind {
  readonly kind: Kind;
  /** A kind that a source does have, and that may have been meant. */
  readonly similar: Kind | undefined;
}

export interface Pulled {
  readonly folder: string;
  /** Undefined if nothing was written because of the missing kinds. */
  readonly changes: readonly Change[] | undefined;
  /** The kinds that none of these sources has, and that an earlier pull took from another. */
  readonly kept: readonly Kind[];
  readonly missing: readonly MissingKind[];
  /** The kinds that have no schema either, and that only a cluster could be expected to have. */
  readonly leftToCluster: readonly Kind[];
}

/** Reads every source before it writes anything. Throws `InputError`. */
export async function pullSchemas(options: PullOptions): Promise<Pulled> {
  const project = await readProject(options.linker);
  for (const { place, reason } of project.skipped) options.warn(`Skipping ${place}. ${reason}`);
  if (project.graphs === 0) {
    throw (
      unconvertedIn(project) ?? new InputError(project.root, "There is no ResourceGraph here, so no schema is needed.")
    );
  }
  const folder = new SchemasFolder(join(project.root, SCHEMAS_FOLDER));
  const sources = sourcesOf(project, options);
  const wanted = wantedKinds(project, sources, folder);
  const { schemas, lacking, similar, searched } = await search(sources, wanted, options);

  // What another source gave earlier stays. But if a provider's new version has dropped a kind, that kind is missing.
  const kept = lacking.filter((kind) => {
    const earlier = folder.earlierSourceOf(kind);
    return earlier !== undefined && !searched.map(withoutTag).includes(withoutTag(earlier));
  });
  const ownDefinitionOf = descriptionsOf(
    lacking.length > 0 ? [...project.definitions, ...folder.usersDocuments()] : [],
  );
  const absent = lacking.filter((kind) => !kept.includes(kind) && !ownDefinitionOf(kind));
  const named = new Set(project.kinds.map(kindKey));
  const isRequired = (kind: Kind): boolean =>
    named.has(kindKey(kind)) && (options.cluster !== undefined || !isInNoPackage(kind));
  const missing = absent.filter(isRequired).map((kind) => ({ kind, similar: similar.get(kindKey(kind)) }));

  const needed = new Set(wanted.filter((kind) => !absent.includes(kind)).map(pulledFileName));
  // A graph that could not be read may need any of the files.
  const isNeeded = (name: string): boolean => needed.has(name) || project.skipped.length > 0;
  return {
    folder: folder.path,
    changes: missing.length === 0 || options.allowMissing ? folder.update(schemas, isNeeded) : undefined,
    kept,
    missing,
    leftToCluster: absent.filter((kind) => !isRequired(kind)),
  };
}

function sourcesOf(project: Project, options: PullOptions): Source[] {
  const named = options.sources.flatMap((word) => sourcesNamed(word, project, options));
  if (options.cluster) return [...named, { kind: "cluster", cluster: options.cluster }];
  const sources = named.length > 0 ? named : sourcesIn(project.manifestFiles, options);
  if (sources.length > 0) return sources;
  throw new InputError(
    project.root,
    "No crossplane.yaml, crossplane-project.yaml or Provider manifest here names a package. " +
      "Give a package reference, a folder of CRDs or --cluster.",
  );
}

/**
 * The project's own XRDs change with its graphs, so a copy would soon be wrong. One is copied only for a graph that names
 * its kind, and only if the user gives its file as a source, or once did.
 */
function wantedKinds(project: Project, sources: readonly Source[], folder: SchemasFolder): Kind[] {
  const ownXrdOf = descriptionsOf(project.definitions.filter(isXrd));
  const givenFileOf = descriptionsOf(sources.flatMap((source) => (source.kind === "files" ? source.documents : [])));
  return distinctKinds([
    ...project.kinds.filter((kind) => !ownXrdOf(kind) || givenFileOf(kind) || folder.earlierSourceOf(kind)),
    ...project.compositeKinds.filter((kind) => !ownXrdOf(kind)),
  ]);
}

function withoutTag(source: string): string {
  return source.replace(/:[^:/]*$/, "");
}
