import { CodeActionKind, type CodeAction } from "vscode-languageserver";
import { InputError, nearest, suggestionIn, type Range, type Source, type Splice } from "../../basics";
import type { Type } from "../../cel";
import { optionalFieldIn } from "../../graph";
import type { Finding } from "../../offline";
import { writeScalar } from "../../yaml";
import { withoutOptional } from "../names/meaning";
import { mentionAt } from "../names/mentions";
import type { OpenFile } from "../project/open-file";
import type { Project } from "../project/project";
import { edited, textEdit } from "../text/places";
import type { YamlFile } from "../text/yaml-file";
import { diagnosticOf, errorsIn } from "./diagnostics";

interface Fix {
  readonly title: string;
  readonly edits: readonly Splice[];
}

/** The fixes for the findings that touch a range. */
export async function quickFixes(
  { uri, source, parsed }: OpenFile,
  range: Range,
  project: Project,
): Promise<CodeAction[]> {
  if (parsed instanceof InputError) return [];
  const { findings } = await project.check(parsed);
  const actions: CodeAction[] = [];
  for (const finding of findings) {
    const { span, code } = finding;
    if (span.importedAt || span.end < range.start || span.start > range.end) continue;
    const fixesOf = code === "optional-field" ? fixesOfOptional : fixesOfSlip;
    const fixes = await fixesOf(finding, parsed, project);
    for (const { title, edits } of fixes) {
      actions.push({
        title,
        kind: CodeActionKind.QuickFix,
        diagnostics: [diagnosticOf(finding, source, project)],
        isPreferred: fixes.length === 1,
        edit: { changes: { [uri]: edits.map((edit) => textEdit(source, edit)) } },
      });
    }
  }
  return actions;
}

/** The stretches of a finding's text that a pattern matches. */
function partsOf({ span }: Finding, source: Source, pattern: RegExp): Splice[] {
  return [...source.text.slice(span.start, span.end).matchAll(pattern)].map(({ 0: text, index }) => ({
    start: span.start + index,
    end: span.start + index + text.length,
    text,
  }));
}

async function fixesOfSlip(finding: Finding, file: YamlFile, project: Project): Promise<Fix[]> {
  const meant = suggestionIn(finding.hint ?? "");
  if (meant === undefined) return [];
  const edit = ofWholeScalar(finding, meant, file) ?? (await soundest(ofParts(finding, meant, file), file, project));
  return edit ? [{ title: `Change to "${meant}"`, edits: [edit] }] : [];
}

/** A key or a value is written anew, since such a one as `on` needs quotes. */
function ofWholeScalar({ span }: Finding, meant: string, file: YamlFile): Splice | undefined {
  const scalar = file.scalarAt(span.start)?.scalar;
  const isWhole = scalar?.start === span.start && scalar.end === span.end;
  if (!isWhole || scalar.style === "block" || !isSlipFor(meant, scalar.text)) return undefined;
  const quote = ({ plain: undefined, "single-quoted": "'", "double-quoted": '"' } as const)[scalar.style];
  return { start: scalar.start, end: scalar.end, text: writeScalar(meant, true, quote) };
}

/** A finding may cover more than the slip, as with a call and its arguments. Its message then quotes the slip. */
function ofParts(finding: Finding, meant: string, { source }: YamlFile): Splice[] {
  const parts = [...partsOf(finding, source, /\w+/g), ...partsOf(finding, source, /(?<=["'`])[^"'`]+/g)];
  const slips = parts.filter(({ text }) => isSlipFor(meant, text));
  const quoted = slips.filter(({ text }) => finding.message.includes(`"${text}"`));
  return (quoted.length > 0 ? quoted : slips).map(({ start, end }) => {
    const isField = /\.\??$/.test(source.text.slice(start - 2, start));
    return { start, end, text: isField && /\W/.test(meant) ? `\`${meant}\`` : meant };
  });
}

const isSlipFor = (meant: string, text: string): boolean => nearest(text, [meant]) !== undefined;

/** The edit that leaves the fewest errors. In `names.nam`, both words look like a slip for `name`. */
async function soundest(edits: readonly Splice[], { source }: YamlFile, project: Project): Promise<Splice | undefined> {
  if (edits.length < 2) return edits[0];
  const counts: number[] = [];
  for (const edit of edits) counts.push((await errorsIn(edited(source, [edit]), project)).length);
  return edits[counts.indexOf(Math.min(...counts))];
}

/** An optional does not fit everywhere, so only the fixes that add no error are offered. */
async function fixesOfOptional(finding: Finding, file: YamlFile, project: Project): Promise<Fix[]> {
  const { source } = file;
  const name = optionalFieldIn(finding.hint ?? "");
  const field = partsOf(finding, source, /(?<=\.)\w+/g).findLast(({ text }) => text === name);
  if (!field) return [];
  const { end } = finding.span;
  const question: Splice = { start: field.start, end: field.start, text: "?" };
  const type = (await mentionAt(file, end, project))?.meaning.type;
  const empty = type && emptyValueOf(withoutOptional(type), file.scalarAt(end)?.scalar.style === "double-quoted");
  const fixes: Fix[] = [
    { title: `Read it with .?${field.text}, and leave it out when it is absent`, edits: [question] },
  ];
  if (empty !== undefined) {
    const fallback = `.orValue(${empty})`;
    fixes.push({
      title: `Read it with .?${field.text}, and fall back to ${empty}`,
      edits: [question, { start: end, end, text: fallback }],
    });
  }
  const before = await errorsIn(source, project);
  const sound: Fix[] = [];
  for (const fix of fixes) {
    if ((await errorsIn(edited(source, fix.edits), project)).length <= before.length) sound.push(fix);
  }
  return sound;
}

function emptyValueOf({ kind }: Type, isInDoubleQuotes: boolean): string | undefined {
  const values: Partial<Record<Type["kind"], string>> = {
    string: isInDoubleQuotes ? "''" : '""',
    bool: "false",
    int: "0",
    double: "0.0",
    list: "[]",
    map: "{}",
  };
  return values[kind];
}
