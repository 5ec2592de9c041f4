export { dependenciesOfAll } from "./compilation";
export { compileGraph, compileInput, kindsWithSchemas, type Compiled, type Setting } from "./compile";
export {
  describe,
  describeAll,
  excerpt,
  MASK,
  pathInFile,
  pathText,
  pathToFile,
  placeText,
  sentence,
  within,
  type Diagnostic,
  type Place,
} from "./diagnostic";
export { conditionMistake, givesConditions } from "./expressions/conditions";
export {
  checkIdentityText,
  evaluateText,
  evaluateValue,
  presentOrOmitted,
  REPEATED_KEY,
} from "./expressions/evaluate-value";
export { inputsOfRuntimeCall, RUNTIME_CALLS, RUNTIME_FIELDS } from "./expressions/runtime";
export { celScope, type Scope } from "./expressions/scope";
export { expressionsIn, isPrunable, mayBeLeftOut, writtenText } from "./expressions/value-templates";
export { innermostVarying, isInside, localId, qualifiedId, usesAround, WATCHED_ID } from "./ids";
export {
  BUDGET,
  COMPILE_BUDGET,
  DEFAULT_LIMITS,
  MAX_FORWARD_CHAIN,
  MAX_GRAPH_DEPTH,
  MAX_GRAPH_SIZE,
  MAX_MODULE_DEPTH,
  type Limits,
} from "./input/limits";
export { diagnose, excessOf, GRAPH_TOO_LARGE, readGraph, usedImports, writtenNodes, type Graph } from "./input/read";
export { expressionPieces, scan } from "./input/scan";
export {
  anyMap,
  fields,
  flag,
  inputSchema,
  mappingOf,
  moduleSchema,
  oneOf,
  optional,
  required,
  sequenceOf,
  text,
} from "./input/schema";
export { fieldReads, fieldOfItems, type FieldRead, type FieldStep } from "./lint/field-reads";
export { lint, type LintWarning } from "./lint/lint";
export { optionalFieldIn } from "./lint/optional-fields";
export { mayWait } from "./lint/may-wait";
export { tracesOf } from "./lint/traces";
export { graphAround } from "./modules/around";
export { sameStem } from "./modules/distinct-keys";
export { KEYWORDS as INPUT_KEYWORDS, TYPES as INPUT_TYPES } from "./modules/input-schema";
export { optionalOutputsIn } from "./modules/optional-outputs";
export { joinedText } from "./modules/prefixes";
export { repetitionOfEdge, resourceEdges, throughDefs } from "./nodes/edges";
export { fixedKeyOf } from "./nodes/templates";
export { expressionsInLists } from "./nodes/for-each";
export { orderNodes } from "./nodes/order";
export { isDef } from "./plan";
export type {
  Circle,
  ConnectionSecret,
  DefListNode,
  DefNode,
  Dependencies,
  Dimension,
  Expression,
  FieldToSet,
  Frame,
  MapField,
  ModuleUse,
  Node,
  ObjectNode,
  Patch,
  Plan,
  RefNode,
  Target,
  TemplateNode,
  TextPart,
  Validation,
  ValueTemplate,
  VariableRef,
} from "./plan";
export { outerExpressions, valueExpressions } from "./plan-expressions";
export { scopesOf, type Scopes } from "./scopes";
export { MissingInFunction } from "./sections/functions";
export { hasSchema, shapeInPlan } from "./typed-kinds";
