// Crossplane calls the replicas in turn. While reconciles do not overlap, the schemas that one replica asks for therefore
// always reach the next, and the first never gets a plan. A relay makes one loop long enough to come back round to it.
import type { Call } from "../call";
import { selectorOfCrdNamed } from "./crds";
import { PREFIX, type RequirementTracker } from "./requirements";

/** Each is asked for in one call, and adds a call to the loop. With two, it reaches three replicas and the first again. */
const LEGS = [`${PREFIX.relay}1`, `${PREFIX.relay}2`];

/** No such CRD exists, so the answer is empty. */
const NOTHING = selectorOfCrdNamed("relay.kro.fn.crossplane.io");

/**
 * A relay takes four calls, and Crossplane allows six from 1.17, so at most two may have gone before. Refs take no more
 * than that before the schemas are asked for. Other lookups may, so beside those no relay starts.
 */
export function startRelay({ service }: Call, tracker: RequirementTracker): void {
  if (service === "v1" && !tracker.carries(PREFIX.held, PREFIX.proof, PREFIX.user)) askForLeg(tracker, 0);
}

/** Does nothing unless the call before was part of a relay. */
export function continueRelay(tracker: RequirementTracker): void {
  const done = LEGS.findIndex((key) => tracker.has(key));
  if (done !== -1) askForLeg(tracker, done + 1);
}

function askForLeg(tracker: RequirementTracker, index: number): void {
  const key = LEGS[index];
  if (key !== undefined) tracker.askForObjects(key, NOTHING);
}
