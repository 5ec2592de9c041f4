// Renames what a graph declares. The result is read again, and refused unless it means what the old text did.
import { InputError, spanText, type Source } from "../../basics";
import { isJsonList, isJsonObject, type Json } from "../../json";
import type { Located } from "../../offline";
import { setFields, writeScalar } from "../../yaml";
import { expressionsIn, mentionAt, mentionsOf, spotsWith, type Mention } from "../names/mentions";
import type { OpenFile } from "../project/open-file";
import type { Project } from "../project/project";
import { textOf } from "../subjects/subject";
import { edited, type Edit } from "../text/places";
import { openExpressionIn } from "../text/unfinished";
import { parsedOrError, type YamlFile } from "../text/yaml-file";
import { errorsIn } from "./diagnostics";
import { keepingFor, warningFor, type Keeping } from "./kept-keys";

/** Its message is for the user. */
export class Refusal extends Error {}

export interface Renaming {
  readonly file: YamlFile;
  readonly mention: Mention;
  readonly keeping: Keeping;
}

/** What would be renamed at an offset, if anything is named there. Throws `Refusal`. */
export async function prepareRename(
  { parsed: file }: OpenFile,
  offset: number,
  project: Project,
): Promise<Renaming | undefined> {
  if (file instanceof InputError) throw new Refusal(`Mend the YAML first. ${file.message}`);
  const mention = await mentionAt(file, offset, project);
  if (!mention) return undefined;
  const { meaning, subject } = mention;
  if (!meaning.isPrivate) {
    throw new Refusal(
      "Only an id, an iterator, a variable, a parameter, an import or a graph's own function can be renamed.",
    );
  }
  checkAllIsUnderstood(mention);
  const keeping: Keeping = meaning.entry ? keepingFor(meaning.entry, subject) : { kind: "not-needed" };
  if (keeping.kind === "impossible") throw new Refusal(keeping.reason);
  return { file, mention, keeping };
}

/** The edits, in order. Throws `Refusal`. */
export async function rename(
  renaming: Renaming,
  newName: string,
  project: Project,
): Promise<{ edits: Edit[]; warning?: string }> {
  const { file, mention, keeping } = renaming;
  const { meaning, subject } = mention;
  if (newName === meaning.name) return { edits: [] };
  if (!/^[a-z]\w*$/i.test(newName)) {
    throw new Refusal(`"${newName}" is not a valid name. Use lower camel case, such as appConfig.`);
  }
  const mentions = mentionsOf(meaning, subject);
  // Through an alias, one place is mentioned many times.
  const renames = [...new Map(mentions.map((each) => [each.span.start, editOf(each, newName, file)])).values()];
  const addition = meaning.entry && keeping.kind === "field" ? [additionTo(meaning.entry, keeping, file)] : [];
  const edits = [...renames, ...addition].sort((a, b) => a.start - b.start);

  const result = edited(file.source, edits);
  const before = await errorsIn(file.source, project);
  const after = await errorsIn(result, project);
  if (after.length > before.length) throw new Refusal(after.find((error) => !before.includes(error)) ?? after[0]);
  const changedTexts = new Set(mentions.map(({ spot }) => JSON.stringify(spot))).size;
  checkNothingElseChanges(
    file,
    edited(
      file.source,
      edits.filter((edit) => renames.includes(edit)),
    ),
    result,
    changedTexts,
  );
  await checkSameMentions(parsedOrError(result) as YamlFile, edits, renames, project);
  return { edits, warning: meaning.entry && warningFor(meaning.entry) };
}

/** A use of the name could hide in a text that the compiler has not got to, or could not parse. */
function checkAllIsUnderstood({ meaning: { name }, subject }: Mention): void {
  for (const spot of spotsWith(name, subject)) {
    const text = textOf(subject.root, spot) ?? "";
    const span = subject.root.span(spot);
    if (span.importedAt || !text.includes("${") || !subject.namesAt(spot)) continue;
    const isParsed = expressionsIn(subject, spot).every(({ expression }) => expression !== undefined);
    if (isParsed && subject.isCompiled(spot) && !openExpressionIn(text)?.includes(name)) continue;
    throw new Refusal(`Mend the mistake around ${spanText(span)} first: "${name}" may be used there.`);
  }
}

/** Such a name as `on` needs quotes when it is a whole value. */
function editOf({ span: { start, end }, isWhole }: Mention, newName: string, file: YamlFile): Edit {
  const isPlain = isWhole && file.scalarAt(start)?.scalar.style === "plain";
  return { start, end, text: isPlain ? writeScalar(newName, true) : newName };
}

function additionTo(node: Located<Json>, { name, value }: Keeping & { kind: "field" }, file: YamlFile): Edit {
  const found = file.scalarAt(node.at("id").span().start);
  if (!found) throw new Refusal(SHARED);
  const { text: before } = file.source;
  const field = { document: file.documentOf(found.object), path: found.path.slice(0, -1), name, value, after: "id" };
  const after = setFields(file.source, [field]);
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let kept = 0;
  while (kept < before.length - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}

const SHARED =
  "A YAML anchor shares this text with another place, which would change too. Write one of them out first.";

/** The names alone must change just the texts that mention them, and the whole result may have one field more. */
function checkNothingElseChanges(file: YamlFile, renamed: Source, result: Source, changedTexts: number): void {
  const [before = [], between = [], after = []] = [file.source, renamed, result].map((source) => {
    const parsed = source === file.source ? file : parsedOrError(source);
    return parsed instanceof InputError ? [] : parsed.objects.flatMap(({ value }) => leavesOf(value));
  });
  const changed = before.filter((leaf, at) => leaf !== between[at]).length;
  const keyAndValue = 2;
  if (changed !== changedTexts || after.length > before.length + keyAndValue) throw new Refusal(SHARED);
}

/** Every key and every scalar, in order. */
function leavesOf(value: Json): Json[] {
  if (isJsonList(value)) return value.flatMap(leavesOf);
  return isJsonObject(value) ? Object.entries(value).flatMap(([key, child]) => [key, ...leavesOf(child)]) : [value];
}

/** The new name must not hide another, nor be hidden by one. */
async function checkSameMentions(
  result: YamlFile,
  edits: readonly Edit[],
  renames: readonly Edit[],
  project: Project,
): Promise<void> {
  const expected: number[] = [];
  let shift = 0;
  for (const edit of edits) {
    if (renames.includes(edit)) expected.push(edit.start + shift + edit.text.search(/\w/));
    shift += edit.text.length - (edit.end - edit.start);
  }
  const first = await mentionAt(result, expected[0] ?? 0, project);
  const found = new Set(first && mentionsOf(first.meaning, first.subject).map(({ span }) => span.start));
  if (found.size !== expected.length || expected.some((start) => !found.has(start))) {
    throw new Refusal("That name already means something else in an expression that would be changed.");
  }
}
