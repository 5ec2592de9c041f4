// Runs an Operation's pipeline, and applies what it sends, as Crossplane does.
import { createFunction } from "../../crossplane";
import { isHidden, type FieldPattern, type Operated as Evaluation } from "../../engine";
import { patched, type JsonObject } from "../../json";
import { isSecret } from "../../kube";
import { evalWith, type EvalResult } from "../eval";
import type { PipelineStep } from "../files/composition";
import { runSteps, type Fatal, type Finished } from "../pipeline/runner";
import { afterApply, objectId } from "./apply";
import type { OperationInputs } from "./inputs";

export type OperationRun = Finished<Evaluation>;

export interface Operated {
  readonly kind: "operated";
  readonly inputs: OperationInputs;
  readonly run: OperationRun;
  /** In the order of their keys. */
  readonly writes: readonly Write[];
}

export interface Write {
  readonly key: string;
  /** A whole object, or a fragment. */
  readonly sent: JsonObject;
  readonly live: JsonObject | undefined;
  /** The object once it is applied. */
  readonly stored: JsonObject;
  readonly secretFields: readonly FieldPattern[];
  readonly hidesName: boolean;
}

export async function runOperation(inputs: OperationInputs): Promise<Operated | Fatal> {
  const run = await runOperationSteps(inputs);
  if (run.kind === "fatal") return run;
  const cluster = byId(inputs.others, inputs);
  const find = (object: JsonObject): JsonObject | undefined => cluster.get(objectId(object, inputs.kindFacts));
  const writes = [...run.desired.resources.keys()].sort().map((key): Write => {
    const sent = run.desired.resources.get(key)?.resource ?? {};
    // An object that is given with no namespace is found in any, as it was by the graph.
    const live = find(sent) ?? find(patched(sent, { metadata: { namespace: null } }));
    return { key, sent, live, stored: afterApply(live, sent, inputs.kindFacts), ...secretsIn(sent, key, run) };
  });
  return { kind: "operated", inputs, run, writes };
}

export async function evalInOperation(inputs: OperationInputs, step: PipelineStep, text: string): Promise<EvalResult> {
  if (inputs.watched?.length === 0) {
    return { kind: "excluded", why: "The watched object is gone, so nothing is evaluated.", type: "dyn" };
  }
  return evalWith(() => runOperationSteps({ ...inputs, expression: text }, step), inputs, step, text);
}

/** What the next Operation sees. */
export function afterOperating({ inputs, writes }: Operated): OperationInputs {
  const idOf = (object: JsonObject): string => objectId(object, inputs.kindFacts);
  const cluster = byId(inputs.others, inputs);
  for (const { live, stored } of writes) cluster.set(idOf(live ?? stored), stored);
  const watched = inputs.watched?.map((object) => cluster.get(idOf(object)) ?? object);
  return { ...inputs, others: [...cluster.values()], watched };
}

function runOperationSteps(inputs: OperationInputs, last?: PipelineStep): Promise<OperationRun | Fatal> {
  const runFunction = createFunction({ schemaTtlMs: 0, limits: inputs.server.limits, clock: () => inputs.now });
  return runSteps<Evaluation>(
    { ...inputs, runFunction },
    {
      observed: { composite: undefined, resources: new Map() },
      evaluatedIn: (decision) => (decision.kind === "operated" ? decision : undefined),
    },
    last,
  );
}

/** Of two that are one object, the later counts. */
function byId(objects: readonly JsonObject[], { kindFacts }: OperationInputs): Map<string, JsonObject> {
  return new Map(objects.map((object) => [objectId(object, kindFacts), object]));
}

function secretsIn(sent: JsonObject, key: string, { graphs }: OperationRun): Pick<Write, "secretFields" | "hidesName"> {
  const written = graphs.flatMap(({ evaluation }) => evaluation.writes.get(key) ?? []);
  const secretFields = written.flatMap(({ secrets }) => secrets);
  if (isSecret(sent)) secretFields.push(["data", undefined], ["stringData", undefined]);
  const isNameHidden = ["name", "namespace"].some((field) => isHidden(secretFields, ["metadata", field]));
  return { secretFields, hidesName: isNameHidden || written.some(({ secretKey }) => secretKey) };
}
