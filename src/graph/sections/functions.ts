import {
  DYN,
  Failure,
  Fault,
  isBuiltInName,
  Missing,
  type Budget,
  type Overload,
  type Result,
  type Value,
} from "../../cel";
import type { Json } from "../../json";
import { excerpt, within, type Place } from "../diagnostic";
import { evaluateValue } from "../expressions/evaluate-value";
import { withLocals, type Scope } from "../expressions/scope";
import { compileValue } from "../expressions/value-templates";
import { typeOfValue } from "../expressions/value-types";
import { checkName, reportDuplicate } from "../input/names";
import type { FunctionInput } from "../input/schema";
import type { Expression, Frame, ValueTemplate, VariableRef } from "../plan";

const CALL_COST = 16;

/** Data that a function's body found absent. The call is all that the calling expression can point at. */
export class MissingInFunction extends Missing {
  constructor(
    missing: Missing,
    /** The part of the body that read it. */
    readonly text: string,
  ) {
    super(missing.container, missing.key);
    this.alternatives = missing.alternatives;
  }
}

export function compileFunctions(scope: Scope, inputs: readonly (readonly [FunctionInput, Place])[]): void {
  const { compilation } = scope;
  for (const [input, place] of inputs) {
    const namePlace = within(place, "name");
    checkName(compilation, input.name, namePlace);
    if (isBuiltInName(input.name)) reportDuplicate(compilation, input.name, namePlace, "a built-in function");
    else if (compilation.functions.has(input.name)) reportDuplicate(compilation, input.name, namePlace, "a function");
    else compilation.functions.set(input.name, declareFunction(scope, input, place));
  }
  for (const compile of compilation.functions.values()) compile();
}

function declareFunction(scope: Scope, { name, params, body }: FunctionInput, place: Place): () => Overload {
  const { compilation } = scope;
  const names = params ?? [];
  const seen = new Set<string>();
  names.forEach((param, index) => {
    checkName(compilation, param, within(place, "params", index));
    if (seen.has(param)) reportDuplicate(compilation, param, within(place, "params", index), "a parameter");
    seen.add(param);
  });
  const inner = withLocals(
    { ...scope, sealed: "a function sees only its parameters and other functions" },
    names.map((param) => [param, DYN]),
  );
  let run: Overload["run"] = () => null;
  const result = compilation.inferred(
    `${name}()`,
    place,
    () => {
      const form = compileValue(inner, body as Json, within(place, "body"));
      run = runner(name, form);
      return typeOfValue(form, compilation.budget);
    },
    (calls) =>
      compilation.report({ code: "cycle", place, message: `A function cannot call itself: ${calls.join(" -> ")}.` }),
  );
  const types = names.map(() => DYN);
  return () => ({ name, style: "function", params: types, result: result(), run });
}

function runner(name: string, body: ValueTemplate): Overload["run"] {
  return (budget, ...args) => {
    budget.spend(CALL_COST);
    return evaluateValue(body, new FunctionCall(name, args, budget));
  };
}

class FunctionCall implements Frame {
  constructor(
    private readonly name: string,
    private readonly args: readonly Value[],
    readonly budget: Budget,
  ) {}

  read(source: VariableRef): Result {
    return source.kind === "local" ? (this.args[source.slot] ?? null) : null;
  }

  evaluate<T>(expression: Expression, finish: (value: Value) => T | Fault): T | Fault {
    const value = expression.run(this, this.budget);
    const result = value instanceof Fault ? value : finish(value);
    if (!(result instanceof Fault)) return result;
    const text = expression.source.slice(result.at?.start, result.at?.end);
    if (result instanceof Failure) return this.fail(expression.place, `${result.cause}, at ${excerpt(text)}`);
    return new MissingInFunction(result as Missing, result instanceof MissingInFunction ? result.text : text);
  }

  fail(_place: Place, message: string): Fault {
    return new Failure(`in ${this.name}(): ${message}`);
  }
}
