// The report as a pull request's comment. All of a user's text is inside code blocks, where it can mention nobody and
// link to nothing.
import { groupBy } from "../../basics";
import type { XrPlan } from "../fleet/xr-plan";
import { counted, printable, type Paint } from "./findings";
import { groupsOf, groupText, type Group, type Happening, type Topic } from "./fleet-groups";
import { summaryLines, summaryOf } from "./fleet-summary";
import { NAMES_EVERY_XR } from "./fleet-text";

/** GitHub's limit on a comment. */
const MAX_CHARACTERS = 65_536;
/** Room for the notes that say what is left out. */
const RESERVED = 500;

/** A job finds its earlier comment by this. */
const MARKER = "<!-- resourcegraph plan v1 -->";

const SECTIONS: readonly { title: string; topics: readonly Topic[]; isFolded?: boolean }[] = [
  { title: "Not judged or stranded", topics: ["unjudged", "strand"] },
  { title: "Holds", topics: ["hold"] },
  { title: "Failures", topics: ["failed", "refused"] },
  { title: "Changes", topics: ["xr", "change", "create", "keep"] },
  { title: "Waits and warnings", topics: ["waiting", "warning"], isFolded: true },
  { title: "Not planned", topics: ["listed"], isFolded: true },
];

const plain: Paint = (_, text) => text;
const SEE_ALL = "`--format text` and `--format json` have them all.";

export function fleetMarkdown(plans: readonly XrPlan[]): string {
  const groups = groupsOf(plans, plain);
  const summary = summaryLines(summaryOf(plans)).map((line) => `- ${line}\n`);
  let report = `${MARKER}\n## Plan\n\n${summary.join("")}`;
  const room = (): number => MAX_CHARACTERS - RESERVED - report.length;
  report += deletionsWithin(
    groups.filter(({ topic }) => topic === "delete"),
    room(),
  );
  let leftOut = 0;
  for (const { title, topics, isFolded = false } of SECTIONS) {
    const blocks: string[] = [];
    let used = section(title, [], isFolded).length;
    let fence = 0;
    for (const group of groups.filter(({ topic }) => topics.includes(topic))) {
      const forms = [groupText(group, plain, NAMES_EVERY_XR.includes(group.topic)), groupText(group, plain, false)];
      const block = forms.find((text) => used + text.length + 1 + 2 * Math.max(fence, fenceFor(text).length) <= room());
      if (block === undefined) {
        leftOut++;
        continue;
      }
      blocks.push(block);
      used += block.length + 1;
      fence = Math.max(fence, fenceFor(block).length);
    }
    if (blocks.length > 0) report += section(title, blocks, isFolded);
  }
  if (leftOut === 0) return report;
  return `${report}\n**Left out to fit a comment: ${counted(leftOut, "block")}, none of them a deletion.** ${SEE_ALL}\n`;
}

/** Deletions get all the room that they need. If even that is too little, they are told more briefly, and still all counted. */
function deletionsWithin(groups: readonly Group[], room: number): string {
  if (groups.length === 0) return "";
  const members = groups.flatMap(({ members }) => members);
  const shortened = (blocks: readonly string[]): string =>
    `${section("Deletions", blocks, false)}\n**There are too many deletions to name each object.** ${SEE_ALL}\n`;
  const byKind = [...groupBy(members, ({ object }) => object?.kind ?? "")];
  const forms = [
    () =>
      section(
        "Deletions",
        groups.map((group) => groupText(group, plain, true)),
        false,
      ),
    () => section("Deletions", byKind.map(namesOnly), false),
    () => shortened(groups.map((group) => groupText(group, plain, false))),
    () => shortened([byKind.map(([kind, all]) => `- DELETE ${all.length} of kind ${printable(kind)}\n`).join("")]),
  ];
  for (const form of forms) {
    const text = form();
    if (text.length <= room) return text;
  }
  return shortened([`- DELETE ${members.length} of ${byKind.length} kinds\n`]);
}

/** The objects of one kind, with a line for each namespace. */
function namesOnly([kind, members]: [string, readonly Happening[]]): string {
  const lines = [...groupBy(members, ({ object }) => object?.namespace ?? "")].map(
    ([namespace, all]) => `    ${namespace && `in ${namespace}: `}${all.map(({ object }) => object?.name).join(" ")}\n`,
  );
  return printable(`- DELETE ${members.length} of kind ${kind}\n${lines.join("")}`);
}

function section(title: string, blocks: readonly string[], isFolded: boolean): string {
  const text = blocks.join("\n");
  const fence = fenceFor(text);
  const code = `${fence}text\n${text}${fence}\n`;
  return isFolded ? `\n<details><summary>${title}</summary>\n\n${code}\n</details>\n` : `\n### ${title}\n\n${code}`;
}

/** It is longer than any run of backticks in the text, so the text cannot end its block. */
export function fenceFor(text: string): string {
  return "`".repeat((text.match(/`+/g) ?? []).reduce((longest, { length }) => Math.max(longest, length + 1), 3));
}
