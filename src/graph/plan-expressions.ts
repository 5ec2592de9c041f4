// Lists the expressions and values in each part of a plan.
import { reachable } from "../basics";
import { within } from "./diagnostic";
import { expressionsIn } from "./expressions/value-templates";
import type {
  Dimension,
  Expression,
  GraphFunction,
  Node,
  Patch,
  Plan,
  Target,
  Validation,
  ValueTemplate,
} from "./plan";

/** The node of all of a use's inputs has the expressions of each single one, which would otherwise be met twice. */
export function withoutSingleInputs(nodes: readonly Node[]): Node[] {
  return nodes.filter((node) => !isOneInput(node));
}

export function isOneInput({ role, id, label }: Node): boolean {
  return role === "input" && label !== id;
}

/** The iterators of a module's use that an expression reads, with the indexes of their nodes. */
export function iteratorsReadBy({ nodes }: Plan, { dependencies }: Expression): [name: string, index: number][] {
  return dependencies.flatMap((index): [string, number][] => {
    const { role, use } = nodes[index] as Node;
    if (role !== "iterator" || use === undefined) return [];
    const { name } = dimensionsOf(nodes[use.gate as number] as Node)[use.iterators.indexOf(index)] as Dimension;
    return [[name, index]];
  });
}

export function valuesOf(node: Node): (ValueTemplate | undefined)[] {
  switch (node.kind) {
    case "template":
      return [node.body, node.key];
    case "ref":
      return [node.metadata];
    case "def":
      return [node.value];
    case "def-list":
      return [node.item, ...node.fields.map(({ value }) => value)];
  }
}

export function dimensionsOf(node: Node): readonly Dimension[] {
  return "forEach" in node ? node.forEach : [];
}

function listsOf(node: Node): ValueTemplate[] {
  return dimensionsOf(node).map(({ list }) => list);
}

function outputsOf({
  status,
  connectionSecret: secret,
  context,
  connectionDetails,
  output,
}: Plan): (ValueTemplate | undefined)[] {
  return [status, output, secret?.metadata, secret?.key, ...context.values(), ...connectionDetails.values()];
}

/** The expressions that make a node's value: all but `includeWhen` and `readyWhen`. */
export function valueExpressions(node: Node): Expression[] {
  return [...listsOf(node), ...valuesOf(node)].flatMap(expressionsIn);
}

/** The same, after its `includeWhen`. */
export function nodeExpressions(node: Node): Expression[] {
  return [...node.includeWhen, ...valueExpressions(node)];
}

function valuesOfTarget(target: Target | undefined): (ValueTemplate | undefined)[] {
  return target ? [...(target.keys ?? []), target.apiVersion, target.kind, target.metadata] : [];
}

function inTarget(target: Target | undefined): Expression[] {
  return target ? [...valuesOfTarget(target).flatMap(expressionsIn), ...(target.where ? [target.where] : [])] : [];
}

export function patchExpressions({ target, body, set }: Patch): Expression[] {
  return [...inTarget(target), ...[body, ...set.map(({ value }) => value)].flatMap(expressionsIn)];
}

export function validationExpressions({ test, message, target }: Validation): Expression[] {
  return [test, ...message.filter((part) => typeof part !== "string"), ...inTarget(target)];
}

/** The expressions that belong to no node. */
export function outerExpressions(plan: Plan): Expression[] {
  return [
    ...plan.patches.flatMap(patchExpressions),
    ...plan.validations.flatMap(validationExpressions),
    ...plan.conditions,
    ...outputsOf(plan).flatMap(expressionsIn),
  ];
}

/** The functions of the graph, and those that its modules and their functions can call. */
export function allFunctions(plan: Plan): GraphFunction[] {
  const callableIn = (expressions: readonly Expression[]): Plan["functions"][] =>
    expressions.flatMap(({ home }) => home?.functions ?? []);
  const ofNodes = plan.nodes.flatMap(nodeExpressions);
  const sets = reachable([plan.functions, ...callableIn([...ofNodes, ...outerExpressions(plan)])], (functions) =>
    callableIn([...functions.values()].flatMap(({ body }) => expressionsIn(body))),
  );
  return [...new Set([...sets].flatMap((functions) => [...functions.values()]))];
}

/** Every value that is written in the graph, text with expressions included. It leaves out conditions, such as `includeWhen`. */
export function writtenValues(plan: Plan): ValueTemplate[] {
  return [
    ...allFunctions(plan).map(({ body }) => body),
    ...withoutSingleInputs(plan.nodes).flatMap((node) =>
      node.role === "prefix" ? ownPrefix(plan, node) : [...listsOf(node), ...valuesOf(node)],
    ),
    ...plan.patches.flatMap(({ target, body, set }) => [
      ...valuesOfTarget(target),
      body,
      ...set.map(({ value }) => value),
    ]),
    ...plan.validations.flatMap(({ target, message, place }) => [
      ...valuesOfTarget(target),
      { kind: "text" as const, parts: message, place: within(place, "message"), dependencies: [] },
    ]),
    ...outputsOf(plan),
  ].filter((value) => value !== undefined);
}

/** A use's `keyPrefix` as it is written, without that of the use around it. */
function ownPrefix({ uses }: Plan, node: Node): ValueTemplate[] {
  if (node.kind !== "def" || node.value.kind !== "text") return [];
  const parent = uses.find(({ id }) => id === node.id)?.parent;
  const inherited = parent?.computedPrefix ? 1 : (parent?.keyPrefix.length ?? 0);
  return [{ ...node.value, parts: node.value.parts.slice(inherited) }];
}
