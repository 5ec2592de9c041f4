// The commands' side of `--cluster`.
import { existsSync } from "node:fs";
import { groupBy, InputError } from "../basics";
import { groupKindOf, nameOf } from "../kube";
import { usingCluster, type ClusterOptions } from "../live";
import {
  compositionOf,
  graphsAt,
  isFolder,
  isModule,
  linkSteps,
  readLibrary,
  skippedSteps,
  skippingText,
  TEST_KIND,
  type Composition,
  type Located,
  type ReconcileInputs,
} from "../offline";
import { isSchemaDocument, isXrd } from "../schema";
import type { ReconcileFlags } from "./flags/offline";
import { reportFleet, type PlanFlags } from "./fleet";
import { flagInputs, loadComposition, stdinFor } from "./inputs";
import type { Io } from "./io";
import { usingModules } from "./modules";
import { say } from "./terminal";
import { UsageError } from "./usage-error";

/** Enough to keep the client's requests busy while one XR is evaluated. */
const XRS_AT_ONCE = 8;

/** A file counts for more, so `./` is never needed. A word that looks like a file's name is one, even if it is missing. */
const isXrName = (word: string): boolean =>
  /^[a-z][a-z0-9.-]*\/[a-z0-9][a-z0-9.-]*$/i.test(word) && !/\.(ya?ml|json)$/i.test(word) && !existsSync(word);

export async function planInCluster(args: readonly string[], flags: PlanFlags, io: Io): Promise<number> {
  const stdin = await stdinFor(args, flags, io);
  const { compositions, definitions, others } = await readChanges(
    args.filter((word) => !isXrName(word)),
    stdin,
    io,
  );
  const options = await optionsOf(compositions, definitions, flags, stdin, io);
  return usingCluster(options, async (cluster) => {
    const ignored: Located[] = [];
    const entries = await cluster.entries(args.filter(isXrName), others, (object) => ignored.push(object));
    const hasNothing = args.every((word) => !isXrName(word)) && compositions.length + definitions.length === 0;
    if (ignored[0] && hasNothing && entries.length === 0) {
      throw ignored[0].error("This is no Composition or XRD, nor an XR or a claim of any XRD in the cluster.");
    }
    for (const [, [first, ...rest]] of groupBy(ignored, ({ value }) => groupKindOf(value))) {
      const what = `${first?.value.kind} ${nameOf(first?.value)}${rest.length > 0 ? ` and ${rest.length} more` : ""}`;
      say(io, "warning", `Ignoring ${what}: no XRD defines that kind.`);
    }
    if (entries.length === 0) say(io, "note", "The change reaches no XR. Check --context and --namespace.");
    const { source } = cluster;
    const { context } = options;
    return reportFleet({ entries, source, total: entries.length, context, concurrency: XRS_AT_ONCE }, flags, io);
  });
}

/** `args` are `KIND/NAME`, and perhaps a Composition to run in place of the XR's own, in either order. */
export async function usingLiveXr<T>(
  args: readonly string[],
  flags: ReconcileFlags,
  io: Io,
  use: (inputs: ReconcileInputs) => Promise<T>,
): Promise<T> {
  const [name, secondName] = args.filter(isXrName);
  const [path, secondPath] = args.filter((word) => !isXrName(word));
  if (name === undefined || (secondName ?? secondPath) !== undefined) {
    throw new UsageError("With --cluster, give one KIND/NAME, and at most one Composition.");
  }
  const stdin = await stdinFor(args, flags, io);
  const given = path === undefined ? undefined : await loadComposition(path, stdin, io, flags.functions);
  const definitions = given?.graphs.objects.filter(({ value }) => isSchemaDocument(value)) ?? [];
  const options = await optionsOf(given ? [given.composition] : [], definitions, flags, stdin, io);
  return usingCluster(options, async (cluster) => {
    const inputs = await cluster.inputsOf(name, given?.composition);
    for (const step of skippedSteps(inputs)) say(io, "warning", skippingText(step));
    return use(inputs);
  });
}

interface Changes {
  readonly compositions: readonly Composition[];
  /** XRDs and CRDs. */
  readonly definitions: readonly Located[];
  /** Only the cluster's XRDs can tell which of these are XRs and claims. */
  readonly others: readonly Located[];
}

function readChanges(paths: readonly string[], stdin: Uint8Array | undefined, io: Io): Promise<Changes> {
  return usingModules(io, async (linker) => {
    const compositions: Composition[] = [];
    const definitions: Located[] = [];
    const others: Located[] = [];
    for (const path of new Set(paths)) {
      const { name, objects } = await graphsAt(path, linker, { stdin });
      const wanted = objects.filter((object) => !isModule(object) && object.value.kind !== TEST_KIND);
      if (wanted.length === 0) {
        const hint = isFolder(path) ? " The folders in it are not searched, so name those." : "";
        throw new InputError(name, `It holds no Composition, XRD, XR or claim.${hint}`);
      }
      for (const object of wanted) {
        const composition = compositionOf(object);
        if (composition) compositions.push(await linkSteps(checked(composition, compositions), linker));
        else (isSchemaDocument(object.value) ? definitions : others).push(object);
      }
    }
    return { compositions, definitions, others };
  });
}

function checked(composition: Composition, earlier: readonly Composition[]): Composition {
  const { name, compositeKind, document } = composition;
  if (!compositeKind) throw document.error("XRs are found by their Composition, and this names no kind of XR.");
  if (earlier.some((other) => other.name === name)) throw document.error(`This is a second Composition "${name}".`);
  return composition;
}

async function optionsOf(
  compositions: readonly Composition[],
  definitions: readonly Located[],
  flags: ReconcileFlags,
  stdin: Uint8Array | undefined,
  io: Io,
): Promise<ClusterOptions> {
  const { xrd, required, schemaDocuments, ...run } = flagInputs(flags, stdin);
  const library = await usingModules(io, (linker) => readLibrary(flags.compositions ?? [], linker, stdin));
  const defining = [...library.schemaDocuments, ...[...definitions, ...(xrd?.objects ?? [])].map(({ value }) => value)];
  const all = [...compositions, ...library.compositions];
  return {
    ...run,
    cluster: { env: io.env, context: flags.context, kubeconfig: flags.kubeconfig },
    namespace: flags.namespace,
    dryRun: flags.dryRun === true,
    given: {
      // A folder of Compositions may hold one that is also an argument, and the first of a name counts.
      compositions: all.filter((one) => one === all.find(({ name }) => name === one.name)),
      xrds: defining.filter(isXrd),
      schemaDocuments: [...defining.filter((document) => !isXrd(document)), ...schemaDocuments],
      required: required.map(({ value }) => value),
    },
  };
}
