import { BuiltMap } from "../cel/built-map";
import type { Value } from "../cel/values";
import { valueOf } from "../graph/form-values";
import type { DefListNode, DefNode, Form } from "../graph/plan";
import { RunFrame, type Local } from "./frame";
import { isHalt, Waiting, type Halt } from "./halt";
import { inclusionOf } from "./inclusion";
import { combinationsOf } from "./iteration";
import { gate } from "./readiness";
import { fact, type Run } from "./run";

interface Known {
  readonly value: Value;
  readonly secret: boolean;
}

export const valueOfDef = fact((run, node: DefNode | DefListNode): Known | Halt => {
  const inclusion = inclusionOf(run, node);
  const result = inclusion !== true ? inclusion : (gate(run, node.needs) ?? compute(run, node));
  if (!(result instanceof Waiting)) return result;
  // To a reader, a def that cannot be computed is unknown, never an unset field of the XR.
  const { on, unfetched, through } = result.detail;
  const awaited = through ? result.awaited : `${result.awaited} (through ${node.label})`;
  return new Waiting(awaited, { on, unfetched, through: through ?? result });
});

function compute(run: Run, node: DefNode | DefListNode): Known | Halt {
  if (node.kind === "def") return evaluate(run, node.value, []);
  const combinations = combinationsOf(run, node);
  if (isHalt(combinations)) return combinations;
  const items: Value[] = [];
  let secret = false;
  for (const locals of combinations) {
    const item = new BuiltMap();
    for (const { name, value } of node.fields) {
      const field = evaluate(run, value, locals);
      if (isHalt(field)) return field;
      locals.push(field);
      item.set(name, field.value);
      secret ||= field.secret;
    }
    items.push(item);
  }
  return { value: items, secret };
}

function evaluate(run: Run, form: Form, locals: readonly Local[]): Known | Halt {
  run.budget.spend(16);
  const frame = new RunFrame(run, locals);
  const value = valueOf(form, frame);
  return isHalt(value) ? value : { value: value as Value, secret: frame.sawSecret };
}
