import { isNode, isScalar, parseAllDocuments, visit } from "yaml";
import { InputError, spliced, type Source, type Splice } from "../basics";
import { documentsOf } from "../offline";
import type { Note } from "./imported";

const IGNORED = "This key comes again in its map, and kubectl sends only the later entry. This one is left out.";

export function isYaml(text: string): boolean {
  try {
    documentsOf({ name: "", text });
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

/**
 * Of two entries with one key, kubectl sends the later, so such a file may well be in a cluster. This blanks out the
 * earlier one, which leaves every other place where it is.
 */
export function withoutRepeatedKeys(source: Source): { source: Source; notes: Note[] } {
  if (isYaml(source.text)) return { source, notes: [] };
  const notes: Note[] = [];
  const blanks: Splice[] = [];
  for (const document of parseAllDocuments(source.text, { uniqueKeys: false })) {
    visit(document.errors.length === 0 ? document : null, {
      Map(_, { flow, items }) {
        const names = items.map(({ key }) => (isScalar(key) ? key.source : undefined));
        const lastOf = new Map(names.map((name, at) => [name, at]));
        for (const [at, { key, value }] of items.entries()) {
          if (flow || !isScalar(key) || !isNode(value) || key.source === "<<" || lastOf.get(names[at]) === at) continue;
          const [start = 0, keyEnd = 0] = key.range ?? [];
          const end = value.range?.[1] ?? keyEnd;
          notes.push({ severity: "note", code: "no-effect", span: { source, start, end: keyEnd }, message: IGNORED });
          blanks.push({ start, end, text: source.text.slice(start, end).replace(/[^\n]/g, " ") });
        }
      },
    });
  }
  return { source: { ...source, text: spliced(source.text, blanks) }, notes };
}
