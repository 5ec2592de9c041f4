import { DYN, typeName, type Budget, type Type } from "../../cel";
import { isJsonList, type Json } from "../../json";
import { bind, type Binding } from "../compilation";
import { within, type Place } from "../diagnostic";
import { compileConditions, compileStandalone, reportAt } from "../expressions/expressions";
import { withLocals, type Scope } from "../expressions/scope";
import { compileValue, expressionsIn } from "../expressions/value-templates";
import { typeOfValue } from "../expressions/value-types";
import { checkId, reportDuplicate } from "../input/names";
import { NOT_A_LIST, type ResourceInput } from "../input/schema";
import type { Dimension, Expression, ValueTemplate } from "../plan";

interface WrittenDimension {
  readonly name: string;
  readonly list: Json;
  /** The position of its entry in `forEach`. */
  readonly index: number;
}

/** The dimensions as written. With none, the node is a single one. */
export function writtenDimensions({ forEach }: ResourceInput): WrittenDimension[] {
  return (forEach ?? []).flatMap((entry, index) =>
    Object.entries(entry ?? {})
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, list]) => ({ name, list: list as Json, index })),
  );
}

/** Gives a node's dimensions, and the scope in which its iterators can be read. */
export function compileForEach(
  scope: Scope,
  input: ResourceInput,
  node: Place,
): { forEach: Dimension[]; inner: Scope } {
  const { compilation } = scope;
  const written = writtenDimensions(input);
  const limit = compilation.limits.collectionDimensions;
  if (written.length > limit) {
    const message = `There are ${written.length} iterators, and the limit is ${limit}.`;
    const hint = "An operator can raise --rgd-max-collection-dim-size.";
    compilation.report({ code: "too-many-dimensions", place: within(node, "forEach"), message, hint });
  }
  const locals = new Map<string, Binding | string>(
    written.map(({ name }) => [
      name,
      `A list can read only the iterators of earlier entries, and "${name}" is not one.`,
    ]),
  );
  const iterators: [string, Type][] = [];
  const seen = new Set<string>();
  let readable = 0;
  const forEach = written.map(({ name, list: value, index }): Dimension => {
    const place = within(node, "forEach", index, name);
    const namePlace = { ...place, inKey: true };
    checkId(compilation, name, namePlace);
    if (scope.names.declared.has(name)) reportDuplicate(compilation, name, namePlace, "a resource");
    if (seen.has(name)) reportDuplicate(compilation, name, namePlace, "an iterator");
    seen.add(name);
    // The keys of one entry arrive in no order, so none of them comes before another.
    for (; written[readable]?.index !== index; readable++) {
      const [earlier, type] = iterators[readable] as [string, Type];
      locals.set(earlier, bind({ kind: "local", slot: readable }, type));
    }
    const list = compileList({ ...scope, locals }, value, place);
    iterators.push([name, typeOfIterator(list, compilation.budget)]);
    const readsIterators = expressionsIn(list).some(({ reads }) => reads.some(({ kind }) => kind === "local"));
    return { name, list, readsIterators };
  });
  return { forEach, inner: withLocals(scope, iterators) };
}

/** The `includeWhen` of a node that may have iterators. */
export function compileInclusion(scope: Scope, input: ResourceInput, node: Place): Expression[] {
  if (!input.includeWhen) return [];
  const why =
    "includeWhen decides for the whole collection, so it cannot read an iterator. Filter the list in forEach.";
  const locals = new Map(writtenDimensions(input).map(({ name }) => [name, why]));
  return compileConditions({ ...scope, locals }, input.includeWhen, within(node, "includeWhen"));
}

export function expressionsInLists(forEach: readonly Dimension[]): Expression[] {
  return forEach.flatMap(({ list }) => expressionsIn(list));
}

export function typeOfIterator(list: ValueTemplate, budget: Budget): Type {
  const type = typeOfValue(list, budget);
  return type.kind === "list" ? type.element : DYN;
}

function compileList(scope: Scope, written: Json, place: Place): ValueTemplate {
  if (typeof written !== "string") {
    // valibot passes over the keys `prototype` and `constructor`, which are fine names for an iterator.
    if (!isJsonList(written)) scope.compilation.report({ code: "wrong-shape", place, message: NOT_A_LIST });
    return compileValue({ ...scope, dropsOmitted: true }, written, place);
  }
  const expression = compileStandalone({ ...scope, withoutOmit: "forEach" }, written, place);
  const { type, dependencies } = expression;
  if (type.kind !== "list" && type.kind !== "dyn") {
    const hints: Partial<Record<Type["kind"], string>> = {
      optional: "Give it a fallback with orValue([]).",
      map: "For its keys, add .map(k, k).",
    };
    const message = `forEach takes a list, and this is ${typeName(type)}.`;
    reportAt(scope, expression, "type-mismatch", message, hints[type.kind]);
  }
  return { kind: "expression", expression, place, dependencies };
}
