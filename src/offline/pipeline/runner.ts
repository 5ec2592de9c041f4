import { isDeepStrictEqual } from "node:util";
import {
  createFunction,
  encodeWithinLimit,
  type Answer,
  type Call,
  type Request,
  type Requirements,
  type Response,
  type State,
} from "../../crossplane";
import type { Evaluated } from "../../engine";
import type { Diagnostic, Plan } from "../../graph";
import { objectAt, type JsonObject } from "../../json";
import { isSecret } from "../../kube";
import type { PipelineStep } from "../files/composition";
import { withConnectionDetails } from "./cluster";
import type { PipelineInputs, ReconcileInputs } from "./inputs";
import { whyTooLarge } from "./limits";
import type { RemoteFunction, RemoteRequest } from "./remote-function";
import { answersTo, credentialsOf, type Answers } from "./requirements";
import { stepsOf, type Step } from "./steps";
import { observedXr } from "./xr";

export interface StepRun<E = Evaluated> {
  readonly step: PipelineStep;
  readonly call: Call;
  readonly plan: Plan;
  readonly evaluation: E;
  readonly response: Response;
}

export interface Finished<E = Evaluated> {
  readonly kind: "finished";
  /** The steps that ran in process. */
  readonly steps: readonly StepRun<E>[];
  /** Those, and the graphs that ran in another process. These run here too, only to tell which fields hold secrets. */
  readonly graphs: readonly StepRun<E>[];
  /** Of every step that ran, in order. */
  readonly responses: readonly StepResponse[];
  readonly desired: State;
  readonly context: JsonObject;
}

export const ranOtherFunctions = ({ responses, graphs }: Finished<unknown>): boolean =>
  responses.length > graphs.length;

export interface StepResponse {
  readonly name: string;
  readonly isRemote: boolean;
  readonly response: Response;
}

/** A step failed, so Crossplane would apply nothing. */
export interface Fatal {
  readonly kind: "fatal";
  readonly step: PipelineStep;
  readonly call: Call | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** How many times Crossplane 2.3 calls one step's function before it gives up. */
const MAX_CALLS = 6;

const READS_CREDENTIALS = /runtime(\s|\\[nrt])*\.(\s|\\[nrt]|\?)*credentials/;

type FirstRequest = Omit<Request, keyof Answers>;

/** What tells a Composition's pipeline from an Operation's. */
interface PipelineKind<E> {
  readonly observed: State;
  evaluatedIn(decision: NonNullable<Answer["decision"]>): Pick<StepRun<E>, "plan" | "evaluation"> | undefined;
}

/** Runs a Composition's steps. */
export function runPipeline(inputs: ReconcileInputs, last?: PipelineStep): Promise<Finished | Fatal> {
  const observed: State = { composite: { resource: observedXr(inputs) }, resources: withConnectionDetails(inputs) };
  return runSteps<Evaluated>(
    inputs,
    { observed, evaluatedIn: (decision) => (decision.kind === "evaluated" ? decision : undefined) },
    last,
  );
}

/** Runs the steps in order, as Crossplane does. With `last`, it stops after that step, which then runs in process. */
export async function runSteps<E>(
  inputs: PipelineInputs,
  { observed, evaluatedIn }: PipelineKind<E>,
  last?: PipelineStep,
): Promise<Finished<E> | Fatal> {
  const steps: StepRun<E>[] = [];
  const graphs: StepRun<E>[] = [];
  const responses: StepResponse[] = [];
  let { context } = inputs;
  let desired: State = { composite: undefined, resources: new Map() };
  for (const step of stepsOf(inputs.composition).slice(0, last && last.index + 1)) {
    const remote = last && step.ours === last ? undefined : inputs.functions.get(step.functionName);
    const input = step.ours?.input.value ?? objectAt(step.entry.value, "input");
    const request = { tag: "", answersSchemas: true, observed, desired, input, context };
    const here = step.ours && (await runInProcess(step, step.ours, request, inputs, evaluatedIn));
    const ran = remote ? await runRemotely(step, remote, request, inputs) : here;
    if (!ran) continue;
    if ("diagnostics" in ran) return ran;
    if (here && "plan" in here) {
      graphs.push(here);
      if (!remote) steps.push(here);
    }
    responses.push({ name: step.name, isRemote: remote !== undefined, response: ran.response });
    desired = ran.response.desired;
    context = ran.response.context ?? {};
  }
  return { kind: "finished", steps, graphs, responses, desired, context };
}

async function runInProcess<E>(
  step: Step,
  ours: PipelineStep,
  request: FirstRequest,
  inputs: PipelineInputs,
  evaluatedIn: PipelineKind<E>["evaluatedIn"],
): Promise<StepRun<E> | { response: Response } | Fatal> {
  // A graph that reads no credentials runs without their Secrets.
  const credentials = READS_CREDENTIALS.test(JSON.stringify([ours.input.value, inputs.expression]))
    ? await credentialsOf(step, inputs)
    : undefined;
  if (typeof credentials === "string") return stepFailure(step, `Step "${step.name}" cannot run. ${credentials}`);
  const runFunction = inputs.runFunction ?? createFunction({ schemaTtlMs: 0, limits: inputs.server.limits });
  const answer = await settle(step, { ...request, credentials }, inputs, async (sent): Promise<Answer & Attempt> => {
    const answer = runFunction(sent, "v1");
    if (fatalIn(answer.response)) return answer;
    const failure = whyTooLarge(sent, inputs.server) ?? fatalIn(encodeWithinLimit(sent, answer).response)?.message;
    return { ...answer, failure };
  });
  const { call, decision, response, failure } = answer ?? {};
  if (failure) {
    const diagnostics: Diagnostic[] = [{ code: "message-too-large", place: { path: [] }, message: failure }];
    return { kind: "fatal", step: ours, call, diagnostics };
  }
  if (decision?.kind === "failed") return { kind: "fatal", step: ours, call, diagnostics: decision.diagnostics };
  // No graph runs for a watched object that is gone.
  if (response && inputs.watched?.length === 0) return { response };
  const evaluated = decision && evaluatedIn(decision);
  if (!evaluated || !call || !response) {
    const unsettled = `Its refs are chained too deep to be fetched in the ${MAX_CALLS} calls that Crossplane allows.`;
    throw ours.input.error(response?.results[0]?.message ?? unsettled);
  }
  return { step: ours, call, plan: evaluated.plan, evaluation: evaluated.evaluation, response };
}

async function runRemotely(
  step: Step,
  remote: RemoteFunction,
  request: FirstRequest,
  inputs: PipelineInputs,
): Promise<{ response: Response } | Fatal> {
  const failed = (why: string): Fatal => stepFailure(step, `Step "${step.name}" failed at ${remote.address}. ${why}`);
  const credentials = await credentialsOf(step, inputs);
  if (typeof credentials === "string") return failed(credentials);
  const answer = await settle(step, request, inputs, async (answered): Promise<Attempt> => {
    const sent = { ...answered, credentials };
    if (!remote.isPrivate && holdsSecrets(sent)) return { failure: NOT_PRIVATE };
    const response = await remote.run(sent);
    return typeof response === "string" ? { failure: response } : { response };
  });
  if (!answer) return failed(`Its requirements still change after the ${MAX_CALLS} calls that Crossplane allows.`);
  const { response, failure = "" } = answer;
  if (!response) return failed(failure);
  const fatal = fatalIn(response);
  return fatal ? failed(fatal.message) : { response };
}

function stepFailure({ name, index, entry }: Step, message: string): Fatal {
  const diagnostic: Diagnostic = { code: "step-failed", place: { path: ["step"] }, message };
  return {
    kind: "fatal",
    step: { name, index, input: entry as PipelineStep["input"] },
    call: undefined,
    diagnostics: [diagnostic],
  };
}

const NOT_PRIVATE =
  "Its request holds credentials, a Secret or connection details, which go only to loopback or to a tls:// address.";

function holdsSecrets({ credentials, observed, desired, extraResources, requiredResources }: RemoteRequest): boolean {
  const entries = [observed, desired].flatMap(({ composite, resources }) => [composite, ...resources.values()]);
  return (
    credentials.size > 0 ||
    entries.some((entry) => isSecret(entry?.resource ?? {}) || Boolean(entry?.connectionDetails?.size)) ||
    [...extraResources.values(), ...requiredResources.values()].flat().some(isSecret)
  );
}

/** One call. `failure` says why the request or the response does not get through. */
interface Attempt {
  readonly response?: Response;
  readonly failure?: string;
}

/** Calls a function until two calls in a row have the same requirements. Gives undefined if they never do. */
async function settle<A extends Attempt>(
  step: Step,
  request: FirstRequest,
  inputs: PipelineInputs,
  call: (request: Request) => Promise<A>,
): Promise<A | undefined> {
  let { context } = request;
  let asked: Requirements | undefined;
  for (let calls = 0; calls < MAX_CALLS; calls++) {
    const attempt = await call({ ...request, context, ...(await answersTo(step, asked, inputs)) });
    const { response, failure } = attempt;
    if (!response || failure || fatalIn(response) || isDeepStrictEqual(response.requirements, asked)) return attempt;
    asked = response.requirements;
    context = response.context;
  }
  return undefined;
}

const fatalIn = ({ results }: Response): Response["results"][number] | undefined =>
  results.find(({ severity }) => severity === "fatal");
