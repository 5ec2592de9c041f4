import { excerpt, MASK, type Place } from "../../graph";
import { shownKey } from "../nodes/items";
import type { Outcome, Rendered, WaitingNode, WaitingResource } from "../outcome";
import type { Snapshot } from "../snapshot";
import { Failed, type Waiting } from "../unresolved";

/** Collects the outcome of each key, and who is waiting for what. */
export class Outcomes {
  readonly outcomes = new Map<string, Outcome>();
  private readonly waits = new Map<string, Waiting>();

  constructor(private readonly snapshot: Snapshot) {}

  /** Records a resource of this step's. No two may have the same key. */
  claim(key: string, outcome: Rendered | WaitingResource, place: Place): Failed | undefined {
    const rival = this.outcomes.get(key);
    if (rival !== undefined) {
      const owner = rival.id === undefined ? "another resource" : `"${rival.id}"`;
      const shown = shownKey({ key, secretKey: outcome.secretKey || rival.secretKey });
      return new Failed({ code: "invalid-key", place, message: `The key ${shown} is already taken by ${owner}.` });
    }
    this.set(key, outcome);
    return undefined;
  }

  set(key: string, outcome: Outcome): void {
    this.outcomes.set(key, outcome);
    if (outcome.kind === "waiting") this.stall(nameOf(key, outcome), outcome.wait);
  }

  /** Makes a resource wait after all. */
  withhold(key: string, { id, secretKey, resource, passedOn, ready }: Rendered, wait: Waiting): void {
    this.set(key, { kind: "waiting", id, secretKey, template: resource, passedOn, ready, wait });
  }

  stall(name: string, wait: Waiting): void {
    if (!this.waits.has(name)) this.waits.set(name, wait);
  }

  isStalled(name: string): boolean {
    return this.waits.has(name);
  }

  rendered(): [string, Rendered][] {
    return [...this.outcomes].filter((entry): entry is [string, Rendered] => entry[1].kind === "rendered");
  }

  /** Those that wait for nothing else in this list come first. */
  stalled(): WaitingNode[] {
    const held = new Map<string, number>();
    for (const [key, outcome] of this.outcomes) {
      if (outcome.kind !== "waiting" || !this.snapshot.live.has(key)) continue;
      const name = nameOf(key, outcome);
      held.set(name, (held.get(name) ?? 0) + 1);
    }
    const isSecondary = ({ wait }: WaitingNode): number => Number(this.waits.has(wait.detail.on ?? ""));
    return [...this.waits]
      .map(([name, wait]) => ({ name, wait, held: held.get(name) ?? 0 }))
      .sort((a, b) => isSecondary(a) - isSecondary(b));
  }
}

function nameOf(key: string, { id, secretKey }: Outcome): string {
  return id ?? (secretKey ? MASK : excerpt(key));
}
