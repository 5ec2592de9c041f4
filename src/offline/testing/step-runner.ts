// What the tests of an XR, of an Operation and of a KRM function have in common.
import { describe } from "../../graph";
import type { Json, JsonObject } from "../../json";
import { nameOf, namespaceOf } from "../../kube";
import { asObject, readContents, unwrapLists, type Contents, type Located } from "../files/documents";
import type { Library } from "../files/library";
import type { Linker } from "../files/linker";
import type { InputFiles } from "../pipeline/inputs";
import type { ServerLimits } from "../pipeline/limits";
import type { Fatal } from "../pipeline/runner";
import { causesOf, type Finding } from "../report/findings";
import type { Coverage } from "./coverage";
import { pathBeside, type Snapshots, type StepOutcome } from "./expectations";

/** What all the tests of a run share. */
export interface TestRun extends Snapshots {
  readonly schemaDocuments: readonly JsonObject[];
  readonly server: ServerLimits;
  readonly functions: InputFiles["functions"];
  /** What `--compositions` gives. A test file's own count for more. */
  readonly library: Library;
  /** Whether a step fails when the API server would refuse its output. Otherwise that goes to `report`. */
  readonly strict: boolean;
  report(findings: readonly Finding[]): void;
  readonly coverage: Coverage;
  readonly linker: Linker;
  warn(message: string): void;
  /** The KRM function: a ResourceList in, and one out. */
  transform(
    list: string,
    schemaDocuments: readonly JsonObject[],
    pulledSchemas: readonly JsonObject[],
  ): { output: string; report: string; failed: boolean };
}

export type SharedInputs = Pick<
  InputFiles,
  "composition" | "xrd" | "schemaDocuments" | "server" | "functions" | "compositions"
>;

/** Runs a test's steps, one for each call. Each starts from the state that the one before it left. */
export type StepRunner = (step: Located<Json>) => StepOutcome | Promise<StepOutcome>;

/** An entry is a path, or the objects themselves. */
export function contentsOf(entry: Located<Json>): Contents {
  if (typeof entry.value === "string") return readContents(pathBeside(entry, entry.value));
  return { name: entry.source.name, objects: unwrapLists(entry).map(asObject) };
}

export const objectsIn = (list: Located<Json>): Located[] => list.items().flatMap((entry) => contentsOf(entry).objects);

/** The objects that a test's refs, requirements and credentials can find. */
export function requiredBy(test: Located<Json>): Located[] {
  return [...objectsIn(test.at("requiredResources")), ...objectsIn(test.at("functionCredentials"))];
}

/** `Kind/name` or `Kind/namespace/name`, by which a test names an object. */
export const labelOf = (object: JsonObject): string =>
  [object.kind, namespaceOf(object), nameOf(object)].filter(Boolean).join("/");

export function fatalOutcome(fatal: Fatal): StepOutcome {
  return { kind: "fatal", message: fatal.diagnostics.map(describe).join("\n"), causes: causesOf(fatal) };
}
