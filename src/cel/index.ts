export { partsOf, type CallExpr, type Expr } from "./ast";
export { Budget, BudgetExceeded } from "./budget";
export { BuiltMap } from "./built-map";
export { Checker, type Local } from "./check/checker";
export {
  contentsOfVariable,
  isWhole,
  joined,
  nested,
  selected,
  wrapped,
  type Contents,
  type FieldPath,
  type FieldStep,
  type Part,
  type StepUse,
} from "./check/contents";
export type { FieldRead, FieldReads, Indirections } from "./check/field-reads";
export { signatureOf } from "./check/hints";
export { METHOD_MACROS } from "./check/macros";
export { bounded, isUnknown } from "./check/type-rules";
export { compareText } from "./compare";
export type { Destination, TimeFormat } from "./destination";
export { compileExpression, fieldReadsOf, isReservedName } from "./expression";
export { Failure, Fault, MAX_ALTERNATIVES, Missing, type Result } from "./faults";
export { fn, type Overload } from "./library/declare";
export { FUNCTIONS, METHODS, NAMESPACES } from "./library";
export { parseAddress } from "./library/go/ip-syntax";
export { isRequestUri } from "./library/go/url-syntax";
export { checkPattern, compilePattern } from "./library/pattern";
export { parseTimestamp } from "./library/time";
export { MAX_CODE_POINTS, MAX_DEPTH, ParseError } from "./parse/parse-error";
export { Lexer } from "./parse/lexer";
export { parse } from "./parse/parser";
export type { Problem, ProblemCode } from "./problem";
export { Compiler } from "./run/compiler";
export type { Scope, Variable } from "./scope";
export { kindName } from "./type-of";
export {
  becomesText,
  BOOL,
  BYTES,
  DOUBLE,
  DURATION,
  DYN,
  INT,
  listOf,
  mapOf,
  NULL,
  objectOf,
  optionalOf,
  STRING,
  TIMESTAMP,
  typeName,
  type MapType,
  type ObjectType,
  type Type,
} from "./types";
export {
  CelMap,
  Duration,
  intOf,
  InvalidData,
  isList,
  MAX_VALUE_DEPTH,
  Omitted,
  Optional,
  Timestamp,
  TypeValue,
  Uint,
  type List,
  type MapKey,
  type Value,
} from "./values";
export { embedText, marshalValue, writeValue } from "./write";
