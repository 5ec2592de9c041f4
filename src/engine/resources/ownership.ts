import type { TemplateNode } from "../../graph";
import { groupKindOf, nameOf, namespaceOf } from "../../kube";
import { hasSecretKey } from "../expressions/secrets";
import { indexLabelOf } from "../keys";
import { membersOf } from "../nodes/items";
import { liveByName } from "../nodes/observed";
import type { NodeResolver } from "../nodes/resolver";
import type { Outcome, UnwantedReason } from "../outcome";
import { Excluded, isUnresolved, Waiting, type Failed } from "../unresolved";
import type { Outcomes } from "./outcomes";
import { claimWaiting, heldOutcome, type Settled } from "./templates";

/**
 * Finds an owner for each live resource that no template rendered. The surer claim comes first, and of two that are
 * equally unsure, the one that keeps the resource. Returns the keys that were held on a guess.
 */
export function claimLeftovers(
  run: NodeResolver,
  ledger: Outcomes,
  settled: readonly Settled[],
  blocker: Waiting | undefined,
): Set<string> | Failed {
  const { live, earlier } = run.snapshot;
  for (const { node, halt } of settled) {
    const clash = halt instanceof Waiting ? claimWaiting(run, ledger, node, halt, blocker !== undefined) : undefined;
    if (clash) return clash;
  }
  const guessed = new Set<string>();
  if ([...live.keys()].every((key) => ledger.outcomes.has(key))) return guessed;

  const give = ({ node, halt }: Settled, keys: readonly string[]): void => {
    run.budget.spend(keys.length);
    for (const key of keys) {
      if (ledger.outcomes.has(key) || !live.has(key)) continue;
      if (earlier.resources.has(key) && !(halt instanceof Waiting)) continue;
      const [wait, secretKey] = [halt instanceof Waiting ? halt : blocker, hasSecretKey(run, node)];
      ledger.set(key, wait ? heldOutcome(run, node, key, wait, secretKey) : unwanted(node, halt, secretKey));
    }
  };
  const keeps = ({ node, halt }: Settled): boolean => blocker !== undefined || halt instanceof Waiting || node.retain;
  const byName = ({ node }: Settled): string[] => liveByName(run, node).map(([key]) => key);
  const fitting = ({ node }: Settled, keys: readonly string[]): string[] => keys.filter((key) => fits(run, node, key));
  const keyed = settled.filter(({ node }) => node.key !== undefined);

  for (const template of keyed.filter(keeps)) give(template, excludedKeys(run, template) ?? []);
  for (const template of settled) {
    give(template, keeps(template) ? byName(template) : fitting(template, byName(template)));
  }

  const strays = straysByKind(run, ledger);
  const ofKind = ({ node }: Settled): readonly string[] => strays.get(groupKindOf(node.type)) ?? [];
  // A patch or a later step may have taken an item's label off.
  for (const template of settled.filter(keeps)) {
    if (!template.node.many || template.node.key) continue;
    run.budget.spend(4 * ofKind(template).length);
    give(template, fitting(template, ofKind(template)));
  }
  // The input that a Fatal rule has yet to judge may be what changed a key.
  for (const template of keyed) {
    if (!blocker && !(template.halt instanceof Waiting && isOpenEnded(run, template.node))) continue;
    for (const key of ofKind(template)) if (!ledger.outcomes.has(key)) guessed.add(key);
    give(template, ofKind(template));
  }
  for (const template of keyed) if (template.node.retain) give(template, formerKeys(run, template, ofKind(template)));
  for (const template of settled) give(template, byName(template));
  for (const template of keyed) give(template, formerKeys(run, template, ofKind(template)));
  return guessed;
}

/** Whether a node without `key` would give the live resource this very key. */
function fits({ snapshot }: NodeResolver, { id, type, many }: TemplateNode, key: string): boolean {
  const object = snapshot.live.get(key)?.resource ?? {};
  const keys = many ? [`${id}-${nameOf(object)}`, `${id}-${namespaceOf(object)}-${nameOf(object)}`] : [id];
  return keys.includes(key) && groupKindOf(object) === groupKindOf(type);
}

/** Whether a keyed node may own live resources under keys that it cannot tell. */
function isOpenEnded(run: NodeResolver, node: TemplateNode): boolean {
  return node.many || isUnresolved(membersOf(run, node));
}

/** The keys that an excluded node would have, if it can tell them. */
function excludedKeys(run: NodeResolver, { node, halt }: Settled): string[] | undefined {
  const members = halt instanceof Excluded ? membersOf(run, node) : [];
  return isUnresolved(members) ? undefined : members.map(({ key }) => key);
}

/** The live keys that a keyed node no longer wants. */
function formerKeys(run: NodeResolver, template: Settled, strays: readonly string[]): readonly string[] {
  const own = excludedKeys(run, template);
  if (!template.node.many) return own ?? strays;
  if (template.node.retain) return strays;
  run.budget.spend(strays.length);
  // Without the label it is likelier a later step's resource than an item.
  const labelled = strays.filter((key) => indexLabelOf(run.snapshot.live.get(key)?.resource ?? {}) !== undefined);
  return [...labelled, ...(own ?? [])];
}

function straysByKind({ snapshot }: NodeResolver, ledger: Outcomes): Map<string, string[]> {
  const strays = new Map<string, string[]>();
  for (const key of [...snapshot.live.keys()].sort()) {
    if (ledger.outcomes.has(key) || snapshot.earlier.resources.has(key)) continue;
    const kind = groupKindOf(snapshot.live.get(key)?.resource ?? {});
    if (!strays.get(kind)?.push(key)) strays.set(kind, [key]);
  }
  return strays;
}

function unwanted({ id, retain, written }: TemplateNode, halt: Settled["halt"], secretKey: boolean): Outcome {
  const reason: UnwantedReason =
    halt instanceof Excluded ? { kind: "excluded", by: halt.by, condition: halt.condition } : { kind: "item-gone" };
  return retain
    ? { kind: "retained", id, secretKey, reason, template: written }
    : { kind: "unwanted", id, secretKey, reason };
}
