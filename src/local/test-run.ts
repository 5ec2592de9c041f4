import { existsSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { isJsonObject, jsonEquals, listAt, textAt, type Json, type JsonObject } from "../cel/json";
import { describe } from "../graph/diagnostic";
import { factsOf, failureOf } from "./assertions";
import { afterApplying } from "./cluster";
import type { Composition } from "./composition";
import { asObject, documentsOf, readContents, unlisted, type Contents, type Written } from "./documents";
import { readSource, writeText } from "./files";
import { findingOf, type Finding } from "./findings";
import { InputError } from "./input-error";
import type { Fatal } from "./pipeline";
import { reconcile, renderedDocuments, type Reconciled } from "./reconcile";
import { compositionIn, sceneOf, type Inputs, type Scene } from "./scene";
import { readSchemaDocuments } from "./schemas";
import { simulate } from "./simulate";
import type { Test, TestFile, TestStep } from "./test-schema";
import { patched } from "./values";
import { FIXED_TIME } from "./xr";
import { yamlStream } from "./yaml-writer";

export type TestFailure = Finding & { readonly diff?: string };

export interface TestResult {
  readonly name: string;
  /** The step that failed. Those after it did not run. */
  readonly step?: string;
  readonly failures: readonly TestFailure[];
}

/** What all the tests of a run share. */
export interface TestRun {
  readonly update: boolean;
  readonly schemaDocuments: readonly JsonObject[];
  warn(message: string): void;
  wroteSnapshot(path: string): void;
  sawReconcile(reconciled: Reconciled): void;
}

/** `file` has no mistakes. A file that it names and that cannot be used throws `InputError`. */
export function runTestFile(file: Written, run: TestRun): { composition: Composition; results: TestResult[] } {
  const { composition: path, xrd, requiredSchemas, tests } = file.value as TestFile;
  const graphs = readContents(beside(file, path));
  const shared = {
    composition: compositionIn(graphs),
    xrd: xrd ? readContents(beside(file, xrd)) : undefined,
    schemaDocuments: [
      ...graphs.objects.map(({ value }) => value),
      ...run.schemaDocuments,
      ...(requiredSchemas ?? []).flatMap((path) => readSchemaDocuments(beside(file, path))),
    ],
  };
  const results = tests.map((_, index) => runTest(file.at("tests", index), shared, run));
  return { composition: shared.composition, results };
}

function beside({ source }: Written<Json>, path: string): string {
  return isAbsolute(path) ? path : join(dirname(source.name), path);
}

function contentsOf(entry: Written<Json>): Contents {
  if (typeof entry.value === "string") return readContents(beside(entry, entry.value));
  return { name: entry.source.name, objects: unlisted(entry).map(asObject) };
}

const failure = (written: Written<Json>, code: string, message: string, hint?: string): Finding =>
  findingOf(written, { code, place: { path: [] }, message, hint });

function runTest(
  test: Written<Json>,
  shared: Pick<Inputs, "composition" | "xrd" | "schemaDocuments">,
  run: TestRun,
): TestResult {
  const { name, context, steps } = test.value as Test;
  const objectsAt = (key: string): Written[] =>
    test
      .at(key)
      .items()
      .flatMap((entry) => contentsOf(entry).objects);
  let step: string | undefined;
  try {
    const inputs = {
      ...shared,
      xr: contentsOf(test.at("xr")),
      observed: objectsAt("observedResources"),
      required: objectsAt("requiredResources"),
    };
    let scene = sceneOf({ ...inputs, context: (context ?? {}) as JsonObject }, run.warn);
    let before: Reconciled | undefined;
    for (const [index, written] of test.at("steps").items().entries()) {
      step = steps[index]?.name ?? (steps.length > 1 ? `step ${index + 1}` : undefined);
      scene = changed(scene, written);
      const result = steps[index]?.simulate ? simulate(scene, before).result : reconcile(scene);
      const failures = result.kind === "fatal" ? judgeFatal(result, written) : judge(result, written, run);
      if (failures.length > 0) return { name, step, failures };
      if (result.kind === "reconciled") [scene, before] = [afterApplying(result.scene, result, before), result];
    }
    return { name, failures: [] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { name, step, failures: [failure(test.at("name"), "unusable-input", error.message)] };
  }
}

/** The scene with a step's patches. */
function changed(scene: Scene, step: Written<Json>): Scene {
  const { xr, resources } = step.value as TestStep;
  const live = new Map(scene.live);
  for (const [key, patch] of Object.entries(resources ?? {})) {
    const old = live.get(key);
    if (!old)
      throw step
        .at("resources", key)
        .error(`No live resource has this key. The keys are: ${[...live.keys()].join(", ") || "none yet"}.`);
    if (isJsonObject(patch)) live.set(key, { ...old, resource: patched(old.resource, patch) });
    else live.delete(key);
  }
  return { ...scene, live, xr: scene.defaulted(patched(scene.xr, (xr ?? {}) as JsonObject)) };
}

function judgeFatal({ step, diagnostics }: Fatal, written: Written<Json>): Finding[] {
  const { fails } = written.value as TestStep;
  if (fails && diagnostics.some((diagnostic) => describe(diagnostic).includes(fails.trim()))) return [];
  const causes = diagnostics.map((diagnostic) => findingOf(step.input, diagnostic));
  return fails
    ? [failure(written.at("fails"), "other-failure", "The step failed, but with another message."), ...causes]
    : causes;
}

function judge(reconciled: Reconciled, written: Written<Json>, run: TestRun): TestFailure[] {
  run.sawReconcile(reconciled);
  const { fails, snapshot } = written.value as TestStep;
  if (fails) return [failure(written.at("fails"), "no-failure", "The step did not fail.")];
  const facts = factsOf(reconciled);
  const failures = written
    .at("assert")
    .items()
    .flatMap((assertion) => failureOf(assertion, facts) ?? []);
  // A snapshot of what is known to be wrong is not worth keeping.
  if (!snapshot || (run.update && failures.length > 0)) return failures;
  return [...failures, ...compareSnapshot(renderedDocuments(reconciled, {}), written.at("snapshot"), run)];
}

/** Compares values, so that a formatter or Git's line endings break nothing. */
function compareSnapshot(documents: readonly Json[], snapshot: Written<Json>, run: TestRun): TestFailure[] {
  const path = beside(snapshot, String(snapshot.value));
  const kept = existsSync(path) ? documentsOf(readSource(path)).map(({ value }) => value) : undefined;
  if (jsonEquals(kept, documents)) return [];
  const hint = "If what is rendered now is right, run with --update.";
  if (!run.update) {
    if (!kept)
      return [failure(snapshot, "snapshot-differs", "There is no such file.", "Run with --update to write it.")];
    const diff = createTwoFilesPatch(path, "rendered", yamlStream(kept), yamlStream(documents), undefined, undefined, {
      context: 4,
    });
    return [
      { ...failure(snapshot, "snapshot-differs", "The output differs.", hint), diff: diff.slice(diff.indexOf("--- ")) },
    ];
  }
  // A slip in the path must not cost an author a file.
  if (kept?.length && !isRendered(kept[0])) {
    return [
      failure(snapshot, "snapshot-differs", "This file holds something other than a snapshot, and is left as it is."),
    ];
  }
  writeText(path, yamlStream(documents));
  run.wroteSnapshot(path);
  return [];
}

function isRendered(xr: Json | undefined): boolean {
  return listAt(xr, "status", "conditions").some((entry) => textAt(entry, "lastTransitionTime") === FIXED_TIME);
}
