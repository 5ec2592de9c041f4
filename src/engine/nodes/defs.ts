import { BuiltMap, type Value } from "../../cel";
import { evaluateValue, type DefListNode, type DefNode, type ValueTemplate } from "../../graph";
import { RunFrame, type Local } from "../expressions/frame";
import { isUnresolved, Waiting, type Unresolved } from "../unresolved";
import { combinationsOf } from "./for-each";
import { inclusionOf } from "./inclusion";
import { checkDependencies } from "./readiness";
import { fact, type NodeResolver } from "./resolver";

interface Known {
  readonly value: Value;
  readonly secret: boolean;
}

export const valueOfDef = fact((run, node: DefNode | DefListNode): Known | Unresolved => {
  const inclusion = inclusionOf(run, node);
  const result = inclusion !== true ? inclusion : (checkDependencies(run, node.needs) ?? compute(run, node));
  if (!(result instanceof Waiting)) return result;
  // To a reader, a def that cannot be computed is unknown, never an unset field of the XR.
  const { on, unfetched, through } = result.detail;
  const awaited = through ? result.awaited : `${result.awaited} (through ${node.label})`;
  return new Waiting(awaited, { on, unfetched, through: through ?? result });
});

function compute(run: NodeResolver, node: DefNode | DefListNode): Known | Unresolved {
  if (node.kind === "def") return evaluate(run, node.value, []);
  const combinations = combinationsOf(run, node);
  if (isUnresolved(combinations)) return combinations;
  const items: Value[] = [];
  let secret = false;
  for (const locals of combinations) {
    const item = new BuiltMap();
    for (const { name, value } of node.fields) {
      const field = evaluate(run, value, locals);
      if (isUnresolved(field)) return field;
      locals.push(field);
      item.set(name, field.value);
      secret ||= field.secret;
    }
    items.push(item);
  }
  return { value: items, secret };
}

function evaluate(run: NodeResolver, form: ValueTemplate, locals: readonly Local[]): Known | Unresolved {
  run.budget.spend(16);
  const frame = new RunFrame(run, locals);
  const value = evaluateValue(form, frame);
  return isUnresolved(value) ? value : { value: value as Value, secret: frame.sawSecret };
}
