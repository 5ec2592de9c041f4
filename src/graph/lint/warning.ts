import type { Range } from "../../basics";
import type { Diagnostic } from "../diagnostic";
import type { Expression } from "../plan";

/** Each has a row in docs/diagnostics.md. */
export type LintCode =
  | "optional-field"
  | "failing-call"
  | "marshalled-optional"
  | "embedded-number"
  | "unclosed-expression"
  | "unused-def"
  | "unused-import"
  | "missing-input"
  | "unenforced-keyword"
  | "skipped-target"
  | "nothing-to-target"
  | "undeclared-status"
  | "changing-key"
  | "late-protect"
  | "erased-readiness"
  | "unordered-deletion";

/** Something that is legal in a graph, but is seldom what its author meant. */
export type LintWarning = Omit<Diagnostic, "code"> & { readonly code: LintCode };

/** Where a part of an expression's source is in the graph. By default it is all of it. */
export function placeIn(
  { place, start, source }: Expression,
  range: Range = { start: 0, end: source.length },
): Pick<LintWarning, "place" | "range"> {
  return { place, range: { start: start + range.start, end: start + range.end } };
}
