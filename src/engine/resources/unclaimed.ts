import { groupBy } from "../../basics";
import type { TemplateNode } from "../../graph";
import { groupKindOf } from "../../kube";
import { itemKeysAmong } from "../keys";
import { isTakenEarlier, liveObjectAt, type Snapshot } from "../snapshot";
import type { Outcomes } from "./outcomes";

/** The live keys that have no outcome yet, and that no earlier step has. They are given in order. */
export class Unclaimed {
  private readonly byKind: Map<string, string[]>;
  private readonly sorted: readonly string[];

  constructor(
    private readonly snapshot: Snapshot,
    private readonly outcomes: Outcomes,
  ) {
    const keys = [...snapshot.live.keys()].filter((key) => this.isOpen(key) && !isTakenEarlier(snapshot, key)).sort();
    this.byKind = groupBy(keys, (key) => this.kindOf(key));
    this.sorted = keys;
  }

  /** Those of the template's kind. What has been claimed is dropped, so the next template need not look at it. */
  ofKind({ type }: Pick<TemplateNode, "type">): readonly string[] {
    const keys = (this.byKind.get(groupKindOf(type)) ?? []).filter((key) => this.isOpen(key));
    this.byKind.set(groupKindOf(type), keys);
    return keys;
  }

  /** Those of the template's kind that are its stem, or start as the keys of its items would. */
  withStem(stem: string | undefined, { type }: TemplateNode): readonly string[] {
    if (stem === undefined) return [];
    const single = this.snapshot.live.has(stem) && !isTakenEarlier(this.snapshot, stem) ? [stem] : [];
    return [...single, ...itemKeysAmong(this.sorted, stem)].filter(
      (key) => this.isOpen(key) && this.kindOf(key) === groupKindOf(type),
    );
  }

  private isOpen(key: string): boolean {
    return !this.outcomes.byKey.has(key);
  }

  private kindOf(key: string): string {
    return groupKindOf(liveObjectAt(this.snapshot, key));
  }
}
