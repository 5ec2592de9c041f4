// How a diff is printed.
import { groupBy } from "../../basics";
import { printable, type Colour, type Paint } from "../report/findings";
import { titleOf, type Action } from "./actions";
import { changeLines, valueText, yamlLines } from "./change-text";
import type { Diff } from "./diff";
import { changesXr } from "./xr-diff";
import { xrLines } from "./xr-text";

type Heading = readonly [Colour, string];

/** Deletions come last, next to the summary, where they cannot scroll away. */
export const HEADINGS: Record<Action["kind"], Heading> = {
  keep: ["cyan", "= unchanged"],
  create: ["green", "+ create"],
  change: ["yellow", "~ change"],
  hold: ["cyan", "= hold"],
  unjudged: ["yellow", "? not judged"],
  refused: ["red", "! REFUSED"],
  strand: ["red", "! STRAND"],
  delete: ["red", "- DELETE"],
};

export function diffText({ xr, actions }: Diff, paint: Paint): string {
  const block = ([colour, heading]: Heading, title: string, lines: readonly string[]): string => {
    const body = lines.map((line) => `    ${line}\n`).join("");
    return body && `${paint(colour, heading)} ${paint("bold", printable(title))}\n${body}\n`;
  };
  const byKind = groupBy<Action, string>(actions, ({ kind }) => kind);
  const count = (kind: string): number => byKind.get(kind)?.length ?? 0;
  const counts = ["create", "change", "hold", "delete"].map((kind) => `${count(kind)} to ${kind}`);
  const losesReadiness = xr.readiness?.before === "True" && xr.readiness.after === "False";
  const also = [
    ...(changesXr(xr) ? [losesReadiness ? "the XR stops being ready" : "the XR changes"] : []),
    ...(count("strand") > 0 ? [`${count("strand")} to strand`] : []),
    ...(count("unjudged") > 0 ? [`${count("unjudged")} not judged`] : []),
  ];
  return [
    block(changesXr(xr) ? HEADINGS.change : ["cyan", "? result"], xr.title, xrLines(xr, paint)),
    ...Object.entries(HEADINGS).flatMap(([kind, heading]) =>
      (byKind.get(kind) ?? []).map((action) => block(heading, titleOf(action), detailsOf(action, paint))),
    ),
    // Scripts read the last line, so what it does not count has a line of its own.
    also.length > 0 ? `${paint("yellow", `Note: ${also.join("; ")}.`)}\n` : "",
    `Plan: ${counts.join(", ")}, ${count("keep")} unchanged.\n`,
  ].join("");
}

export function detailsOf(action: Action, paint: Paint): string[] {
  if ("why" in action) return printable(`because ${action.why}`).split("\n");
  const ignored = action.ignored.map(({ field, value }) =>
    paint(
      "yellow",
      `! metadata.${field}: Crossplane ignores ${valueText(value)}, and keeps the ${field} that this key has`,
    ),
  );
  if (action.kind === "keep") return ignored;
  if (action.kind === "create") return [...yamlLines(action.resource), ...ignored];
  const { changes, liveVersion } = action;
  const caveat = `the live object is given as ${liveVersion}, so a field may differ only between the versions`;
  return [
    ...changes.flatMap((change) => changeLines(change, paint)),
    ...ignored,
    ...(liveVersion ? [printable(caveat)] : []),
  ];
}
