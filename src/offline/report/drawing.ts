import type { NodeState } from "../../engine";
import type { Node, Plan } from "../../graph";

export interface DrawnStep {
  readonly name: string;
  readonly plan: Plan;
  readonly states?: ReadonlyMap<string, NodeState>;
}

interface Box {
  readonly id: string;
  readonly lines: readonly string[];
  readonly kind: "template" | "ref" | "def";
  readonly state: NodeState | undefined;
}

interface Group {
  readonly name: string;
  readonly boxes: readonly Box[];
  /** Each points from a dependency to the node that needs it. `isOrder` marks a `dependsOn` that reads nothing. */
  readonly arrows: readonly { from: string; to: string; isOrder: boolean }[];
}

const FILLS: Record<NodeState, string> = { rendered: "#c8e6c9", waiting: "#ffe082", excluded: "#e0e0e0" };

/**
 * Each field of a def is a node of the plan, but the def is drawn as one box. Ids get a prefix, since `end` is a
 * keyword in Mermaid and `node` is one in DOT.
 */
function groupsOf(steps: readonly DrawnStep[]): Group[] {
  return steps.map(({ name, plan, states }, step) => {
    const boxId = ({ id }: Node): string => `s${step + 1}_${id}`;
    const boxes = new Map<string, Box>();
    const arrows = new Map<string, Group["arrows"][0]>();
    for (const node of plan.order) {
      const state = states?.get(node.id);
      const isList = node.kind === "def-list" || ("many" in node && node.many);
      const what = ("type" in node ? node.type.kind : "def") + (isList ? "[]" : "");
      const kind = node.kind === "def-list" ? "def" : node.kind;
      boxes.set(node.id, { id: boxId(node), lines: [node.id, what, ...(state ? [state] : [])], kind, state });
      for (const index of [...(node.kind === "template" ? node.dependsOn : []), ...node.dependencies]) {
        const from = boxId(plan.nodes[index] as Node);
        const to = boxId(node);
        if (from !== to) arrows.set(`${from} ${to}`, { from, to, isOrder: !node.dependencies.includes(index) });
      }
    }
    return { name, boxes: [...boxes.values()], arrows: [...arrows.values()] };
  });
}

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

export function mermaid(steps: readonly DrawnStep[]): string {
  const quoted = (lines: readonly string[]): string =>
    `"${lines.map((line) => line.replace(/["#<>&`\p{Cc}]/gu, (c) => `#${c.charCodeAt(0)};`)).join("<br/>")}"`;
  const brackets = { template: ["[", "]"], ref: ["([", "])"], def: ["{{", "}}"] };
  const body = groupsOf(steps).flatMap(({ name, boxes, arrows }, index) => {
    const lines = [
      ...boxes.map(
        ({ id, lines, kind, state }) => `${id}${brackets[kind].join(quoted(lines))}${state ? `:::${state}` : ""}`,
      ),
      ...arrows.map(({ from, to, isOrder }) => `${from} ${isOrder ? "-.->" : "-->"} ${to}`),
    ];
    return steps.length > 1 ? [`subgraph step${index + 1}[${quoted([name])}]`, ...indented(lines), "end"] : lines;
  });
  const classes = steps.some(({ states }) => states)
    ? Object.entries(FILLS).map(([state, fill]) => `classDef ${state} fill:${fill},color:#000`)
    : [];
  return ["flowchart LR", ...indented([...body, ...classes]), ""].join("\n");
}

export function dot(steps: readonly DrawnStep[]): string {
  const quoted = (lines: readonly string[]): string =>
    `"${lines.map((line) => line.replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")).join("\\n")}"`;
  const shapes = { template: "box", ref: "ellipse", def: "hexagon" };
  const body = groupsOf(steps).flatMap(({ name, boxes, arrows }, index) => {
    const lines = [
      ...boxes.map(({ id, lines, kind, state }) => {
        const fill = state ? `, style=filled, fillcolor="${FILLS[state]}"` : "";
        return `${id} [label=${quoted(lines)}, shape=${shapes[kind]}${fill}];`;
      }),
      ...arrows.map(({ from, to, isOrder }) => `${from} -> ${to}${isOrder ? " [style=dashed]" : ""};`),
    ];
    return steps.length > 1
      ? [`subgraph cluster_${index + 1} {`, ...indented([`label=${quoted([name])};`, ...lines]), "}"]
      : lines;
  });
  return ["digraph {", ...indented(["rankdir=LR;", ...body]), "}", ""].join("\n");
}
