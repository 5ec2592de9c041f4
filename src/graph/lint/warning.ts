import type { Diagnostic } from "../diagnostic";

/** Something that is legal in a graph, but is seldom what its author meant. */
export type LintWarning = Omit<Diagnostic, "code"> & { readonly code: string };
