// Puts new entries into the original's text, so that all the rest stays as it is written.
import type { Splice } from "../../../basics";
import type { Located } from "../../../offline";
import { resolved, type CollectionEntry } from "../../../yaml";
import { mapOf, partAt, withParts, type Draft, type MapDraft } from "../drafts/draft";
import type { Place } from "../findings";
import type { Layout } from "./layout";
import { blockLines, type Style } from "./print";

/** What takes the place of one entry of a map or a list: any number of entries. */
export interface Edit {
  readonly at: Place;
  readonly entries: Draft;
  /** Whether the old entry stays, before the new one. It is then the last of a list. */
  readonly isAfter?: boolean;
}

export function styleOf(document: Located, list: Place, layout: Layout): Style {
  const columnOf = (at: Place): number => layout.columnOf(layout.entryOf(at)?.key?.start ?? 0);
  const step = columnOf(document.at("spec", "compositeTypeRef")) - columnOf(document.at("spec"));
  const first = layout.nodeOf(list.at(0))?.start ?? 0;
  const dash = layout.text.lastIndexOf("-", first);
  return { layout, indent: step === 4 ? step : 2, indentsLists: layout.columnOf(dash) !== columnOf(list) };
}

/** Only an entry that is written out in a block, on the way down too, has lines of its own. */
function hasOwnLines(document: Place, { path }: Place, layout: Layout): boolean {
  return path.every((_, depth) => {
    const parent = layout.nodeOf(document.at(...path.slice(0, depth)));
    const entry = layout.entryOf(document.at(...path.slice(0, depth + 1)));
    return (
      parent !== undefined &&
      parent === resolved(parent) &&
      parent.kind !== "scalar" &&
      !parent.flow &&
      parent.entries.includes(entry as CollectionEntry)
    );
  });
}

/** `whole` asks for the document to be written anew, as it is anyway if it is JSON. */
export function splicesFor(document: Place, edits: readonly Edit[], style: Style, whole: boolean): Splice[] {
  const { layout } = style;
  if (!whole && edits.every(({ at }) => hasOwnLines(document, at, layout))) {
    return edits.map((edit) => spliceFor(edit, style));
  }
  const range = layout.extent();
  layout.release(range);
  const edited = edits.reduce((draft, edit) => withEdit(draft, edit.at.path, edit), layout.draftOf(document));
  return [{ ...range, text: [...blockLines(edited, 0, style), ...layout.takeRest(edited)].join("\n") }];
}

function spliceFor({ at, entries, isAfter }: Edit, style: Style): Splice {
  const { layout } = style;
  const { start, end } = layout.extentOf(layout.entryOf(at) as CollectionEntry);
  const column = layout.columnOf(entries.kind === "list" ? layout.text.lastIndexOf("-", start - 1) : start);
  const lines = blockLines(entries, column, style).join("\n");
  if (isAfter) return { start: end, end, text: `\n${lines}` };
  if (lines === "") return { start: layout.text.slice(0, start - column).trimEnd().length, end, text: "" };
  // The first entry of an element shares its line with the dash.
  return { start, end, text: lines.slice(column) };
}

function withEdit(draft: Draft, [step, ...rest]: Place["path"], edit: Edit): Draft {
  if (draft.kind === "leaf") return draft;
  if (rest.length > 0) {
    return withParts({ ...draft, isFlow: false }, (part, key) => (key === step ? withEdit(part, rest, edit) : part));
  }
  const { entries } = edit;
  if (draft.kind === "list") {
    return { ...draft, isFlow: false, items: [...draft.items, partAt(entries, 0)] };
  }
  const added = [...(entries.kind === "map" ? entries : mapOf({})).entries];
  const all = [...draft.entries].flatMap((entry) => (entry[0] === step ? added : [entry]));
  return { ...draft, isFlow: false, entries: new Map(all) } satisfies MapDraft;
}
