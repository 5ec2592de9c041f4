import type { JsonObject } from "../../json";
import { indexLabelOf, itemKeysAmong } from "../keys";
import { liveObjectAt, type Snapshot } from "../snapshot";

export type KeyedObject = readonly [key: string, object: JsonObject];

/** Finds a template's live resources without running any of its expressions. */
export class LiveIndex {
  /** The keys of the objects that have the index label, in order. */
  private labelled: string[] | undefined;
  private readonly itemsByStem = new Map<string, readonly KeyedObject[]>();

  constructor(private readonly snapshot: Snapshot) {}

  byStem(stem: string, isCollection: boolean): readonly KeyedObject[] {
    if (!isCollection) {
      const live = this.snapshot.live.get(stem);
      return live ? [[stem, live.resource]] : [];
    }
    const items = this.itemsByStem.get(stem) ?? this.findItems(stem);
    this.itemsByStem.set(stem, items);
    return items;
  }

  /** They are in the order of the index label. */
  private findItems(stem: string): KeyedObject[] {
    this.labelled ??= [...this.snapshot.live.keys()]
      .filter((key) => indexLabelOf(liveObjectAt(this.snapshot, key)) !== undefined)
      .sort();
    const position = ([, object]: KeyedObject): number => Number(indexLabelOf(object)) || 0;
    return itemKeysAmong(this.labelled, stem)
      .map((key): KeyedObject => [key, liveObjectAt(this.snapshot, key)])
      .sort((a, b) => position(a) - position(b));
  }
}
