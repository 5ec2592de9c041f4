import type { Diagnostic } from "../diagnostic";

/** Each has a row in docs/diagnostics.md. */
export type LintCode =
  | "optional-field"
  | "unused-def"
  | "undeclared-status"
  | "changing-key"
  | "late-protect"
  | "erased-readiness"
  | "unordered-deletion";

/** Something that is legal in a graph, but is seldom what its author meant. */
export type LintWarning = Omit<Diagnostic, "code"> & { readonly code: LintCode };
