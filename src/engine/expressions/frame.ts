import {
  Failure,
  Fault,
  kindName,
  MAX_ALTERNATIVES,
  Missing,
  Optional,
  type Budget,
  type Result,
  type Value,
} from "../../cel";
import {
  excerpt,
  MissingInFunction,
  sentence,
  type Expression,
  type Frame,
  type Place,
  type VariableRef,
} from "../../graph";
import { JsonView } from "../../schema";
import type { NodeResolver } from "../nodes/resolver";
import { Failed, Waiting, type Unresolved } from "../unresolved";
import { readSource } from "./variables";

/** An iterator's value, `self`, and the like. */
export interface Local {
  readonly value: Result;
  readonly secret: boolean;
}

/** Runs expressions with some locals, and notes which of them read a secret. */
export class RunFrame implements Frame {
  readonly budget: Budget;
  /** The expressions that read a secret. */
  readonly secrets: Expression[] = [];
  private readonly watched: boolean[] = [];

  constructor(
    readonly run: NodeResolver,
    private readonly locals: readonly Local[] = [],
  ) {
    this.budget = run.budget;
  }

  get sawSecret(): boolean {
    return this.secrets.length > 0;
  }

  read(source: VariableRef): Result {
    const { run } = this;
    switch (source.kind) {
      case "local": {
        const { value, secret } = this.locals[source.slot] as Local;
        run.sawSecret ||= secret;
        return value;
      }
      case "watch-secrets":
        this.watched.push(run.sawSecret);
        return true;
      case "saw-secret": {
        const saw = run.sawSecret;
        run.sawSecret = this.watched.pop() ?? saw;
        return saw;
      }
      default:
        return readSource(run, source);
    }
  }

  evaluate<T>(expression: Expression, finish: (value: Value) => T | Fault): T | Unresolved {
    const { run } = this;
    // Reading a node may run that node's expressions in the middle of this one.
    const outer = run.sawSecret;
    run.sawSecret = false;
    run.place = expression.place;
    try {
      const value = expression.run(this, this.budget);
      const result = value instanceof Fault ? value : finish(value);
      if (run.sawSecret) this.secrets.push(expression);
      return result instanceof Fault ? haltOf(result, expression) : result;
    } finally {
      run.sawSecret = outer;
    }
  }

  fail(place: Place, message: string): Failed {
    return new Failed({ code: "evaluation-failed", place, message });
  }

  /** A null and an empty optional are false, as in function-kro. */
  test(expression: Expression): boolean | Unresolved {
    return this.evaluate<boolean>(expression, truthOf);
  }
}

function truthOf(value: Value): boolean | Failure {
  const inner = value instanceof Optional ? (value.value ?? null) : value;
  if (inner === null) return false;
  return typeof inner === "boolean" ? inner : new Failure(`a condition must be a bool, and this is ${kindName(inner)}`);
}

function haltOf(fault: Fault, { place, source, start }: Expression): Unresolved {
  const { start: from = 0, end: to = source.length } = fault.at ?? {};
  if (fault instanceof Failure) {
    const range = { start: start + from, end: start + to };
    return new Failed({ code: "evaluation-failed", place, expression: source, range, message: sentence(fault.cause) });
  }
  if (!(fault instanceof Missing)) return fault as Unresolved;
  return new Waiting(awaitedIn(source, source.slice(from, to), fault), absenceOf(fault));
}

function awaitedIn(source: string, part: string, missing: Missing): string {
  if (missing instanceof MissingInFunction) return `${excerpt(missing.text)} in ${excerpt(part)}`;
  // When several sides of an `||` are absent, any one of them may be what arrives.
  if (missing.alternatives || part.trim() === source.trim()) return excerpt(source);
  // A macro's variable, as in `subnets.map(s, s.status.id)`, means nothing without its expression.
  return missing.root === undefined ? `${excerpt(part)} in ${excerpt(source)}` : excerpt(part);
}

function absenceOf(missing: Missing): Waiting["detail"] {
  const absentFrom = originOf(missing);
  if (absentFrom !== "schema" && absentFrom !== "self" && absentFrom !== "each") return {};
  // In `schema.spec.flag || db.status.flag`, an unset flag decides nothing while the other side is unknown too.
  const all = [missing, ...(missing.alternatives ?? [])];
  if (!all.every((fault): fault is Missing => fault instanceof Missing && originOf(fault) === absentFrom)) return {};
  const isDeclared = ({ container, key }: Missing): boolean =>
    container instanceof JsonView && typeof key === "string" && container.declares(key);
  return { absentFrom, declared: all.length <= MAX_ALTERNATIVES && all.every(isDeclared) };
}

function originOf({ container, root }: Missing): string | undefined {
  return (container instanceof JsonView ? container.origin : undefined) ?? root;
}
