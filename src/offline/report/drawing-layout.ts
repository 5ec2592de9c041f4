// What a drawing of a plan holds, in any format.
import { groupBy, reachable } from "../../basics";
import type { NodeState } from "../../engine";
import { orderNodes, type ModuleUse, type Node, type Plan } from "../../graph";

export interface DrawnStep {
  readonly name: string;
  readonly plan: Plan;
  readonly states?: ReadonlyMap<string, NodeState>;
  /** The step is a module in place of a graph. Nobody wrote the use around it, whose id and import say nothing. */
  readonly isModule: boolean;
}

export interface Box {
  readonly id: string;
  readonly lines: readonly string[];
  readonly kind: "template" | "ref" | "def";
  readonly state: NodeState | undefined;
}

/** What is directly in a step, or in a use of a module. */
export interface Area {
  readonly boxes: readonly Box[];
  readonly frames: readonly Frame[];
}

/** A use of a module. */
export interface Frame extends Area {
  readonly id: string;
  readonly title: string;
}

/** Points from a dependency to the node that needs it. `isOrder` marks a `dependsOn` that reads nothing. */
export interface Arrow {
  readonly from: string;
  readonly to: string;
  readonly isOrder: boolean;
}

export interface Layout extends Area {
  readonly name: string;
  readonly arrows: readonly Arrow[];
}

/** A node that the author wrote, with those that it needs. The defs that carry inputs and outputs are looked through. */
interface Drawn {
  readonly node: Node;
  readonly reads: readonly Node[];
  /** What it reads, and its `dependsOn`. */
  readonly predecessors: readonly Node[];
}

export function layoutOf({ name, plan, states, isModule }: DrawnStep, step: number): Layout {
  // Ids get a prefix, since `end` is a keyword in Mermaid and `node` is one in DOT. No id of a node holds a `_`.
  const drawnId = (id: string): string => `s${step + 1}_${id.replaceAll("/", "_")}`;
  const drawn = drawnNodes(plan);
  const split = defsToSplit(plan, drawn);
  const isField = (node: Node): boolean => split.has(node.id) && node.label !== node.id;
  const boxId = (node: Node): string => drawnId(node.id) + (isField(node) ? `_${node.index}` : "");
  const needed = new Set(drawn.flatMap(({ predecessors }) => predecessors));
  const boxes = new Map<string, Box & Pick<Node, "use">>();
  const arrows = new Map<string, Arrow>();
  for (const { node, reads, predecessors } of drawn) {
    if (split.has(node.id) && !isField(node) && !needed.has(node)) continue;
    const to = boxId(node);
    // A def waits or is excluded as soon as one field is, which says nothing of the others.
    const state = isField(node) && states?.get(node.id) !== "rendered" ? undefined : states?.get(node.id);
    const isList = node.kind === "def-list" || ("many" in node && node.many);
    const what = ("type" in node ? node.type.kind : "def") + (isList ? "[]" : "");
    const kind = node.kind === "def-list" ? "def" : node.kind;
    const title = isField(node) ? node.label : node.id;
    boxes.set(to, { id: to, lines: [title, what, ...(state ? [state] : [])], kind, state, use: node.use });
    for (const predecessor of predecessors) {
      const from = boxId(predecessor);
      if (from !== to) arrows.set(`${from} ${to}`, { from, to, isOrder: !reads.includes(predecessor) });
    }
  }
  const boxesByUse = groupBy([...boxes.values()], ({ use }) => use);
  const usesByParent = groupBy(plan.uses, ({ parent }) => parent);
  const areaOf = (outer: ModuleUse | undefined): Area => ({
    boxes: boxesByUse.get(outer) ?? [],
    frames: (usesByParent.get(outer) ?? []).map((use) => ({
      id: drawnId(use.id),
      title: isModule && !outer ? `module ${name}` : titleOf(use, states?.get(use.id)),
      ...areaOf(use),
    })),
  });
  return { name, ...areaOf(undefined), arrows: [...arrows.values()] };
}

/** `state` is that of the use's own `includeWhen` and `forEach`. Once those are through, its nodes speak for themselves. */
function titleOf(use: ModuleUse, state: NodeState | undefined): string {
  const title = `${use.id}: module ${use.module}${use.repetition === use ? "[]" : ""}`;
  return state === undefined || state === "rendered" ? title : `${title}, ${state}`;
}

function drawnNodes({ order, nodes }: Plan): Drawn[] {
  const written = (indexes: readonly number[]): Node[] => {
    const starts = indexes.map((index) => nodes[index] as Node);
    const found = reachable(starts, ({ role, dependencies }) =>
      role ? dependencies.map((index) => nodes[index] as Node) : [],
    );
    return [...found].filter(({ role }) => !role);
  };
  return order
    .filter(({ role }) => !role)
    .map((node) => {
      const reads = written(node.dependencies);
      return { node, reads, predecessors: [...written(node.kind === "template" ? node.dependsOn : []), ...reads] };
    });
}

/**
 * Each field of a def is a node of the plan, but the def is drawn as one box. That would close a circle where one field feeds
 * a node and another reads it, so these defs get a box for each field.
 */
function defsToSplit({ nodes }: Plan, drawn: readonly Drawn[]): Set<string> {
  const wholes = new Map(nodes.filter(({ id, label }) => id === label).map(({ id, index }) => [id, index]));
  const split = new Set<string>();
  const boxOf = (node: Node): number => (split.has(node.id) ? node.index : (wholes.get(node.id) as number));
  for (;;) {
    const before = nodes.map((): number[] => []);
    for (const { node, predecessors } of drawn) {
      for (const box of predecessors.map(boxOf)) if (box !== boxOf(node)) before[boxOf(node)]?.push(box);
    }
    const ordering = orderNodes(before);
    if (ordering.kind === "ordered") return split;
    for (const node of ordering.cycles.flat().map((index) => nodes[index] as Node)) {
      if (node.kind === "def") split.add(node.id);
    }
  }
}
