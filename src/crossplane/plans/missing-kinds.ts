import type { Found, Query, Snapshot } from "../../engine";
import { kindKey, kindOf, type Kind } from "../../kube";

/**
 * A cached plan may lack the schemas of kinds that were not installed, and they may be by now. The plan is as good as a
 * fresh one for an XR that has no use for them, such as one that excludes their templates. This watches for any use.
 */
export class MissingKinds {
  /** An object of such a kind is live, comes from an earlier step, or is looked up. */
  private hasObjectInPlay = false;
  /** A template of such a kind is not known to be excluded or empty. */
  private mayBeComposed = false;

  /** `kinds` are by `kindKey`. */
  constructor(private readonly kinds: ReadonlySet<string>) {}

  /** To evaluate the plan against. It never asks Crossplane for one of the kinds, which could fail the reconcile. */
  watch(snapshot: Snapshot): Snapshot {
    if (this.kinds.size === 0) return snapshot;
    const resources = [...snapshot.live.values(), ...snapshot.earlier.resources.values()];
    this.hasObjectInPlay = resources.some(({ resource }) => this.includes(kindOf(resource)));
    return {
      ...snapshot,
      find: (query: Query): Found => {
        if (!this.includes(query)) return snapshot.find(query);
        this.hasObjectInPlay = true;
        return { kind: "unfetched", why: "has not been fetched", isLasting: false };
      },
      isUnserved: (kind: Kind): boolean => {
        this.mayBeComposed ||= this.includes(kind);
        return this.includes(kind);
      },
    };
  }

  /** With `mayAwaitRefs`, a template gets the benefit of the doubt, since the refs on their way may exclude it. */
  areNeeded({ mayAwaitRefs }: { mayAwaitRefs: boolean }): boolean {
    return this.hasObjectInPlay || (this.mayBeComposed && !mayAwaitRefs);
  }

  private includes(kind: Kind | undefined): boolean {
    return kind !== undefined && this.kinds.has(kindKey(kind));
  }
}
