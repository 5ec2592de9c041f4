// Whose is a live resource that no template rendered? Its key is all there is to go by, and the answer decides whether it
// is held or deleted. Each claim below names some keys for a claimant, and the first claim to name a key wins it.
import { innermostVarying, isInside, type ModuleUse, type TemplateNode } from "../../graph";
import type { JsonObject } from "../../json";
import { groupKindOf } from "../../kube";
import { COST } from "../costs";
import { couldHaveKey, fitsKeyText, indexLabelOf, isItemKey, partsOfKey } from "../keys";
import { hasVaryingPrefix, knownStem, liveByStem } from "../modules/prefixes";
import type { NodeResolver } from "../nodes/resolver";
import { SECRET } from "../outputs/connection-secret";
import { liveObjectAt } from "../snapshot";
import { Excluded, isUnresolved, Waiting } from "../unresolved";
import { holdsByPolicy, type Claimant, type Claimants, type TemplateClaimant } from "./claimants";

interface Claim<By extends Claimant = Claimant> {
  readonly name: string;
  /** The resources may well be somebody else's. They are held, and nothing else is concluded from the claim. */
  readonly isGuess?: boolean;
  /** The key itself shows whose it is, so the claim may delete even what an earlier step holds provisionally. */
  readonly isSure?: boolean;
  /** The resources may be a later step's, which can then take them over. */
  readonly isProvisional?: boolean;
  /** Those that make this claim, in their order. */
  madeBy(claimants: Claimants): readonly By[];
  keys(claimant: By): readonly string[];
}

interface TemplateClaim extends Omit<Claim<TemplateClaimant>, "madeBy"> {
  /** The claim goes by how keys are written, and not by their values. So a stand-in makes it, for all instances at once. */
  readonly goesByText?: boolean;
  appliesTo(template: TemplateClaimant): boolean;
}

/** The surer claim comes first. Of two that are equally unsure, the one that holds the resource comes first. */
export const CLAIMS: readonly Claim[] = [
  byTemplates({
    name: "computed key of an excluded template that holds",
    appliesTo: ({ node, whyUnrendered, holds }) => node.key !== undefined && whyUnrendered instanceof Excluded && holds,
    keys: (template) => keysIfIncluded(template) ?? [],
  }),
  byTemplates({
    // A template that would delete must match the object too, because a node with `key` may use any text as its key.
    // And a module may give the same key under some other prefix.
    name: "key made from the id",
    isSure: true,
    appliesTo: () => true,
    keys: (template) =>
      template.holds ? keysById(template) : uncontested(template, withOwnSpelling(template, keysById(template))),
  }),
  byTemplates({
    // A patch or a later step may have taken the index label off.
    name: "item without its index label",
    appliesTo: ({ node, holds }) => node.many && !node.key && holds,
    keys: (template) => withOwnSpelling(template, withStem(template)),
  }),
  {
    name: "any Secret, while the connection Secret's key is unknown",
    isGuess: true,
    madeBy: ({ connectionSecret }) => connectionSecret(),
    keys: ({ unclaimed }) => unclaimed.ofKind({ type: SECRET }),
  },
  byTemplates({
    // The input that an undecided validation has yet to judge may be what changed a key.
    name: "same kind as a template whose keys are unknown",
    isGuess: true,
    appliesTo: (template) =>
      template.node.key !== undefined && (template.undecided !== undefined || waitsForKeys(template)),
    keys: ({ node, unclaimed }) => unclaimed.ofKind(node),
  }),
  byTemplates({
    name: "same kind as a template of a module whose prefix or instances are unknown",
    isGuess: true,
    appliesTo: ({ doubtsPrefix }) => doubtsPrefix,
    keys: ({ node, unclaimed }) => unclaimed.ofKind(node),
  }),
  byTemplates({
    name: "former key, held by policy",
    appliesTo: ({ node }) => node.key !== undefined && holdsByPolicy(node),
    keys: formerKeys,
  }),
  byTemplates({
    name: "key from before `forEach` or `key` was added, or `forEach` removed, held by policy",
    appliesTo: ({ node }) => holdsByPolicy(node),
    keys: keysOfOtherForms,
  }),
  byTemplates({
    name: "key under another prefix, held by policy",
    isProvisional: true,
    goesByText: true,
    appliesTo: ({ node }) => hasVaryingPrefix(node) && holdsByPolicy(node),
    keys: keysUnderAnyPrefix,
  }),
  byTemplates({
    name: "key made from the id, though the kind or name differs",
    appliesTo: () => true,
    keys: keysById,
  }),
  byTemplates({
    name: "computed key of an excluded template that deletes",
    isSure: true,
    appliesTo: ({ node, whyUnrendered }) => node.key !== undefined && whyUnrendered instanceof Excluded,
    keys: (template) => keysIfIncluded(template) ?? [],
  }),
  byTemplates({
    name: "key that `key` gives for other values, held by policy",
    isProvisional: true,
    appliesTo: ({ node }) => node.key !== undefined && holdsByPolicy(node) && !hasVaryingPrefix(node),
    keys: fittingKeyText,
  }),
  byTemplates({
    name: "former key",
    appliesTo: ({ node }) => node.key !== undefined,
    keys: formerKeys,
  }),
  byTemplates({
    name: "key under another prefix",
    goesByText: true,
    appliesTo: ({ node }) => hasVaryingPrefix(node) && hasTellingKeys(node),
    keys: keysUnderAnyPrefix,
  }),
];

function byTemplates(claim: TemplateClaim): Claim<TemplateClaimant> {
  return {
    ...claim,
    madeBy: ({ templates }) => templates.filter((template) => mayMake(claim, template) && claim.appliesTo(template)),
  };
}

/** Whether this copy of a template, or its stand-in, is the one to make a claim. */
function mayMake(claim: TemplateClaim, { node, isStandIn, doubtsPrefix }: TemplateClaimant): boolean {
  if (claim.goesByText) return isStandIn === true || node.use?.repetition === undefined;
  return !isStandIn || (claim.isGuess === true && doubtsPrefix);
}

function keysById({ resolver, node }: TemplateClaimant): string[] {
  return liveByStem(resolver, node).map(([key]) => key);
}

function withStem({ resolver, node, unclaimed }: TemplateClaimant): readonly string[] {
  return unclaimed.withStem(knownStem(resolver, node), node);
}

/** The live keys that a template could have had in an instance that is gone, or before its prefix changed. */
function keysUnderAnyPrefix({ resolver, node, unclaimed }: TemplateClaimant): string[] {
  const ofKind = unclaimed.ofKind(node);
  resolver.budget.spend(COST.usageCandidate * ofKind.length);
  // An object without the index label is more likely a later step's resource than an item.
  const mayBeItem = (key: string): boolean => holdsByPolicy(node) || hasIndexLabel(resolver, key);
  return ofKind.filter((key) => couldHaveKey(node, key) && (!node.many || mayBeItem(key)));
}

/** Text that is all expressions fits any key, and so shows nothing. */
function hasTellingKeys(node: TemplateNode): boolean {
  return !node.key || !couldHaveKey(node, "");
}

/** The keys that no module which would hold them could have given too. */
function uncontested({ resolver, node, holdersOfAnyPrefix }: TemplateClaimant, keys: string[]): string[] {
  const holders = holdersOfAnyPrefix.get(groupKindOf(node.type));
  if (holders === undefined || keys.length === 0) return keys;
  resolver.budget.spend(COST.usageCandidate * holders.size * keys.length);
  // Only a collection gives its resources the index label. And a prefix that the two share is known to be this one.
  const isRival = (other: TemplateNode): boolean =>
    other.many === node.many && hasTellingKeys(other) && !isInside(innermostVarying(other.use) as ModuleUse, node.id);
  const rivals = [...holders].filter(isRival);
  return keys.filter((key) => !rivals.some((rival) => couldHaveKey(rival, key)));
}

/** The keys whose live object is of the template's kind, and has the name that the key spells. */
function withOwnSpelling({ resolver, node }: TemplateClaimant, keys: readonly string[]): string[] {
  const stem = knownStem(resolver, node) ?? "";
  return keys.filter((key) => wouldHaveKey(node, stem, liveObjectAt(resolver.snapshot, key), key));
}

function wouldHaveKey({ type, many }: TemplateNode, stem: string, object: JsonObject, key: string): boolean {
  return (many ? isItemKey(key, stem, object) : key === stem) && groupKindOf(object) === groupKindOf(type);
}

/** Whether a template waits, and may own live resources under keys that it cannot compute now. */
function waitsForKeys({ resolver, node, whyUnrendered, isStandIn }: TemplateClaimant): boolean {
  return !isStandIn && whyUnrendered instanceof Waiting && (node.many || isUnresolved(resolver.items.of(node)));
}

/** The keys that an excluded template would have. Undefined if they cannot be computed. */
function keysIfIncluded({ resolver, node, whyUnrendered }: TemplateClaimant): string[] | undefined {
  const items = whyUnrendered instanceof Excluded ? resolver.items.of(node) : [];
  return isUnresolved(items) ? undefined : items.map(({ key }) => key);
}

/** The live keys that a template with `key` seems to have had, and no longer wants. */
function formerKeys(template: TemplateClaimant): readonly string[] {
  const { resolver, node } = template;
  const computed = keysIfIncluded(template);
  if (!node.many && computed) return computed;
  const unclaimed = template.unclaimed.ofKind(node);
  if (!node.many || holdsByPolicy(node)) return unclaimed;
  resolver.budget.spend(unclaimed.length);
  // An object without the index label is more likely a later step's resource than an item.
  const labelled = unclaimed.filter((key) => hasIndexLabel(resolver, key));
  return [...labelled, ...(computed ?? [])];
}

/** The live keys that the template's `key` could have given for other values of its expressions. */
function fittingKeyText({ resolver, node, unclaimed }: TemplateClaimant): string[] {
  const ofKind = unclaimed.ofKind(node);
  resolver.budget.spend(COST.scannedResource * ofKind.length);
  const candidates = ofKind.filter((key) => fitsKeyText(key, partsOfKey(node)));
  if (candidates.length === 0) return [];
  // A key that has the index label, and that a collection's `key` could have given, is more likely that collection's.
  const collections = resolver.plan.nodes.flatMap((other) =>
    other.kind === "template" && other.many && other.key && groupKindOf(other.type) === groupKindOf(node.type)
      ? other
      : [],
  );
  resolver.budget.spend(resolver.plan.nodes.length + collections.length * candidates.length);
  const isItem = (key: string): boolean =>
    hasIndexLabel(resolver, key) && collections.some((other) => fitsKeyText(key, partsOfKey(other)));
  return candidates.filter((key) => !isItem(key));
}

/** The keys that the template's id would give to a single resource, and to items. */
function keysOfOtherForms(template: TemplateClaimant): string[] {
  const { resolver, node } = template;
  const stem = knownStem(resolver, node);
  return withStem(template).filter((key) => key === stem || hasIndexLabel(resolver, key));
}

function hasIndexLabel({ snapshot }: NodeResolver, key: string): boolean {
  return indexLabelOf(liveObjectAt(snapshot, key)) !== undefined;
}
