import { remembered } from "../../basics";
import type { Circle } from "../../graph";
import { COST } from "../costs";
import { Waiting } from "../unresolved";
import type { NodeResolver } from "./resolver";

/** Makes the members of a new resolver's circles wait, until `settleCircles` has better answers. */
export function startCircles(resolver: NodeResolver): void {
  for (const circle of resolver.plan.circles) {
    resolver.budget.spend(COST.memoEntry * circle.members.length);
    if (circle.repetition !== resolver.repetition) continue;
    for (const index of circle.members) resolver.answersInCircles.set(index, waitForCircle(circle));
  }
}

/** A wait names the whole circle, so all its members share one, in every instance. */
const waits = new WeakMap<Circle, Waiting>();

export function waitForCircle(circle: Circle): Waiting {
  const newWait = (): Waiting =>
    new Waiting(`the circle ${wayRound(circle)} to be broken (each reads the next through runtime.optional)`);
  return remembered(waits, circle, newWait);
}

const wayRound = ({ ids }: Circle): string => ids.map((id) => `"${id}"`).join(" -> ");
