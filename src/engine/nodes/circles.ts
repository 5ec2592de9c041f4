// Settles what `runtime.optional` gives for nodes that decide on each other. Asking one of them first would let the written
// order decide which is deleted, so each round here asks them all, and none sees what another answers in that round.
import { Optional, type Result } from "../../cel";
import type { Circle } from "../../graph";
import { copiesOf } from "../modules/instances";
import { Excluded, isUnresolved, Waiting } from "../unresolved";
import { fromLive, fromObserved, type OptionalNode as Member } from "./optional";
import type { NodeResolver } from "./resolver";
import { startCircles, waitForCircle } from "./unsettled";

export function settleCircles(root: NodeResolver): void {
  root.shared.settlesCircles = true;
  startCircles(root);
  for (const circle of root.plan.circles) {
    const members = circle.members.map((index) => root.node(index) as Member);
    for (const resolver of copiesOf(root, circle.repetition)) {
      const open = answerWhatIsCertain(resolver, circle, members);
      if (open.length > 0 && !isStableAsLive(resolver, circle, open)) {
        answer(resolver, circle, open, () => waitForCircle(circle));
      }
    }
  }
}

/** Works out all the answers before it gives any. */
function answer(
  resolver: NodeResolver,
  circle: Circle,
  members: readonly Member[],
  find: (member: Member) => Result,
): Result[] {
  const answers = members.map(find);
  members.forEach(({ index }, at) => resolver.answersInCircles.set(index, answers[at] as Result));
  resolver.forgetAnswers(circle.affected);
  return answers;
}

/** Answers for the members whose answer is the same whatever the others turn out to be. Returns those that are left. */
function answerWhatIsCertain(resolver: NodeResolver, circle: Circle, members: readonly Member[]): readonly Member[] {
  let open = members;
  for (;;) {
    const certain = new Map(open.map((member) => [member, certainAnswer(resolver, member)]));
    const decided = open.filter((member) => certain.get(member) !== undefined);
    if (decided.length === 0) return open;
    answer(resolver, circle, decided, (member) => certain.get(member) as Result);
    open = open.filter((member) => certain.get(member) === undefined);
  }
}

function certainAnswer(resolver: NodeResolver, member: Member): Result | undefined {
  if (member.kind === "def") {
    const outputs = fromObserved(resolver, member);
    return outputs instanceof Waiting ? undefined : outputs;
  }
  const inclusion = resolver.inclusion.of(member);
  if (inclusion instanceof Excluded) return Optional.NONE;
  const contents = member.kind === "ref" ? resolver.refObjects.of(member) : resolver.items.of(member);
  if (inclusion === true && !isUnresolved(contents)) return fromObserved(resolver, member);
  // A template with nothing live reads as empty whether or not it is included.
  return member.kind === "template" && fromLive(resolver, member) === Optional.NONE ? Optional.NONE : undefined;
}

/** Supposes that each member stays as it is now, and tells whether they all then do. If so, the answers stand. */
function isStableAsLive(resolver: NodeResolver, circle: Circle, members: readonly Member[]): boolean {
  const supposed = answer(resolver, circle, members, (member) => fromLive(resolver, member));
  const resulting = answer(resolver, circle, members, (member) => fromObserved(resolver, member));
  return supposed.every((before, at) => {
    const after = resulting[at];
    const areKnown = before instanceof Optional && after instanceof Optional;
    return areKnown && (before.value === undefined) === (after.value === undefined);
  });
}
