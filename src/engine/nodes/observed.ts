import type { Value } from "../../cel";
import type { RefNode, TemplateNode } from "../../graph";
import type { JsonObject } from "../../json";
import { readValue } from "../../schema";
import { indexLabelOf } from "../keys";
import { Excluded, isUnresolved, Waiting, type Unresolved } from "../unresolved";
import { inclusionOf } from "./inclusion";
import { membersOf } from "./items";
import { objectsOfRef } from "./refs";
import { renderingOf } from "./render-node";
import { fact, type NodeResolver } from "./resolver";

/** What exists of a template or a ref. */
interface Observed {
  readonly objects: readonly JsonObject[];
  /** A template's keys, one for each of `objects`. */
  readonly keys: readonly string[];
  /** `objects` as expressions read them. */
  readonly values: readonly Value[];
  /** What the id reads as. A collection has one as soon as any item exists. */
  readonly value: Value | undefined;
  /** Why not all of it exists. */
  readonly gap: Unresolved | undefined;
  /** The objects are rendered ones, and hold a secret. */
  readonly secret: boolean;
}

type Keyed = readonly [key: string, object: JsonObject];

export const presenceOf = fact((run, node: TemplateNode | RefNode): Observed => {
  if (node.kind === "template") return run.snapshot.cluster ? inCluster(run, node) : asRendered(run, node);
  const found = objectsOfRef(run, node);
  if (isUnresolved(found)) return presence(node, [], found);
  return presence(
    node,
    found.map((object) => ["", run.current(object)]),
    undefined,
  );
});

function presence(
  node: TemplateNode | RefNode,
  found: readonly Keyed[],
  gap: Unresolved | undefined,
  secret = false,
): Observed {
  const keys: string[] = [];
  const objects: JsonObject[] = [];
  const values: Value[] = [];
  for (const entry of found) {
    keys.push(entry[0]);
    objects.push(entry[1]);
    values.push(readValue(entry[1], node.shape));
  }
  const value = node.many && (values.length > 0 || gap === undefined) ? values : values[0];
  return { objects, keys, values, value, gap, secret };
}

function inCluster(run: NodeResolver, node: TemplateNode): Observed {
  const inclusion = inclusionOf(run, node);
  const members = inclusion instanceof Excluded && !node.key ? inclusion : membersOf(run, node);
  // Readers must not take the items that happen to be live for the whole list: they would drop what they made of the others.
  if (isUnresolved(members)) {
    return presence(
      node,
      liveByName(run, node),
      new Waiting(`"${node.id}" to render`, { on: node.id, unfetched: isUnfetched(members) }),
    );
  }
  const found: Keyed[] = [];
  for (const { key } of members) {
    const live = run.snapshot.live.get(key);
    if (live) found.push([key, live.resource]);
  }
  if (found.length === members.length && (found.length > 0 || inclusion === true)) {
    return presence(node, found, undefined);
  }
  const awaited = node.many ? `every item of "${node.id}" to exist` : `"${node.id}" to exist`;
  return presence(node, found, new Waiting(awaited, { on: node.id }));
}

function isUnfetched(halt: Unresolved): boolean {
  return halt instanceof Waiting && halt.detail.unfetched === true;
}

function asRendered(run: NodeResolver, node: TemplateNode): Observed {
  const rendering = renderingOf(run, node);
  if (rendering instanceof Waiting) return presence(node, [], new Waiting(`"${node.id}" to render`, { on: node.id }));
  if (isUnresolved(rendering)) return presence(node, [], rendering);
  const found = rendering.map(({ key, resource }): Keyed => [key, run.current(resource)]);
  return presence(
    node,
    found,
    undefined,
    rendering.some(({ secrets }) => secrets.length > 0),
  );
}

/** The live resources that a node's id alone points to. A node with `key` has none. */
export function liveByName(run: NodeResolver, node: TemplateNode): Keyed[] {
  if (node.key) return [];
  if (node.many) return liveItems(run).get(node.id) ?? [];
  const live = run.snapshot.live.get(node.id);
  return live ? [[node.id, live.resource]] : [];
}

const itemsByRun = new WeakMap<NodeResolver, Map<string, Keyed[]>>();

/** An item has the index label, and its key starts with its collection's id, which has no hyphen. */
function liveItems(run: NodeResolver): Map<string, Keyed[]> {
  let byId = itemsByRun.get(run);
  if (byId !== undefined) return byId;
  itemsByRun.set(run, (byId = new Map()));
  for (const [key, { resource }] of run.snapshot.live) {
    const hyphen = key.indexOf("-");
    if (hyphen < 0 || indexLabelOf(resource) === undefined) continue;
    const id = key.slice(0, hyphen);
    if (!byId.get(id)?.push([key, resource])) byId.set(id, [[key, resource]]);
  }
  const position = ([, object]: Keyed): number => Number(indexLabelOf(object)) || 0;
  for (const items of byId.values()) items.sort((a, b) => position(a) - position(b) || (a[0] < b[0] ? -1 : 1));
  return byId;
}
