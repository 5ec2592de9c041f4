import { Failure } from "../cel/faults";
import { objectAt, type Json } from "../cel/json";
import { parse } from "../cel/parse/parser";
import type { Problem, Range } from "../cel/problem";
import { Refusal } from "../cel/refusal";
import { kindName } from "../cel/type-of";
import { typeName } from "../cel/types";
import type { Value } from "../cel/values";
import { writeValue } from "../cel/write";
import { Asking } from "../crossplane/requirements";
import { snapshotOf } from "../crossplane/step";
import { withinBudget } from "../engine/evaluate";
import { RunFrame } from "../engine/frame";
import { Excluded, Failed, Waiting, type Halt } from "../engine/halt";
import { exclusionAmong } from "../engine/inclusion";
import { gate } from "../engine/readiness";
import { Run } from "../engine/run";
import { compileGraph } from "../graph/compile";
import type { Diagnostic } from "../graph/diagnostic";
import { readGraph } from "../graph/input";
import { DEFAULT_LIMITS } from "../graph/limits";
import type { Expression } from "../graph/plan";
import { select } from "./cluster";
import type { Step } from "./composition";
import { findingOf, type Finding } from "./findings";
import { runPipeline } from "./pipeline";
import type { Scene } from "./scene";
import type { Span } from "./source";

export type Probed =
  /** Undefined is an empty optional, or `omit()`. */
  | { readonly kind: "value"; readonly value: Json | undefined; readonly type: string }
  | { readonly kind: "waiting" | "excluded"; readonly why: string; readonly type: string }
  | { readonly kind: "failed"; readonly findings: readonly Finding[] };

type Valued = Extract<Probed, { kind: "value" }>;

/** A graph's `context` sees all that any expression does, so the probe is compiled as one more key of it. */
const KEY = "kro.fn.crossplane.io/probe";

/** Evaluates `text` in a step's scope. It works in a step that fails on this XR, which is when it is most wanted. */
export function probe(scene: Scene, step: Step, text: string): Probed {
  const isBare = !text.trimStart().startsWith("${");
  const problem = isBare ? syntaxProblemIn(text) : undefined;
  if (problem)
    return { kind: "failed", findings: [{ ...problem, severity: "error", span: spanIn(text, problem.range) }] };
  const wrapped = isBare ? `\${${text}\n}` : text.trim();
  const failed = (at: Step, diagnostics: readonly Diagnostic[]): Probed => ({
    kind: "failed",
    findings: diagnostics.map((diagnostic) => {
      const finding = findingOf(at.input, diagnostic);
      if (diagnostic.place.path[1] !== KEY) return finding;
      const shift = wrapped.indexOf(text.trim()) - text.indexOf(text.trim());
      const [start = 0, end = text.length] = [diagnostic.range?.start, diagnostic.range?.end].map(
        (at) => at && Math.max(0, at - shift),
      );
      return { ...finding, span: spanIn(text, { start, end }) };
    }),
  });
  const { composition } = scene;
  const steps = composition.steps.slice(0, composition.steps.indexOf(step) + 1);
  const run = runPipeline({ ...scene, composition: { ...composition, steps } });
  const call = run.kind === "finished" ? run.steps.at(-1)?.call : run.step === step ? run.call : undefined;
  if (!call) return run.kind === "fatal" ? failed(run.step, run.diagnostics) : failed(step, []);
  const input = { ...call.input, context: { ...objectAt(call.input, "context"), [KEY]: wrapped } };
  const compiled = compileGraph(readGraph(input), {
    composite: call.compositeKind,
    schemaOf: scene.schemas,
    limits: DEFAULT_LIMITS,
  });
  if (compiled.kind === "invalid") return failed(step, compiled.diagnostics);
  const form = compiled.plan.context.get(KEY);
  if (form?.kind !== "expression") {
    return failed(step, [
      { code: "not-standalone", place: { path: ["context", KEY] }, message: "This must be a single expression." },
    ]);
  }
  const namespace = objectAt(call.composite, "metadata")?.namespace as string | undefined;
  const engine = new Run(compiled.plan, {
    ...snapshotOf(call, new Asking(call)),
    find: (query) => ({
      kind: "found",
      objects: select(scene, {
        ...query,
        namespace: query.namespace ?? ("name" in query.match ? namespace : undefined),
      }),
    }),
  });
  const result = withinBudget(engine, () => valueOf(engine, form.expression));
  if (result instanceof Failed) return failed(step, [result.diagnostic]);
  const type = typeName(form.expression.type);
  if (result instanceof Waiting) return { kind: "waiting", why: `It waits for ${result.awaited}.`, type };
  if (result instanceof Excluded)
    return {
      kind: "excluded",
      why: `"${result.by}" is excluded: its includeWhen \${${result.condition}} is false.`,
      type,
    };
  return result.kind === "failed" ? failed(step, result.diagnostics) : result;
}

const spanIn = (text: string, range: Range): Span => ({ source: { name: "<expression>", text }, ...range });

/** Once it is between braces, an open quote or bracket would be blamed on those. */
function syntaxProblemIn(text: string): Problem | undefined {
  try {
    return void parse(text);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return error.problem;
  }
}

/** A node that is not ready can still be looked at, so the gate only explains a value that is not there. */
function valueOf(run: Run, expression: Expression): Valued | Halt {
  const result =
    exclusionAmong(run, expression.needs) ??
    new RunFrame(run).evaluate<Valued>(expression, (value: Value) => {
      const written = writeValue(value, run.budget);
      const declared = typeName(expression.type);
      const type = declared === "dyn" ? `dyn (${kindName(value)})` : declared;
      return written instanceof Failure ? written : ({ kind: "value", value: written, type } as const);
    });
  return result instanceof Waiting ? (gate(run, expression.needs) ?? result) : result;
}
