import { InputError } from "../../basics";
import { runKrm } from "../../krm";
import {
  Coverage,
  distinctFiles,
  documentsOf,
  filesUnder,
  findingText,
  isTestFile,
  junitReport,
  mistakesInTestFile,
  objectsAmong,
  printable,
  readIfRelevant,
  readLibrary,
  readSchemaDocuments,
  runTestFile,
  TEST_KIND,
  writeText,
  type FoundFile,
  type Linker,
  type Located,
  type Paint,
  type Suite,
  type TestFailure,
  type TestResult,
  type TestRun,
} from "../../offline";
import type { PipelineFlags } from "../flags/offline";
import { stdinFor } from "../inputs";
import type { Io } from "../io";
import { usingModules } from "../modules";
import { paintFor, say } from "../terminal";

interface Flags extends PipelineFlags {
  readonly update?: boolean;
  readonly strict?: boolean;
  readonly junit?: string;
}

export function test(args: string[], flags: Flags, io: Io): Promise<number> {
  return usingModules(io, (linker) => testPaths(args.length > 0 ? args : ["."], flags, linker, io));
}

async function testPaths(paths: string[], flags: Flags, linker: Linker, io: Io): Promise<number> {
  const stdin = await stdinFor(paths, flags, io);
  const coverage = new Coverage();
  const run: TestRun = {
    update: flags.update === true,
    strict: flags.strict === true,
    server: flags.server,
    functions: flags.functions,
    library: await readLibrary(flags.compositions ?? [], linker, stdin),
    report: reportingOnce(io),
    schemaDocuments: (flags.requiredSchemas ?? []).flatMap((path) => readSchemaDocuments(path, stdin)),
    warn: (message) => say(io, "warning", message),
    wroteSnapshot: (path) => say(io, "note", `Wrote ${path}.`),
    coverage,
    linker,
    transform: (list, schemaDocuments, pulledSchemas) =>
      runKrm(Buffer.from(list), { schemaDocuments, pulledSchemas, limits: flags.server.limits }),
  };
  const suites: Suite[] = [];
  for (const found of distinctFiles(paths.flatMap(filesUnder))) {
    const file = found.path;
    const cases = await casesIn(() => resultsOf(testFilesIn(found, stdin), run));
    if (cases.length === 0) continue;
    io.stdout.write(suiteText({ file, cases }, paintFor(io.stdout, io.env)));
    suites.push({ file, cases });
  }
  if (suites.length === 0) throw new InputError(paths.join(", "), `There is no file of kind ${TEST_KIND}.`);
  const unrendered = coverage.neverRendered().map((line) => `  ${printable(line)}\n`);
  if (unrendered.length > 0) io.stdout.write(`\nNo test rendered:\n${unrendered.join("")}`);
  const cases = suites.flatMap(({ cases }) => cases);
  const failed = cases.filter(({ report }) => report).length;
  io.stdout.write(`\n${cases.length - failed} passed, ${failed} failed.\n`);
  if (flags.junit !== undefined) writeText(flags.junit, junitReport(suites));
  return failed > 0 ? 1 : 0;
}

/** Most steps of most tests render the same templates, and would repeat their warnings. */
function reportingOnce(io: Io): TestRun["report"] {
  const reported = new Set<string>();
  return (findings) => {
    for (const finding of findings) {
      const text = findingText(finding, paintFor(io.stderr, io.env));
      if (!reported.has(text)) io.stderr.write(text);
      reported.add(text);
    }
  };
}

function testFilesIn(file: FoundFile, stdin: Uint8Array | undefined): Located[] {
  const source = readIfRelevant(file, new RegExp(TEST_KIND), stdin);
  return source ? objectsAmong(documentsOf(source)).filter(isTestFile) : [];
}

async function resultsOf(files: readonly Located[], run: TestRun): Promise<TestResult[]> {
  const results: TestResult[][] = [];
  for (const file of files) {
    const failures = mistakesInTestFile(file);
    results.push(
      failures.length > 0 ? [{ name: "the test file has mistakes", failures }] : await runTestFile(file, run),
    );
  }
  return results.flat();
}

/** One file that cannot be read does not stop the others. */
async function casesIn(results: () => Promise<TestResult[]>): Promise<Suite["cases"]> {
  try {
    return (await results()).map(({ name, step, failures }) => ({
      name,
      step,
      report:
        failures.length > 0 ? (paint) => failures.map((failure) => failureText(failure, paint)).join("") : undefined,
    }));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [{ name: "a file cannot be used", report: () => `${printable(error.message)}\n` }];
  }
}

function failureText(failure: TestFailure, paint: Paint): string {
  const diff = printable(failure.diff ?? "").replace(/^[-+].*/gm, (line) =>
    paint(line.startsWith("+") ? "green" : "red", line),
  );
  return findingText(failure, paint) + diff;
}

function suiteText({ file, cases }: Suite, paint: Paint): string {
  const lines = cases.map(({ name, step, report }) => {
    if (!report) return `  ${paint("green", "ok")}    ${printable(name)}\n`;
    return `  ${paint("red", "FAIL")}  ${printable(step ? `${name} (${step})` : name)}\n${report(paint).replace(/^(?=.)/gm, "    ")}`;
  });
  return `${paint("bold", file)}\n${lines.join("")}`;
}
