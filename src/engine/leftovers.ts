import type { TemplateNode } from "../graph/plan";
import { Excluded, isHalt, Waiting } from "./halt";
import type { Ledger } from "./ledger";
import { membersOf } from "./members";
import { groupKindOf, indexLabelOf } from "./objects";
import type { Outcome, Reason } from "./outcome";
import { liveByName } from "./presence";
import type { Run } from "./run";
import { claimWaiting, heldOutcome, type Settled } from "./templates";

/**
 * Finds an owner for each live resource that no template rendered. The surer claim comes first, and of two that are
 * equally unsure, the one that keeps the resource. Returns the keys that were held on a guess.
 */
export function claimLeftovers(
  run: Run,
  ledger: Ledger,
  settled: readonly Settled[],
  blocker: Waiting | undefined,
): Set<string> {
  const { live, earlier } = run.snapshot;
  const give = (key: string, { node, halt }: Settled): void => {
    if (ledger.outcomes.has(key) || !live.has(key)) return;
    const wait = halt instanceof Waiting ? halt : blocker;
    if (halt instanceof Waiting || !earlier.resources.has(key)) {
      ledger.set(key, wait ? heldOutcome(run, node, key, wait) : unwanted(node, halt));
    }
  };
  for (const { node, halt } of settled) if (halt instanceof Waiting) claimWaiting(run, ledger, node, halt);
  if ([...live.keys()].every((key) => ledger.outcomes.has(key))) return new Set();

  for (const template of settled) for (const [key] of liveByName(run, template.node)) give(key, template);

  const keyed = settled.filter(({ node }) => node.key !== undefined);
  const strays = straysByKind(run, ledger);
  const ofKind = ({ node }: Settled): readonly string[] => strays.get(groupKindOf(node.type)) ?? [];
  const guessed = new Set<string>();
  // The input that a Fatal rule has yet to judge may be what changed a key.
  for (const template of keyed.filter(
    ({ node, halt }) => blocker !== undefined || (halt instanceof Waiting && isOpenEnded(run, node)),
  )) {
    for (const key of ofKind(template)) {
      guessed.add(key);
      give(key, template);
    }
  }
  for (const template of keyed.toSorted((a, b) => Number(b.node.retain) - Number(a.node.retain))) {
    run.budget.spend(ofKind(template).length);
    for (const key of formerKeys(run, template, ofKind(template))) give(key, template);
  }
  return guessed;
}

/** Whether a keyed node may own live resources under keys that it cannot tell. */
function isOpenEnded(run: Run, node: TemplateNode): boolean {
  return node.many || isHalt(membersOf(run, node));
}

/** The live keys that a keyed node no longer wants. */
function formerKeys(run: Run, { node, halt }: Settled, strays: readonly string[]): readonly string[] {
  if (!(halt instanceof Excluded) && !node.many) return [];
  const members = halt instanceof Excluded ? membersOf(run, node) : [];
  if (!node.many) return isHalt(members) ? strays : members.map(({ key }) => key);
  if (node.retain) return strays;
  // Without the label it is likelier a later step's resource than an item.
  const labelled = strays.filter((key) => indexLabelOf(run.snapshot.live.get(key)?.resource ?? {}) !== undefined);
  return [...labelled, ...(isHalt(members) ? [] : members.map(({ key }) => key))];
}

function straysByKind({ snapshot }: Run, ledger: Ledger): Map<string, string[]> {
  const strays = new Map<string, string[]>();
  for (const key of [...snapshot.live.keys()].sort()) {
    if (ledger.outcomes.has(key) || snapshot.earlier.resources.has(key)) continue;
    const kind = groupKindOf(snapshot.live.get(key)?.resource ?? {});
    if (!strays.get(kind)?.push(key)) strays.set(kind, [key]);
  }
  return strays;
}

function unwanted({ id, retain, written }: TemplateNode, halt: Settled["halt"]): Outcome {
  const reason: Reason =
    halt instanceof Excluded ? { kind: "excluded", by: halt.by, condition: halt.condition } : { kind: "item-gone" };
  return retain ? { kind: "retained", id, reason, template: written } : { kind: "unwanted", id, reason };
}
