import {
  BuiltMap,
  CelMap,
  Failure,
  InvalidData,
  isList,
  kindName,
  type Budget,
  type List,
  type Value,
} from "../../cel";
import { within, type DefListNode, type TemplateNode } from "../../graph";
import { JsonView } from "../../schema";
import { RunFrame, type Local } from "../expressions/frame";
import { Failed, isUnresolved, type Unresolved } from "../unresolved";
import { checkDependencies } from "./readiness";
import type { NodeResolver } from "./resolver";

/** What one item takes, whatever it holds. A resource also has to be named, recorded and sent. */
const ITEM_COST = { template: 450, "def-list": 100 };

/** The iterators' values for each item. The first dimension is outermost. */
export function combinationsOf(run: NodeResolver, node: TemplateNode | DefListNode): Local[][] | Unresolved {
  const dimensions: Local[][] = [];
  const limit = run.plan.limits.collectionSize;
  let size = 1;
  for (const expression of node.forEach) {
    const frame = new RunFrame(run);
    // Copying may pick a Secret out of `runtime.observed`, so it is part of the expression.
    const finish = (value: Value): List | Failure => {
      const list = asList(value);
      if (list instanceof Failure || node.kind !== "template" || size * list.length > limit) return list;
      return list.map((element) => verbatim(element, run.budget));
    };
    const values = checkDependencies(run, expression.needs) ?? frame.evaluate<List>(expression, finish);
    if (isUnresolved(values)) return values;
    if (values.length === 0) return [];
    size *= values.length;
    if (size > limit) continue;
    dimensions.push(values.map((value) => ({ value, secret: frame.sawSecret })));
  }
  if (size > limit) {
    const message = `The collection has ${size} items, and the limit is ${limit}.`;
    const hint = "An operator can raise --rgd-max-collection-size.";
    return new Failed({ code: "collection-too-large", place: within(node.place, "forEach"), message, hint });
  }
  run.budget.spend(size * (ITEM_COST[node.kind] + 4 * dimensions.length));
  return dimensions.reduce<Local[][]>(
    (rows, values) => rows.flatMap((row) => values.map((value) => [...row, value])),
    [[]],
  );
}

/** Through an iterator, function-kro copies an object's `90m` or `2030-01-02` as it stands. Another spelling would change the resource. */
function verbatim(value: Value, budget: Budget): Value {
  if (value instanceof JsonView) return value.verbatim();
  if (isList(value)) {
    budget.spend(8 + 2 * value.length);
    return value.map((element) => verbatim(element, budget));
  }
  if (!(value instanceof CelMap)) return value;
  budget.spend(20 + 8 * value.size);
  const copy = new BuiltMap();
  for (const key of value.keys()) copy.set(key, verbatim(value.get(key) ?? null, budget));
  return copy;
}

function asList(value: Value): List | Failure {
  if (!isList(value)) return new Failure(`forEach takes a list, and this is ${kindName(value)}`);
  const flawed = value.find((element) => element instanceof InvalidData);
  return flawed ? new Failure(flawed.cause) : value;
}
