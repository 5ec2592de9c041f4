import type * as Client from "./remote/client";

export { checkAgainst, checkDocuments, checkPaths, type Checked } from "./check";
export { diffOf } from "./diff/diff";
export { diffText } from "./diff/diff-text";
export { gapText, type Gap } from "./diff/gaps";
export { SecretData } from "./diff/secret-data";
export { evalInStep, type EvalResult } from "./eval";
export { compositionOf, isModule, MODULE_KIND, type Composition, type PipelineStep } from "./files/composition";
export {
  asObject,
  bulkDocumentsOf,
  documentsOf,
  Located,
  objectsAmong,
  readContents,
  readObjects,
  unwrapLists,
  withoutText,
  type Contents,
} from "./files/documents";
export {
  decoded,
  entriesIn,
  filesAt,
  folderAbove,
  isFolder,
  MANIFEST_FILE,
  MAX_FILE_BYTES,
  onFile,
  readBytes,
  readSource,
  sourceOf,
  stampOf,
  STDIN,
  writeText,
  type Bytes,
} from "./files/files";
export { HelmTemplateError, mayHoldGraph, namingHelm } from "./files/helm";
export { isKroDefinition, pointerToImport } from "./files/kro-definition";
export { lazyDocumentsIn } from "./files/lazy-documents";
export { contentsAt, graphsAt, isAddress, linkSteps, type Linker } from "./files/linker";
export { nearbySchemas, runsOverFiles } from "./files/nearby-schemas";
export { isNativeComposition, patchStepsOf } from "./files/patch-and-transform";
export { PROJECT_FOLDER, pulledFileName, pulledSchemas, RECORD_FILE, SCHEMAS_FOLDER } from "./files/pulled";
export {
  documentsAmong,
  documentsAt,
  isGzip,
  MAX_PACKAGE_BYTES,
  readSchemaDocuments,
  SCHEMA_FILE,
} from "./files/schemas";
export {
  distinctFiles,
  filesUnder,
  MAY_HOLD_OURS,
  MAY_HOLD_SCHEMA,
  readIfRelevant,
  searchable,
  type FoundFile,
} from "./files/search";
export { readLibrary } from "./files/library";
export { oldIn, settledUnder, liveUnder } from "./fleet/against";
export { Dump, followingNested } from "./fleet/dump";
export { givenXrsIn } from "./fleet/given-xrs";
export { MAX_DUMP_BYTES, readDump, type DumpItem } from "./files/dump-file";
export { operationDocuments } from "./operations/documents";
export { operationInputsOf, parseTime, type OperationInputs } from "./operations/inputs";
export { judgeOperated } from "./operations/judge";
export { compositionOrOperationOf, operationIn, operationOf } from "./operations/operation";
export { operationActions, operationPlanText } from "./operations/plan";
export { evalInOperation, runOperation, type Operated } from "./operations/run";
export { parseFunctionAddress } from "./remote/address";
export { FleetInputs, type RunOptions } from "./fleet/fleet-inputs";
export { brokenGates, type Gates } from "./fleet/gates";
export { ownKeysUnder } from "./fleet/own-keys";
export { planFleet, type FleetOptions } from "./fleet/plan-fleet";
export {
  candidatesFor,
  COMPOSITION_LABEL,
  compositionNameOf,
  machineryOf,
  newestMatching,
  revisionChoiceOf,
  whyNotReconciled,
  wouldMatch,
} from "./fleet/selection";
export type { DryRunApply, DryRunResult, FleetEntry, FleetSource, ListedXr, LoadedXr, Observed } from "./fleet/source";
export { hasFailed } from "./fleet/xr-plan";
export type { Fetcher, Selector } from "./pipeline/fetcher";
export type { RemoteFunctions } from "./pipeline/remote-function";
export { kindClaimedBy, xrOfClaim } from "./pipeline/claim";
export { connectionSecretRefOf, controllerOf, keyOf } from "./pipeline/objects";
export { skippedComposers, skippedSteps, stepsOf } from "./pipeline/steps";
export { fleetJson } from "./report/fleet-json";
export { fenceFor, fleetMarkdown } from "./report/fleet-markdown";
export { fleetText } from "./report/fleet-text";
export { graphWarnings, skippingText, stepWarnings } from "./report/warnings";
export { judgeNested, judgeReconciled } from "./judging/reconciled";
export { foundInstead } from "./pipeline/given-xr";
export type { ServerLimits } from "./pipeline/limits";
export { compositionIn, reconcileInputsOf, type InputFiles, type ReconcileInputs } from "./pipeline/inputs";
export { renderedDocuments, type RenderOptions } from "./pipeline/documents";
export { reconcile, waitingIn, withNested, type Reconciled } from "./pipeline/reconcile";
export type { Fatal } from "./pipeline/runner";
export { dot, mermaid, type DrawnStep } from "./report/drawing";
export {
  asError,
  causesOf,
  counted,
  findingOf,
  findingText,
  importsOf,
  inWrittenOrder,
  placeKey,
  placeOf,
  printable,
  sentencesOf,
  type Colour,
  type Finding,
  type Paint,
} from "./report/findings";
export { junitReport, type Suite } from "./report/junit";
export { simulate } from "./simulate/simulate";
export { ASSERTION_SCOPE, assertionSource } from "./testing/assertions";
export { Coverage } from "./testing/coverage";
export { pathBeside, type TestFailure } from "./testing/expectations";
export { isTestFile, mistakesInTestFile, TEST_KIND } from "./testing/test-file";
export { runTestFile, type TestResult } from "./testing/test-run";
export type { TestRun } from "./testing/step-runner";
export { testFileSchema } from "./testing/test-schema";

/** gRPC is slow to load, and few commands need it. */
export const loadFunctionClient = (): Promise<typeof Client> => import("./remote/client");
