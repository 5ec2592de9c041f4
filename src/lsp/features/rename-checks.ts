// The ways in which a rename could change what a graph means. Each check throws `Refusal`.
import { InputError, spanText, type Source } from "../../basics";
import { pathInFile, pathToFile } from "../../graph";
import { isJsonList, isJsonObject, jsonEquals, objectAt, type Json } from "../../json";
import type { Located } from "../../offline";
import type { Meaning } from "../names/meaning";
import { expressionsIn, mentionAt, mentionsOf, spotsWith, type Mention } from "../names/mentions";
import type { Project } from "../project/project";
import { patternOf, textOf } from "../subjects/subject";
import { openExpressionIn } from "../text/unfinished";
import { parsedOrError, startsWith, YamlFile, type Spot } from "../text/yaml-file";
import { errorsIn } from "./diagnostics";
import type { KeyField } from "./kept-keys";

/** Its message is for the user. */
export class Refusal extends Error {}

export const SHARED_TEXT =
  "A YAML anchor or merge ties this text to another place, so the rename would not be exact. Write it out first.";

/** A use of the name could hide in a text that the compiler has not got to, or could not parse. */
export function checkAllIsUnderstood(mention: Mention): void {
  const { meaning, subject } = mention;
  for (const spot of spotsWith(meaning.name, subject).filter((spot) => couldUse(spot, mention))) {
    const text = textOf(subject.root, spot) ?? "";
    if (!text.includes("${") || !subject.namesAt(spot)) continue;
    const isParsed = expressionsIn(subject, spot).every(({ expression }) => expression !== undefined);
    if (isParsed && subject.isCompiled(spot) && !openExpressionIn(text)?.includes(meaning.name)) continue;
    const place = spanText(subject.root.span(spot));
    throw new Refusal(`Mend the mistake around ${place} first: "${meaning.name}" may be used there.`);
  }
}

/** A name is known only in its own graph or module, and a variable only in its own node, function or rule. */
function couldUse({ path }: Spot, { meaning, spot }: Mention): boolean {
  if (!jsonEquals([...pathToFile(path)], [...pathToFile(spot.path)])) return false;
  return meaning.kind !== "variable" || startsWith(pathInFile(path), pathInFile(spot.path).slice(0, 2));
}

/** The iterators of one entry of `forEach` are combined in the order of their names. */
export function checkSameOrder(mentions: readonly Mention[], newName: string): void {
  for (const { meaning, subject, spot } of mentions) {
    const entry = spot.path.slice(0, -1);
    if (!spot.inKey || patternOf(pathInFile(entry)) !== "resources.*.forEach.*") continue;
    const others = Object.keys(objectAt(subject.root.at(...entry).value) ?? {}).filter((name) => name !== meaning.name);
    const passed = others.find((other) => other !== newName && other < meaning.name !== other < newName);
    if (passed === undefined) continue;
    throw new Refusal(
      `That would change the order of the items: "${meaning.name}" and "${passed}" share an entry of forEach, ` +
        "where they go by the alphabet. Give each its own entry first, in that order.",
    );
  }
}

/** The new names must change the keys and values that have the mentions, and no others. */
export function checkOnlyMentionsChange(file: YamlFile, renamed: Source, mentions: readonly Mention[]): void {
  const parsed = parsedOrError(renamed);
  if (parsed instanceof InputError) throw new Refusal(parsed.reason);
  const after = leavesIn(parsed);
  const changed = leavesIn(file).filter((leaf, at) => leaf !== after[at]);
  const spots = new Set(mentions.map(({ spot }) => JSON.stringify(spot)));
  if (changed.length !== spots.size) throw new Refusal(SHARED_TEXT);
}

export async function checkNoNewError(source: Source, result: Source, project: Project): Promise<void> {
  const before = await errorsIn(source, project);
  const after = await errorsIn(result, project);
  if (after.length > before.length) throw new Refusal(after.find((error) => !before.includes(error)) ?? after[0]);
}

/** The new name must not hide another, nor be hidden by one. `starts` are its places. Gives what it means there. */
export async function checkSameMentions(result: Source, starts: readonly number[], project: Project): Promise<Meaning> {
  const first = await mentionAt(new YamlFile(result), starts[0] ?? 0, project);
  const found = new Set(first && mentionsOf(first.meaning, first.subject).map(({ span }) => span.start));
  if (!first || found.size !== starts.length || starts.some((start) => !found.has(start))) {
    throw new Refusal("That name already means something else in an expression that would be changed.");
  }
  return first.meaning;
}

/** A merge key may override the field that a node gains, or pass it on to another node. */
export function checkOnlyNodeGains(
  node: Located<Json> | undefined,
  { name, value }: KeyField,
  before: Source,
  after: Source,
): void {
  const countIn = (source: Source): number => leavesIn(new YamlFile(source)).filter((leaf) => leaf === value).length;
  if (node?.at(name).value !== value || countIn(after) > countIn(before) + 1) throw new Refusal(SHARED_TEXT);
}

const leavesIn = ({ objects }: YamlFile): Json[] => objects.flatMap(({ value }) => leavesOf(value));

/** Every key, with its colon, and every scalar, in order. */
function leavesOf(value: Json): Json[] {
  if (isJsonList(value)) return value.flatMap(leavesOf);
  return isJsonObject(value)
    ? Object.entries(value).flatMap(([key, child]) => [`${key}:`, ...leavesOf(child)])
    : [value];
}
