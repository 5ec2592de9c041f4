// `runtime.optional` reads a node without depending on it, so two nodes can each decide on the other. Such circles are
// found here, from the graph alone, so that the engine can settle them in a way that the written order has no part in.
import { groupBy, reachable } from "../../basics";
import type { Compilation } from "../compilation";
import { expressionsIn } from "../expressions/value-templates";
import type { Circle, Expression, Node } from "../plan";
import { valueExpressions } from "../plan-expressions";
import { componentsOf, reversed, type Edges } from "./components";
import { expressionsInLists } from "./for-each";

/** The engine asks two questions about a node: whether it is included, and what its id reads as. Each has a number. */
type Question = number;
const inclusionOf = (index: number): Question => 2 * index;
const valueOf = (index: number): Question => 2 * index + 1;
const indexOf = (question: Question): number => Math.floor(question / 2);

export function circlesAmong(nodes: readonly Node[], compilation: Compilation): Circle[] {
  if (!nodes.some(decidesOnOptional)) return [];
  const optional = edgesAmong(nodes, (expressions) => expressions.flatMap(optionalReadsIn).map(valueOf));
  const direct = directEdgesAmong(nodes);
  const reach: Reach = (from, next) =>
    reachable(from, (question) => {
      const targets = next(question);
      compilation.budget.spend(1 + targets.length);
      return targets;
    });
  const groups = componentsOf(joined(direct, optional));
  const mutual = mutualReads(direct, optional, groups, reach);
  const all = joined(direct, mutual);
  const readers = reversed(joined(direct, optional));
  const ids = new Map(nodes.map(({ index, id }) => [valueOf(index), id]));
  const byId = (a: Question, b: Question): number => (String(ids.get(a)) < String(ids.get(b)) ? -1 : 1);
  return inOrderOf(groups, componentsOf(all)).flatMap((component): Circle | [] => {
    const read = [...component].flatMap((reader) => mutual[reader] ?? []);
    const members = new Set(read.filter((target) => component.has(target)).sort(byId));
    const [first] = members;
    if (first === undefined) return [];
    const inComponent = (from: Question): Question[] => (all[from] ?? []).filter((to) => component.has(to));
    const after = (member: Question): Question => {
      const nearest = reach(inComponent(member), (from) => (members.has(from) ? [] : inComponent(from)));
      return [...nearest].filter((other) => other !== member && members.has(other)).sort(byId)[0] ?? member;
    };
    const along = [...component].map((question) => compilation.nodes[indexOf(question)] as Node);
    const { place, use } = compilation.nodes[indexOf(first)] as Node;
    const circleIds = wayRound(first, after).map((question) => String(ids.get(question)));
    if (along.some((node) => node.use?.repetition !== use?.repetition)) {
      const message = `These decide on each other through runtime.optional, from inside and outside a module that has forEach: ${circleIds.join(" -> ")}.`;
      compilation.report({ code: "cycle", place, message });
    }
    return {
      repetition: use?.repetition,
      members: [...members].map(indexOf),
      affected: [...new Set([...reach([...members], (question) => readers[question] ?? [])].map(indexOf))],
      ids: circleIds,
    };
  });
}

type Reach = (from: readonly Question[], next: (question: Question) => readonly Question[]) => Set<Question>;

/**
 * The optional reads that may be part of a circle. A node may also read itself, or a node that depends on it. That read
 * goes by what is live, whatever the order.
 */
function mutualReads(direct: Edges, optional: Edges, groups: readonly Set<Question>[], reach: Reach): Edges {
  const mutual: Edges = optional.map(() => []);
  for (const component of groups) {
    const reads = [...component].flatMap((reader) => (optional[reader] ?? []).map((target) => ({ reader, target })));
    for (const [target, itsReads] of groupBy(reads, ({ target }) => target)) {
      if (!component.has(target)) continue;
      const needed = reach([target], (from) => (direct[from] ?? []).filter((to) => component.has(to)));
      for (const { reader } of itsReads) if (!needed.has(reader)) mutual[reader]?.push(target);
    }
  }
  return mutual;
}

/** One circle may read another through an optional read that is part of neither. The `groups` are ordered by those too. */
function inOrderOf(groups: readonly Set<Question>[], components: readonly Set<Question>[]): Set<Question>[] {
  const ranks = new Map(groups.flatMap((group, rank) => [...group].map((question) => [question, rank])));
  const rankOf = ([question = 0]: Set<Question>): number => ranks.get(question) ?? 0;
  return components.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** Follows `after` until it comes back to somewhere it has been, and gives that loop. */
function wayRound(start: Question, after: (member: Question) => Question): Question[] {
  const way = [...reachable([start], (member) => [after(member)])];
  const again = after(way.at(-1) as Question);
  return [...way.slice(way.indexOf(again)), again];
}

function edgesAmong(nodes: readonly Node[], edgesOf: (expressions: readonly Expression[]) => Question[]): Edges {
  const edges: Edges = [];
  for (const node of nodes) {
    edges[inclusionOf(node.index)] = edgesOf(node.includeWhen);
    edges[valueOf(node.index)] = edgesOf(expressionsForValue(node));
  }
  // A node that was too broken to compile has left a hole.
  return Array.from(edges, (targets = []) => targets);
}

function directEdgesAmong(nodes: readonly Node[]): Edges {
  const edges = edgesAmong(nodes, (expressions) =>
    expressions.flatMap(({ dependencies }) => dependencies).map(valueOf),
  );
  for (const { index, dependencies, use } of nodes) {
    if (use?.gate !== undefined && dependencies.includes(use.gate)) edges[inclusionOf(index)]?.push(valueOf(use.gate));
    for (const dependency of dependencies) edges[inclusionOf(index)]?.push(inclusionOf(dependency));
    edges[valueOf(index)]?.push(inclusionOf(index));
  }
  return edges;
}

function joined(first: Edges, second: Edges): Edges {
  return first.map((targets, question) => [...targets, ...(second[question] ?? [])]);
}

/** A template's id reads as its live objects, so of its expressions only those that give its keys matter. */
function expressionsForValue(node: Node): readonly Expression[] {
  switch (node.kind) {
    case "template": {
      const names = node.many ? [...expressionsIn(node.name), ...expressionsIn(node.namespace)] : [];
      const prefix = node.use?.computedPrefix ? [node.use.computedPrefix] : [];
      return [...expressionsInLists(node.forEach), ...prefix, ...(node.key ? expressionsIn(node.key) : names)];
    }
    case "ref":
    case "def":
    case "def-list":
      return valueExpressions(node);
  }
}

function decidesOnOptional(node: Node): boolean {
  const readsOptional = ({ reads }: Expression): boolean => reads.some(({ kind }) => kind === "optional");
  return node.includeWhen.some(readsOptional) || expressionsForValue(node).some(readsOptional);
}

function optionalReadsIn({ reads }: Expression): number[] {
  return reads.flatMap((variable) => (variable.kind === "optional" ? variable.index : []));
}
