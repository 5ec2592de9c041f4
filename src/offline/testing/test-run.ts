// Runs the tests of one file, step by step.
import { InputError } from "../../basics";
import type { Json } from "../../json";
import { SecretData } from "../diff/secret-data";
import { compositionOf } from "../files/composition";
import { readContents, type Located } from "../files/documents";
import { asKustomizeReads } from "../files/kustomize";
import { readLibrary } from "../files/library";
import { graphsAt, isAddress, linkSteps } from "../files/linker";
import { readSchemaDocuments } from "../files/schemas";
import { operationIn } from "../operations/operation";
import { operationStepRunner } from "../operations/test-steps";
import { compositionIn } from "../pipeline/inputs";
import { dataOf } from "../pipeline/objects";
import { asError } from "../report/findings";
import type { Mask } from "./assertions";
import { failureAt, pathBeside, unmetExpectations, type TestFailure } from "./expectations";
import { krmStepRunner } from "./krm-steps";
import { objectsIn, type SharedInputs, type StepRunner, type TestRun } from "./step-runner";
import { isOfOperation, NEEDS_SUBJECT } from "./test-file";
import type { Test, TestFile } from "./test-schema";
import { xrStepRunner } from "./xr-steps";

export interface TestResult {
  readonly name: string;
  /** The step that failed. Those after it did not run. */
  readonly step?: string;
  readonly failures: readonly TestFailure[];
}

/** Runs a test file that has no mistakes. Throws `InputError` if a file that all its tests need cannot be used. */
export async function runTestFile(file: Located, run: TestRun): Promise<TestResult[]> {
  const { composition: path, xrd, requiredSchemas, compositions } = file.value as TestFile;
  const graphs = await graphsAt(isAddress(path) ? path : pathBeside(file, path), run.linker, { namedIn: file.source });
  const library = await readLibrary(
    (compositions ?? []).map((path) => pathBeside(file, path)),
    run.linker,
  );
  const tests = file.at("tests").items();
  // One file may hold a Composition and an Operation, and then the tests say which is meant.
  const wantsOperation = tests.some(({ value }) => isOfOperation(value as Test)) || !graphs.objects.some(compositionOf);
  const operation = wantsOperation ? operationIn(graphs) : undefined;
  const shared = {
    composition: await linkSteps(operation ?? compositionIn(graphs, run.functions), run.linker),
    server: run.server,
    functions: run.functions,
    compositions: [...library.compositions, ...run.library.compositions],
    xrd: xrd ? readContents(pathBeside(file, xrd)) : undefined,
    schemaDocuments: [
      ...run.library.schemaDocuments,
      ...library.schemaDocuments,
      ...graphs.objects.map(({ value }) => value),
      ...run.schemaDocuments,
      ...(requiredSchemas ?? []).flatMap((path) => readSchemaDocuments(pathBeside(file, path))),
    ],
  };
  const hasItems = (test: Located<Json>): boolean => Boolean((test.value as Test).items);
  const overFiles = tests.some(hasItems) ? asKustomizeReads(file).at("tests") : undefined;
  const results: TestResult[] = [];
  for (const [index, test] of tests.entries()) {
    results.push(await runTest(test, overFiles && hasItems(test) ? overFiles.at(index) : undefined, shared, run));
  }
  return results;
}

async function runnerFor(
  test: Located<Json>,
  overFiles: Located<Json> | undefined,
  shared: SharedInputs,
  run: TestRun,
): Promise<StepRunner> {
  const { operation } = shared.composition;
  if (isOfOperation(test.value as Test) !== Boolean(operation)) {
    throw test.error(operation ? "A test of an Operation has no xr and no items." : NEEDS_SUBJECT);
  }
  if (operation) return operationStepRunner(test, shared, run);
  return overFiles ? krmStepRunner(overFiles, shared, run) : xrStepRunner(test, shared, run);
}

/** For a test with items, `overFiles` is the same test as kustomize reads it. */
async function runTest(
  test: Located<Json>,
  overFiles: Located<Json> | undefined,
  shared: SharedInputs,
  run: TestRun,
): Promise<TestResult> {
  const { name, steps } = test.value as Test;
  let step: string | undefined;
  try {
    const runStep = await runnerFor(test, overFiles, shared, run);
    const mask = credentialsMask(test);
    for (const [index, written] of test.at("steps").items().entries()) {
      step = steps[index]?.name ?? (steps.length > 1 ? `step ${index + 1}` : undefined);
      const outcome = await runStep(written);
      const findings = outcome.kind === "output" ? outcome.findings : [];
      if (run.strict && findings.length > 0) return { name, step, failures: findings.map(asError) };
      run.report(findings);
      const failures = unmetExpectations(written, outcome, run, mask);
      if (failures.length > 0) return { name, step, failures };
    }
    return { name, failures: [] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { name, step, failures: [failureAt(test.at("name"), "unusable-input", error.message)] };
  }
}

/** A failure quotes values, and ends up in the logs of CI. */
function credentialsMask(test: Located<Json>): Mask {
  const secrets = objectsIn(test.at("functionCredentials")).map(({ value }) => value);
  const texts = secrets.flatMap((secret) => [...dataOf(secret).values()].map((data) => Buffer.from(data).toString()));
  const data = new SecretData().add(secrets).withShort(texts);
  return (text) => data.maskedWithin(text);
}
