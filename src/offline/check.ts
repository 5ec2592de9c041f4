// Finds the graphs, modules and test files that `check` is given, and checks each against its schemas.
import { resolve } from "node:path";
import { groupBy, InputError } from "../basics";
import type { Limits } from "../graph";
import type { JsonObject } from "../json";
import { isSchemaDocument, type ChosenSchemas } from "../schema";
import { checkComposition } from "./check-composition";
import { isModule, type Composition } from "./files/composition";
import { bulkDocumentsOf, objectsAmong, type Located } from "./files/documents";
import { pointerToImport } from "./files/kro-definition";
import { asKustomizeReads } from "./files/kustomize";
import { isAddress, linkSteps, type Linker } from "./files/linker";
import { nearbySchemas, runsOverFiles } from "./files/nearby-schemas";
import {
  distinctFiles,
  filesUnder,
  MAY_HOLD_OURS,
  MAY_HOLD_SCHEMA,
  readIfRelevant,
  type FoundFile,
} from "./files/search";
import { compositionOrOperationOf } from "./operations/operation";
import { onceForEachModule, type Finding } from "./report/findings";
import { isTestFile, mistakesInTestFile } from "./testing/test-file";

export interface Checked {
  readonly graphs: number;
  readonly modules: number;
  readonly testFiles: number;
  /** Files and imports that could not be read. The others are still checked. */
  readonly unreadable: readonly InputError[];
  readonly findings: readonly Finding[];
  /** The custom kinds whose fields could not be checked. */
  readonly untyped: readonly string[];
}

export interface CheckOptions {
  readonly stdin?: Uint8Array;
  readonly linker: Linker;
  /** The schemas that flags name. They win over those that are found among the checked files. */
  readonly schemaDocuments: readonly JsonObject[];
  readonly limits: Limits;
}

const RELEVANT = new RegExp(`${MAY_HOLD_OURS.source}|${MAY_HOLD_SCHEMA.source}`);

/** A path may also be a module's address. */
export async function checkPaths(paths: readonly string[], options: CheckOptions): Promise<Checked> {
  const { stdin, linker } = options;
  const unreadable: InputError[] = [];
  const found: FoundFile[][] = [];
  for (const path of paths) {
    found.push(isAddress(path) ? [{ path, isNamed: true }] : await attempt(() => filesUnder(path), unreadable));
  }
  const files = distinctFiles(found.flat());
  const documents: Located[][] = [];
  for (const file of files) {
    const read = async (): Promise<Located[]> =>
      file.isNamed && isAddress(file.path) ? [await linker.moduleAt(file.path)] : objectsIn(file, RELEVANT, stdin);
    documents.push(await attempt(read, unreadable));
  }
  const checked = await checkDocuments(documents.flat(), options);
  const isEmpty = checked.graphs + checked.modules + checked.testFiles === 0;
  const pointer = isEmpty && (pointerToImport(documents.flat()) ?? (await pointerAmong(files)));
  if (pointer) unreadable.push(pointer);
  // A module that cannot be read is met in its folder, and again at each import.
  const byCause = groupBy([...unreadable, ...checked.unreadable], ({ place, reason }) =>
    /:\d+$/.test(place) ? resolve(place) : `${place} ${reason}`,
  );
  return { ...checked, unreadable: [...byCause.values()].map((group) => group.at(-1) as InputError) };
}

export async function checkDocuments(documents: readonly Located[], options: CheckOptions): Promise<Checked> {
  const described = documents.filter(({ value }) => isSchemaDocument(value));
  return checkAgainst(
    (composition) => nearbySchemas(composition, described, options.schemaDocuments),
    documents,
    options,
  );
}

/** For a caller that chooses the schemas itself. */
export async function checkAgainst(
  schemasFor: (composition: Composition) => ChosenSchemas,
  documents: readonly Located[],
  options: Pick<CheckOptions, "linker" | "limits">,
): Promise<Checked> {
  const unreadable: InputError[] = [];
  const untyped = new Set<string>();
  const findings: Finding[][] = [];
  let graphs = 0;
  for (const document of documents) {
    if (isTestFile(document)) findings.push(mistakesInTestFile(document));
    const composition = compositionOrOperationOf(runsOverFiles(document) ? asKustomizeReads(document) : document);
    if (!composition) continue;
    if (!isModule(document)) graphs += composition.steps.length;
    const failures: InputError[] = [];
    const linked = await linkSteps(composition, options.linker, failures);
    const found = checkComposition(linked, schemasFor(linked), options.limits, untyped);
    // An import that has failed has no source either, and has been reported.
    findings.push(found.filter(({ code }) => code !== "not-bundled" || failures.length === 0));
    unreadable.push(...failures);
    findings.push(composition.steps.flatMap(({ input }) => options.linker.staleSources(input)));
  }
  return {
    graphs,
    modules: documents.filter(isModule).length,
    testFiles: documents.filter(isTestFile).length,
    unreadable,
    findings: onceForEachModule(findings.flat()),
    untyped: [...untyped].sort(),
  };
}

/** A folder's Compositions that have no graph were not read, and they may be ones to import. */
async function pointerAmong(files: readonly FoundFile[]): Promise<InputError | undefined> {
  for (const file of files.filter(({ isNamed }) => !isNamed)) {
    const pointer = pointerToImport(await attempt(() => objectsIn(file, /compositeTypeRef/), []));
    if (pointer) return pointer;
  }
  return undefined;
}

/** What `read` gives. If it fails, that is noted and there is nothing. */
async function attempt<T>(read: () => T[] | Promise<T[]>, failures: InputError[]): Promise<T[]> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    failures.push(error);
    return [];
  }
}

function objectsIn(file: FoundFile, words: RegExp, stdin?: Uint8Array): Located[] {
  const source = readIfRelevant(file, words, stdin);
  return source ? objectsAmong(bulkDocumentsOf(source)) : [];
}
