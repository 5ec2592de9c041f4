import type { Range, Span } from "../basics";
import { Failure, kindName, parse, ParseError, typeName, writeValue, type Problem, type Value } from "../cel";
import { RequirementTracker, snapshotOf } from "../crossplane";
import {
  checkDependencies,
  Excluded,
  exclusionAmong,
  Failed,
  NodeResolver,
  RunFrame,
  Waiting,
  withinBudget,
  type Unresolved,
} from "../engine";
import { compileGraph, DEFAULT_LIMITS, readGraph, type Diagnostic, type Expression } from "../graph";
import { objectAt, type Json } from "../json";
import type { PipelineStep } from "./files/composition";
import { select } from "./pipeline/cluster";
import type { ReconcileInputs } from "./pipeline/inputs";
import { runPipeline } from "./pipeline/runner";
import { findingOf, type Finding } from "./report/findings";

export type EvalResult =
  /** Undefined is an empty optional, or `omit()`. */
  | { readonly kind: "value"; readonly value: Json | undefined; readonly type: string }
  | { readonly kind: "waiting" | "excluded"; readonly why: string; readonly type: string }
  | { readonly kind: "failed"; readonly findings: readonly Finding[] };

type Valued = Extract<EvalResult, { kind: "value" }>;

/** A graph's `context` sees all that any expression does, so the probe is compiled as one more key of it. */
const KEY = "kro.fn.crossplane.io/probe";

/** Evaluates `text` in a step's scope. It works in a step that fails on this XR, which is when it is most wanted. */
export function evalInStep(inputs: ReconcileInputs, step: PipelineStep, text: string): EvalResult {
  const isBare = !text.trimStart().startsWith("${");
  const problem = isBare ? syntaxProblemIn(text) : undefined;
  if (problem) {
    return { kind: "failed", findings: [{ ...problem, severity: "error", span: spanIn(text, problem.range) }] };
  }
  const wrapped = isBare ? `\${${text}\n}` : text.trim();
  const failed = (at: PipelineStep, diagnostics: readonly Diagnostic[]): EvalResult => ({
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
  const { composition } = inputs;
  const steps = composition.steps.slice(0, composition.steps.indexOf(step) + 1);
  const run = runPipeline({ ...inputs, composition: { ...composition, steps } });
  if (run.kind === "fatal" && run.step !== step) return failed(run.step, run.diagnostics);
  const call = run.kind === "finished" ? run.steps.at(-1)?.call : run.call;
  if (!call) return failed(step, run.kind === "fatal" ? run.diagnostics : []);
  const input = { ...call.input, context: { ...objectAt(call.input, "context"), [KEY]: wrapped } };
  const compiled = compileGraph(readGraph(input), {
    composite: call.compositeKind,
    schemaOf: inputs.schemas,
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
  const engine = new NodeResolver(compiled.plan, {
    ...snapshotOf(call, new RequirementTracker(call)),
    find: (query) => ({
      kind: "found",
      objects: select(inputs, {
        ...query,
        namespace: query.namespace ?? ("name" in query.match ? namespace : undefined),
      }),
    }),
  });
  const result = withinBudget(engine, () => valueOf(engine, form.expression));
  if (result instanceof Failed) return failed(step, [result.diagnostic]);
  const type = typeName(form.expression.type);
  if (result instanceof Waiting) return { kind: "waiting", why: `It waits for ${result.awaited}.`, type };
  if (result instanceof Excluded) {
    return {
      kind: "excluded",
      why: `"${result.by}" is excluded: its includeWhen \${${result.condition}} is false.`,
      type,
    };
  }
  return result.kind === "failed" ? failed(step, result.diagnostics) : result;
}

const spanIn = (text: string, range: Range): Span => ({ source: { name: "<expression>", text }, ...range });

/** Once it is between braces, an open quote or bracket would be blamed on those. */
function syntaxProblemIn(text: string): Problem | undefined {
  try {
    parse(text);
    return undefined;
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    return error.problem;
  }
}

/** A node that is not ready can still be looked at, so the gate only explains a value that is not there. */
function valueOf(run: NodeResolver, expression: Expression): Valued | Unresolved {
  const result =
    exclusionAmong(run, expression.needs) ??
    new RunFrame(run).evaluate<Valued>(expression, (value: Value) => {
      const written = writeValue(value, run.budget);
      const declared = typeName(expression.type);
      const type = declared === "dyn" ? `dyn (${kindName(value)})` : declared;
      return written instanceof Failure ? written : ({ kind: "value", value: written, type } as const);
    });
  return result instanceof Waiting ? (checkDependencies(run, expression.needs) ?? result) : result;
}
