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
import { COST } from "../costs";
import { RunFrame, type Local } from "../expressions/frame";
import { Failed, isUnresolved, type Unresolved } from "../unresolved";
import { checkDependencies } from "./dependencies";
import type { NodeResolver } from "./resolver";

/** The iterators' values for each item. The first dimension is outermost. */
export function combinationsOf(resolver: NodeResolver, node: TemplateNode | DefListNode): Local[][] | Unresolved {
  const dimensions: Local[][] = [];
  const limit = resolver.plan.limits.collectionSize;
  let size = 1;
  for (const expression of node.forEach) {
    const frame = new RunFrame(resolver);
    // The copy is made while the expression is still running, so that a Secret which it meets is tracked.
    const finish = (value: Value): List | Failure => {
      const list = asList(value);
      if (list instanceof Failure || node.kind !== "template" || size * list.length > limit) return list;
      return list.map((element) => verbatim(element, resolver.budget));
    };
    const values = checkDependencies(resolver, expression.dependencies) ?? frame.evaluate<List>(expression, finish);
    if (isUnresolved(values)) return values;
    if (values.length === 0) return [];
    size *= values.length;
    // Past the limit the lists are only counted: the message gives the full size, and a later list may be empty.
    if (size > limit) continue;
    dimensions.push(values.map((value) => ({ value, secret: frame.sawTrackedSecret })));
  }
  if (size > limit) {
    const message = `The collection has ${size} items, and the limit is ${limit}.`;
    const hint = "An operator can raise --rgd-max-collection-size.";
    return new Failed({ code: "collection-too-large", place: within(node.place, "forEach"), message, hint });
  }
  resolver.budget.spend(size * (COST.item[node.kind] + COST.iteratorOfItem * dimensions.length));
  return dimensions.reduce<Local[][]>(
    (rows, values) => rows.flatMap((row) => values.map((value) => [...row, value])),
    [[]],
  );
}

/**
 * Makes a duration such as `90m`, or a date, read as the text that it was written as. function-kro does that for the
 * values of iterators, and another spelling would change the resource.
 */
function verbatim(value: Value, budget: Budget): Value {
  if (value instanceof JsonView) return value.verbatim();
  if (isList(value)) {
    budget.spend(COST.container + COST.copiedElement * value.length);
    return value.map((element) => verbatim(element, budget));
  }
  if (!(value instanceof CelMap)) return value;
  budget.spend(COST.copiedMap + COST.copiedEntry * value.size);
  const copy = new BuiltMap();
  for (const key of value.keys()) copy.set(key, verbatim(value.get(key) ?? null, budget));
  return copy;
}

function asList(value: Value): List | Failure {
  if (!isList(value)) return new Failure(`forEach takes a list, and this is ${kindName(value)}`);
  const invalid = value.find((element) => element instanceof InvalidData);
  return invalid ? new Failure(invalid.cause) : value;
}
