// Plans many XRs, and those nested in them. `source.ts` says what it is fed with.
import { InputError } from "../../basics";
import type { JsonObject } from "../../json";
import { composedManagers, identityOf } from "../../kube";
import { deletionsWithXr, objectNameOf, type Action, type ObjectName } from "../diff/actions";
import { diffOf } from "../diff/diff";
import { gapText } from "../diff/gaps";
import { hiddenTexts } from "../diff/refusal";
import type { SecretData } from "../diff/secret-data";
import { judgeReconciled, type History } from "../judging/reconciled";
import { liveAs, withApplied } from "../pipeline/cluster";
import type { ReconcileInputs } from "../pipeline/inputs";
import { MAX_NESTING, reconcile, TOO_DEEP, waitingIn, type Reconciled } from "../pipeline/reconcile";
import { secretsOf } from "../pipeline/secrets";
import { skippedSteps } from "../pipeline/steps";
import { causesOf, findingLine } from "../report/findings";
import { graphWarnings, skippingText, stepWarnings } from "../report/warnings";
import { FleetInputs, type RunOptions } from "./fleet-inputs";
import type { DryRunResult, FleetEntry, FleetSource, LoadedXr } from "./source";
import type { Planned, XrPlan, XrResult } from "./xr-plan";

export interface FleetOptions extends RunOptions {
  /** Whether an XR fails if the API server would refuse anything, by our own verdicts. */
  readonly strict?: boolean;
  /** How many XRs are planned at once. More than one helps only a source that waits for a network. */
  readonly concurrency?: number;
  /** Is told how many entries are done. */
  onProgress?(done: number): void;
  /** Gives an XR another state to be planned from, as `--against` does. */
  startFrom?(inputs: ReconcileInputs, loaded: LoadedXr, isNested: boolean): Promise<Start>;
}

export interface Start {
  readonly inputs: ReconcileInputs;
  /** Whether the live resources have made-up status. */
  readonly isSimulated: boolean;
  /** What could not be put into that state. */
  readonly unjudged: readonly Action[];
  /** Secrets that only that state knows of. */
  readonly secretTexts: readonly string[];
  /** That state is from one moment, and perhaps from another function, so the XR's conditions say nothing. */
  readonly ignoresConditions?: boolean;
}

/** The plans are in the order of the entries, and each XR is followed by those nested in it. */
export async function planFleet(
  entries: Iterable<FleetEntry> | AsyncIterable<FleetEntry>,
  source: FleetSource,
  options: FleetOptions,
): Promise<XrPlan[]> {
  const planner = new Planner(new FleetInputs(source, options), options);
  const queue = numbered(entries);
  const trees: Identified[][] = [];
  let done = 0;
  const work = async (): Promise<void> => {
    for await (const [position, entry] of queue) {
      trees[position] = await planner.planOutermost(entry);
      options.onProgress?.(++done);
    }
  };
  await Promise.all(Array.from({ length: options.concurrency ?? 1 }, work));
  return onceEach(trees.flat());
}

async function* numbered<T>(items: Iterable<T> | AsyncIterable<T>): AsyncGenerator<[number, T]> {
  let position = 0;
  for await (const item of items) yield [position++, item];
}

/** A plan's own name for its XR may be masked, so it cannot tell two XRs apart. */
interface Identified {
  readonly identity: string;
  readonly depth: number;
  readonly plan: XrPlan;
}

/** The plan that was reached from the outermost XR has all the changes above it in it. A mere listing replaces none. */
function onceEach(all: readonly Identified[]): XrPlan[] {
  const rankOf = ({ plan, depth }: Identified): number => depth + (plan.kind === "listed" ? 0 : MAX_NESTING + 2);
  const best = new Map<string, Identified>();
  for (const one of all) {
    const other = best.get(one.identity);
    if (!other || rankOf(one) > rankOf(other)) best.set(one.identity, one);
  }
  return all.filter((one) => best.get(one.identity) === one).map(({ plan }) => plan);
}

/** Where an XR stands in its tree. */
interface Place extends Pick<XrPlan, "xr" | "parent"> {
  readonly identity: string;
  readonly depth: number;
  /** With the secrets that its ancestors wrote into it. */
  readonly secrets: SecretData;
}

function placed({ identity, depth, xr, parent }: Place, result: XrResult): Identified {
  return { identity, depth, plan: { xr, parent, ...result } };
}

const failed = (place: Place, errors: readonly string[]): Identified[] => [
  placed(place, { kind: "failed", errors: masked(errors, place.secrets) }),
];

/** What goes wrong with one XR fails that XR alone. */
async function orFailure(place: Place, plan: () => Promise<Identified[]>): Promise<Identified[]> {
  try {
    return await plan();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return failed(place, [error.message]);
  }
}

class Planner {
  constructor(
    private readonly fleet: FleetInputs,
    private readonly options: FleetOptions,
  ) {}

  planOutermost(entry: FleetEntry): Promise<Identified[]> {
    const { secrets } = this.fleet;
    const xr = objectNameOf(entry.xr, false, secrets);
    return this.plan(entry, { identity: identityOf(entry.xr), depth: 0, xr, parent: undefined, secrets });
  }

  private async plan(entry: FleetEntry, place: Place): Promise<Identified[]> {
    if (entry.kind === "listed") return [placed(place, { kind: "listed", why: entry.why, detail: entry.detail })];
    if (place.depth > MAX_NESTING) return failed(place, [TOO_DEEP]);
    return orFailure(place, async () => {
      const isNested = place.depth > 0;
      const loaded = await entry.load();
      const given = await this.fleet.of(loaded);
      const start = await this.options.startFrom?.(given, loaded, isNested);
      place.secrets.addTexts(start?.secretTexts ?? []);
      const inputs = start?.inputs ?? given;
      const history = { isNested, isSimulated: start?.isSimulated === true };
      const outcome = await this.nextReconcile(inputs, history, place.secrets);
      if ("errors" in outcome) return failed(place, outcome.errors);
      const { reconciled, ...planned } = outcome;
      const actions = [...planned.actions, ...(start?.unjudged ?? [])];
      const own =
        start?.ignoresConditions && planned.own
          ? { ...planned.own, readiness: undefined, conditions: [] }
          : planned.own;
      const plan = placed(place, { kind: "planned", composition: inputs.composition.name, ...planned, actions, own });
      return [plan, ...(await this.nestedIn(reconciled, actions, place))];
    });
  }

  /** An XR that is deleted takes its resources along, whatever its Composition, and even if it is paused or pinned. */
  private planDeletion(xr: JsonObject, place: Place, simulated: ReconcileInputs | undefined): Promise<Identified[]> {
    return orFailure(place, async () => {
      const observed = simulated ? { live: simulated.live, secrets: [] } : await this.fleet.source.resourcesOf?.(xr);
      if (!observed) return [];
      if (place.depth > MAX_NESTING) return failed(place, [TOO_DEEP]);
      const actions = deletionsWithXr(observed.live, place.secrets.add(observed.secrets).addLive(observed.live));
      const nothingElse = { composition: undefined, own: undefined, waiting: [], warnings: [] };
      const plans = [placed(place, { kind: "planned", actions, ...nothingElse })];
      for (const { key, object: name } of actions) {
        const inner = observed.live.get(key)?.resource ?? {};
        plans.push(...(await this.planDeletion(inner, below(place, inner, name), simulated?.nested.get(key))));
      }
      return plans;
    });
  }

  private async nextReconcile(
    inputs: ReconcileInputs,
    { isNested, isSimulated }: Pick<History, "isNested" | "isSimulated">,
    secrets: SecretData,
  ): Promise<Outcome | { errors: string[] }> {
    const reconciled = await reconcile(inputs);
    if (reconciled.kind === "fatal") return { errors: causesOf(reconciled).map(findingLine) };
    const dryRuns = await this.dryRuns(reconciled);
    const diff = diffOf(reconciled, { data: secrets, dryRuns });
    const isJudgedByServer = (key: string): boolean => (dryRuns.get(key)?.kind ?? "unknown") !== "unknown";
    const verdicts = judgeReconciled(reconciled, {
      start: inputs,
      isSimulated,
      isNested,
      isJudgedByServer,
    });
    if (this.options.strict && verdicts.length > 0) return { errors: verdicts.map(findingLine) };
    const warnings = [
      ...skippedSteps(inputs).map(skippingText),
      ...reconciled.run.steps.flatMap(graphWarnings).map(findingLine),
      ...stepWarnings(reconciled),
      ...verdicts.map(findingLine),
      // Each gap is something that a dump lacks.
      ...(this.fleet.source.isCluster ? [] : diff.gaps.map(gapText)),
    ];
    const waiting = masked(waitingIn(reconciled), secrets);
    return { reconciled, own: diff.xr, actions: diff.actions, waiting, warnings: masked(warnings, secrets) };
  }

  private async dryRuns({ inputs, composed }: Reconciled): Promise<Map<string, DryRunResult>> {
    const { source } = this.fleet;
    const [fieldManager = ""] = composedManagers(inputs.xr);
    const alongside = [...composed.values()];
    const results = [...composed].map(async ([key, applied]) => {
      const result = await source.dryRun?.({
        applied,
        live: liveAs(applied, inputs, key),
        fieldManager,
        alongside,
      });
      return result ? [[key, result] as const] : [];
    });
    return new Map((await Promise.all(results)).flat());
  }

  private async nestedIn(reconciled: Reconciled, actions: readonly Action[], parent: Place): Promise<Identified[]> {
    const { inputs, composed, run } = reconciled;
    const plans: Identified[] = [];
    for (const { kind, key, object: name } of actions) {
      const stored = inputs.live.get(key)?.resource;
      if (kind === "delete" && stored) {
        plans.push(...(await this.planDeletion(stored, below(parent, stored, name), inputs.nested.get(key))));
      }
      const applied = composed.get(key);
      if (!applied || !["create", "change", "hold", "keep"].includes(kind)) continue;
      const live = liveAs(applied, inputs, key);
      const xr = withApplied(applied, live, inputs.xr);
      const place = below(parent, xr, name);
      const planNested = async (): Promise<Identified[]> => {
        const entry = await this.fleet.source.nested(xr, live);
        if (!entry) return [];
        // To the nested XR's graph, a secret that its parent wrote into it is a plain value.
        const texts = [xr, live ?? {}].flatMap((object) => hiddenTexts(object, secretsOf(run, key).fields));
        return this.plan(entry, { ...place, secrets: parent.secrets.addTexts(texts).withShort(texts) });
      };
      plans.push(...(await orFailure(place, planNested)));
    }
    return plans;
  }
}

type Outcome = Pick<Planned, "own" | "actions" | "waiting" | "warnings"> & { readonly reconciled: Reconciled };

/** `name` is the nested XR's, as its parent's plan shows it. */
function below(parent: Place, xr: JsonObject, name: ObjectName): Place {
  return { ...parent, identity: identityOf(xr), depth: parent.depth + 1, xr: name, parent: parent.xr };
}

function masked(texts: readonly string[], secrets: SecretData): string[] {
  return [...new Set(texts.map((text) => secrets.maskedWithin(text)))];
}
