export { evaluate, prefetchRefs, withinBudget } from "./evaluate";
export { RunFrame } from "./expressions/frame";
export { indexLabelOf, withIndexLabel } from "./keys";
export { exclusionAmong } from "./nodes/inclusion";
export { shownKey } from "./nodes/items";
export { checkDependencies } from "./nodes/readiness";
export { NodeResolver } from "./nodes/resolver";
export type {
  Evaluated,
  Evaluation,
  FieldPattern,
  NodeState,
  Outcome,
  Rendered,
  UnwantedReason,
  ValidationResult,
  WaitingNode,
} from "./outcome";
export type { Found, LiveResource, PreviousStepResource, Query, Snapshot } from "./snapshot";
export { Excluded, Failed, neverComes, Waiting, type Unresolved } from "./unresolved";
