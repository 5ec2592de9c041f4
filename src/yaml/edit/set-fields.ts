// Sets a few fields in a user's file, and copies every other character.
import type { Source } from "../../basics";
import type { Json, Path } from "../../json";
import { nodeAt } from "../locate";
import { isJson, readForEditing } from "../read";
import { resolved, type Collection, type CollectionEntry, type YamlNode } from "../tree";
import { Splices } from "./splices";
import { escapingUnprintable } from "./write-scalar";

export interface FieldEdit {
  /** Counts the documents that are not empty. */
  readonly document: number;
  /** Leads to a map that has an entry, and that neither is nor lies inside the map of another edit. */
  readonly path: Path;
  readonly name: string;
  readonly value: Json;
  /** In YAML, the field that a new one is to follow. */
  readonly after?: string;
}

/**
 * Replaces each field's value, or adds the field, by default to the end of its map. An edit through an alias is made
 * at the anchor, so it shows at every alias: the caller should read the result, to see that it says what is wanted.
 */
export function setFields(source: Source, edits: readonly FieldEdit[]): string {
  const roots = readForEditing(source).filter(({ value }) => value !== null);
  const jsonRoots = new Set(roots.filter(({ start, end }) => isJson(source.text.slice(start, end))));
  const byMap = new Map<Collection, FieldEdit>();
  for (const edit of edits) {
    const node = nodeAt(roots[edit.document], edit.path);
    const map = node && resolved(node);
    if (map?.kind === "map" && map.entries.length > 0) byMap.set(map, edit);
  }
  let { text } = source;
  // From the last to the first, so that no edit moves what a later one is about.
  for (const [map, edit] of [...byMap].sort(([a], [b]) => b.start - a.start)) {
    text = (jsonRoots.has(roots[edit.document] as YamlNode) ? setInJson : setInYaml)(text, map, edit);
  }
  return text;
}

function setInYaml(text: string, map: Collection, { name, value, after }: FieldEdit): string {
  const splices = new Splices(text);
  const { entries } = map;
  const entry = entries.find((entry) => entry.name === name);
  const previous = after === undefined ? -1 : entries.findIndex((entry) => entry.name === after);
  const next = previous < 0 ? undefined : entries[previous + 1];
  if (entry) splices.replaceValue(map, entry, { name, value });
  else splices.fill(map, { previous: entries.at(previous), removed: [], added: [{ name, value }], next });
  return splices.result();
}

/** Follows the map's own layout: on one line, or with its line breaks and its step of indentation. */
function setInJson(text: string, map: Collection, { name, value }: FieldEdit): string {
  const gap = text.slice(map.start + 1, map.entries[0]?.start);
  const [, eol = "", indentation = ""] = /(\r?\n)([ \t]*)$/.exec(gap) ?? [];
  const closing = /\n([ \t]*)\}$/.exec(text.slice(map.start, map.end))?.[1] ?? "";
  const lines = JSON.stringify(value, null, indentation.slice(closing.length)).split("\n");
  const written = lines.map((line) => line.replace(/\S.*/s, escapingUnprintable)).join(eol + indentation);
  const old = map.entries.find((entry) => entry.name === name)?.node;
  if (old) return text.slice(0, old.start) + written + text.slice(old.end);
  const { end } = map.entries.at(-1) as CollectionEntry;
  return `${text.slice(0, end)},${eol}${indentation}${JSON.stringify(name)}:${eol && " "}${written}${text.slice(end)}`;
}
