export { evaluateInCluster, prefetchRefs } from "./hosts/cluster";
export { evaluateOverFiles } from "./hosts/files";
export { evaluateExpression } from "./hosts/one-expression";
export { evaluateInOperation, prefetchForOperation } from "./hosts/operation";
export { collectionIdIn, couldHaveKey, indexLabelOf, shownKey, withIndexLabel } from "./keys";
export type {
  Evaluated,
  Evaluation,
  NodeState,
  Operated,
  Outcome,
  Rendered,
  Undecided,
  UnwantedReason,
  ValidationResult,
  WaitingNode,
} from "./outcome";
export { undecidedValidationIn } from "./outputs/validations";
export { hasSecretKeyMark, isProtected, withProtection } from "./resources/protection";
export { fieldsFilledBy, isHidden, masked, MIN_SECRET_LENGTH, type FieldPattern } from "./secrets/fields";
export type { Found, LiveResource, EarlierResource, Query, Snapshot } from "./snapshot";
export { Excluded, Failed, neverComes, Waiting } from "./unresolved";
