// How a changed field is printed.
import { MASK, pathText } from "../../graph";
import type { Json } from "../../json";
import { yamlText } from "../../yaml";
import { printable, type Paint } from "../report/findings";
import type { FieldChange } from "./field-changes";
import { hasSeveralLines, lineChanges, type Line } from "./line-changes";

const LINE_MARKS = { added: ["green", "+"], removed: ["red", "-"], same: ["dim", " "] } as const;

export function changeLines({ path, before, after }: FieldChange, paint: Paint): string[] {
  const field = printable(pathText(path));
  if (before === undefined) return wholeValue("added", field, after, paint);
  if (after === undefined) return wholeValue("removed", field, before, paint);
  // Masking has replaced the whole of any text that holds a secret, so no line of one is left to show.
  const lines = typeof before === "string" && typeof after === "string" ? lineChanges(before, after) : undefined;
  if (!lines) return [paint("yellow", `~ ${field}: ${valueText(before)} -> ${valueText(after)}`)];
  if (lines.length === 0) return [paint("yellow", `~ ${field}: only the white space in its JSON changes`)];
  return [paint("yellow", `~ ${field}:`), ...lines.map((line) => lineText(line, paint))];
}

function wholeValue(kind: "added" | "removed", field: string, value: Json | undefined, paint: Paint): string[] {
  const [colour, mark] = LINE_MARKS[kind];
  if (typeof value !== "string" || !hasSeveralLines(value)) {
    return [paint(colour, `${mark} ${field}: ${valueText(value)}`)];
  }
  const lines = value.replace(/\n$/, "").split("\n");
  return [paint(colour, `${mark} ${field}:`), ...lines.map((text) => lineText({ kind, text }, paint))];
}

function lineText({ kind, text }: Line, paint: Paint): string {
  if (kind === "skipped") return `    ${paint("dim", "...")}`;
  const [colour, mark] = LINE_MARKS[kind];
  // Otherwise a change of line endings could not be read.
  return `    ${paint(colour, `${mark} ${printable(text.replaceAll("\r", "\\r"))}`)}`;
}

export function valueText(value: Json | undefined): string {
  return printable(JSON.stringify(value) ?? "").replaceAll(`"${MASK}"`, MASK);
}

export function yamlLines(value: Json): string[] {
  return yamlText(value).replaceAll(`'${MASK}'`, MASK).split("\n").slice(0, -1);
}
