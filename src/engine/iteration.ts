import { Failure } from "../cel/faults";
import { kindName } from "../cel/type-of";
import { Flawed, isList, type List, type Value } from "../cel/values";
import { within } from "../graph/diagnostic";
import type { DefListNode, TemplateNode } from "../graph/plan";
import { RunFrame, type Local } from "./frame";
import { Failed, isHalt, type Halt } from "./halt";
import { gate } from "./readiness";
import type { Run } from "./run";

/** The iterators' values for each item. The first dimension is outermost. */
export function combinationsOf(run: Run, node: TemplateNode | DefListNode): Local[][] | Halt {
  const dimensions: Local[][] = [];
  const limit = run.plan.limits.collectionSize;
  let size = 1;
  for (const expression of node.forEach) {
    const frame = new RunFrame(run);
    const list = gate(run, expression.needs) ?? frame.evaluate<List>(expression, asList);
    if (isHalt(list)) return list;
    if (list.length === 0) return [];
    size *= list.length;
    if (size <= limit) dimensions.push(list.map((value) => ({ value, secret: frame.sawSecret })));
  }
  if (size > limit) {
    const message = `The collection has ${size} items, and the limit is ${limit}.`;
    const hint = "An operator can raise --rgd-max-collection-size.";
    return new Failed({ code: "collection-too-large", place: within(node.place, "forEach"), message, hint });
  }
  run.budget.spend(size * (16 + 4 * dimensions.length));
  return dimensions.reduce<Local[][]>(
    (rows, values) => rows.flatMap((row) => values.map((value) => [...row, value])),
    [[]],
  );
}

function asList(value: Value): List | Failure {
  if (!isList(value)) return new Failure(`forEach takes a list, and this is ${kindName(value)}`);
  const flawed = value.find((element) => element instanceof Flawed);
  return flawed ? new Failure(flawed.cause) : value;
}
