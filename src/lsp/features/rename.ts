// Renames what a graph declares. The result is read again, and refused unless it means what the old text did.
import { InputError, type Source, type Splice } from "../../basics";
import type { Json } from "../../json";
import type { Located } from "../../offline";
import { setFields, writeScalar } from "../../yaml";
import { mentionAt, mentionsOf, type Mention } from "../names/mentions";
import type { OpenFile } from "../project/open-file";
import type { Project } from "../project/project";
import { edited } from "../text/places";
import type { YamlFile } from "../text/yaml-file";
import { keepingFor, warningFor, type Keeping, type KeyField } from "./kept-keys";
import {
  checkAllIsUnderstood,
  checkNoNewError,
  checkOnlyMentionsChange,
  checkOnlyNodeGains,
  checkSameMentions,
  checkSameOrder,
  Refusal,
  SHARED_TEXT,
} from "./rename-checks";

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
  { file, mention: { meaning, subject }, keeping }: Renaming,
  newName: string,
  project: Project,
): Promise<{ edits: Splice[]; warning?: string }> {
  if (newName === meaning.name) return { edits: [] };
  if (!/^[a-z]\w*$/i.test(newName)) {
    throw new Refusal(`"${newName}" is not a valid name. Use lower camel case, such as appConfig.`);
  }
  const mentions = mentionsOf(meaning, subject);
  checkSameOrder(mentions, newName);

  // Through an alias, one place is mentioned many times.
  const places = new Map(mentions.map((mention) => [mention.span.start, mention]));
  const renames = [...places.values()].map((mention) => editOf(mention, newName, file)).sort(byStart);
  const renamed = edited(file.source, renames);
  checkOnlyMentionsChange(file, renamed, mentions);

  const { entry: node } = meaning;
  const field = keeping.kind === "field" ? keeping : undefined;
  const edits = node && field ? [...renames, additionTo(node, field, file)].sort(byStart) : renames;
  const result = edited(file.source, edits);
  await checkNoNewError(file.source, result, project);
  const { entry: newNode } = await checkSameMentions(result, startsOfNames(edits, renames), project);
  if (field) checkOnlyNodeGains(newNode, field, renamed, result);
  return { edits, warning: node && warningFor(node) };
}

const byStart = (a: Splice, b: Splice): number => a.start - b.start;

/** Such a name as `on` needs quotes when it is a whole value. */
function editOf({ span: { start, end }, isWhole }: Mention, newName: string, file: YamlFile): Splice {
  const isPlain = isWhole && file.scalarAt(start)?.scalar.style === "plain";
  return { start, end, text: isPlain ? writeScalar(newName, true) : newName };
}

function additionTo(node: Located<Json>, { name, value }: KeyField, file: YamlFile): Splice {
  const id = file.scalarAt(node.at("id").span().start);
  if (!id) throw new Refusal(SHARED_TEXT);
  const field = { document: file.documentOf(id.object), path: id.path.slice(0, -1), name, value, after: "id" };
  return editThatGives(setFields(file.source, [field]), file.source);
}

/** One edit, which leaves out all that the two texts have in common at their starts and their ends. */
function editThatGives(after: string, { text: before }: Source): Splice {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let kept = 0;
  while (kept < before.length - start && before.at(-1 - kept) === after.at(-1 - kept)) kept++;
  return { start, end: before.length - kept, text: after.slice(start, after.length - kept) };
}

/** Where each new name starts once all the edits are made, which is after its quote if it got one. */
function startsOfNames(edits: readonly Splice[], renames: readonly Splice[]): number[] {
  const starts: number[] = [];
  let shift = 0;
  for (const edit of edits) {
    if (renames.includes(edit)) starts.push(edit.start + shift + edit.text.search(/\w/));
    shift += edit.text.length - (edit.end - edit.start);
  }
  return starts;
}
