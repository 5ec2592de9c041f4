// What Crossplane does with a whole pipeline's answer when Usages are live, and the harm that must not come of it.
import type { Message } from "../support/wire";
import type { Applied } from "./cluster";
import { isUsage } from "./oracle";
import type { World } from "./world";

const isEnd = (end: Message) => (object: Message) =>
  object.kind === end.kind && object.metadata.name === end.resourceRef.name;

/** `lingering` has what Crossplane has deleted and no longer lists, but which still exists. */
export function deletionFaults(
  applied: Applied,
  desired: Message,
  lingering: Message[],
  world: World,
  { isUnwanted, isHeld }: Record<"isUnwanted" | "isHeld", (key: string) => boolean>,
): string[] {
  const keyOf = (end: Message) => Object.keys(applied).find((key) => isEnd(end)(applied[key]));
  const isTerminating = (key: string | undefined) => world.mishaps[key ?? ""] === "terminating";
  return Object.keys(applied)
    .filter(isUsage)
    .flatMap((key) => {
      const { of, by, replayDeletion } = applied[key].spec;
      const used = keyOf(of);
      const user = keyOf(by);
      if (used === undefined || isTerminating(used) || isTerminating(key)) return [];
      // A replay does no harm to what its node has let go, and only another Usage or another step's guess still holds.
      if (used in desired && isUnwanted(used)) return [];
      // Crossplane 1.14 fetches nothing, and no 1.x fetches by name from a namespace.
      const canFetch = world.release.startsWith("2") || (world.release !== "1.14" && by.kind !== "ConfigMap");
      const userLingers = user === undefined && canFetch && world.hidden !== by.kind && lingering.some(isEnd(by));
      // When the hold ends, the resource may turn out to be unwanted, and only the Usage remembers its user.
      if (userLingers && isHeld(used) && !(key in desired))
        return [`${key} left before its user, while ${used} is held`];
      if (used in desired) return replayDeletion && !(key in desired) ? [`${key} would replay onto ${used}`] : [];
      if (key in desired) return [`Crossplane would fail on deleting ${used}, which ${key} still protects`];
      const isUserGoing =
        user === undefined ? userLingers : replayDeletion && !(user in desired) && !isTerminating(user);
      return isUserGoing ? [`${used} was deleted before its user in ${key}`] : [];
    });
}
