// Random graphs, as data that the oracle can follow without knowing CEL. `input.ts` spells them as ResourceGraphs.
import type { Random } from "./random";

/** An expression whose value is text. */
export type Term =
  | { is: "literal" | "text" | "environment" | "context" }
  | { is: "status" | "name" | "password" | "optional" | "observed"; node: Template }
  | { is: "ref"; node: Ref }
  | { is: "def"; node: Def; field: number }
  /** `risky` fails on its operand while the XR's `spec.broken` is true. */
  | { is: "call" | "risky"; of: Term };

export type Condition = { is: "flag"; name: string } | { is: "enabled"; node: Template } | { is: "on"; of: Term };

export interface Template {
  type: "template";
  id: string;
  includeWhen: Condition[];
  kind: string;
  values: Term[];
  /** A list in the XR's spec, or another collection. */
  forEach?: string | Template;
  key?: Term;
  readyWhen: boolean;
  dependsOn: Template[];
  policy?: "hold" | "protect";
}

export interface Ref {
  type: "ref";
  id: string;
  includeWhen: Condition[];
  finds: "profile" | "profiles" | "secret";
  /** What its selector is computed from. */
  after?: Term;
  readyWhen: boolean;
}

export interface Def {
  type: "def";
  id: string;
  includeWhen: Condition[];
  fields: Term[];
}

export type Node = Template | Ref | Def;

export interface Graph {
  name: string;
  nodes: Node[];
  rules: { severity: "Fatal" | "Warning"; of: Term }[];
  patches: { kind: string; form: "body" | "set"; value: Term }[];
  context?: Term;
  details: Term[];
  writesSecret: boolean;
  autoReady: boolean;
  orderedDeletion: boolean;
}

const KINDS = { a: ["Widget", "Widget", "Gadget", "ConfigMap"], b: ["Sprocket", "Sprocket", "Widget"] };

export const templatesOf = (nodes: Node[]) => nodes.filter((node) => node.type === "template");

/** The templates and refs that an expression reads, through defs. */
export function readsOf(part: Term | Condition | undefined): (Template | Ref)[] {
  if (!part || part.is === "optional" || part.is === "observed") return [];
  if (part.is === "def") return [part.node.fields[part.field], ...part.node.includeWhen].flatMap(readsOf);
  if ("of" in part) return readsOf(part.of);
  return "node" in part ? [part.node] : [];
}

export function mayBeSecret(term: Term | undefined): boolean {
  if (term?.is === "def") return mayBeSecret(term.node.fields[term.field]);
  if (term && "of" in term) return mayBeSecret(term.of);
  return term?.is === "password" || (term?.is === "ref" && term.node.finds === "secret");
}

export function dependenciesOf(node: Template | Ref): (Template | Ref)[] {
  if (node.type === "ref") return [...node.includeWhen, node.after].flatMap(readsOf);
  const source = typeof node.forEach === "object" ? [node.forEach] : [];
  return [...[...node.includeWhen, ...node.values, node.key].flatMap(readsOf), ...source, ...node.dependsOn];
}

export const withAncestors = (nodes: (Template | Ref)[]): (Template | Ref)[] =>
  [...new Set(nodes)].flatMap((node) => [node, ...withAncestors(dependenciesOf(node))]);

/** One or two steps. */
export function randomPipeline(random: Random): Graph[] {
  const first = randomGraph(random, "a", undefined);
  return random.chance(0.25) ? [first, randomGraph(random, "b", first)] : [first];
}

function randomGraph(random: Random, name: "a" | "b", earlier: Graph | undefined): Graph {
  const { chance, pick, some, times } = random;
  const nodes: Node[] = [];
  const singles = () => templatesOf(nodes).filter(({ forEach, kind }) => !forEach && kind !== "ConfigMap");
  const fixed = (): Term => ({ is: pick(["literal", "text", earlier?.context ? "context" : "environment"] as const) });

  function term(among = nodes): Term {
    if (chance(0.1)) return { is: "call", of: term(among) };
    if (among.length === 0 || chance(0.25)) return fixed();
    const node = pick(among);
    if (node.type === "ref") return { is: "ref", node };
    if (node.type === "def") return { is: "def", node, field: random.between(0, node.fields.length - 1) };
    if (node.kind === "ConfigMap") return { is: "name", node };
    if (node.forEach) return { is: "status", node };
    if (!node.key && chance(0.2)) return { is: pick(["optional", "observed"] as const), node };
    return { is: pick(["status", "status", "name", "password"] as const), node };
  }

  /** For the places whose values might reach a message. */
  function oftenSecret(among = nodes): Term {
    const holders = singles().filter((node) => among.includes(node));
    return holders.length > 0 && chance(0.5) ? { is: "password", node: pick(holders) } : term(among);
  }

  function condition(): Condition {
    if (chance(0.55)) return { is: "flag", name: pick(["left", "right"]) };
    return singles().length > 0 && chance(0.5) ? { is: "enabled", node: pick(singles()) } : { is: "on", of: term() };
  }

  function node(id: string, mustBeTemplate: boolean): Node {
    const includeWhen = chance(0.3) ? times(1, 2, condition) : [];
    const type = mustBeTemplate ? "template" : pick(["template", "template", "template", "ref", "def"]);
    if (type === "def") return { type, id, includeWhen, fields: times(1, 2, () => term()) };
    if (type === "ref") {
      const finds = pick(["profile", "profiles", "secret"] as const);
      const readyWhen = finds === "profile" && chance(0.5);
      return { type, id, includeWhen, finds, readyWhen, after: chance(0.4) ? oftenSecret() : undefined };
    }
    const kind = pick(KINDS[name]);
    const collections = templatesOf(nodes).filter(({ forEach }) => forEach);
    return {
      type: "template",
      id,
      includeWhen,
      kind,
      values: times(1, 2, (): Term => (chance(0.08) ? { is: "risky", of: oftenSecret() } : term())),
      forEach: chance(0.3) ? pick(["zones", "users", ...collections]) : undefined,
      key: chance(0.2) ? oftenSecret() : undefined,
      readyWhen: kind !== "ConfigMap" && chance(0.5),
      dependsOn: some(templatesOf(nodes), 0.2),
      policy: chance(0.16) ? pick(["hold", "protect"] as const) : undefined,
    };
  }

  const count = random.between(2, earlier ? 3 : 5);
  while (nodes.length < count) nodes.push(node(`${name}${nodes.length}`, nodes.length === count - 1));
  // Nothing reads the last node, so that a history can take it out of the graph.
  const readable = nodes.slice(0, -1);
  const uncomposedRefs = readable.filter((node) => node.type === "ref" && !node.after && !node.includeWhen.length);
  const rule = () =>
    chance(0.5)
      ? { severity: "Fatal" as const, of: term(uncomposedRefs) }
      : { severity: "Warning" as const, of: oftenSecret(readable) };
  // Two patches that each read a target of the other would wait for each other, so only the first reads nodes.
  const patch = (index: number) => ({
    kind: pick(KINDS[name]),
    form: pick(["body", "set"] as const),
    value: index === 0 ? term(readable) : fixed(),
  });
  const details = chance(0.25) ? times(1, 2, () => term(readable)) : [];
  return {
    name,
    nodes,
    rules: chance(0.25) ? times(1, 2, rule) : [],
    patches: chance(0.3) ? times(1, 2, patch) : [],
    context: chance(0.3) ? term(readable) : undefined,
    details,
    writesSecret: details.length > 0 && !earlier?.writesSecret && chance(0.7),
    autoReady: chance(0.3),
    orderedDeletion: chance(0.35),
  };
}
