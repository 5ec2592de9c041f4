export { chooseSchemas, isXrd, kindsDefinedBy, type ChosenSchemas, type Schemas } from "./choose";
export { Breach, breachText, conformed } from "./conform";
export { withDefaults } from "./defaults";
export { destinationOfKind, destinationOfStatus } from "./destinations";
export {
  descriptionsOf,
  groupKindsIn,
  isSchemaDocument,
  schemaFromCrd,
  schemasIn,
  type SchemaLookup,
} from "./documents";
export { storedName } from "./field-names";
export { JSON_TYPES } from "./json-types";
export { countMistakes, enumMistake, numberMistakes } from "./limits";
export { literalMismatch, textMismatch, typeMismatch } from "./mismatch";
export { hasBuiltInShape, shapeOfComposite, shapeOfKind } from "./object-shapes";
export { JsonView, readValue } from "./read";
export { SchemaObjectType, Shape, UNTYPED } from "./shape";
export { scopeOfXrd } from "./xrd";
