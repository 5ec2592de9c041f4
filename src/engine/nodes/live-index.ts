import { groupBy } from "../../basics";
import type { TemplateNode } from "../../graph";
import type { JsonObject } from "../../json";
import { collectionIdIn, indexLabelOf } from "../keys";
import type { Snapshot } from "../snapshot";

export type KeyedObject = readonly [key: string, object: JsonObject];

/** Finds a template's live resources without running any of its expressions. */
export class LiveIndex {
  private itemsById: Map<string | undefined, KeyedObject[]> | undefined;

  constructor(private readonly live: Snapshot["live"]) {}

  /** The live resources whose keys point to the node's id. A node with `key` has none. */
  byId(node: TemplateNode): readonly KeyedObject[] {
    if (node.key) return [];
    if (node.many) {
      this.itemsById ??= this.groupItems();
      return this.itemsById.get(node.id) ?? [];
    }
    const live = this.live.get(node.id);
    return live ? [[node.id, live.resource]] : [];
  }

  /** The objects that have the index label, by collection and in the order of that label. */
  private groupItems(): Map<string | undefined, KeyedObject[]> {
    const items: KeyedObject[] = [];
    for (const [key, { resource }] of this.live) if (indexLabelOf(resource) !== undefined) items.push([key, resource]);
    const position = ([, object]: KeyedObject): number => Number(indexLabelOf(object)) || 0;
    items.sort((a, b) => position(a) - position(b) || (a[0] < b[0] ? -1 : 1));
    return groupBy(items, ([key]) => collectionIdIn(key));
  }
}
