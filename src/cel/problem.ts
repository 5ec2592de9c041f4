import type { Range } from "../basics";

export type ProblemCode =
  | "syntax"
  | "expression-too-large"
  | "unknown-name"
  | "unknown-field"
  | "unknown-function"
  | "no-overload"
  | "type-mismatch"
  | "invalid-argument";

/** A mistake in an expression, found without running it. */
export interface Problem {
  readonly code: ProblemCode;
  readonly range: Range;
  /** One sentence in the author's words. */
  readonly message: string;
  /** How to mend it, such as `Did you mean "vpc"?` */
  readonly hint?: string;
}
