import { dirname, resolve, sep } from "node:path";
import { InputError } from "../basics";
import { compileInput, lint } from "../graph";
import { objectAt, type Json, type JsonObject } from "../json";
import { isBuiltInGroup } from "../kube";
import { chooseSchemas, isXrd, schemasIn } from "../schema";
import { compositionOf, type Composition } from "./files/composition";
import { bulkDocumentsOf, unlisted, type Located } from "./files/documents";
import { filesAt, isFolder, readSource } from "./files/files";
import { findingOf, type Finding } from "./report/findings";
import { isTestFile, mistakesInTestFile } from "./testing/test-file";

export interface Checked {
  readonly graphs: number;
  readonly testFiles: number;
  /** Files that could not be read. The others are still checked. */
  readonly unreadable: readonly InputError[];
  readonly findings: readonly Finding[];
  /** The custom kinds whose fields could not be checked. */
  readonly untyped: readonly string[];
}

export interface CheckOptions {
  readonly stdin: Uint8Array | undefined;
  /** From flags. They count for more than those that lie among the files. */
  readonly schemaDocuments: readonly JsonObject[];
}

/** A folder may hold anything, such as Helm's templates, so only files that could matter have to parse. */
const RELEVANT =
  /ResourceGraph|kro\.fn\.crossplane\.io|ResourceDefinition|"?openapi"?\s*:|x-kubernetes-group-version-kind/;

export function checkPaths(paths: readonly string[], { stdin, schemaDocuments }: CheckOptions): Checked {
  const unreadable: InputError[] = [];
  const attempt = <T>(read: () => T[]): T[] => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unreadable.push(error);
      return [];
    }
  };
  const files = new Map(
    paths.flatMap((path) => attempt(() => filesAt(path, "deep").map((file) => [file, isFolder(path)] as const))),
  );
  const documents = [...files].flatMap(([file, isFound]) => attempt(() => objectsIn(file, isFound, stdin)));
  const described = documents.filter(({ value }) => schemasIn(value));
  const untyped = new Set<string>();
  let graphs = 0;
  const findings = documents.flatMap((document) => {
    if (isTestFile(document)) return mistakesInTestFile(document);
    const composition = compositionOf(document);
    graphs += composition?.steps.length ?? 0;
    return composition ? checkComposition(composition, described, schemaDocuments, untyped) : [];
  });
  return { graphs, testFiles: documents.filter(isTestFile).length, unreadable, findings, untyped: [...untyped].sort() };
}

function objectsIn(file: string, isFound: boolean, stdin: Uint8Array | undefined): Located[] {
  const source = readSource(file, stdin);
  if (isFound && !RELEVANT.test(source.text)) return [];
  return bulkDocumentsOf(source)
    .flatMap(unlisted)
    .filter((document: Located<Json>) => document.isObject());
}

function checkComposition(
  composition: Composition,
  described: readonly Located[],
  given: readonly JsonObject[],
  untyped: Set<string>,
): Finding[] {
  // Two folders may describe one kind differently. The nearer wins, and an XRD over what was made from it.
  const nearness = ({ source, value }: Located): number =>
    sharedFolders(source.name, composition.written.source.name) + (isXrd(value) ? 0.5 : 0);
  // A KRM function sees no schemas but those of its flag.
  const isKrm = Object.keys(objectAt(composition.written.value, "metadata", "annotations") ?? {}).some((key) =>
    key.startsWith("config.kubernetes.io/"),
  );
  const nearest = (isKrm && !composition.compositeKind ? [] : described).toSorted((a, b) => nearness(a) - nearness(b));
  const beside = nearest.filter(({ source }) => dirname(source.name) === dirname(composition.written.source.name));
  const schemas = chooseSchemas({
    xrKind: composition.compositeKind,
    found: nearest.map(({ value }) => value),
    given,
    besideGraph: beside.map(({ value }) => value),
  });
  const kind = schemas.composite;
  const schema = kind && schemas.schemaOf(kind);
  const findings = composition.steps.flatMap(({ input }) => {
    const compiled = compileInput(input.value, schemas);
    if (compiled.kind === "invalid") return compiled.diagnostics.map((diagnostic) => findingOf(input, diagnostic));
    for (const { apiVersion, kind } of compiled.plan.untyped) {
      if (!isKrm && !isBuiltInGroup(apiVersion)) untyped.add(kind);
    }
    return lint(compiled.plan, schema && { kind, schema }).map((warning) => findingOf(input, warning, "warning"));
  });
  return distinct(findings.sort((a, b) => a.span.start - b.span.start));
}

/** A mistake under an anchor is found once for each alias, and one change to the XRD cures every read of a field. */
function distinct(findings: readonly Finding[]): Finding[] {
  const groups = new Map<string, { first: Finding; places: Set<number> }>();
  for (const finding of findings) {
    const { code, span, message } = finding;
    const key = code === "optional-field" ? message : `${span.start} ${message}`;
    const group = groups.get(key) ?? { first: finding, places: new Set() };
    groups.set(key, group);
    group.places.add(span.start);
  }
  return [...groups.values()].map(({ first, places: { size } }) =>
    size === 1 ? first : { ...first, hint: `${first.hint} It is read like this in ${size} places.` },
  );
}

function sharedFolders(a: string, b: string): number {
  const [first = [], second = []] = [a, b].map((path) => resolve(dirname(path)).split(sep));
  const differing = first.findIndex((folder, at) => folder !== second[at]);
  return differing < 0 ? first.length : differing;
}
