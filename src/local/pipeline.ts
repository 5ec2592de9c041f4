import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../cel/json";
import type { Call } from "../crossplane/call";
import type { Request, Requirements, Response, State } from "../crossplane/messages";
import { createFunction, type Answer } from "../crossplane/run-function";
import type { Evaluated } from "../engine/outcome";
import type { Diagnostic } from "../graph/diagnostic";
import { DEFAULT_LIMITS } from "../graph/limits";
import type { Plan } from "../graph/plan";
import { select, withConnectionDetails } from "./cluster";
import type { Step } from "./composition";
import type { Scene } from "./scene";
import { observedXr } from "./xr";

export interface StepRun {
  readonly step: Step;
  readonly call: Call;
  readonly plan: Plan;
  readonly evaluation: Evaluated;
  readonly response: Response;
}

export interface Finished {
  readonly kind: "finished";
  readonly steps: readonly StepRun[];
  readonly desired: State;
  readonly context: JsonObject;
}

/** Crossplane would apply nothing. */
export interface Fatal {
  readonly kind: "fatal";
  readonly step: Step;
  readonly call: Call | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** What Crossplane 2.3 allows one step. */
const MAX_CALLS = 6;

/** Runs our steps in order, as Crossplane does. */
export function runPipeline(scene: Scene): Finished | Fatal {
  const observed: State = { composite: { resource: observedXr(scene) }, resources: withConnectionDetails(scene) };
  const steps: StepRun[] = [];
  let { context } = scene;
  let desired: State = { composite: undefined, resources: new Map() };
  for (const step of scene.composition.steps) {
    const answer = settle(scene, {
      tag: "",
      answersSchemas: true,
      observed,
      desired,
      input: step.input.value,
      context,
    });
    const { call, decision, response } = answer ?? {};
    if (decision?.kind === "failed") return { kind: "fatal", step, call, diagnostics: decision.diagnostics };
    if (decision?.kind !== "evaluated" || !call || !response) {
      const unsettled = `Its refs are chained too deep to be fetched in the ${MAX_CALLS} calls that Crossplane allows.`;
      throw step.input.error(response?.results[0]?.message ?? unsettled);
    }
    steps.push({ step, call, plan: decision.plan, evaluation: decision.evaluation, response });
    [desired, context] = [response.desired, response.context ?? {}];
  }
  return { kind: "finished", steps, desired, context };
}

type Answers = Pick<Request, "extraResources" | "requiredResources" | "requiredSchemas">;

/** Calls the function until it asks twice for the same. */
function settle(scene: Scene, request: Omit<Request, keyof Answers>): Answer | undefined {
  const runFunction = createFunction({ schemaTtlMs: 0, limits: DEFAULT_LIMITS });
  let { context } = request;
  let asked: Requirements | undefined;
  for (let calls = 0; calls < MAX_CALLS; calls++) {
    const answer = runFunction({ ...request, context, ...answersTo(asked, scene) }, "v1");
    const { requirements, results } = answer.response;
    if (results.some(({ severity }) => severity === "fatal") || isDeepStrictEqual(requirements, asked)) return answer;
    [asked, context] = [requirements, answer.response.context];
  }
  return undefined;
}

function answersTo(asked: Requirements | undefined, scene: Scene): Answers {
  return {
    extraResources: new Map(),
    requiredResources: new Map([...(asked?.resources ?? [])].map(([key, selector]) => [key, select(scene, selector)])),
    requiredSchemas: new Map([...(asked?.schemas ?? [])].map(([key, kind]) => [key, scene.schemas(kind)])),
  };
}
