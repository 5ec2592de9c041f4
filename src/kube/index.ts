export { crossplaneConditionsOf } from "./crossplane-kinds";
export { parseGoDuration } from "./duration";
export { fieldPathText, parseFieldPath, type PathStep } from "./field-path";
export { isHealthy } from "./health";
export {
  distinctKinds,
  groupKindOf,
  groupOf,
  isApiVersion,
  isBuiltInGroup,
  isKindName,
  kindKey,
  kindOf,
  versionOf,
  type Kind,
} from "./kinds";
export { itemFinder, type ItemMeter } from "./list-items";
export {
  composedManagers,
  ownershipOf,
  ownsInside,
  STATUS_MANAGERS,
  type Others,
  type Ownership,
} from "./managed-fields";
export { identityOf, isSecret, isTerminating, nameOf, namespaceOf } from "./objects";
export {
  approximateQuantity,
  formatQuantity,
  NANO_EXPONENT,
  parseQuantity,
  type ParsedQuantity,
  type QuantityNotation,
} from "./quantity";
export { isBuiltInClusterScoped } from "./scope";
export { LABEL_OPERATORS, matchesSelector, type LabelSelector } from "./label-selector";
