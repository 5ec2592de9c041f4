import type { Snapshot } from "../snapshot";
import type { Outcomes } from "./outcomes";

/** Passes on the resources of earlier steps, except those that this step replaces by key, and those in `replaced`. */
export function passOnEarlier(snapshot: Snapshot, outcomes: Outcomes, replaced?: ReadonlySet<string>): void {
  for (const [key, { resource, secretKey }] of snapshot.earlier.resources) {
    const ours = outcomes.byKey.get(key);
    const isHeld = ours?.kind === "waiting" && snapshot.live.has(key);
    if (ours?.kind === "rendered" || isHeld || replaced?.has(key)) continue;
    outcomes.set(key, {
      kind: "rendered",
      id: undefined,
      secretKey,
      resource,
      passedOn: true,
      ready: undefined,
      secrets: [],
    });
  }
}
