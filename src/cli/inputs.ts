import type { Source } from "../basics";
import { setOwn, type Json, type JsonDraft, type JsonObject } from "../json";
import {
  asObject,
  compositionIn,
  compositionOf,
  documentsOf,
  followingNested,
  graphsAt,
  linkSteps,
  MAX_DUMP_BYTES,
  MAX_FILE_BYTES,
  pointerToImport,
  readContents,
  readLibrary,
  readObjects,
  readSchemaDocuments,
  readSource,
  reconcileInputsOf,
  skippedSteps,
  skippingText,
  STDIN,
  stepsOf,
  type Composition,
  type Contents,
  type InputFiles,
  type ReconcileInputs,
  type RemoteFunctions,
} from "../offline";
import type { ReconcileFlags } from "./flags/offline";
import { readStdin, type Io } from "./io";
import { usingModules } from "./modules";
import { say } from "./terminal";
import { pairsOf } from "./usage-error";

/** Standard input, if an argument or a flag names it. Several may: each picks its own documents from it. */
export async function stdinFor(
  args: readonly string[],
  flags: object,
  io: Io,
  { mayBeDump = false } = {},
): Promise<Uint8Array | undefined> {
  const words = [...args, ...Object.values(flags).flat()].map(String);
  return words.some((word) => word === STDIN || word.endsWith(`=${STDIN}`))
    ? readStdin(io, mayBeDump ? MAX_DUMP_BYTES : MAX_FILE_BYTES)
    : undefined;
}

/** Reads the inputs that flags name, which are all of them except the XR and the Composition. */
export function flagInputs(
  flags: ReconcileFlags,
  stdin: Uint8Array | undefined,
): Omit<InputFiles, "xr" | "composition" | "compositions"> {
  const { observedResources = [], requiredResources = [], extraResources = [], functionCredentials = [] } = flags;
  return {
    xrd: flags.xrd === undefined ? undefined : readContents(flags.xrd, stdin),
    observed: observedResources.flatMap((path) => readObjects(path, stdin)),
    required: [...requiredResources, ...extraResources, ...functionCredentials].flatMap((path) =>
      readObjects(path, stdin),
    ),
    schemaDocuments: (flags.requiredSchemas ?? []).flatMap((path) => readSchemaDocuments(path, stdin)),
    context: contextOf(flags, stdin),
    server: flags.server,
    functions: flags.functions,
  };
}

/** These stand in for the XR and the Composition when `eval` is given no files. */
const NO_XR = "{apiVersion: example.org/v1, kind: Example, metadata: {name: example}}";
const NO_GRAPH = "{apiVersion: kro.fn.crossplane.io/v1alpha1, kind: ResourceGraph, resources: []}";

function builtIn(text: string): Contents {
  return { name: "<default>", objects: documentsOf({ name: "<default>", text }).map(asObject) };
}

/** What a file or a module's address holds, and the one Composition in that, with its modules. */
export function loadComposition(
  path: string | undefined,
  stdin: Uint8Array | undefined,
  io: Io,
  functions?: RemoteFunctions,
): Promise<{ graphs: Contents; composition: Composition }> {
  return usingModules(io, async (linker) => {
    const graphs = path === undefined ? builtIn(NO_GRAPH) : await graphsAt(path, linker, { stdin });
    const pointer =
      !functions?.size &&
      !graphs.objects.some((object) => compositionOf(object)?.steps.length) &&
      pointerToImport(graphs.objects);
    if (pointer) throw pointer;
    return { graphs, composition: await linkSteps(compositionIn(graphs, functions), linker) };
  });
}

export async function loadReconcileInputs(
  args: readonly string[],
  flags: ReconcileFlags,
  io: Io,
): Promise<ReconcileInputs> {
  const stdin = await stdinFor(args, flags, io);
  const [xrPath, graphPath] = args;
  const xr = xrPath === undefined ? builtIn(NO_XR) : readContents(xrPath, stdin);
  return inputsFrom({ ...(await loadFilesBesideXr(graphPath, flags, stdin, io)), xr }, io);
}

export async function loadFilesBesideXr(
  graphPath: string | undefined,
  flags: ReconcileFlags,
  stdin: Uint8Array | undefined,
  io: Io,
): Promise<Omit<InputFiles, "xr">> {
  const { graphs, composition } = await loadComposition(graphPath, stdin, io, flags.functions);
  const given = flagInputs(flags, stdin);
  const library = await usingModules(io, (linker) => readLibrary(flags.compositions ?? [], linker, stdin));
  const { compositions } = library;
  // With --against, a function may be for the old Composition's steps.
  if (!("against" in flags)) warnOfUnusedFunctions(flags.functions, [composition, ...compositions], io);
  // A Composition is often kept in one file with its XRD.
  const besideGraph = graphs.objects.map(({ value }) => value);
  const schemaDocuments = [...library.schemaDocuments, ...besideGraph, ...given.schemaDocuments];
  return { ...given, schemaDocuments, composition, compositions };
}

export function inputsFrom(files: InputFiles, io: Io): ReconcileInputs {
  const inputs = reconcileInputsOf(files, (message) => say(io, "warning", message));
  for (const step of skippedSteps(inputs)) say(io, "warning", skippingText(step));
  return followingNested(inputs, files);
}

export function warnOfUnusedFunctions(functions: RemoteFunctions, compositions: readonly Composition[], io: Io): void {
  const used = new Set(compositions.flatMap(stepsOf).map(({ functionName }) => functionName));
  for (const name of functions.keys()) {
    if (!used.has(name)) {
      say(io, "warning", `No step has a functionRef named "${name}", so --function leaves it unused.`);
    }
  }
}

function contextOf(
  { contextFiles = [], contextValues = [] }: ReconcileFlags,
  stdin: Uint8Array | undefined,
): JsonObject {
  const context: JsonDraft = {};
  const valueOf = (source: Source): Json => documentsOf(source)[0]?.value ?? null;
  for (const [key, path] of pairsOf("--context-files", contextFiles)) {
    setOwn(context, key, valueOf(readSource(path, stdin)));
  }
  for (const [key, text] of pairsOf("--context-values", contextValues)) {
    setOwn(context, key, valueOf({ name: `--context-values ${key}`, text }));
  }
  return context;
}
